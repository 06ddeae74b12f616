#include "observers/timing/barrier_use.h"

#include <algorithm>

namespace ascsim::timing {
namespace {

constexpr size_t kMostTouches = 24;
constexpr auto kScalarPipe = static_cast<size_t>(Pipe::kScalar);
constexpr auto kAllPipes = static_cast<size_t>(Pipe::kAll);

uint64_t GapBetween(ByteRange a, ByteRange b) { return std::max(a.end, b.end) - std::min(a.begin, b.begin) - a.size(); }

}  // namespace

// The scalar pipe issues everything, so each pipe knows what that has waited for.
BarrierUse::Clock BarrierUse::KnownTo(size_t pipe) const {
  Clock clock = known_[pipe];
  for (size_t other = 0; other < kPipeCount; ++other) clock[other] = std::max(clock[other], known_[kScalarPipe][other]);
  return clock;
}

// It stays, so what it orders needs no other.
void BarrierUse::Need(size_t scope) {
  Barrier& barrier = last_[scope];
  if (!barrier.is_needed) needed_.insert(barrier.line);
  barrier.is_needed = true;
  const bool of_all = scope == kAllPipes;
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    uint64_t& known = known_[of_all ? kScalarPipe : pipe][pipe];
    if (of_all || pipe == scope) known = std::max(known, barrier.time);
  }
}

void BarrierUse::OnAccess(Pipe its_pipe, ByteRange bytes, bool writes) {
  const auto pipe = static_cast<size_t>(its_pipe);
  ++now_;
  for (size_t other = 0; other < kPipeCount && !(last_[kAllPipes].is_needed && last_[pipe].is_needed); ++other) {
    if (other == kScalarPipe && pipe == kScalarPipe) continue;
    const size_t scope = other == pipe && last_[pipe].time > last_[kAllPipes].time ? pipe : kAllPipes;
    const Barrier& barrier = last_[scope];
    const uint64_t known = std::max(known_[pipe][other], known_[kScalarPipe][other]);
    if (barrier.is_needed || known >= barrier.time) continue;
    const auto conflicts = [&](const Touch& touch) {
      return (writes || touch.writes) && touch.last > known && touch.first <= barrier.time &&
             isa::Overlap(touch.bytes, bytes);
    };
    if (std::ranges::any_of(touches_[other], conflicts)) Need(scope);
  }
  Remember(pipe, bytes, writes);
}

void BarrierUse::Remember(size_t pipe, ByteRange bytes, bool writes) {
  std::vector<Touch>& touches = touches_[pipe];
  for (Touch& touch : touches) {
    if (touch.bytes == bytes && touch.writes == writes) {
      touch.last = now_;
      return;
    }
  }
  if (touches.size() == kMostTouches) {
    // The oldest joins its nearest neighbour, which only ever finds more conflicts.
    const auto oldest = std::ranges::min_element(touches, {}, &Touch::last);
    const Touch old = *oldest;
    *oldest = touches.back();
    touches.pop_back();
    Touch& near =
        *std::ranges::min_element(touches, {}, [&](const Touch& x) { return GapBetween(x.bytes, old.bytes); });
    near = {{std::min(near.bytes.begin, old.bytes.begin), std::max(near.bytes.end, old.bytes.end)},
            near.writes || old.writes,
            std::min(near.first, old.first),
            near.last};
  }
  touches.push_back({bytes, writes, now_, now_});
}

void BarrierUse::OnSet(Pipe pipe, uint32_t flag) {
  if (flags_.size() <= flag) flags_.resize(flag + 1);
  flags_[flag] = KnownTo(static_cast<size_t>(pipe));
  flags_[flag][static_cast<size_t>(pipe)] = now_;
}

void BarrierUse::OnWait(Pipe pipe, uint32_t flag) {
  if (flags_.size() <= flag) return;
  Clock& known = known_[static_cast<size_t>(pipe)];
  for (size_t other = 0; other < kPipeCount; ++other) known[other] = std::max(known[other], flags_[flag][other]);
}

void BarrierUse::OnBarrier(Pipe pipe, uint32_t line) {
  last_[static_cast<size_t>(pipe)] = {line, now_, needed_.contains(line)};
  if (last_[static_cast<size_t>(pipe)].is_needed) Need(static_cast<size_t>(pipe));
}

void BarrierUse::OnSignal() {
  for (size_t scope = 0; scope < last_.size(); ++scope) {
    if (!last_[scope].is_needed) Need(scope);
  }
}

}  // namespace ascsim::timing
