// One call of an operator, matched to its definition: which tensors there are, of what type and shape.
#pragma once

#include "operator/attributes.h"
#include "operator/loaded_operator.h"

namespace ascsim::operators {

struct BoundTensor {
  TensorSpec spec;       // Its name is the one in the case: "x", or "x_0" in a list.
  std::string in_place;  // For an output: the name of the input whose memory it is.
};

// What the tiling function decided.
struct Tiling {
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint64_t workspace_bytes = 0;
  std::vector<uint8_t> bytes;
  bool asked_closed_library = false;
};

class Binding {
 public:
  // Checks names, types, sizes and attributes, makes the inputs, and infers the outputs. Throws Error.
  Binding(const LoadedOperator& loaded, const OperatorCall& call, const CaseOptions& options);

  // For each parameter of the signature. Every tensor has its type and shape, and every input its contents.
  const std::vector<std::vector<BoundTensor>>& tensors() const { return tensors_; }
  const Combination& combination() const { return combination_; }
  const AttributeValues& attributes() const { return attributes_; }
  uint64_t TensorBytes() const;

  Tiling RunTiling() const;
  std::map<std::string, Tensor> RunReference() const;

 private:
  void MakeInputs(uint64_t seed);
  void ChooseCombination(std::vector<Combination> candidates);
  void InferShapes(bool use_function);

  // Inference sees every declared output, as it does in a graph; tiling sees those that the caller asked for.
  gert::ComputeNodeInfo MakeNode(bool all_outputs) const;

  const LoadedOperator& loaded_;
  const Signature& signature_;
  std::vector<std::vector<BoundTensor>> tensors_;
  AttributeValues attributes_;
  Combination combination_;
};

// What the call's own types, formats and attributes fix.
std::vector<Constraint> ConstraintsOf(const Signature& signature, const OperatorCall& call);

}  // namespace ascsim::operators
