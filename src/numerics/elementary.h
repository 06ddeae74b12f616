// Elementary functions in integer arithmetic, so that no host library decides a bit.
//
// Operands have at most 24 significant bits and the range of float. Results are ready for Pack.
#pragma once

#include "ascsim/kernel/rounding.h"

namespace ascsim::num {

// The relative error is below 2^-59, which is enough to round every float correctly.
Unpacked Exp(Unpacked x);
Unpacked Ln(Unpacked x);

// The function at the middle of the operand's cell, rounded to 9 significant bits. These equal Arm's FRECPE and
// FRSQRTE.
Unpacked ReciprocalEstimate(Unpacked x);
Unpacked RsqrtEstimate(Unpacked x);

}  // namespace ascsim::num
