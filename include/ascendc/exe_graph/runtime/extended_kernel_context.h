// What every context of an operator's host code shares: one call's tensors and attributes.
//
// There are two ways to count inputs. A plain index runs over the tensors that are present, so that a list takes
// several and an absent optional input takes none. The Required, Optional and Dynamic calls take the position in the
// operator's definition. Either gives null where there is no tensor.
#pragma once

#include "exe_graph/runtime/kernel_context.h"
#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace gert {

// The tensors that one declared input or output stands for.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo() = default;
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }
  void SetInstanceStart(uint32_t start) { start_ = start; }
  void SetInstantiationNum(uint32_t count) { count_ = count; }

 private:
  size_t start_ = 0;
  size_t count_ = 0;
};

}  // namespace gert

namespace ascsim::op {

struct TilingState;

// All inputs, or all outputs, of one call.
struct TensorTable {
  gert::Tensor* At(size_t index);
  gert::Tensor* At(size_t declared, size_t member);
  const gert::AnchorInstanceInfo* Anchor(size_t declared) const;
  // Null for a tensor of which a test gave only the description.
  gert::Tensor* IfGiven(gert::Tensor* tensor) const;

  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> anchors;
  std::vector<size_t> null_tensors;
};

}  // namespace ascsim::op

namespace gert {

class ComputeNodeInfo {
 public:
  const char* GetNodeType() const { return type.c_str(); }
  const char* GetNodeName() const { return name.empty() ? GetNodeType() : name.c_str(); }
  size_t GetIrInputsNum() const { return inputs.anchors.size(); }
  size_t GetIrOutputsNum() const { return outputs.anchors.size(); }
  size_t GetInputsNum() const { return inputs.tensors.size(); }
  size_t GetOutputsNum() const { return outputs.tensors.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t declared) const { return inputs.Anchor(declared); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t declared) const { return outputs.Anchor(declared); }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const {
    return index < GetInputsNum() ? &inputs.tensors[index] : nullptr;
  }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
    return index < GetOutputsNum() ? &outputs.tensors[index] : nullptr;
  }
  // The vendor's are const too, and a shape function sets an output's type through one.
  CompileTimeTensorDesc* MutableInputTdInfo(size_t index) const {
    return const_cast<CompileTimeTensorDesc*>(GetInputTdInfo(index));
  }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const {
    return const_cast<CompileTimeTensorDesc*>(GetOutputTdInfo(index));
  }
  const RuntimeAttrs* GetAttrs() const { return &attributes; }

  std::string type;
  ascsim::op::TensorTable inputs;
  ascsim::op::TensorTable outputs;
  RuntimeAttrs attributes;
  std::string name;
};

class ExtendedKernelContext : public KernelContext {
 public:
  explicit ExtendedKernelContext(ComputeNodeInfo& node, ascsim::op::TilingState* state = nullptr)
      : node_(&node), state_(state) {}

  const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
  const char* GetNodeType() const { return node_->GetNodeType(); }
  const char* GetNodeName() const { return node_->GetNodeName(); }
  const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }
  // These name a step of the graph engine. They are not defined, so a call fails by name.
  const char* GetKernelName() const;
  const char* GetKernelType() const;

  size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t declared) const { return node_->inputs.Anchor(declared); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t declared) const { return node_->outputs.Anchor(declared); }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return node_->inputs.At(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t declared) const { return GetDynamicInputDesc(declared, 0); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t declared) const { return GetDynamicInputDesc(declared, 0); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t declared, size_t member) const {
    return node_->inputs.At(declared, member);
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return node_->outputs.At(index); }

  const Tensor* GetInputTensor(size_t index) const { return node_->inputs.IfGiven(node_->inputs.At(index)); }
  const Tensor* GetRequiredInputTensor(size_t declared) const { return GetDynamicInputTensor(declared, 0); }
  const Tensor* GetOptionalInputTensor(size_t declared) const { return GetDynamicInputTensor(declared, 0); }
  const Tensor* GetDynamicInputTensor(size_t declared, size_t member) const {
    return node_->inputs.IfGiven(node_->inputs.At(declared, member));
  }

 protected:
  // Operators assert that a context has a standard layout, so one class holds all the data.
  ComputeNodeInfo* node_;
  ascsim::op::TilingState* state_;
};

}  // namespace gert
