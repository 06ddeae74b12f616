// From a chain whose probes have been read to the steps that a user sees.
#pragma once

#include "machine/machine.h"
#include "observers/trace/recipe.h"

namespace ascsim::trace {

inline const std::string& AllocationOf(const TensorLayout& tensor) {
  return tensor.in_place.empty() ? tensor.name : tensor.in_place;
}

// `element_bits` is what the launch left in the element.
Explanation MakeSteps(const std::shared_ptr<Recipe>& recipe, uint64_t element_bits, const Machine& machine,
                      std::span<const TensorLayout> tensors);

}  // namespace ascsim::trace
