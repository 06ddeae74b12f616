// How far apart two sums of the same floats can lie, if they were added in different orders.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "ascsim/kernel/float_format.h"

namespace ascsim::num {

class SumSpread {
 public:
  explicit SumSpread(DType type) : precision_(FloatFormatOf(type).fraction_bits + 1) {}

  void Add(double term) {
    if (term == 0) return;
    ++terms_;
    magnitudes_ += std::abs(term);
    const auto bits = std::bit_cast<uint64_t>(term);
    grid_ = std::min(grid_, static_cast<int>(bits >> 52 & 0x7FF) - 1075 + std::countr_zero(bits | uint64_t{1} << 52));
  }

  // Each level of a sum is off by at most half a step of all the magnitudes, and there are two sums.
  double OfTrees(uint64_t levels) const {
    const bool cannot_round = magnitudes_ < std::ldexp(1.0, std::min(grid_ + precision_, 1023));
    if (terms_ <= 2 || cannot_round || !std::isfinite(magnitudes_)) return 0;
    return std::min(2.0, std::ldexp(2.0 * static_cast<double>(std::min(levels, terms_ - 1)), -precision_)) *
           magnitudes_;
  }
  double InAnyOrder() const { return OfTrees(terms_); }

 private:
  int precision_;
  int grid_ = 1023;  // The exponent of the lowest bit of any term.
  uint64_t terms_ = 0;
  double magnitudes_ = 0;
};

}  // namespace ascsim::num
