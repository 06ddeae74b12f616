#include <bit>

#include "ascsim/kernel/mutex.h"
#include "machine/core.h"

namespace ascsim {
namespace {

struct ReservedMutexIds {
  uint32_t bits = 0;
};

}  // namespace

uint8_t ReserveMutexId(Site site) {
  Core& core = Core::Current();
  uint32_t& reserved = core.State<ReservedMutexIds>().bits;
  const int id = std::countr_one(reserved);
  if (id > kLastFreeMutex) {
    core.Report({Code::kEventMisuse, Severity::kError, site}, [](Diagnostic& found) {
      found.text = fmt::format("AllocMutexID finds all {} ids taken", kLastFreeMutex + 1);
      found.help = "call ReleaseMutexID for those that are no longer needed";
    });
    return kLastFreeMutex;
  }
  reserved |= 1U << id;
  return id;
}

void ReleaseMutexId(uint8_t id, Site site) {
  Core& core = Core::Current();
  uint32_t& reserved = core.State<ReservedMutexIds>().bits;
  if (id <= kLastFreeMutex && (reserved >> id & 1) != 0) {
    reserved &= ~(1U << id);
    return;
  }
  core.Report({Code::kEventMisuse, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = fmt::format("ReleaseMutexID({}) frees an id that is not taken", id);
    found.help = "release each id from AllocMutexID once";
  });
}

}  // namespace ascsim
