// The short way for element-wise calls with a count, where decoding costs more than the arithmetic of a small one.
//
// The first call of each kind goes through its definition, which settles that the kind is legal and what its evidence
// is. Later ones differ only in addresses, count and scalar, so they need no more than bounds and one vector loop.
#pragma once

#include <array>

#include "isa/vector/lanewise.h"
#include "numerics/kernels.h"

namespace ascsim::units {

inline bool MayHavePrecedent(const Instruction& instruction) {
  return instruction.opcode <= Opcode::kCast &&
         static_cast<const VectorInstruction&>(instruction).lanes.kind == Lanes::Kind::kCount;
}

class Precedent {
 public:
  // Gives the plan that isa::Decode would.
  void Decode(const VectorInstruction& vector, isa::Plan& plan) const;

  void Run(const VectorInstruction& vector) const {
    const auto bytes_of = [](const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); };
    loop_.Run(bytes_of(vector.dst), sources_ > 0 ? bytes_of(vector.src0) : nullptr,
              sources_ > 1 ? bytes_of(vector.src1) : nullptr, ScalarOf(vector), vector.lanes.low);
  }

 private:
  friend class Precedents;

  uint64_t ScalarOf(const VectorInstruction& vector) const {
    return vector.opcode == Opcode::kCast ? static_cast<uint16_t>(deq_scale_) : vector.scalar;
  }

  uint32_t kind_ = UINT32_MAX;
  uint8_t sources_ = 0;
  DType scalar_type_ = DType::kOpaque;
  uint64_t ctrl_ = 0;
  uint64_t deq_scale_ = 0;
  num::WholeLoop loop_;
  const isa::Definition* definition_ = nullptr;
  const Behaviour* behaviour_ = nullptr;
};

// Those of one core.
class Precedents {
 public:
  // Takes note of an instruction that has run, if one loop is all that it takes.
  void Learn(const isa::Plan& plan);

  // Null unless the instruction has a precedent, stays inside its memories, and overlaps itself at most in place.
  [[gnu::always_inline]] const Precedent* Find(const VectorInstruction& vector, const isa::Plan& plan) const {
    const uint32_t kind = KindOf(vector);
    const Precedent& known = known_[SlotOf(kind)];
    const uint64_t count = vector.lanes.low;
    if (known.kind_ != kind || known.ctrl_ != plan.registers.ctrl || known.deq_scale_ != plan.registers.deq_scale ||
        count - 1 >= isa::kMostCountedLanes) {
      return nullptr;
    }
    const ByteRange written = {vector.dst.address, vector.dst.address + count * known.loop_.dst_bytes};
    const uint64_t source_bytes = count * known.loop_.source_bytes;
    const auto is_sound = [&](const Operand& source) __attribute__((always_inline)) {
      const ByteRange read = {source.address, source.address + source_bytes};
      return IsInside(source.space, read) &&
             (!isa::Overlap(read, written) || (read.begin == written.begin && read.end >= written.end));
    };
    const bool sound = IsInside(vector.dst.space, written) && (known.sources_ < 1 || is_sound(vector.src0)) &&
                       (known.sources_ < 2 || is_sound(vector.src1));
    return sound ? &known : nullptr;
  }

 private:
  static constexpr uint32_t kSlotBits = 6;

  static uint32_t KindOf(const VectorInstruction& vector) {
    return static_cast<uint32_t>(vector.opcode) | static_cast<uint32_t>(vector.dst.type) << 8 |
           static_cast<uint32_t>(vector.src0.type) << 16 | uint32_t{vector.mode} << 24;
  }
  static uint32_t SlotOf(uint32_t kind) { return kind * 0x9E3779B1 >> (32 - kSlotBits); }

  // The end cannot wrap if the beginning is inside.
  bool IsInside(Space space, ByteRange range) const {
    const ByteRange& memory = memories_[static_cast<size_t>(space)];
    return range.begin - memory.begin < memory.size() && range.end <= memory.end;
  }

  std::array<ByteRange, kSpaceCount> memories_{};  // Those that precedents have used.
  std::array<Precedent, 1 << kSlotBits> known_;
};

}  // namespace ascsim::units
