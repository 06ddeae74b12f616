// What a thread's own code tests before an access, so that most accesses need no call. compile/inline_hooks.cpp writes
// that code.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace ascsim::simt {

// Each hook with such a test has a number, which chooses its window. Several may share one.
inline constexpr uint32_t kNoHook = 0;

struct alignas(64) Window {
  static constexpr uint64_t kWidestAccess = 16;

  // An access that starts at one of these addresses is in bounds, and nothing watches it. That holds for any hook.
  uint64_t begin = 0;
  uint64_t starts = 0;

  // Or else it goes on with a CoalescedWalk: it is at `next`, which is below `end` and then grows by `stride`.
  uint64_t next = 0;
  uint64_t end = 0;
  uint64_t stride = 0;
  uint64_t owner = kNoHook;  // That holds only for this hook, and until the turn ends.
  // Such a store goes here instead, which then grows by `pitch`.
  uint64_t held = 0;
  uint64_t pitch = 0;
};

struct Windows {
  static constexpr uint32_t kForEachUse = 32;

  static constexpr uint32_t IndexOf(uint32_t hook, bool is_store) {
    return hook % kForEachUse + (is_store ? kForEachUse : 0);
  }

  // Another thread runs, or time has passed.
  void EndTurn() {
    for (; owned != 0; owned &= owned - 1) all[std::countr_zero(owned)].owner = kNoHook;
  }

  int64_t slice_left = 0;          // Accesses. The last one is always a call.
  uint64_t owned = 0;              // A bit for each window that has an owner.
  uint64_t sees_all_accesses = 0;  // A thread sets it as it starts, if each of its accesses to GM has a hook.
  std::array<Window, size_t{2} * kForEachUse> all;
};

}  // namespace ascsim::simt
