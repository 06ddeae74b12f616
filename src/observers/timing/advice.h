#pragma once

#include "observers/timing/replay.h"

namespace ascsim::timing {

// The changes that the model shows a gain for. `outcome` is that of `request`, with its critical path.
std::vector<Advice> Advise(const Recording& recording, const Request& request, const Outcome& outcome);

}  // namespace ascsim::timing
