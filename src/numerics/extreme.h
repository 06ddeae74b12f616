#pragma once

#include <cstddef>

#include "numerics/ops.h"

namespace ascsim::num {

// For each run of `width` half or float elements, the position of its first NaN, or else of its first largest (kMax)
// or smallest (kMin) element. +0 is above -0. A run is a block or a repeat.
void FindExtremes(BinaryOp op, DType type, uint8_t* positions, const void* x, size_t width, size_t groups);

// An integer that orders elements as FindExtremes does: the extreme has the greatest.
int32_t ExtremeRank(BinaryOp op, DType type, uint64_t bits);

}  // namespace ascsim::num
