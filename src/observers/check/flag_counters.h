// Reports cross-core flags whose counters can overflow.
#pragma once

#include "machine/core_order.h"

namespace ascsim {
class Core;
}

namespace ascsim::check {

// All cores call it at once.
class FlagCounters {
 public:
  // The core's present instruction is the last set of a meeting, whose senders have signalled this.
  void OnSet(Core& core, const Signal& signal, const SharedKnowledge& signalled);
  void OnWaited(Core& core);

 private:
  static constexpr uint64_t kCounterLimit = 15;

  // A core's counter for one flag id.
  struct Counter {
    uint64_t sets = 0;
    uint64_t waits = 0;
    std::array<Time, kCounterLimit + 1> wait_times{};  // Of the last ones, by their number.
  };

  std::mutex mutex_;
  std::map<Mailbox, Counter> counters_;
};

}  // namespace ascsim::check
