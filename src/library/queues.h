#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim {

// Waits for the events that freed buffers still hold, in every queue of the core.
void WaitForAllFreedBuffers(Site site);

}  // namespace ascsim
