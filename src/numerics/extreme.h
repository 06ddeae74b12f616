#pragma once

#include <cstddef>

#include "numerics/elements.h"

namespace ascsim::num {

// For each run of `width` elements, the position of its first NaN, or else of its first largest (kMax) or smallest
// (kMin) element. +0 is above -0. A run is a block or a repeat, of half, float or integers of at least 16 bits.
void FindExtremes(BinaryOp op, DType type, uint8_t* positions, const void* x, size_t width, size_t groups);

// An integer that orders floats as FindExtremes does: the extreme has the greatest.
constexpr int32_t ExtremeRank(BinaryOp op, DType type, uint64_t bits) {
  const FloatFormat format = FloatFormatOf(type);
  if (format.IsNan(bits)) return INT32_MAX;
  const auto magnitude = static_cast<int32_t>(format.Magnitude(bits));
  return ((bits & format.sign()) == 0) == (op == BinaryOp::kMax) ? magnitude : ~magnitude;
}

}  // namespace ascsim::num
