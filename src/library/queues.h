#pragma once

#include "ascsim/global_memory.h"
#include "ascsim/kernel/types.h"

namespace ascsim {

// Waits for the events that freed buffers still hold, in every queue of the core.
void WaitForFreedBuffersIn(ByteRange memory, Site site);

}  // namespace ascsim
