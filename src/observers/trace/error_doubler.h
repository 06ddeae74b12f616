// Makes the errors of one line twice as large, to see what they do to the outputs.
#pragma once

#include "ascsim/precision.h"

namespace ascsim::trace {

// It changes results, and needs the serial schedule. It ends a launch that issues more than `most_instructions`.
std::shared_ptr<Observer> MakeErrorDoubler(const LinePrecision& line, uint64_t most_instructions);

}  // namespace ascsim::trace
