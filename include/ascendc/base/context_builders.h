// The classes with which tests, and a few operators, make contexts.
#pragma once

#include "register/op_impl_registry.h"

namespace ascsim::op {

// What a builder has been told. The context that it builds points into a copy of this.
struct ContextPlan {
  // For each declared input or output, how many tensors stand for it.
  void CountTensors(const std::vector<uint32_t>& input_counts, const std::vector<uint32_t>& output_counts);
  void AppendAttribute(bool value);
  void AppendAttribute(int64_t value);
  void AppendAttribute(float value);
  void AppendAttribute(const ge::AscendString& value);
  void AppendAttribute(const std::vector<bool>& values);
  void AppendAttribute(const std::vector<int64_t>& values);
  void AppendAttribute(const std::vector<float>& values);
  void AppendAttribute(const std::vector<ge::AscendString>& values);
  void AppendAttribute(const std::vector<std::vector<int64_t>>& values);

  gert::ComputeNodeInfo node;
  TilingState tiling;
  std::vector<gert::Range<gert::Tensor>> input_ranges;
  std::vector<std::shared_ptr<void>> owned;
  bool takes_only_shapes = false;  // Of the tensors that it is given.
};

// These leave out what lies past the table's end, as the vendor's builders do.
void Describe(TensorTable& table, size_t index, ge::DataType type, const gert::StorageFormat& format);
void Fill(TensorTable& table, const std::vector<gert::Tensor*>& tensors, bool only_shapes);

}  // namespace ascsim::op

// Tests that were written for earlier toolkits count on this.
using ge::AscendString;

namespace gert {

template <typename Context>
class ContextHolder {
 public:
  ContextHolder() = default;
  explicit ContextHolder(const ascsim::op::ContextPlan& plan) : plan_(std::make_unique<ascsim::op::ContextPlan>(plan)) {
    if constexpr (std::is_same_v<Context, InferShapeRangeContext>) {
      context_ = std::make_unique<Context>(plan_->node, plan_->input_ranges);
    } else if constexpr (std::is_constructible_v<Context, ComputeNodeInfo&>) {
      context_ = std::make_unique<Context>(plan_->node);
    } else {
      context_ = std::make_unique<Context>(plan_->node, plan_->tiling);
    }
  }

  Context* GetContext() { return context_.get(); }

 private:
  std::unique_ptr<ascsim::op::ContextPlan> plan_;
  std::unique_ptr<Context> context_;
};

class OpTilingContextBuilder;

template <typename Builder>
class OpContextBuilderBase {
 public:
  Builder& OpType(const ge::AscendString& type) { return Set(plan_.node.type, type.GetString()); }
  Builder& OpName(const ge::AscendString& name) { return Set(plan_.node.name, name.GetString()); }
  // It has no effect once the tensors have been counted.
  Builder& IONum(size_t inputs, size_t outputs) {
    if (plan_.node.GetIrInputsNum() + plan_.node.GetIrOutputsNum() > 0) return Self();
    return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
  }
  Builder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs) {
    plan_.CountTensors(inputs, outputs);
    return Self();
  }
  template <typename Value = std::vector<int64_t>>
  Builder& AppendAttr(const Value& value) {
    plan_.AppendAttribute(value);
    return Self();
  }
  Builder& InputTensors(const std::vector<Tensor*>& tensors) {
    ascsim::op::Fill(plan_.node.inputs, tensors, plan_.takes_only_shapes);
    return Self();
  }
  Builder& InputTensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                           const ExpandDimsType& expansion = {}) {
    ascsim::op::Describe(plan_.node.inputs, index, type, {origin, storage, expansion});
    return Self();
  }
  Builder& OutputTensorDesc(size_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                            const ExpandDimsType& expansion = {}) {
    ascsim::op::Describe(plan_.node.outputs, index, type, {origin, storage, expansion});
    return Self();
  }
  Builder& OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage, const ExpandDimsType& expansion = {}) {
    return OutputTensorDesc(index, ge::DT_MAX, origin, storage, expansion);
  }

  // The form of earlier toolkits, in which repositories still have tests. Those of a tiling pass shapes as tensors.
  OpContextBuilderBase& MutableOpInfo() {
    return Set(plan_.takes_only_shapes, std::is_same_v<Builder, OpTilingContextBuilder>);
  }
  template <typename Value>
  Builder& Attr(const ge::AscendString& /*name*/, const Value& value) {
    return AppendAttr(value);
  }
  Builder& SetInputTd(size_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
    return InputTensorDesc(index, type, origin, storage);
  }
  Builder& SetOutputTd(size_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
    return OutputTensorDesc(index, type, origin, storage);
  }

 protected:
  Builder& Self() { return static_cast<Builder&>(*this); }
  template <typename Field, typename Value>
  Builder& Set(Field& field, const Value& value) {
    field = value;
    return Self();
  }
  // The vendor's builders take pointers to constants, and hand them on as mutable.
  template <typename Field>
  Builder& Point(Field*& field, const void* address) {
    return Set(field, static_cast<Field*>(const_cast<void*>(address)));
  }

  ascsim::op::ContextPlan plan_;
};

