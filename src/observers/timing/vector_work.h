// How long the vector pipe takes for an instruction's repeats, and what bank conflicts add.
#pragma once

#include "chips/costs.h"
#include "isa/plan.h"

namespace ascsim::timing {

struct VectorWork {
  float cycles = 0;  // Beyond the usual fixed part.
  float stall = 0;
  float elements = 0;
};

// What a register call asks of the vector unit.
struct RegisterUse {
  float arithmetic = 0;  // All in cycles of one unit or port.
  float loads = 0;
  float stores = 0;
  float stall = 0;
  float elements = 0;
};

// Whether the device does nothing for this step of our library.
bool IsLeftOut(const isa::Plan& plan);

VectorWork WorkOf(const isa::Plan& plan, const chips::Costs& costs);

// For a step of a library call that is one vector function on the device, so that what we keep in scratch stays in
// registers.
RegisterUse RegisterUseOf(const isa::Plan& plan, const chips::Costs& costs);

uint64_t BytesOf(const isa::Region& region);

// Null for the few vector instructions that have other operands.
const VectorInstruction* LanesOf(const isa::Plan& plan);

// How many of the eight blocks of a register, `stride` blocks apart, lie in the fullest bank group.
uint32_t CrowdingOf(const chips::Banks& banks, uint32_t stride);

}  // namespace ascsim::timing
