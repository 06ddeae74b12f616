#include "library/events.h"

#include <bit>

#include "base/names.h"
#include "machine/core.h"

namespace ascsim {
namespace {

constexpr int32_t kEventIds = 8;

struct ReservedEventIds {
  uint8_t bits[kPipeCount + 1][kPipeCount + 1] = {};
};

uint8_t& ReservedIds(Event event) {
  return Core::Current().State<ReservedEventIds>().bits[static_cast<size_t>(event.from)][static_cast<size_t>(event.to)];
}

}  // namespace

int32_t FetchEventId(Event event, Site site) {
  const int32_t id = std::countr_one(ReservedIds(event));
  if (id < kEventIds) return id;
  Core::Current().Report({Code::kEventMisuse, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = fmt::format("all {} ids of {}_{} are taken", kEventIds, Name(event.from), Name(event.to));
    found.help = "each enqueued or freed buffer holds an id; use fewer buffers, or call FreeAllEvent or ReleaseEventID";
  });
  return kEventIds - 1;
}

int32_t ReserveEventId(Event event, Site site) {
  const int32_t id = FetchEventId(event, site);
  ReservedIds(event) |= 1U << id;
  return id;
}

void ReleaseEventId(Event event, int32_t id, Site site) {
  if (id < 0 || id >= kEventIds) FailBadArgument("ReleaseEventID: the id is outside [0, 7]", site);
  ReservedIds(event) &= ~(1U << id);
}

void ReleaseAllEventIds() { Core::Current().State<ReservedEventIds>() = {}; }

void SetEvent(Event event, int32_t id, timing::EventMaker maker, Site site) {
  if (event.from != event.to)
    IssueControl(Opcode::kSetFlag, site, id, static_cast<uint64_t>(maker), event.from, event.to);
}

void WaitEvent(Event event, int32_t id, timing::EventMaker maker, Site site) {
  IssueControl(event.from == event.to ? Opcode::kPipeBarrier : Opcode::kWaitFlag, site, id,
               static_cast<uint64_t>(maker), event.from, event.to);
}

void SetEvent(Event event, int32_t id, Site site) { SetEvent(event, id, timing::EventMaker::kKernel, site); }

void WaitEvent(Event event, int32_t id, Site site) { WaitEvent(event, id, timing::EventMaker::kKernel, site); }

void Synchronize(Event event, Site site) {
  const int32_t id = FetchEventId(event, site);
  SetEvent(event, id, site);
  WaitEvent(event, id, site);
}

}  // namespace ascsim
