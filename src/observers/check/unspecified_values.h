// A quotient by zero, and undefined bytes that a scalar read meets, go on into the kernel's own C++, where no check can
// follow them. Correct kernels often compute such a value and drop it, so each starts as a warning.
#pragma once

#include "observers/check/replay.h"

namespace ascsim::check {

// Replays a launch that has such warnings with other values, and makes them errors if an output then changes.
void JudgeUnspecifiedValues(Machine& machine, const Overwrites& overwrites);

}  // namespace ascsim::check
