// Executing a decoded instruction on bytes. The machine has already checked its footprint against the memories.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

void Execute(const Plan& plan, bool fast_paths);

}  // namespace ascsim::isa
