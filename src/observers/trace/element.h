// Elements as users name them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ascsim/explain.h"

namespace ascsim::trace {

// Such as "y[3,17]", "y[3][17]" or, for a tensor with one element, "y".
struct ElementName {
  // Throws Error.
  static ElementName Parse(std::string_view text);

  // In C order. Negative indices count from the end, and a single index counts through the whole tensor. Throws Error.
  uint64_t PositionIn(const Shape& shape) const;

  // Throws Error, with the names that there are.
  const TensorLayout& FindIn(std::span<const TensorLayout> tensors) const;

  std::string tensor;
  std::vector<int64_t> index;
};

}  // namespace ascsim::trace
