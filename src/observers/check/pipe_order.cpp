#include "observers/check/pipe_order.h"

#include <algorithm>

#include "base/names.h"
#include "machine/core.h"

namespace ascsim::check {
namespace {

std::string FlagCall(std::string_view call, Pipe from, Pipe to, uint64_t id) {
  return fmt::format("{}<{}_{}>({})", call, Name(from), Name(to), id);
}

}  // namespace

PipeOrder::PipeOrder(Core& core) : core_(core) {
  for (Clock& clock : known_) clock[kIssueSlot] = UINT64_MAX;
}

PipeOrder::Flag& PipeOrder::FlagOf(const ControlInstruction& flag) {
  uint8_t& number = event_numbers_[SlotOf(flag.from)][SlotOf(flag.to)];
  if (number == 0) {
    events_.emplace_back();
    number = events_.size();
  }
  return events_[number - 1][flag.value];
}

Clock PipeOrder::Release(Pipe pipe, Time now) {
  Clock clock;
  if (pipe == Pipe::kAll) {
    clock.fill(now);
    epochs_ = clock;
    return clock;
  }
  clock = KnownTo(pipe);
  clock[SlotOf(pipe)] = epochs_[SlotOf(pipe)] = now;
  clock[kIssueSlot] = now;
  return clock;
}

void PipeOrder::Acquire(Pipe pipe, const Clock& clock) {
  if (pipe != Pipe::kScalar && pipe != Pipe::kAll) return Join(known_[SlotOf(pipe)], clock);
  for (Clock& known : known_) Join(known, clock);
}

void PipeOrder::OnSetFlag(const ControlInstruction& set, Time now) {
  Flag& flag = FlagOf(set);
  if (flag.level > 0) {
    core_.Report({Code::kEventMisuse, Severity::kError, set.site, flag.set_at}, [&](Diagnostic& found) {
      found.text = fmt::format("{} raises a flag that is still up, which can hang the core",
                               FlagCall("SetFlag", set.from, set.to, set.value));
      found.notes.push_back({LineOf(flag.set_at), "raised here, and not waited for since"});
      found.help = "call WaitFlag between the two, or take another id from AllocEventID";
    });
  }
  ++flag.level;
  flag.set_at = set.site;
  flag.clock = Release(set.from, now);
}

void PipeOrder::OnWaitFlag(const ControlInstruction& wait) {
  Flag& flag = FlagOf(wait);
  if (flag.level > 0) {
    --flag.level;
    return Acquire(wait.to, flag.clock);
  }
  core_.Report({Code::kEventMisuse, Severity::kError, wait.site}, [&](Diagnostic& found) {
    found.text = fmt::format("{} waits for a flag that nothing has raised, and would time out",
                             FlagCall("WaitFlag", wait.from, wait.to, wait.value));
    if (flag.set_at.line() != 0) found.notes.push_back({LineOf(flag.set_at), "an earlier wait has used up this set"});
    found.help = fmt::format("call {} first", FlagCall("SetFlag", wait.from, wait.to, wait.value));
  });
  // The races that follow from it would only repeat the finding.
  Order(wait.from, wait.to, core_.instructions());
}

void PipeOrder::OnBarrier(Pipe pipe, Time now) {
  if (pipe == Pipe::kAll) return Acquire(pipe, Release(pipe, now));
  // The device has no barrier for the scalar pipe, and the compiler's own barriers already order the vector pipe.
  if (pipe == Pipe::kScalar || (pipe == Pipe::kVector && core_.machine().config().auto_sync && !heeds_vector_barriers_))
    return;
  known_[SlotOf(pipe)][SlotOf(pipe)] = epochs_[SlotOf(pipe)] = now;
}

void PipeOrder::HeedVectorBarriers() {
  if (heeds_vector_barriers_) return;
  heeds_vector_barriers_ = true;
  OnBarrier(Pipe::kVector, core_.instructions() - 1);
}

void PipeOrder::CutAll(Time now) {
  epochs_.fill(now);
  last_cut_ = now;
}

std::vector<Time> PipeOrder::Cuts(size_t slot) const {
  std::vector<Time> cuts = {last_cut_};
  for (const Clock& known : known_) cuts.push_back(known[slot]);
  for (const EventFlags& flags : events_) {
    for (const Flag& flag : flags) {
      if (flag.level > 0) cuts.push_back(flag.clock[slot]);
    }
  }
  std::ranges::sort(cuts);
  return cuts;
}

void PipeOrder::OnReturn() {
  for (size_t from = 0; from < event_numbers_.size(); ++from) {
    for (size_t to = 0; to < event_numbers_.size(); ++to) {
      for (size_t id = 0; event_numbers_[from][to] != 0 && id < kEventIds; ++id) {
        const Flag& flag = events_[event_numbers_[from][to] - 1][id];
        if (flag.level == 0) continue;
        core_.Report({Code::kLeftoverState, Severity::kWarning, flag.set_at}, [&](Diagnostic& found) {
          found.text = fmt::format("{} is never waited for, so the next kernel starts with the flag up",
                                   FlagCall("SetFlag", static_cast<Pipe>(from), static_cast<Pipe>(to), id));
          found.help = "give each SetFlag a WaitFlag, and each EnQue a DeQue, before the kernel returns";
        });
      }
    }
  }
}

}  // namespace ascsim::check
