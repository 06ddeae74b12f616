#pragma once

#include "isa/plan.h"

namespace ascsim::isa {

// Moves or fills bytes, run by run. Stray GM bytes read as poison, and writes to them are dropped.
void RunTransfer(const Plan& plan, const Transfer& transfer);

}  // namespace ascsim::isa
