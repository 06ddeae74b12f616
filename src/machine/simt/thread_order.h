// Which accesses of a block's threads are sure to come before which, on a device.
#pragma once

#include <array>
#include <bit>
#include <memory>

#include "ascsim/kernel/simt.h"
#include "machine/simt/windows.h"

namespace ascsim::simt {

inline constexpr uint32_t kMostThreads = 2048;
inline constexpr uint32_t kMostWarps = kMostThreads / kWarpSize;

// Calls visit(lane) for each bit, from the lowest.
template <typename Visit>
void ForEachLane(uint32_t lanes, Visit&& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<uint32_t>(std::countr_zero(lanes)));
}

// Time passes only with the events below. It is never 0.
class ThreadOrder {
 public:
  explicit ThreadOrder(Windows& windows) : windows_(windows) {}

  uint32_t now() const { return now_; }

  void OnStart() { started_ = barrier_ = Tick(); }
  void OnBarrier() { barrier_ = Tick(); }

  // These lanes are in a warp call together.
  void OnMeeting(uint32_t warp, uint32_t lanes) {
    Warp& met = warps_[warp];
    Tick();
    if (lanes == UINT32_MAX) {
      met.all_met = now_;
      return;
    }
    if (met.pair_met == nullptr) met.pair_met = std::make_unique<Pairs>();
    ForEachLane(lanes, [&](uint32_t lane) {
      ForEachLane(lanes, [&](uint32_t other) { (*met.pair_met)[lane][other] = now_; });
    });
  }

  // A fence, and then a flag that an atomic or a volatile load finds, order two threads. Which flag is not followed,
  // and one lane speaks for its warp.
  void OnFence(uint32_t thread) { warps_[thread / kWarpSize].fenced = Tick(); }
  void OnPoll(uint32_t thread) { warps_[thread / kWarpSize].polled = Tick(); }
  bool HasFenced(uint32_t thread) const { return warps_[thread / kWarpSize].fenced > started_; }

  // Whether what `other` did at `time` comes before what `thread` does now.
  bool Precedes(uint32_t other, uint32_t time, uint32_t thread) const {
    if (time < barrier_ || other == thread) return true;
    const Warp& theirs = warps_[other / kWarpSize];
    const Warp& mine = warps_[thread / kWarpSize];
    if (time < theirs.fenced && time < mine.polled) return true;
    return &theirs == &mine &&
           (time < mine.all_met ||
            (mine.pair_met != nullptr && time < (*mine.pair_met)[thread % kWarpSize][other % kWarpSize]));
  }

 private:
  using Pairs = std::array<std::array<uint32_t, kWarpSize>, kWarpSize>;

  struct Warp {
    uint32_t all_met = 0;
    uint32_t fenced = 0;
    uint32_t polled = 0;
    std::unique_ptr<Pairs> pair_met;
  };

  uint32_t Tick() {
    windows_.EndTurn();
    return ++now_;
  }

  Windows& windows_;
  uint32_t now_ = 1;
  uint32_t started_ = 1;
  uint32_t barrier_ = 1;
  std::array<Warp, kMostWarps> warps_;
};

}  // namespace ascsim::simt
