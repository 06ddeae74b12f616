#include "observers/check/flag_counters.h"

#include "machine/core.h"

namespace ascsim::check {

// On every schedule the counter stays in range only if each set follows the wait that is 15 sets back.
void FlagCounters::OnSet(Core& core, const Signal& signal, const SharedKnowledge& signalled) {
  const std::lock_guard lock(mutex_);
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
                      receiver.id, kCounterLimit, core.machine().NameOf(receiver.core));
      found.help = fmt::format("wait for a flag back from the receiver at least once in {} sets", kCounterLimit);
    });
  }
}

void FlagCounters::OnWaited(Core& core) {
  const std::lock_guard lock(mutex_);
  Counter& counter = counters_[{core.index(), core.plan().As<ControlInstruction>().value % (kCounterLimit + 1)}];
  counter.wait_times[++counter.waits % counter.wait_times.size()] = core.instructions();
}

}  // namespace ascsim::check
