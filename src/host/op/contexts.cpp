#include <algorithm>
#include <cstring>

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"

namespace ascsim::op {

gert::Tensor* TensorTable::At(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }

gert::Tensor* TensorTable::At(size_t declared, size_t member) {
  const gert::AnchorInstanceInfo* anchor = Anchor(declared);
  return anchor != nullptr && member < anchor->GetInstanceNum() ? At(anchor->GetInstanceStart() + member) : nullptr;
}

const gert::AnchorInstanceInfo* TensorTable::Anchor(size_t declared) const {
  return declared < anchors.size() ? &anchors[declared] : nullptr;
}

gert::Tensor* TensorTable::IfGiven(gert::Tensor* tensor) const {
  return tensor != nullptr && std::ranges::count(null_tensors, tensor - tensors.data()) == 0 ? tensor : nullptr;
}

}  // namespace ascsim::op

namespace gert {
namespace {

Shape* OriginShapeOf(Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape().MutableOriginShape() : nullptr; }
const Shape* OriginShapeOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetOriginShape() : nullptr; }
const StorageShape* ShapesOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }
ge::DataType TypeOf(const Tensor* tensor) { return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED; }

}  // namespace

void Shape::SetDim(size_t axis, int64_t size) {
  if (axis >= kMaxDimNum) return;
  dims_[axis] = size;
  rank_ = std::max(rank_, axis + 1);
}

Shape& Shape::AppendDim(int64_t size) {
  SetDim(rank_, size);
  return *this;
}

int64_t Shape::GetShapeSize() const {
  int64_t count = 1;
  for (size_t axis = 0; axis < rank_; ++axis) {
    if (axis == kMaxDimNum || __builtin_mul_overflow(count, dims_[axis], &count)) return kInvalidDimValue;
  }
  return count;
}

bool Shape::operator==(const Shape& other) const {
  return rank_ == other.rank_ && std::equal(dims_, dims_ + std::min(rank_, kMaxDimNum), other.dims_);
}

ExpandDimsType::ExpandDimsType(const char* marks) {
  if (marks == nullptr || std::strlen(marks) > kMaxExpandSize) return;
  for (; marks[rank_] != '\0'; ++rank_) {
    if (marks[rank_] == '1') SetExpandIndex(rank_);
  }
}

ge::graphStatus ExpandDimsType::Expand(const Shape& shape, Shape& result) const {
  const bool is_full = shape.GetDimNum() == rank_;
  Shape expanded;
  size_t used = 0;
  for (size_t axis = 0; axis < rank_ || used < shape.GetDimNum(); ++axis) {
    const bool is_new = !is_full && axis < rank_ && IsExpandIndex(axis);
    if (!is_new && used == shape.GetDimNum()) return ge::GRAPH_FAILED;
    expanded.AppendDim(is_new ? 1 : shape.GetDim(used++));
  }
  result = expanded;
  return ge::GRAPH_SUCCESS;
}

const void* RuntimeAttrs::At(size_t index) const { return index < values_.size() ? values_[index] : nullptr; }

const Shape* InferShapeContext::GetInputShape(size_t index) const { return OriginShapeOf(GetInputTensor(index)); }

const Shape* InferShapeContext::GetDynamicInputShape(size_t declared, size_t member) const {
  return OriginShapeOf(GetDynamicInputTensor(declared, member));
}

Shape* InferShapeContext::GetOutputShape(size_t index) {
  Shape* shape = OriginShapeOf(node_->outputs.At(index));
  shapes_handed_out.push_back(shape);
  return shape;
}

ge::DataType InferDataTypeContext::GetInputDataType(size_t index) const { return TypeOf(GetInputTensor(index)); }

ge::DataType InferDataTypeContext::GetDynamicInputDataType(size_t declared, size_t member) const {
  return TypeOf(GetDynamicInputTensor(declared, member));
}

