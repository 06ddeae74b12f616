// The vendor's common library for host code, Ops::Base.
#include "op_host/infershape_util.h"
#include "op_host/tiling_base_class.h"
#include "util/const_util.h"

namespace Ops::Base {

bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }

bool IsUnknownShape(const gert::Shape& shape) {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape.GetDim(axis) == ge::UNKNOWN_DIM) return true;
  }
  return false;
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) shape.AppendDim(ge::UNKNOWN_DIM);
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one = {1};
  return shape.IsScalar() ? one : shape;
}

bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input, gert::Shape& values) {
  const gert::Tensor* tensor = context->GetInputTensor(input);
  if (tensor == nullptr || tensor->GetShapeSize() > static_cast<int64_t>(gert::Shape::kMaxDimNum)) return false;
  switch (tensor->GetDataType()) {
    case ge::DT_INT32: GetValueToShape<int32_t>(tensor, values); return true;
    case ge::DT_UINT32: GetValueToShape<uint32_t>(tensor, values); return true;
    case ge::DT_INT64:
    case ge::DT_UINT64: GetValueToShape<int64_t>(tensor, values); return true;
    default: return false;
  }
}

bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  if (a->GetDimNum() < b->GetDimNum()) std::swap(a, b);
  gert::Shape shape = *a;
  const size_t skipped = a->GetDimNum() - b->GetDimNum();
  for (size_t axis = 0; axis < b->GetDimNum(); ++axis) {
    int64_t& size = shape[skipped + axis];
    if (size == 1) size = (*b)[axis];
    OP_CHECK_IF(size != (*b)[axis] && (*b)[axis] != 1,
                OP_LOGE("", "the shapes %s and %s do not broadcast", ToString(*a).c_str(), ToString(*b).c_str()),
                return false);
  }
  *result = shape;
  return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  gert::Shape common;
  for (const gert::Shape* shape : shapes) {
    if (shape == nullptr || !BroadcastShape(&common, shape, &common)) return false;
  }
  *result = common;
  return true;
}

ge::graphStatus ReduceDims(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep, gert::Shape& result) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  const int64_t bound = std::max<int64_t>(rank, 1);
  std::vector<bool> reduced(bound, axes.empty());
  for (int64_t axis : axes) {
    OP_CHECK_IF(axis < -bound || axis >= bound,
                OP_LOGE("", "the shape %s has no axis %s", ToString(shape).c_str(), std::to_string(axis).c_str()),
                return ge::GRAPH_FAILED);
    reduced[(axis + bound) % bound] = true;
  }
  gert::Shape rest;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (keep || !reduced[axis]) rest.AppendDim(reduced[axis] ? 1 : shape[axis]);
  }
  result = rest;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
    *context->GetOutputShape(i) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes(inputs);
  for (size_t i = 0; i < inputs; ++i) shapes[i] = context->GetInputShape(i);
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  gert::Shape axes;
  OP_CHECK_IF(!GetConstIntToShape(context, 1, axes), OP_LOGE(context, "the axes must be int32 or int64"),
              return ge::GRAPH_FAILED);
  const bool* keep = context->GetAttrs()->GetBool(0);
  return ReduceDims(*context->GetInputShape(0), {&axes[0], &axes[0] + axes.GetDimNum()}, keep != nullptr && *keep,
                    *context->GetOutputShape(0));
}

ge::graphStatus TilingBaseClass::DoTiling() {
  using Step = ge::graphStatus (TilingBaseClass::*)();
  const auto run = [this](std::initializer_list<Step> steps) {
    for (Step step : steps) {
      if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) return status;
    }
    return ge::GRAPH_SUCCESS;
  };
  ge::graphStatus status = run({&TilingBaseClass::GetShapeAttrsInfo, &TilingBaseClass::GetPlatformInfo});
  if (status != ge::GRAPH_SUCCESS) return status;
  if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
  status = run({&TilingBaseClass::DoOpTiling, &TilingBaseClass::DoLibApiTiling, &TilingBaseClass::GetWorkspaceSize,
                &TilingBaseClass::PostTiling});
  if (status != ge::GRAPH_SUCCESS) return status;
  context_->SetTilingKey(GetTilingKey());
  DumpTilingInfo();
  return ge::GRAPH_SUCCESS;
}

uint32_t TilingBaseClass::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
  const uint32_t per_block = cube_cores == 0 ? 1 : std::max(vector_cores / cube_cores, 1U);
  return (slices + per_block - 1) / per_block;
}

}  // namespace Ops::Base
