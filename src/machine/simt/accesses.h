// Each load and store of a thread: its bounds, its races with the block's other threads, and its part in the footprint.
#pragma once

#include "machine/simt/footprint.h"
#include "machine/simt/thread_races.h"

namespace ascsim::simt {

class Accesses {
 public:
  Accesses(Core& core, ThreadOrder& order, Schedule& schedule, Windows& windows)
      : core_(core),
        order_(order),
        schedule_(schedule),
        windows_(windows),
        sources_(core),
        footprint_(core, touches_, walks_, sources_),
        races_(core, order, schedule, sources_) {}

  // Around each call. In a replay for ranges, what an observer wants to see changes from page to page.
  void Begin(const std::array<uint16_t, 3>& threads, bool is_replay);
  void End();

  // Before the access. Other threads may run first. Other memories than GM and UB are ignored. Returns the address
  // that it has to use, which differs only for a store whose hook has a number.
  template <Use kUse>
  [[gnu::always_inline]] uintptr_t Note(const void* code, uintptr_t address, size_t bytes, uint32_t hook) {
    const auto key = reinterpret_cast<uintptr_t>(code);
    const Reach& reach = reaches_[key % kReaches];
    const uint64_t offset = address - reach.begin;
    if (reach.key != key || offset >= reach.bytes || bytes > reach.bytes - offset || --windows_.slice_left <= 0)
        [[unlikely]] {
      return NoteFromCode(code, address, bytes, kUse, hook);
    }
    if (reach.is_walked()) return Walk(reach, address, bytes, kUse, hook);
    reach.is_watched ? Mark<kUse>(reach, address, bytes) : OpenWindow(reach, hook, kUse);
    return address;
  }
  uintptr_t NoteInFull(const Source& source, uintptr_t address, size_t bytes, Use use, uint32_t hook = kNoHook);

  // From now on, memory has the bytes of each store at once, since another core may be waiting for them.
  void StopHoldingStores();

  // kGm, kUb, or nothing.
  std::optional<Space> SpaceOf(uintptr_t address) const;

  const Footprint& footprint() const { return footprint_; }

 private:
  // The memory that a source has last reached.
  struct Reach {
    uintptr_t key = 0;
    uintptr_t begin = 0;
    uint64_t bytes = 0;
    GmAllocation* allocation = nullptr;
    uint16_t source = 0;
    bool is_watched = false;
    CoalescedWalk* walk = nullptr;

    bool is_walked() const { return walk != nullptr && !walk->has_ended(); }
  };

  // A store that an observer wants to see by itself, and that has yet to happen.
  struct LateStore {
    Touch touch;
    const GmAllocation* allocation;
    ByteRange bytes;
  };

  static constexpr size_t kReaches = 512;

  void OpenWindow(const Reach& reach, uint32_t hook, Use use) {
    if (hook == kNoHook || reach.bytes < Window::kWidestAccess) return;
    Window& window = windows_.all[Windows::IndexOf(hook, Stores(use))];
    window.begin = reach.begin;
    window.starts = reach.bytes - Window::kWidestAccess + 1;
  }
  uintptr_t NoteFromCode(const void* code, uintptr_t address, size_t bytes, Use use, uint32_t hook);
  void EndSlice(const Source& source, uintptr_t address, Use use);
  Reach ReachOf(const Source& source, ByteRange bytes, Use use);
  [[noreturn]] void FaultOutside(const Source& source, const GmAllocation* allocation, ByteRange bytes, Use use);
  ThreadDetail DetailOf(GmAllocation* allocation, ByteRange bytes) const;

  Touch TouchOf(const Reach& reach, Use use) const {
    return Touch{order_.now(), reach.source, static_cast<uint16_t>(schedule_.thread()), use};
  }
  CoalescedWalk* WalkThrough(GmAllocation& allocation);
  uintptr_t Walk(const Reach& reach, uintptr_t address, size_t bytes, Use use, uint32_t hook);
  bool MayWalk(const Reach& reach, size_t bytes, Use use, uint32_t hook) const;
  void EndWalk(CoalescedWalk& walk);

  template <Use kUse>
  void Mark(const Reach& reach, uintptr_t address, size_t bytes);
  template <Use kUse>
  void MarkCells(Page& page, const Touch& touch, uint32_t first, uint32_t end);
  void MarkInFull(const Reach& reach, ByteRange bytes, Use use);
  Page& PageFor(GmAllocation* allocation, ByteRange piece, Use use);
  void Compare(const Touch& earlier, const Touch& touch, const Page& page, uint32_t offset);
  void Settle();
  void Flush();

  Core& core_;
  ThreadOrder& order_;
  Schedule& schedule_;
  Windows& windows_;
  uint32_t sliced_thread_ = 0;  // The one that ran when the slice began.
  bool finds_races_ = false;
  bool may_walk_ = false;
  bool may_hold_stores_ = false;
  bool is_watched_ = false;
  bool has_shown_stall_ = false;
  bool is_unsettled_ = false;
  std::array<Reach, kReaches> reaches_;
  std::vector<Reach*> reached_;  // Those that are in use.
  Sources sources_;
  Touches touches_;
  std::deque<CoalescedWalk> walks_;  // An allocation has marks only once its walk has ended.
  Footprint footprint_;
  ThreadRaces races_;
  std::optional<LateStore> late_store_;
  std::vector<uint8_t> replaced_;  // By that store.
};

}  // namespace ascsim::simt
