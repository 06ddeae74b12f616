// Finds a missing LocalMemBar. Without one, a store of a vector function is ordered only with the later loads and
// stores that use the same register.
#pragma once

#include <map>
#include <vector>

#include "ascsim/kernel/vector_registers.h"
#include "machine/core.h"

namespace ascsim::reg {

class StoreOrder {
 public:
  StoreOrder(Core& core, ByteRange ub) : core_(core), ub_(ub) {}

  void OnBarrier(uint8_t earlier, uint8_t later);

  void OnStore(ByteRange bytes, Slot slot, Opcode opcode, Site site) {
    if (!Lengthen(bytes, slot, site)) OnOtherStore(bytes, slot, opcode, site);
  }

  // Most loops store ever higher addresses, which only makes the last run of their line longer. Returns whether the
  // store is such a one.
  [[gnu::always_inline]] bool Lengthen(ByteRange bytes, Slot slot, Site site) {
    for (Run& run : recent_) {
      if (run.bytes.end != bytes.begin || run.slot != slot || run.line != site.line() || bytes.end > run.room ||
          run.is_before_stores)
        continue;
      run.bytes.end = bytes.end;
      hull_.end = std::max(hull_.end, bytes.end);
      return true;
    }
    return false;
  }

  // False for most bytes that no store has written.
  bool MayHaveStored(ByteRange bytes) const { return bytes.begin < hull_.end && hull_.begin < bytes.end; }

  // Whether a load of these bytes into the slot may come before a store that the function has made.
  bool MayOvertake(ByteRange bytes, Slot slot) const { return FirstOvertaken(bytes, slot, false) != nullptr; }

  // For a load that was issued. Reports it if it begins with such bytes, and returns the address of the first of them.
  uintptr_t OnLoad(const isa::Plan& plan, const isa::Access& read, Slot slot);

 private:
  // Bytes that one line has stored from one register. Runs do not overlap.
  struct Run {
    ByteRange bytes;
    uintptr_t room;  // No other run starts between its end and this.
    uint32_t line;
    Slot slot;
    Opcode opcode;
    const char* file;
    bool is_before_stores = false;  // A barrier has ordered it with those, but not with loads.

    bool MayBeOvertaken(Slot by, bool by_store) const { return by != slot && !(by_store && is_before_stores); }
  };

  static constexpr size_t kMostRecent = 8;
  static constexpr ByteRange kNoHull = {UINTPTR_MAX, 0};

  const Run* FirstOvertaken(ByteRange bytes, Slot slot, bool by_store) const {
    const Run* first = older_.empty() ? nullptr : FirstOlderOvertaken(bytes, slot, by_store);
    for (const Run& run : recent_) {
      if (isa::Overlap(run.bytes, bytes) && run.MayBeOvertaken(slot, by_store) &&
          (first == nullptr || run.bytes.begin < first->bytes.begin))
        first = &run;
    }
    return first;
  }

  const Run* FirstOlderOvertaken(ByteRange bytes, Slot slot, bool by_store) const;
  void OnOtherStore(ByteRange bytes, Slot slot, Opcode opcode, Site site);
  void Retire();
  void Report(const Run& earlier, ByteRange bytes, Opcode opcode, Site site, bool is_load);

  Core& core_;
  const ByteRange ub_;
  ByteRange hull_ = kNoHull;  // Of all runs.
  std::vector<Run> recent_;
  std::map<uintptr_t, Run> older_;  // By their ends.
};

}  // namespace ascsim::reg
