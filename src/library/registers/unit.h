// The vector registers of one core, and the steps of which each register call is made.
//
// A step is an instruction. While no observer needs to see it and its operands are defined, its loop is run directly.
#pragma once

#include <array>
#include <cstring>
#include <map>

#include "ascsim/kernel/vector_registers.h"
#include "isa/registers/move.h"
#include "library/registers/transfers.h"
#include "library/registers/ub_traffic.h"
#include "machine/core.h"

namespace ascsim::reg {

// Each slot has room for two registers, so that a spare one can hold a pair as whole elements.
inline constexpr uint32_t kSlotBytes = 2 * kBytes;

// Slots for the values within one call.
enum Spare : Slot { kResult = 1, kFirst, kSecond, kThird, kChosen, kPartial, kOne, kSpareEnd };

// The lanes of a mask, `step` bytes apart.
struct MaskView {
  Slot slot;
  uint8_t step;
  uint8_t first = 0;
};

// What an unaligned access has left in its register.
struct Carry {
  uintptr_t block = 0;  // Of a load: the block that it holds, as that was then.
  std::array<uint8_t, kBlockBytes> seen{};
  ByteRange held;  // Of stores: what they have not written yet.
  DType type = DType::kUint8;
  Slot source = kNoSlot;
  Site stored_at = Site();
};

class Unit final : public DeferredAccesses {
 public:
  Unit();
  ~Unit();
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;

  static Unit& Current() { return current_ != nullptr ? *current_ : Create(); }

  // Not null while the unit is active and direct, and the launch is not timed. So one test stands for all of that.
  static Unit* Running() { return running_; }

  // Each call begins with one of these. The second is null unless the unit is direct.
  static Unit& Active() { return running_ != nullptr ? *running_ : Activated(); }
  static Unit* Direct() {
    if (running_ != nullptr) return running_;
    Unit& unit = Activated();
    return unit.is_direct_ ? &unit : nullptr;
  }

  Core& core() const { return core_; }
  bool is_direct() const { return is_direct_; }
  UbTraffic& traffic() { return traffic_; }
  Carry& CarryOf(Slot slot) { return carries_[slot]; }
  // As the tensor calls have left them.
  const isa::Registers& outer_registers() const { return outer_registers_; }

  // A mask with that pattern, or with a `step` of 0 an unwritten register.
  static Slot Allocate(uint32_t step, uint32_t bits) {
    return current_ != nullptr && !current_->free_.empty() ? current_->TakeFreeSlot(step, bits)
                                                           : AllocateMore(step, bits);
  }
  // As that, for a loop's remaining elements.
  static Slot AllocateForLoop(uint32_t step, uint32_t bits);
  static void Release(Slot slot);
  void Enter() { ++depth_, ++holds_; }
  void Leave();
  void Settle() override;

  // The mask has every `step`th of its first `bits` on. Its bytes are written only if a step reads them.
  void SetPattern(Slot mask, uint32_t step, uint32_t bits) {
    const bool is_whole = ((bits ^ kBytes) | (step & (step - 1))) == 0;
    states_[mask] = {0, static_cast<uint8_t>((0 - step) * is_whole), static_cast<uint16_t>(step), bits};
  }
  // How many lanes are on, if those are known to be the first ones.
  std::optional<uint32_t> Prefix(MaskView mask, uint32_t lanes) const {
    const State& state = states_[mask.slot];
    if (state.step == 0 || ((mask.step | mask.first) & (state.step - 1)) != 0 || state.step % 3 == 0)
      return std::nullopt;
    return std::min(lanes, (state.bits + mask.step - 1U - mask.first) >> std::countr_zero(mask.step));
  }

  uint8_t* BytesOf(Slot slot) const { return file_ + size_t{slot} * kSlotBytes; }
  // Absent for kNoSlot.
  Operand At(Slot slot, DType type, uint32_t byte = 0) const {
    return {slot == kNoSlot ? 0 : reinterpret_cast<uintptr_t>(BytesOf(slot)) + byte, 0, type, Space::kRegisters};
  }
  Slot SlotOf(const Operand& operand) const {
    return operand.space != Space::kRegisters || operand.address == 0
               ? kNoSlot
               : (operand.address - reinterpret_cast<uintptr_t>(file_)) / kSlotBytes;
  }
  Operand At(MaskView mask) const { return At(mask.slot, DType::kUint8, mask.first).Strided(mask.step, 0); }

  // The steps. With `updates`, the bytes of the destination that they do not write still matter.
  void Move(const isa::LaneMove& move, bool updates = false);
  void Compute(const VectorInstruction& call);
  void Clear(Slot slot, uint32_t from, uint32_t to, Site site);
  void Copy(Slot dst, Slot src, Site site);
  // The bytes from `from` on are what a register holds before it is written.
  void Forget(Slot slot, uint32_t from, uint32_t to, Site site);
  // For an instruction that has no direct way.
  void Issue(const Instruction& instruction, std::initializer_list<const Operand*> sources, const Operand& dst,
             bool updates);
  // The last step's results are undefined from this byte of the slot on.
  void Spoil(Slot slot, uint32_t from);

  // The register that a load or a store is for, where its steps go through a spare one.
  Slot accessed = kNoSlot;
  uint64_t squeeze_offset = 0;
  uint32_t squeezed_bytes = 0;

 private:
  friend class Shortcuts;

