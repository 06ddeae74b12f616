#pragma once

#include "isa/plan.h"

namespace ascsim::units {

// Moves or fills bytes, run by run. Stray GM bytes read as poison, and writes to them are dropped.
void RunTransfer(const isa::Plan& plan, const isa::Transfer& transfer);

}  // namespace ascsim::units
