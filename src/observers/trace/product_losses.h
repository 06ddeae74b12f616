// What a whole matrix product loses, without going through its lanes.
#pragma once

#include <optional>
#include <vector>

#include "isa/plan.h"
#include "numerics/panels.h"

namespace ascsim::trace {

struct ProductLosses {
  uint64_t sums;  // How many were rounded or could have been.
  num::SumLosses losses;
  std::vector<double> errors;  // Of the results, as a panel.
};

// Nothing for another instruction, and for a product that only its lanes can show.
std::optional<ProductLosses> PreviewProduct(const isa::Plan& plan);

}  // namespace ascsim::trace
