#include "observers/check/flag_counters.h"

#include <algorithm>

#include "machine/core.h"
#include "machine/cross_core.h"

namespace ascsim::check {

// On every schedule the counter stays in range only if each set follows the wait that is 15 sets back.
void FlagCounters::OnSet(Core& core, const Signal& signal, const SharedKnowledge& signalled) {
  const std::lock_guard lock(mutex_);
  Channel& channel = channels_[signal.channel];
  if (channel.receivers.empty()) channel.receivers = signal.receivers;
  Sender& sender = channel.senders[core.index()];
  sender = {sender.sets + 1, core.plan().instruction->site};
  if (signalled == nullptr) return;
  ++channel.meetings;
  for (const Mailbox receiver : signal.receivers) {
    Counter& counter = counters_[receiver];
    if (++counter.sets <= kCounterLimit) continue;
    const uint64_t needed = counter.sets - kCounterLimit;
    if (counter.waits >= needed &&
        KnownTime(signalled, receiver.core, kIssueSlot) >= counter.wait_times[needed % counter.wait_times.size()]) {
      continue;
    }
    core.Report({Code::kEventMisuse, Severity::kError, core.plan().instruction->site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("CrossCoreSetFlag({}) can run more than {} sets ahead of {}, whose counter then overflows",
                      receiver.id % (2 * (kCounterLimit + 1)), kCounterLimit, core.machine().NameOf(receiver.core));
      found.help = fmt::format("wait for a flag back from the receiver at least once in {} sets", kCounterLimit);
    });
  }
}

void FlagCounters::OnWaited(Core& core) {
  const std::lock_guard lock(mutex_);
  Counter& counter = counters_[{core.index(), MailboxOfWait(core)}];
  counter.wait_times[++counter.waits % counter.wait_times.size()] = core.instructions();
}

void FlagCounters::ReportLeftovers(Machine& machine) const {
  const auto is_behind = [&](Mailbox receiver) {
    const auto counter = counters_.find(receiver);
    return counter != counters_.end() && counter->second.waits < counter->second.sets;
  };
  for (const auto& entry : channels_) {
    const Channel& channel = entry.second;
    const auto receiver = std::ranges::find_if(channel.receivers, is_behind);
    for (const auto& [core, sender] : channel.senders) {
      const bool is_alone = sender.sets > channel.meetings;
      if (!is_alone && receiver == channel.receivers.end()) continue;
      Diagnostic* found = machine.findings().Add({Code::kLeftoverState, Severity::kWarning, sender.last});
      if (found == nullptr) continue;
      found->text = fmt::format("the kernel ends with a cross-core flag up, and the next kernel may inherit it: {}",
                                is_alone ? "the other senders have set it less often"
                                         : machine.NameOf(receiver->core) + " has not waited for every set");
      found->help = "give each CrossCoreSetFlag its CrossCoreWaitFlag, also in the last round";
      found->context = "on " + machine.NameOf(core);
      found->core = core;
      Announce(*found, machine.config().run);
    }
  }
}

}  // namespace ascsim::check
