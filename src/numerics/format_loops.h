// Vector loops for casts whose saturation is part of the loop: the 8-bit floats, and pairs of integers.
#pragma once

#include "numerics/kernels.h"

namespace ascsim::num {

// Empty for any other cast, which WholeLoopOf may know.
WholeLoop FormatLoopOf(Conversion conversion, const Rules& rules);

}  // namespace ascsim::num
