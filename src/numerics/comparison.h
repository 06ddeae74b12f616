// Comparisons by a chip's own rule for NaN. Pass `plan.soc->numerics`.
#pragma once

#include <cstddef>

#include "numerics/ops.h"

namespace ascsim::num {

bool Compare(Comparison comparison, DType type, uint64_t x, uint64_t y, const NumericModel& model);

// As in spans.h. The second operand is `y`, or `scalar` where `y` is null.
void CompareSpan(Comparison comparison, DType type, void* bits, const void* x, const void* y, uint64_t scalar,
                 size_t count, const NumericModel& model);

}  // namespace ascsim::num
