// Each load and store of a thread: its bounds, its races with the block's other threads, and its part in the footprint.
#pragma once

#include "machine/simt/footprint.h"
#include "machine/simt/thread_races.h"

namespace ascsim::simt {

class Accesses {
 public:
  Accesses(Core& core, ThreadOrder& order, Schedule& schedule)
      : core_(core),
        order_(order),
        schedule_(schedule),
        sources_(core),
        footprint_(core, touches_, sources_),
        races_(core, order, schedule, sources_) {}

  // Around each call.
  void Begin(const std::array<uint16_t, 3>& threads);
  void End();

  // Whether an access of up to kWidestSkip bytes needs no Note, since it is in bounds and nothing watches it.
  template <Use kUse>
  [[gnu::always_inline]] bool Skips(const void* code, uintptr_t address) {
    const Window& window = WindowOf(reinterpret_cast<uintptr_t>(code), kUse);
    return address - window.begin < window.starts && --slice_left_ > 0;
  }

  // Before the access. Other threads may run first. Other memories than GM and UB are ignored.
  template <Use kUse>
  [[gnu::always_inline]] void Note(const void* code, uintptr_t address, size_t bytes) {
    const auto key = reinterpret_cast<uintptr_t>(code);
    const Reach& reach = reaches_[key % kReaches];
    const uint64_t offset = address - reach.begin;
    if (reach.key != key || offset >= reach.bytes || bytes > reach.bytes - offset || --slice_left_ <= 0) [[unlikely]] {
      return NoteFromCode(code, address, bytes, kUse);
    }
    if (reach.is_watched) Mark<kUse>(reach, address, bytes);
  }
  void NoteInFull(const Source& source, uintptr_t address, size_t bytes, Use use);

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
  };

  // The addresses at which such an access may start. They hold for any source, so two may share a window.
  struct Window {
    uintptr_t begin = 0;
    uint64_t starts = 0;
  };

  // A store that an observer wants to see by itself, and that has yet to happen.
  struct LateStore {
    Touch touch;
    const GmAllocation* allocation;
    ByteRange bytes;
  };

  static constexpr size_t kReaches = 512;
  static constexpr size_t kWindows = 128;
  static constexpr size_t kWidestSkip = 16;

  Window& WindowOf(uintptr_t key, Use use) { return windows_[Loads(use) ? 0 : 1][key % kWindows]; }
  void NoteFromCode(const void* code, uintptr_t address, size_t bytes, Use use);
  void EndSlice(const Source& source, uintptr_t address, Use use);
  Reach ReachOf(const Source& source, ByteRange bytes, Use use);
  [[noreturn]] void FaultOutside(const Source& source, const GmAllocation* allocation, ByteRange bytes, Use use);
  ThreadDetail DetailOf(GmAllocation* allocation, ByteRange bytes) const;

  template <Use kUse>
  void Mark(const Reach& reach, uintptr_t address, size_t bytes);
  template <Use kUse>
  void MarkCells(Page& page, const Touch& touch, uint32_t first, uint32_t end);
  void MarkInFull(const Reach& reach, ByteRange bytes, Use use);
  Page& PageFor(const Reach& reach, ByteRange piece, Use use);
  void Compare(const Touch& earlier, const Touch& touch, const Page& page, uint32_t offset);
  void Settle();
  void Flush();

  Core& core_;
  ThreadOrder& order_;
  Schedule& schedule_;
  int32_t slice_left_ = 0;
  uint32_t sliced_thread_ = 0;  // The one that ran when the slice began.
  bool finds_races_ = false;
  bool has_shown_stall_ = false;
  bool is_unsettled_ = false;
  std::array<Reach, kReaches> reaches_;
  std::array<std::array<Window, kWindows>, 2> windows_;  // For loads, and for the others.
  std::vector<Reach*> reached_;                          // Those that are in use.
  Sources sources_;
  Touches touches_;
  Footprint footprint_;
  ThreadRaces races_;
  std::optional<LateStore> late_store_;
  std::vector<uint8_t> replaced_;  // By that store.
};

}  // namespace ascsim::simt
