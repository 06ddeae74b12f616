// Sums that SIMT threads make with atomics. A replay moves each to an end of what another order could give.
#pragma once

#include <unordered_map>

#include "numerics/sum_spread.h"

namespace ascsim::ranges {

class ThreadSums {
 public:
  // Returns how much the spread of the sum at this address grows.
  double Add(uintptr_t address, DType type, double old, double term) {
    auto [sum, is_new] = sums_.try_emplace(address, type);
    if (is_new) sum->second.Add(old);
    const double before = sum->second.InAnyOrder();
    sum->second.Add(term);
    return std::max(0.0, sum->second.InAnyOrder() - before);
  }

 private:
  std::unordered_map<uintptr_t, num::SumSpread> sums_;
};

}  // namespace ascsim::ranges
