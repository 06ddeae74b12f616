// The fast path for instructions whose decoding costs more than their work: element-wise calls with a count, and
// events.
//
// The first call of each kind is decoded in full, which settles that the kind is legal and what its evidence is. Later
// ones differ only in addresses, count and scalar, so they need no more than bounds and one vector loop.
#pragma once

#include <array>

#include "isa/control.h"
#include "isa/instruction_set.h"
#include "isa/vector/grid.h"

namespace ascsim::isa {

class CachedCall {
 public:
  // Gives the plan that isa::Decode would.
  void Decode(const VectorInstruction& vector, Plan& plan) const;

  void Run(const VectorInstruction& vector) const {
    const auto bytes_of = [](const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); };
    loop_.Run(bytes_of(vector.dst), sources_ > 0 ? bytes_of(vector.src0) : nullptr,
              sources_ > 1 ? bytes_of(vector.src1) : nullptr, ScalarOf(vector), vector.lanes.low);
  }

 private:
  friend class DecodeCache;

  // The loop of a cast takes the scale register in place of a scalar, and one of three sources the third.
  uint64_t ScalarOf(const VectorInstruction& vector) const {
    return takes_scalar_ ? vector.scalar : sources_ > 2 ? vector.src2.address : static_cast<uint16_t>(deq_scale_);
  }

  uint32_t kind_ = UINT32_MAX;
  uint8_t sources_ = 0;
  bool takes_scalar_ = false;
  DType scalar_type_ = DType::kOpaque;
  uint64_t ctrl_ = 0;
  uint64_t deq_scale_ = 0;
  num::WholeLoop loop_;
  const Definition* definition_ = nullptr;
  const Behaviour* behaviour_ = nullptr;
};

// Each core has one.
class DecodeCache {
 public:
  // Takes note of an instruction that has run.
  void Learn(const Plan& plan) {
    const Definition& definition = *plan.definition;
    if (definition.traits.orders_pipes) KnownAs(definition.opcode) = Known::kEvent;
    if (definition.cached_loop != nullptr && plan.As<VectorInstruction>().lanes.kind == Lanes::Kind::kCount)
      LearnLoop(plan);
  }

  // Whether it is a legal event or barrier within one core.
  bool HasEvent(const Instruction& instruction) const {
    return KnownAs(instruction.opcode) == Known::kEvent &&
           static_cast<const ControlInstruction&>(instruction).value <= kLastEventId;
  }

  // Null unless the instruction is of a known kind, stays inside its memories, and overlaps itself at most in place.
  [[gnu::always_inline]] const CachedCall* FindCall(const Instruction& instruction, const Plan& plan) const {
    if (KnownAs(instruction.opcode) != Known::kLoop) return nullptr;
    const auto& vector = static_cast<const VectorInstruction&>(instruction);
    if (vector.lanes.kind != Lanes::Kind::kCount) return nullptr;
    const uint32_t kind = KindOf(vector);
    const CachedCall& known = known_[SlotOf(kind)];
    const uint64_t count = vector.lanes.low;
    if (known.kind_ != kind || known.ctrl_ != plan.registers.ctrl || known.deq_scale_ != plan.registers.deq_scale ||
        count - 1 >= kMostCountedLanes) {
      return nullptr;
    }
    const ByteRange written = {vector.dst.address, vector.dst.address + count * known.loop_.dst_bytes};
    const uint64_t source_bytes = count * known.loop_.source_bytes;
    const auto is_sound = [&](const Operand& source) __attribute__((always_inline)) {
      const ByteRange read = {source.address, source.address + source_bytes};
      return IsInside(source.space, source.address, source_bytes) &&
             (!Overlap(read, written) || (read.begin == written.begin && read.end >= written.end));
    };
    const bool sound = IsInside(vector.dst.space, written.begin, written.size()) &&
                       (known.sources_ < 1 || is_sound(vector.src0)) &&
                       (known.sources_ < 2 || (is_sound(vector.src1) && (known.sources_ < 3 || is_sound(vector.src2))));
    return sound ? &known : nullptr;
  }

 private:
  enum class Known : uint8_t { kNothing, kLoop, kEvent };

  static constexpr uint32_t kSlotBits = 6;
  static_assert(kOpcodeCount <= 256);

  Known& KnownAs(Opcode opcode) { return by_opcode_[static_cast<uint8_t>(opcode)]; }
  Known KnownAs(Opcode opcode) const { return by_opcode_[static_cast<uint8_t>(opcode)]; }

  void LearnLoop(const Plan& plan);

  static uint32_t KindOf(const VectorInstruction& vector) {
    return static_cast<uint32_t>(vector.opcode) | static_cast<uint32_t>(vector.dst.type) << 8 |
           static_cast<uint32_t>(vector.src0.type) << 16 | uint32_t{vector.mode} << 24;
  }
  static uint32_t SlotOf(uint32_t kind) { return kind * 0x9E3779B1 >> (32 - kSlotBits); }

  // The end cannot wrap if the beginning is inside.
  bool IsInside(Space space, uintptr_t address, uint64_t bytes) const {
    const uint64_t offset = address - bases_[static_cast<size_t>(space)];
    const uint64_t capacity = capacities_[static_cast<size_t>(space)];
    return offset < capacity && offset + bytes <= capacity;
  }

  std::array<Known, 256> by_opcode_{};
  // Of the memories that cached calls have used.
  std::array<uintptr_t, kSpaceCount> bases_{};
  std::array<uint64_t, kSpaceCount> capacities_{};
  std::array<CachedCall, 1 << kSlotBits> known_;
};

}  // namespace ascsim::isa