class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {
  using Builder = OpTilingContextBuilder;

 public:
  Builder& CompileInfo(const void* info) { return Point(plan_.tiling.compile_info, info); }
  Builder& PlatformInfo(const void* platform) { return Point(plan_.tiling.platform, platform); }
  // A value out of range is ignored.
  Builder& Deterministic(int32_t wanted) {
    return wanted == 0 || wanted == 1 ? Set(plan_.tiling.deterministic, wanted) : *this;
  }
  Builder& DeterministicLevel(int32_t level) {
    return level >= 0 && level <= 3 ? Set(plan_.tiling.deterministic_level, level) : *this;
  }
  Builder& TilingData(const gert::TilingData* data, Chain::Deleter deleter = nullptr) {
    if (deleter != nullptr) plan_.owned.emplace_back(const_cast<gert::TilingData*>(data), deleter);
    return Point(plan_.tiling.data, data);
  }
  Builder& TilingDataSize(size_t bytes) {
    return TilingData(reinterpret_cast<gert::TilingData*>(gert::TilingData::CreateCap(bytes).release()),
                      [](void* data) { delete[] static_cast<uint8_t*>(data); });
  }
  Builder& Workspace(const ContinuousVector* sizes) { return Point(plan_.tiling.workspaces, sizes); }
  Builder& SimtBlockDim(const Dim3* threads) { return threads ? Set(plan_.tiling.threads, *threads) : *this; }
  Builder& SimtGridDim(const Dim3* grid) { return grid ? Set(plan_.tiling.grid, *grid) : *this; }
  Builder& OutputTensors(const std::vector<Tensor*>& tensors) {
    ascsim::op::Fill(plan_.node.outputs, tensors, plan_.takes_only_shapes);
    return *this;
  }
  ContextHolder<TilingContext> Build() { return ContextHolder<TilingContext>(plan_); }
};

class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {
  using Builder = OpTilingParseContextBuilder;

 public:
  Builder& CompiledJson(const char* json) { return Set(plan_.tiling.compiled_json, json); }
  Builder& CompiledInfo(const void* info) { return Point(plan_.tiling.compile_info, info); }
  Builder& PlatformInfo(const void* platform) { return Point(plan_.tiling.platform, platform); }
  ContextHolder<TilingParseContext> Build() { return ContextHolder<TilingParseContext>(plan_); }
};

class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {
 public:
  // Earlier toolkits have this. The context keeps the results itself.
  OpInferShapeContextBuilder& OutputShapes(const std::vector<StorageShape*>&) { return *this; }
  ContextHolder<InferShapeContext> Build() { return ContextHolder<InferShapeContext>(plan_); }
};

class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {
 public:
  ContextHolder<InferDataTypeContext> Build() {
    for (Tensor& output : plan_.node.outputs.tensors) output.SetDataType(ge::DT_MAX);
    return ContextHolder<InferDataTypeContext>(plan_);
  }
};

class OpInferShapeRangeContextBuilder : public OpContextBuilderBase<OpInferShapeRangeContextBuilder> {
 public:
  OpInferShapeRangeContextBuilder& InputTensorsRange(const std::vector<Range<Tensor>*>& ranges) {
    plan_.input_ranges.clear();
    std::vector<Tensor*> least;
    least.reserve(ranges.size());
    for (Range<Tensor>* range : ranges) least.push_back(plan_.input_ranges.emplace_back(*range).GetMin());
    return InputTensors(least);
  }
  ContextHolder<InferShapeRangeContext> Build() { return ContextHolder<InferShapeRangeContext>(plan_); }
};

}  // namespace gert