ge::DataType InferDataTypeContext::GetOutputDataType(size_t index) const { return TypeOf(node_->outputs.At(index)); }

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType type) {
  Tensor* output = node_->outputs.At(index);
  if (output == nullptr) return ge::GRAPH_FAILED;
  output->SetDataType(type);
  return ge::GRAPH_SUCCESS;
}

InferShapeRangeContext::InferShapeRangeContext(ComputeNodeInfo& node, std::vector<TensorRange> inputs)
    : ExtendedKernelContext(node), inputs_(std::move(inputs)), output_ends_(2 * node.GetOutputsNum()) {
  for (TensorRange& input : inputs_)
    input_shapes_.emplace_back(OriginShapeOf(input.GetMin()), OriginShapeOf(input.GetMax()));
  for (size_t i = 0; i < output_ends_.size(); i += 2)
    output_shapes_.emplace_back(&output_ends_[i], &output_ends_[i + 1]);
}

size_t InferShapeRangeContext::IndexOf(size_t declared, size_t member) const {
  const Tensor* tensor = GetDynamicInputTensor(declared, member);
  return tensor != nullptr ? tensor - GetInputTensor(0) : SIZE_MAX;
}

const Range<Shape>* InferShapeRangeContext::GetInputShapeRange(size_t index) const {
  return index < input_shapes_.size() ? &input_shapes_[index] : nullptr;
}

const TensorRange* InferShapeRangeContext::GetInputTensorRange(size_t index) const {
  return index < inputs_.size() ? &inputs_[index] : nullptr;
}

Range<Shape>* InferShapeRangeContext::GetOutputShapeRange(size_t index) {
  return index < output_shapes_.size() ? &output_shapes_[index] : nullptr;
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(int64_t count, ge::DataType type, size_t& total_bytes) {
  const int64_t bytes = ge::GetSizeInBytes(count, type);
  return bytes < 0 ? nullptr : CreateFollowing(type, bytes, total_bytes);
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(ge::DataType type, size_t bytes, size_t& total_bytes) {
  if (ge::AddOverflow(bytes, sizeof(Tensor), total_bytes)) return nullptr;
  std::unique_ptr<uint8_t[]> room(new (std::nothrow) uint8_t[total_bytes]());
  if (room) new (room.get()) Tensor({}, {}, kFollowing, type, nullptr);
  return room;
}

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
  size_t total_bytes = 0;
  if (CalcTotalSize(capacity, total_bytes) != ge::GRAPH_SUCCESS) return nullptr;
  std::unique_ptr<uint8_t[]> bytes(new (std::nothrow) uint8_t[total_bytes]());
  if (bytes) new (bytes.get()) TilingData(bytes.get() + sizeof(TilingData), capacity);
  return bytes;
}

void* TilingData::Expand(size_t count) {
  if (size_ > capacity_ || count > capacity_ - size_) return nullptr;
  return static_cast<uint8_t*>(data_) + std::exchange(size_, size_ + count);
}

ge::graphStatus TilingData::AppendBytes(const void* bytes, size_t count) {
  void* end = Expand(count);
  if (end == nullptr) return ge::GRAPH_FAILED;
  std::copy_n(static_cast<const uint8_t*>(bytes), count, static_cast<uint8_t*>(end));
  return ge::GRAPH_SUCCESS;
}

const StorageShape* TilingContext::GetInputShape(size_t index) const { return ShapesOf(GetInputTensor(index)); }

const StorageShape* TilingContext::GetDynamicInputShape(size_t declared, size_t member) const {
  return ShapesOf(GetDynamicInputTensor(declared, member));
}

const StorageShape* TilingContext::GetOutputShape(size_t index) const {
  return ShapesOf(node_->outputs.IfGiven(node_->outputs.At(index)));
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
  ContinuousVector* sizes = state_->workspaces;
  if (sizes == nullptr || sizes->SetSize(count) != ge::GRAPH_SUCCESS) return nullptr;
  return static_cast<size_t*>(sizes->MutableData());
}

}  // namespace gert
