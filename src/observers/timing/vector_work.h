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

VectorWork WorkOf(const isa::Plan& plan, const chips::Costs& costs);

// Null for the few vector instructions that have other operands.
const VectorInstruction* LanesOf(const isa::Plan& plan);

// How many of the eight blocks of a register, `stride` blocks apart, lie in the fullest bank group.
uint32_t CrowdingOf(const chips::Banks& banks, uint32_t stride);

}  // namespace ascsim::timing
