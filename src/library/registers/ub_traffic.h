// What the loads and stores of a vector function do to UB, as far as the checks care.
//
// An instruction for each would cost too much. So neighbouring accesses of one line grow a window, which is issued as
// one instruction before anything else can reach UB.
#pragma once

#include <vector>

#include "ascsim/kernel/vector_registers.h"
#include "isa/registers/move.h"
#include "library/registers/store_order.h"
#include "machine/core.h"

namespace ascsim::reg {

class UbTraffic {
 public:
  explicit UbTraffic(Core& core);

  // `defined` is null if nothing is checked.
  void Begin(DefinedBytes* defined) { defined_ = defined; }
  void EndFunction();
  void IssueAll();
  void OnBarrier(uint8_t earlier, uint8_t later) { order_.OnBarrier(earlier, later); }

  // The address of a pointer, which may be an offset.
  uintptr_t AddressOf(uintptr_t pointer) const { return pointer >> 32 == 0 ? ub_.begin + pointer : pointer; }
  ByteRange ub() const { return ub_; }

  // The loop's last mask has this many of its bits on, so a load may need only that share of its bytes.
  void SetLoopShare(uint32_t bits) { share_ = bits; }

  // Whether the access is sound and may run with no instruction. If so, it has been noted.
  bool Admits(const isa::LaneMove& move, Slot slot);

  bool AdmitsLoad(Opcode opcode, uintptr_t address, uint32_t bytes, Slot slot, Site site) {
    if (defined_ == nullptr) return IsInUb(address, bytes);
    Window* window = WindowFor(opcode, address, bytes, site);
    if (window == nullptr || order_.MayOvertake({address, address + bytes}, slot)) return false;
    window->touched.end = std::max<uintptr_t>(window->touched.end, address + UsedPart(bytes));
    return true;
  }

  bool AdmitsStore(Opcode opcode, uintptr_t address, uint32_t bytes, Slot slot, Site site) {
    if (defined_ == nullptr) return IsInUb(address, bytes);
    Window* window = WindowFor(opcode, address, bytes, site);
    if (window == nullptr) return false;
    window->touched.end = std::max<uintptr_t>(window->touched.end, address + bytes);
    order_.OnStore({address, address + bytes}, slot, opcode, site);
    return true;
  }

  // As those two, but they call nothing. So they admit only an access that goes on where its line's last one ended.
  [[gnu::always_inline]] bool AdmitsNextLoad(uintptr_t address, uint32_t bytes, Site site) {
    if (defined_ == nullptr) return IsInUb(address, bytes);
    Window* window = FindWindow(Opcode::kLoadAlign, address, bytes, site);
    if (window == nullptr || order_.MayHaveStored({address, address + bytes})) return false;
    window->touched.end = std::max<uintptr_t>(window->touched.end, address + UsedPart(bytes));
    return true;
  }

  [[gnu::always_inline]] bool AdmitsNextStore(uintptr_t address, uint32_t bytes, Slot slot, Site site) {
    if (defined_ == nullptr) return IsInUb(address, bytes);
    Window* window = FindWindow(Opcode::kStoreAlign, address, bytes, site);
    if (window == nullptr || !order_.Lengthen({address, address + bytes}, slot, site)) return false;
    window->touched.end = std::max<uintptr_t>(window->touched.end, address + bytes);
    return true;
  }

  // `reach` goes from the first to the last byte that a load by indices or under a mask reads.
  bool AdmitsSteeredLoad(Opcode opcode, uintptr_t base, ByteRange reach, Slot slot, const Site& site) {
    return isa::Contains(ub_, reach) && (defined_ == nullptr || AdmitsReach(opcode, base, reach, slot, site));
  }

  // Gives an access that will be issued its buffer and its used part. Returns the address from which a load's values
  // are not the kernel's own.
  uintptr_t Place(isa::LaneMove& move) const;
  // After that instruction. Returns the address from which a load's values depend on timing.
  uintptr_t Follow(const isa::Plan& plan, Slot slot);

 private:
  struct Window {
    ByteRange touched;
    uintptr_t limit;  // Up to here, the bytes are the buffer's, and for loads they are defined.
    uint32_t line;
    Opcode opcode;
    const char* file;
    uint64_t owner;
  };

  static constexpr size_t kMostWindows = 16;

  bool IsInUb(uintptr_t address, uint32_t bytes) const { return address - ub_.begin <= ub_.size() - bytes; }
  uint32_t UsedPart(uint32_t bytes) const { return (bytes * share_ + kBytes - 1) / kBytes; }

  [[gnu::always_inline]] Window* FindWindow(Opcode opcode, uintptr_t address, uint32_t bytes, Site site) {
    for (Window& window : windows_) {
      if (window.line == site.line() && address - window.touched.begin <= window.touched.size() &&
          window.opcode == opcode && address + bytes <= window.limit)
        return &window;
    }
    return nullptr;
  }

  Window* WindowFor(Opcode opcode, uintptr_t address, uint32_t bytes, Site site) {
    Window* const window = FindWindow(opcode, address, bytes, site);
    return window != nullptr ? window : Open(opcode, address, bytes, site);
  }

  bool AdmitsSteered(const isa::LaneMove& move, Slot slot);
  bool AdmitsReach(Opcode opcode, uintptr_t base, ByteRange reach, Slot slot, const Site& site);
  Window* Open(Opcode opcode, uintptr_t address, uint32_t bytes, Site site);
  void Issue(const Window& window);
  ByteRange BoundsOf(uint64_t owner) const;

  Core& core_;
  const ByteRange ub_;
  DefinedBytes* defined_ = nullptr;
  uint32_t share_ = kBytes;
  std::vector<Window> windows_;
  StoreOrder order_;
};

}  // namespace ascsim::reg
