// Executing a decoded instruction on bytes. The machine has already checked its footprint against the memories.
#pragma once

#include "isa/definition.h"

namespace ascsim::units {

// A quicker way to the same bytes as the definition's lanes. It returns false, having written nothing, for a case that
// it leaves to the definition. It is never given a stray plan.
struct FastPath {
  Opcode opcode;
  bool (*run)(const isa::Plan& plan);
};

void Execute(const isa::Plan& plan, bool fast_paths);

}  // namespace ascsim::units
