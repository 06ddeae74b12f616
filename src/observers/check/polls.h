// Polls: loops that read a word of GM until another core's write changes it.
//
// One run cannot tell a poll whose first read succeeds from a read that forgot its barrier: both race with the write.
// So a launch with a race between a read and a write is replayed with late writes. There every poll has to loop, and
// gets one write after another until it stops. That finds the polls. A second replay checks the cores with each write
// that a poll gets as a release, and the poll as its acquire.
#pragma once

#include "observers/check/gm_traffic.h"

namespace ascsim::check {

// Reports the races between the cores of a finished launch, if it has polls. Returns false, having reported nothing, if
// it has none.
bool ReportRacesAroundPolls(Machine& machine, const LaunchState& launch);

}  // namespace ascsim::check
