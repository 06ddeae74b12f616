// The order that barriers and flags put on the cores of a launch.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "machine/scheduler.h"
#include "observers/check/pipe_order.h"

namespace ascsim::check {

// What is known to be complete on each core. A wait holds up all pipes, so a core's pipes share this.
class Knowledge {
 public:
  // Null if nothing is known of the core.
  const Clock* Of(uint32_t core) const;

  void Join(const Knowledge& other);
  void Join(uint32_t core, const Clock& clock);

 private:
  std::vector<std::pair<uint32_t, Clock>> clocks_;  // By core.
};

// Null stands for knowing nothing.
using SharedKnowledge = std::shared_ptr<const Knowledge>;

// It also reports flag counters that can overflow. All cores call it at once.
class CoreOrder {
 public:
  // The core signals that `own`, and what it knows of others, is complete.
  void OnSignal(Core& core, const Signal& signal, SyncToken token, const Clock& own, const SharedKnowledge& known);

  // Returns what the core knows after the wait.
  SharedKnowledge OnWaited(Core& core, SyncToken token, const SharedKnowledge& known);

 private:
  static constexpr uint64_t kCounterLimit = 15;

  struct Meeting {
    Knowledge knowledge;
    uint32_t arrived = 0;
    size_t receivers_left = 0;
  };

  // A core's counter for one flag id.
  struct Counter {
    uint64_t sets = 0;
    uint64_t waits = 0;
    std::array<Time, kCounterLimit + 1> wait_times{};  // Of the last ones, by their number.
  };

  void CountSet(Core& core, Mailbox receiver, const Knowledge& knowledge);

  std::mutex mutex_;
  std::map<SyncToken, Meeting> meetings_;
  std::map<Mailbox, Counter> counters_;
};

}  // namespace ascsim::check
