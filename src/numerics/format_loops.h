// Vector loops for casts whose saturation is part of the loop: the 8-bit floats, double, and pairs of integers.
#pragma once

#include "numerics/kernels.h"

namespace ascsim::num {

// Empty for any other cast, which WholeLoopOf may know.
WholeLoop FormatLoopOf(Conversion conversion, const Rules& rules);

// One of the two steps of a cast from float, or empty. To hifloat8 it is the first, and gives a bfloat16 that rounds
// to the same result with ties away from zero. To an integer it is the second: it keeps the low bits of a whole number,
// and clamps an infinity if its scalar is 1.
Kernel StepOfCast(Conversion conversion);

}  // namespace ascsim::num
