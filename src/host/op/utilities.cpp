// The vendor's common library for host code, Ops::Base.
#include <bit>

#include "base/fail.h"
#include "op_host/infershape_util.h"
#include "op_host/tiling_base_class.h"
#include "util/const_util.h"
#include "util/math_util.h"

namespace Ops::Base {

uint32_t MurmurHash(const void* data, uint32_t bytes, uint32_t seed) {
  const auto word = [&](uint32_t start, uint32_t count) {
    uint32_t value = 0;
    std::copy_n(static_cast<const char*>(data) + start, count, reinterpret_cast<char*>(&value));
    return std::rotl(value * 0xCC9E2D51U, 15) * 0x1B873593U;
  };
  uint32_t hash = seed;
  for (uint32_t start = 0; bytes - start >= 4; start += 4)
    hash = std::rotl(hash ^ word(start, 4), 13) * 5 + 0xE6546B64U;
  hash ^= word(0, bytes % 4) ^ bytes;
  hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  return hash ^ hash >> 16;
}

namespace {

SplitResult PiecesOf(int64_t length, int64_t piece) {
  const int64_t count = CeilDiv(length, piece);
  return {static_cast<int32_t>(count), piece, length - (count - 1) * piece};
}

}  // namespace

bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
  if (length <= 0 || parts <= 0) return false;
  result = PiecesOf(length, CeilDiv<int64_t>(length, parts));
  return true;
}

bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result) {
  if (length <= 0 || factor <= 0) return false;
  result = PiecesOf(length, factor);
  if (result.splitCount == 1) result.splitFactor = 0;
  return true;
}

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

std::string TilingBaseClass::GetTensorDebugStr(const gert::StorageShape* shape,
                                               const gert::CompileTimeTensorDesc* tensor) const {
  if (shape == nullptr || tensor == nullptr) return "absent";
  return fmt::format("{} {} {}", ToString(tensor->GetDataType()), ToString(shape->GetStorageShape()),
                     ToString(tensor->GetStorageFormat()));
}

std::string TilingBaseClass::GetTilingContextDebugStr() const {
  std::string text;
  for (size_t i = 0; i < context_->GetComputeNodeInputNum(); ++i)
    text += fmt::format("input {}: {}; ", i, GetTensorDebugStr(context_->GetInputShape(i), context_->GetInputDesc(i)));
  for (size_t i = 0; i < context_->GetComputeNodeOutputNum(); ++i)
    text +=
        fmt::format("output {}: {}; ", i, GetTensorDebugStr(context_->GetOutputShape(i), context_->GetOutputDesc(i)));
  return text;
}

std::string TilingBaseClass::GetTilingDataDebugStr() const {
  const gert::TilingData* data = context_->GetRawTilingData();
  const auto* words = static_cast<const int32_t*>(data->GetData());
  return fmt::format("{}", fmt::join(words, words + data->GetDataSize() / sizeof(int32_t), ", "));
}

int64_t TilingBaseClass::DefaultTilingInfoDump() const {
  OP_LOGD(context_, "tiling data: %s", GetTilingDataDebugStr().c_str());
  return 0;
}

uint32_t TilingBaseClass::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
  const uint32_t per_block = cube_cores == 0 ? 1 : std::max(vector_cores / cube_cores, 1U);
  return (slices + per_block - 1) / per_block;
}

}  // namespace Ops::Base
