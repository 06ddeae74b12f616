// The AI Core of Atlas A2, which Atlas A3 has too.
#pragma once

#include "chips/core_design.h"

namespace ascsim::chips::a2 {

isa::InstructionSet Instructions();
Library VendorLibrary();
Costs Timing();

}  // namespace ascsim::chips::a2
