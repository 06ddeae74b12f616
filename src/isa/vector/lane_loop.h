// The calls of one vector loop that make up a lane-wise instruction, worked out once for its masks and strides.
#pragma once

#include "isa/vector/lanewise.h"

namespace ascsim::isa {

// It gives nothing if the loop is empty.
PreparedRun PrepareLanewise(const Plan& plan, num::WholeLoop loop);

}  // namespace ascsim::isa
