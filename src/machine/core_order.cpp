#include "machine/core_order.h"

#include <algorithm>

namespace ascsim {

const Clock* Knowledge::Of(uint32_t core) const {
  const auto found = std::ranges::partition_point(clocks_, [&](const auto& entry) { return entry.first < core; });
  return found != clocks_.end() && found->first == core ? &found->second : nullptr;
}

bool Knowledge::Covers(const Knowledge& other) const {
  return std::ranges::all_of(other.clocks_, [&](const auto& entry) {
    const Clock* clock = Of(entry.first);
    return clock != nullptr && std::ranges::equal(*clock, entry.second, std::greater_equal());
  });
}

void Knowledge::Join(uint32_t core, const Clock& clock) {
  const auto found = std::ranges::partition_point(clocks_, [&](const auto& entry) { return entry.first < core; });
  if (found != clocks_.end() && found->first == core) return ascsim::Join(found->second, clock);
  clocks_.emplace(found, core, clock);
}

void Knowledge::Join(const Knowledge& other) {
  for (size_t i = 0; i < other.clocks_.size(); ++i) {
    const auto& [core, clock] = other.clocks_[i];
    if (i < clocks_.size() && clocks_[i].first == core) {
      ascsim::Join(clocks_[i].second, clock);
    } else {
      Join(core, clock);
    }
  }
}

SharedKnowledge CoreOrder::OnSignal(uint32_t core, const Signal& signal, SyncToken token, const Clock& own,
                                    const SharedKnowledge& known) {
  const std::lock_guard lock(mutex_);
  Meeting& meeting = meetings_[token];
  if (known != nullptr) meeting.so_far.Join(*known);
  meeting.so_far.Join(core, own);
  if (++meeting.arrived < signal.senders) return nullptr;
  SharedKnowledge complete = meeting.complete = Register(std::move(meeting.so_far));
  meeting.receivers_left = signal.receivers.size();
  if (meeting.receivers_left == 0) meetings_.erase(token);
  return complete;
}

SharedKnowledge CoreOrder::OnWaited(SyncToken token, const SharedKnowledge& known) {
  const std::lock_guard lock(mutex_);
  const auto meeting = meetings_.find(token);
  if (meeting == meetings_.end() || meeting->second.complete == nullptr) return known;
  SharedKnowledge signalled = meeting->second.complete;
  if (--meeting->second.receivers_left == 0) meetings_.erase(meeting);
  // After a barrier, all cores share one.
  if (known == nullptr || signalled->Covers(*known)) return signalled;
  Knowledge joined = *signalled;
  joined.Join(*known);
  return Register(std::move(joined));
}

SharedKnowledge CoreOrder::Share(Knowledge knowledge) {
  const std::lock_guard lock(mutex_);
  return Register(std::move(knowledge));
}

SharedKnowledge CoreOrder::Register(Knowledge knowledge) {
  if (shared_.size() >= shared_limit_) {
    std::erase_if(shared_, [](const auto& old) { return old.expired(); });
    shared_limit_ = 64 + 2 * shared_.size();
  }
  SharedKnowledge shared = std::make_shared<const Knowledge>(std::move(knowledge));
  shared_.emplace_back(shared);
  return shared;
}

std::vector<SharedKnowledge> CoreOrder::AllInUse() {
  const std::lock_guard lock(mutex_);
  std::vector<SharedKnowledge> all;
  for (const auto& old : shared_) {
    if (SharedKnowledge knowledge = old.lock()) all.push_back(std::move(knowledge));
  }
  for (const auto& [token, meeting] : meetings_) {
    if (meeting.complete == nullptr) all.push_back(std::make_shared<const Knowledge>(meeting.so_far));
  }
  return all;
}

}  // namespace ascsim