  enum Flag : uint8_t {
    kWritten = 1,
    kDefined = 2,
    kUnreported = 4,  // The checks do not know yet that it is defined.
  };

  struct alignas(8) State {
    uint8_t flags = 0;
    uint8_t whole_widths = 0;  // The sum of the widths of lanes that the pattern has all on.
    uint16_t step = 0;         // With `bits`, the pattern of a mask. It is 0 for anything else.
    uint32_t bits = 0;
  };

  // A stack with room for all slots, so that Release calls nothing.
  class FreeSlots {
   public:
    explicit FreeSlots(size_t most) : slots_(most) {}
    bool empty() const { return count_ == 0; }
    void Push(Slot slot) { slots_[count_++] = slot; }
    Slot Pop() { return slots_[--count_]; }

   private:
    std::vector<Slot> slots_;
    size_t count_ = 0;
  };

  // A kind of instruction that has been issued once, which has shown that it is legal and recorded its evidence.
  struct Known {
    uint64_t kind = UINT64_MAX;
    uint16_t lanes = 0;
    bool is_plain = false;            // One loop computes the lanes from one or two registers.
    bool is_whole = false;            // And those have lanes of the same width.
    bool has_default_floats = false;  // Its source is half or float, whose sums neither flush nor saturate.
    uint8_t lane_bytes = 0;
    decltype(num::Kernel::run) in_lanes = nullptr;  // All that a call with no mask and the first layout does.
    isa::MaskedLoop under_mask = nullptr;           // All that one does whose mask clears lanes.
    num::WholeLoop loop;
    // Where the widths differ, one of these comes before the loop or after it.
    isa::ResizeLoop narrow = nullptr;
    isa::ResizeLoop widen = nullptr;
    const isa::Definition* definition = nullptr;
    uint64_t scalar = 0;
  };

  static constexpr uint32_t kPlaceBits = 8;

  // The bytes of the call, with the two types in place of its mask.
  static uint64_t KindOf(Call call, DType dst, DType src) {
    static_assert(sizeof(Call) == 8 && offsetof(Call, mask) == 2 && offsetof(Call, merges) == 6);
    uint64_t bytes = 0;
    std::memcpy(&bytes, &call, sizeof(bytes));
    return (bytes & 0x00FF'FFFF'0000'FFFF) | static_cast<uint64_t>(dst) << 16 | static_cast<uint64_t>(src) << 24;
  }
  static uint32_t PlaceOf(uint64_t kind) { return kind * 0x9E3779B97F4A7C15 >> (64 - kPlaceBits); }

  // Null for a kind that has not been issued yet, and for a call that merges or has a later layout.
  const Known* Find(Call call, DType dst, DType src) const {
    const uint64_t kind = KindOf(call, dst, src);
    return known_[PlaceOf(kind)].kind == kind ? &known_[PlaceOf(kind)] : nullptr;
  }
  const Known* Find(Opcode opcode, DType dst, DType src, uint8_t mode) const {
    return Find({opcode, kNoSlot, mode}, dst, src);
  }

  bool IsDefined(Slot slot) const { return (states_[slot].flags & kDefined) != 0; }
  void MarkDefined(Slot slot) { states_[slot] = {kWritten | kDefined | kUnreported}; }

  [[gnu::noinline]] static Unit& Create();
  [[gnu::noinline]] static Unit& Activated();
  [[gnu::noinline]] void Activate();
  [[gnu::noinline]] static Slot AllocateMore(uint32_t step, uint32_t bits);
  [[gnu::noinline]] static Slot AllocateMoreForLoop(uint32_t step, uint32_t bits);
  Slot TakeFreeSlot(uint32_t step, uint32_t bits) {
    const Slot slot = free_.Pop();
    ++holds_;
    SetPattern(slot, step, bits);
    return slot;
  }
  void Free(Slot slot);
  [[gnu::noinline]] void FreeCarry(Slot slot);
  [[gnu::noinline]] void EndFunction();
  bool AreReady(std::initializer_list<const Operand*> sources, Site site);
  [[gnu::noinline]] bool TryWritePattern(Slot mask);
  void WritePattern(Slot mask, Site site);
  void Prepare(Slot slot, Site site);
  bool RunDirectly(const VectorInstruction& call);
  void Learn(const VectorInstruction& call);
  void ReportLostStores(Carry& carry);

  __attribute__((tls_model("initial-exec"))) static constinit thread_local Unit* current_;
  __attribute__((tls_model("initial-exec"))) static constinit thread_local Unit* running_;

  Core& core_;
  uint8_t* const file_;
  const isa::RegisterLoops& loops_ = isa::RegisterLoops::Active();
  const isa::CallLoops& call_loops_ = isa::CallLoops::Active();
  std::vector<State> states_;
  bool is_active_ = false;  // A register call has come since the kernel's last other instruction.
  bool is_direct_ = false;
  uint32_t depth_ = 0;
  uint32_t holds_ = 0;  // Those functions, and the registers that exist.
  DefinedBytes* defined_ = nullptr;
  UbTraffic traffic_;
  FreeSlots free_;
  Slot used_slots_ = kSpareEnd;
  std::map<Slot, Carry> carries_;
  isa::Registers outer_registers_;
  isa::Plan plan_;  // For the loops that want one.
  const Transfers transfers_{loops_, call_loops_};
  std::array<Known, 1 << kPlaceBits> known_;
};

}  // namespace ascsim::reg
