#pragma once

#include "ascsim/kernel/queues.h"

namespace ascsim {

void ReleaseAllEventIds();

}  // namespace ascsim
