// The mutexes that order the pipes of one core.
#pragma once

#include "ascsim/kernel/instruction.h"

namespace ascsim {

inline constexpr uint8_t kLastFreeMutex = 27;  // The vendor's library keeps the rest.

// The mode of a kLock or a kUnlock. A queue's ids lie beyond those that a kernel can name.
enum class MutexUser : uint8_t { kMutexCall, kIntrinsic, kQueue };

inline void IssueMutex(Opcode opcode, Site site, Pipe pipe, uint64_t id, MutexUser user) {
  IssueControl(opcode, site, id, static_cast<uint64_t>(user), pipe);
}

// The lowest id that is free.
uint8_t ReserveMutexId(Site site);
void ReleaseMutexId(uint8_t id, Site site);

}  // namespace ascsim
