#pragma once

#include "observers/timing/replay.h"

namespace ascsim::timing {

// Of the last launch. Throws as Timer::Predict does.
const Recording& RecordingOf(const Timer& timer);

// The chip's, with those of the options in their place. Throws Error if they are another architecture's.
chips::CostValues CostValuesOf(const Soc& soc, const TimingOptions& options);

}  // namespace ascsim::timing
