#pragma once

#include "isa/plan.h"

namespace ascsim::isa {

// Repeats a decoded copy between GM and UB in the loops that SetLoopModePara has set for its direction, if any.
void RepeatInLoopMode(Plan& plan);

}  // namespace ascsim::isa
