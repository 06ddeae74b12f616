// Reports cross-core flags whose counters can overflow, or are not zero when the launch ends.
#pragma once

#include "machine/core_order.h"

namespace ascsim {
class Core;
class Machine;
}  // namespace ascsim

namespace ascsim::check {

// All cores call it at once.
class FlagCounters {
 public:
  // `signalled` is null, unless this is the last set of a meeting. It is then what the senders have signalled.
  void OnSet(Core& core, const Signal& signal, const SharedKnowledge& signalled);
  void OnWaited(Core& core);

  // After every core has returned.
  void ReportLeftovers(Machine& machine) const;

 private:
  static constexpr uint64_t kCounterLimit = 15;

  // A core's counter for one flag id.
  struct Counter {
    uint64_t sets = 0;
    uint64_t waits = 0;
    std::array<Time, kCounterLimit + 1> wait_times{};  // Of the last ones, by their number.
  };

  struct Sender {
    uint64_t sets = 0;
    Site last;
  };

  // The sets that meet each other.
  struct Channel {
    std::vector<Mailbox> receivers;
    std::map<uint32_t, Sender> senders;  // By core.
    uint64_t meetings = 0;               // That are complete.
  };

  std::mutex mutex_;
  std::map<uint64_t, Channel> channels_;
  std::map<Mailbox, Counter> counters_;
};

}  // namespace ascsim::check
