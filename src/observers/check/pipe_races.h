// Reports what the order of a core's pipes shows: races between pipes and within one, and flags that do not pair up.
#pragma once

#include "machine/pipe_order.h"
#include "observers/check/overwrites.h"

namespace ascsim::check {

void ReportPipeRace(Core& core, const PipeOrder::Hazard& hazard, Overwrites& overwrites);

// `flag` is a set or a wait.
void ReportUnpairedFlag(Core& core, const ControlInstruction& flag, Site last_set);

// When the kernel has returned.
void ReportRaisedFlags(Core& core, const PipeClocks& clocks);

}  // namespace ascsim::check
