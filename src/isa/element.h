// Single elements of an instruction's operands. A stray GM element reads as poison, and a write to it is dropped.
#pragma once

#include <vector>

#include "isa/definition.h"

namespace ascsim::isa {

uint64_t LoadElement(const Plan& plan, const Elements& elements, uint32_t index = 0);

// Replaces `values` with what the definition's `evaluate` takes for this lane.
void LoadSources(const Plan& plan, const Lane& lane, std::vector<uint64_t>& values);

// In GM, it honours the atomic mode.
void StoreElement(const Plan& plan, const Elements& element, uint64_t bits);

// The arithmetic of the atomic mode, which must be on.
num::BinaryOp AtomicArithmetic(const Plan& plan);

}  // namespace ascsim::isa
