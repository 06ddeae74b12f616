#include "observers/check/core_order.h"

#include <algorithm>

#include "machine/core.h"

namespace ascsim::check {

const Clock* Knowledge::Of(uint32_t core) const {
  const auto found = std::ranges::partition_point(clocks_, [&](const auto& entry) { return entry.first < core; });
  return found != clocks_.end() && found->first == core ? &found->second : nullptr;
}

void Knowledge::Join(uint32_t core, const Clock& clock) {
  const auto found = std::ranges::partition_point(clocks_, [&](const auto& entry) { return entry.first < core; });
  if (found != clocks_.end() && found->first == core) return check::Join(found->second, clock);
  clocks_.emplace(found, core, clock);
}

void Knowledge::Join(const Knowledge& other) {
  for (size_t i = 0; i < other.clocks_.size(); ++i) {
    const auto& [core, clock] = other.clocks_[i];
    if (i < clocks_.size() && clocks_[i].first == core) {
      check::Join(clocks_[i].second, clock);
    } else {
      Join(core, clock);
    }
  }
}

void CoreOrder::OnSignal(Core& core, const Signal& signal, SyncToken token, const Clock& own,
                         const SharedKnowledge& known) {
  const std::lock_guard lock(mutex_);
  Meeting& meeting = meetings_[token];
  if (known != nullptr) meeting.knowledge.Join(*known);
  meeting.knowledge.Join(core.index(), own);
  if (++meeting.arrived < signal.senders) return;
  if (core.plan().instruction->opcode == Opcode::kCrossCoreSet) {
    for (const Mailbox receiver : signal.receivers) CountSet(core, receiver, meeting.knowledge);
  }
  meeting.receivers_left = signal.receivers.size();
  if (meeting.receivers_left == 0) meetings_.erase(token);
}

// On every schedule the counter stays in range only if each set follows the wait that is 15 sets back.
void CoreOrder::CountSet(Core& core, Mailbox receiver, const Knowledge& knowledge) {
  Counter& counter = counters_[receiver];
  if (++counter.sets <= kCounterLimit) return;
  const uint64_t needed = counter.sets - kCounterLimit;
  const Clock* clock = knowledge.Of(receiver.core);
  if (counter.waits >= needed && clock != nullptr &&
      (*clock)[kIssueSlot] >= counter.wait_times[needed % counter.wait_times.size()]) {
    return;
  }
  core.Report({Code::kEventMisuse, Severity::kError, core.plan().instruction->site}, [&](Diagnostic& found) {
    found.text = fmt::format("CrossCoreSetFlag({}) can run more than {} sets ahead of {}, whose counter then overflows",
                             receiver.id, kCounterLimit, core.machine().NameOf(receiver.core));
    found.help = fmt::format("wait for a flag back from the receiver at least once in {} sets", kCounterLimit);
  });
}

SharedKnowledge CoreOrder::OnWaited(Core& core, SyncToken token, const SharedKnowledge& known) {
  const std::lock_guard lock(mutex_);
  const auto& wait = core.plan().As<ControlInstruction>();
  if (wait.opcode == Opcode::kCrossCoreWait) {
    Counter& counter = counters_[{core.index(), wait.value % (kCounterLimit + 1)}];
    counter.wait_times[++counter.waits % counter.wait_times.size()] = core.instructions();
  }
  const auto meeting = meetings_.find(token);
  if (meeting == meetings_.end()) return known;
  auto joined = std::make_shared<Knowledge>(meeting->second.knowledge);
  if (known != nullptr) joined->Join(*known);
  if (--meeting->second.receivers_left == 0) meetings_.erase(meeting);
  return joined;
}

}  // namespace ascsim::check
