#include "machine/pipe_clocks.h"

#include <utility>

namespace ascsim {

PipeClocks::PipeClocks(bool auto_sync) : ignores_vector_barriers_(auto_sync) {
  for (Clock& clock : known_) clock[kIssueSlot] = UINT64_MAX;
}

inline PipeClocks::Flag& PipeClocks::FlagOf(const ControlInstruction& flag) {
  uint8_t& number = event_numbers_[SlotOf(flag.from)][SlotOf(flag.to)];
  if (number == 0) [[unlikely]] {
    events_.resize(events_.size() + 1);
    number = events_.size();
  }
  return events_[number - 1][flag.value];
}

// Time by time: a copy in wider pieces would wait for the last join's stores, and so for every store before them.
inline void PipeClocks::ReleaseInto(Clock& clock, Pipe pipe, Time now) {
  if (pipe == Pipe::kAll) {
    clock.fill(now);
    return epochs_.fill(now);
  }
  const Clock& known = KnownTo(pipe);
#pragma GCC unroll 8
  for (size_t i = 0; i < kPipeCount; ++i) clock[i] = known[i];
  clock[kIssueSlot] = clock[SlotOf(pipe)] = epochs_[SlotOf(pipe)] = now;
}

Clock PipeClocks::Release(Pipe pipe, Time now) {
  Clock clock;
  ReleaseInto(clock, pipe, now);
  return clock;
}

// What the scalar pipe knows, every pipe knows.
void PipeClocks::Acquire(Pipe pipe, const Clock& clock) {
  if (pipe != Pipe::kScalar && pipe != Pipe::kAll) return Join(known_[SlotOf(pipe)], clock);
  for (size_t slot = 0; slot < kPipeCount; ++slot) {
    if (clock[slot] <= known_[SlotOf(Pipe::kScalar)][slot]) continue;
#pragma GCC unroll 8
    for (Clock& known : known_) known[slot] = std::max(known[slot], clock[slot]);
  }
}

bool PipeClocks::SetIfDown(const ControlInstruction& set, Time now) {
  Flag& flag = FlagOf(set);
  if (flag.level > 0) return false;
  flag.level = 1;
  flag.set_at = Site(set.site.file(), set.site.line());
  ReleaseInto(flag.clock, set.from, now);
  return true;
}

bool PipeClocks::WaitIfUp(const ControlInstruction& wait) {
  Flag& flag = FlagOf(wait);
  if (flag.level == 0) return false;
  Acquire(wait.to, flag.clock);
  if (--flag.level > 0) flag.clock = flag.next;
  return true;
}

std::optional<Site> PipeClocks::OnSetFlag(const ControlInstruction& set, Time now) {
  if (SetIfDown(set, now)) return std::nullopt;
  Flag& flag = FlagOf(set);
  ++flag.level;
  ReleaseInto(flag.next, set.from, now);
  return std::exchange(flag.set_at, set.site);
}

std::optional<Site> PipeClocks::OnWaitFlag(const ControlInstruction& wait, Time now) {
  if (WaitIfUp(wait)) return std::nullopt;
  Order(wait.from, wait.to, now);  // The hazards that follow from it would only repeat the fault.
  return FlagOf(wait).set_at;
}

void PipeClocks::OnBarrier(Pipe pipe, Time now) {
  if (pipe == Pipe::kAll) return Acquire(pipe, Release(pipe, now));
  // The device has no barrier for the scalar pipe, and the compiler's own barriers already order the vector pipe.
  if (pipe == Pipe::kScalar || (pipe == Pipe::kVector && ignores_vector_barriers_)) return;
  known_[SlotOf(pipe)][SlotOf(pipe)] = epochs_[SlotOf(pipe)] = now;
}

void PipeClocks::OnLock(const ControlInstruction& lock) {
  if (lock.value >= mutexes_.size()) return;
  const Mutex& mutex = mutexes_[lock.value];
  Clock clock = mutex.clock;
  if (mutex.pipe == lock.from) clock[SlotOf(lock.from)] = 0;
  Acquire(lock.from, clock);
}

void PipeClocks::OnUnlock(const ControlInstruction& unlock, Time now) {
  if (unlock.value >= mutexes_.size()) mutexes_.resize(unlock.value + 1);
  mutexes_[unlock.value] = {unlock.from, Release(unlock.from, now)};
}

void PipeClocks::HeedVectorBarriers(Time now) {
  if (!ignores_vector_barriers_) return;
  ignores_vector_barriers_ = false;
  OnBarrier(Pipe::kVector, now - 1);
}

void PipeClocks::CutAll(Time now) {
  epochs_.fill(now);
  last_cut_ = now;
}

void PipeClocks::HoldSignalled(const Clock& clock) {
  constexpr size_t kMostHeld = 64;
  if (signalled_.size() == kMostHeld) signalled_.erase(signalled_.begin());
  signalled_.push_back(clock);
}

void PipeClocks::ListHeld(std::vector<Clock>& clocks) const {
  clocks.assign(known_.begin(), known_.end());
  clocks.emplace_back().fill(last_cut_);
  clocks.insert(clocks.end(), signalled_.begin(), signalled_.end());
  for (const Mutex& mutex : mutexes_) clocks.push_back(mutex.clock);
  for (const EventFlags& flags : events_) {
    for (const Flag& flag : flags) {
      if (flag.level > 0) clocks.push_back(flag.clock);
      if (flag.level > 1) clocks.push_back(flag.next);
    }
  }
}

std::vector<Time> PipeClocks::Cuts(size_t slot) const {
  std::vector<Clock> held;
  ListHeld(held);
  std::vector<Time> cuts(held.size());
  std::ranges::transform(held, cuts.begin(), [&](const Clock& clock) { return clock[slot]; });
  std::ranges::sort(cuts);
  return cuts;
}

uint64_t PipeClocks::LevelOf(const ControlInstruction& flag) const {
  const uint8_t number = event_numbers_[SlotOf(flag.from)][SlotOf(flag.to)];
  return number == 0 ? 0 : events_[number - 1][flag.value].level;
}

std::vector<ControlInstruction> PipeClocks::RaisedFlags() const {
  if (events_.empty()) return {};
  std::vector<ControlInstruction> sets;
  for (size_t from = 0; from < event_numbers_.size(); ++from) {
    for (size_t to = 0; to < event_numbers_.size(); ++to) {
      for (size_t id = 0; event_numbers_[from][to] != 0 && id < kEventIds; ++id) {
        const Flag& flag = events_[event_numbers_[from][to] - 1][id];
        if (flag.level == 0) continue;
        sets.push_back({{Opcode::kSetFlag, flag.set_at}, static_cast<Pipe>(from), static_cast<Pipe>(to), id});
      }
    }
  }
  return sets;
}

}  // namespace ascsim
