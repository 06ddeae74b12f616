#pragma once

#include "machine/machine.h"

namespace ascsim {

// If any core ended stuck, adds one diagnostic that says who waits where, and who has left.
void ReportDeadlock(Machine& machine);

}  // namespace ascsim
