#pragma once

#include "isa/plan.h"

namespace ascsim::isa {

// The pipe that copies between two operands' memories. Refuses a pair that has no path.
Pipe RouteOf(const Plan& plan, const Operand& dst, const Operand& src);

// What the bits of an atomic write to GM rest on, or null outside the atomic mode.
const Behaviour* AtomicBehaviour(const Plan& plan);

}  // namespace ascsim::isa
