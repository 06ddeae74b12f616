#pragma once

#include "ascsim/kernel/queues.h"
#include "observers/timing/recorder.h"

namespace ascsim {

void ReleaseAllEventIds();

void SetEvent(Event event, int32_t id, timing::EventMaker maker, Site site);
void WaitEvent(Event event, int32_t id, timing::EventMaker maker, Site site);

}  // namespace ascsim
