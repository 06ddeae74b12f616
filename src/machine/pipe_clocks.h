// What events and barriers tell each pipe of one core about the others, as vector clocks.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "machine/access_log.h"

namespace ascsim {

// The scalar pipe has two clocks. Its stores need an event like any pipe's work. Its loads are complete when the next
// instruction is issued, and have this slot.
inline constexpr size_t kIssueSlot = kPipeCount;

constexpr size_t SlotOf(Pipe pipe) { return static_cast<size_t>(pipe); }

// For each pipe, the instruction up to which its work is known to be complete.
using Clock = std::array<Time, kPipeCount + 1>;

inline void Join(Clock& clock, const Clock& other) {
#pragma GCC unroll 8
  for (size_t i = 0; i < clock.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

class PipeClocks {
 public:
  explicit PipeClocks(bool auto_sync);

  // If the flag is still up, or is not up, these return the line of its last set.
  std::optional<Site> OnSetFlag(const ControlInstruction& set, Time now);
  std::optional<Site> OnWaitFlag(const ControlInstruction& wait, Time now);
  // The same for a flag that pairs up. For another they return false, and do nothing.
  bool SetIfDown(const ControlInstruction& set, Time now);
  bool WaitIfUp(const ControlInstruction& wait);
  void OnBarrier(Pipe pipe, Time now);

  // A pipe that locks a mutex goes on after the work before the last Unlock, unless that is its own.
  void OnLock(const ControlInstruction& lock);
  void OnUnlock(const ControlInstruction& unlock, Time now);

  // The compiler's barriers do not cover pointers, so from the first of those on the kernel's own barriers count.
  void HeedVectorBarriers(Time now);
  bool heeds_vector_barriers() const { return !ignores_vector_barriers_; }

  // As an event that is set and waited for just before instruction `now`.
  void Order(Pipe from, Pipe to, Time now) { Acquire(to, Release(from, now - 1)); }

  // What is complete when the pipe has done its work up to `now`.
  Clock Release(Pipe pipe, Time now);

  // The pipe goes on only after what the clock holds. Since the scalar pipe issues everything, it speaks for all.
  void Acquire(Pipe pipe, const Clock& clock);

  // From now on, accesses before and after `now` are kept apart in every log.
  void CutAll(Time now);

  // Another core may come to know this clock, and compare its writes to this core's memory with it.
  void HoldSignalled(const Clock& clock);

  const Clock& KnownTo(Pipe pipe) const { return known_[SlotOf(pipe)]; }

  // The last time of this slot that a clock has taken.
  Time Epoch(size_t slot) const { return epochs_[slot]; }

  // Replaces `clocks` with all that the core still holds.
  void ListHeld(std::vector<Clock>& clocks) const;

  // The times of this slot in those clocks, in ascending order.
  std::vector<Time> Cuts(size_t slot) const;

  // Its sets less its waits.
  uint64_t LevelOf(const ControlInstruction& flag) const;

  // The last set of each flag that is up.
  std::vector<ControlInstruction> RaisedFlags() const;

 private:
  static constexpr size_t kEventIds = 8;

  struct Flag {
    uint64_t level = 0;  // Sets less waits. It passes 2 only in a faulty kernel.
    Site set_at;
    Clock clock{};  // Of the set that the next wait takes.
    Clock next{};   // Of the latest set, while there are several.
  };
  using EventFlags = std::array<Flag, kEventIds>;

  // As its last Unlock left it.
  struct Mutex {
    Pipe pipe = Pipe::kAll;
    Clock clock{};
  };

  Flag& FlagOf(const ControlInstruction& flag);
  void ReleaseInto(Clock& clock, Pipe pipe, Time now);

  bool ignores_vector_barriers_;
  std::array<Clock, kPipeCount> known_{};
  Clock epochs_{};
  Time last_cut_ = 0;
  std::array<std::array<uint8_t, kPipeCount + 1>, kPipeCount + 1> event_numbers_{};  // From 1, into `events_`.
  std::vector<EventFlags> events_;
  std::vector<Clock> signalled_;  // The latest ones.
  std::vector<Mutex> mutexes_;    // By id.
};

}  // namespace ascsim
