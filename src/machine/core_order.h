// The order that barriers and flags put on the cores of a launch.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "machine/pipe_clocks.h"
#include "machine/scheduler.h"

namespace ascsim {

// What is known to be complete on each core. A wait holds up all pipes, so a core's pipes share this.
class Knowledge {
 public:
  // Null if nothing is known of the core.
  const Clock* Of(uint32_t core) const;
  bool Covers(const Knowledge& other) const;

  void Join(const Knowledge& other);
  void Join(uint32_t core, const Clock& clock);

 private:
  std::vector<std::pair<uint32_t, Clock>> clocks_;  // By core.
};

// Null stands for knowing nothing.
using SharedKnowledge = std::shared_ptr<const Knowledge>;

// The instruction up to which that slot's work is known to be complete.
inline Time KnownTime(const SharedKnowledge& known, uint32_t core, size_t slot) {
  const Clock* clock = known != nullptr ? known->Of(core) : nullptr;
  return clock != nullptr ? (*clock)[slot] : 0;
}

// All cores call it at once.
class CoreOrder {
 public:
  // The core signals that `own`, and what it knows of others, is complete. The last sender of a meeting gets what all
  // have signalled, and the others null.
  SharedKnowledge OnSignal(uint32_t core, const Signal& signal, SyncToken token, const Clock& own,
                           const SharedKnowledge& known);

  // Returns what the core knows after the wait.
  SharedKnowledge OnWaited(SyncToken token, const SharedKnowledge& known);

  // For knowledge that travels in another way.
  SharedKnowledge Share(Knowledge knowledge);

  // All that is still held anywhere. No core will ever learn of an earlier time that is not in it, or in the clocks of
  // the core that the time belongs to.
  std::vector<SharedKnowledge> AllInUse();

 private:
  struct Meeting {
    Knowledge so_far;
    SharedKnowledge complete;
    uint32_t arrived = 0;
    size_t receivers_left = 0;
  };

  SharedKnowledge Register(Knowledge knowledge);

  std::mutex mutex_;
  std::map<SyncToken, Meeting> meetings_;
  std::vector<std::weak_ptr<const Knowledge>> shared_;
  size_t shared_limit_ = 0;
};

}  // namespace ascsim
