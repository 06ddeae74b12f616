// The fast path for instructions whose decoding costs more than their work: vector calls and events.
//
// The shape of a vector call is all that its decoder looks at, apart from addresses. A shape that comes again is kept
// with its plan, which has settled that it is legal and what its evidence is. Later calls then need only their bounds.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <vector>

#include "isa/control.h"
#include "isa/instruction_set.h"
#include "isa/vector/lanewise.h"

namespace ascsim::isa {

// All the accesses of a cached call through one operand.
struct OperandFootprint {
  static constexpr int64_t kApart = INT64_MIN;

  Space space{};
  AccessKind kind{};
  uint8_t alignment = 0;
  int64_t offset = 0;  // These two give its extent, from the operand's address.
  uint64_t bytes = 0;
  uintptr_t lowest_address = 0;  // The operand is in memory from here on,
  uint64_t addresses = 0;        // at this many addresses.
  int64_t distance = 0;          // From the destination's address, or kApart if their extents do not overlap.
  std::vector<Access> parts;     // For an operand at address 0.
};

inline constexpr size_t kOperandsOfCall = 4;

inline const Operand& NthOperand(const VectorInstruction& vector, size_t index) {
  return index == 0 ? vector.dst : SourceOf(vector, static_cast<int>(index) - 1);
}

class CachedCall {
 public:
  // Whether holds(index, footprint, hull) is true of each operand in use. The hull is one access over its whole extent.
  // It is unrolled, so that the work on an operand waits for no load from the cache.
  template <typename Holds>
  [[gnu::always_inline]] bool AllOperands(const VectorInstruction& vector, Holds&& holds) const {
    const auto holds_at = [&](size_t index) __attribute__((always_inline)) {
      const OperandFootprint& known = operands_[index];
      if (index > 0 && known.bytes == 0) return true;
      Access hull;
      hull.operand = &NthOperand(vector, index);
      hull.extent = {hull.operand->address + known.offset, hull.operand->address + known.offset + known.bytes};
      hull.space = known.space;
      hull.kind = known.kind;
      hull.alignment = known.alignment;
      hull.allocation = nullptr;
      if (hull.space == Space::kGm) __builtin_unreachable();
      return holds(index, known, hull);
    };
    return holds_at(0) && holds_at(1) && holds_at(2) && holds_at(3);
  }

  // Of its destination or of its first source, whichever reaches further.
  uint64_t bytes() const { return std::max(operands_[0].bytes, operands_[1].bytes); }

  // Gives the plan that isa::Decode would.
  void Decode(const VectorInstruction& vector, Plan& plan) const;

  // Only the part of that which outlasts the call.
  void Update(Registers& registers) const {
    registers.mask = plan_.registers.mask;
    registers.counter_mode = plan_.registers.counter_mode;
  }

  // Runs it with no plan of its own. Returns false, having written nothing, if it needs one.
  bool Run(const VectorInstruction& vector) const {
    if (!prepared_.run) return RunOnKeptPlan(vector);
    prepared_.run(vector);
    return true;
  }

 private:
  friend class DecodeCache;

  struct Shape {
    bool operator==(const Shape& other) const {
      uint64_t differences = 0;
#pragma GCC unroll 16
      for (size_t i = 0; i < words.size(); ++i) differences |= words[i] ^ other.words[i];
      return differences == 0;
    }

    uint64_t Hash() const {
      uint64_t sum = 0;
#pragma GCC unroll 16
      for (size_t i = 0; i < words.size(); ++i) sum += std::rotl(words[i], static_cast<int>(5 * i));
      return (sum ^ sum >> 31) * 0x9E3779B97F4A7C15;
    }

    std::array<uint64_t, 13> words;
  };

  // Whether it has this shape, and the operands are in memory and overlap as they did.
  [[gnu::always_inline]] bool Serves(const Shape& shape, const VectorInstruction& vector) const {
    if (!(shape_ == shape) || (scalar_steers_ && steering_scalar_ != vector.scalar)) return false;
    const uintptr_t dst = vector.dst.address;
    const ByteRange written = {dst + operands_[0].offset, dst + operands_[0].offset + operands_[0].bytes};
    return AllOperands(
        vector, [&](size_t index, const OperandFootprint& known, const Access& hull) __attribute__((always_inline)) {
          const uintptr_t address = hull.operand->address;
          if (address - known.lowest_address >= known.addresses) return false;
          return index == 0 || known.distance == (Overlap(hull.extent, written) ? static_cast<int64_t>(address - dst)
                                                                                : OperandFootprint::kApart);
        });
  }

  bool RunOnKeptPlan(const VectorInstruction& vector) const;

  Shape shape_;
  CachedCall* next_ = this;  // The call that followed it last time.
  uint64_t steering_scalar_ = 0;
  bool scalar_steers_ = false;
  bool has_calls_scalar_ = false;
  std::array<OperandFootprint, kOperandsOfCall> operands_;
  PreparedRun prepared_;

  // The plan is of this instruction, and its accesses stay where those of the first call were.
  mutable VectorInstruction instruction_;
  Plan plan_;
  std::array<uintptr_t, kOperandsOfCall> first_addresses_{};
};

// The cores that use one must have the same memories.
class DecodeCache {
 public:
  // Whether it is a legal event or barrier within one core.
  bool HasEvent(const Instruction& instruction) const {
    return KnownAs(instruction.opcode) == Known::kEvent &&
           static_cast<const ControlInstruction&>(instruction).value <= kLastEventId;
  }

  bool MayHaveCall(const Instruction& instruction) const { return KnownAs(instruction.opcode) == Known::kCall; }

  // Null unless the shape is known, and the operands stay inside their memories and overlap as they did before.
  [[gnu::always_inline]] const CachedCall* FindCall(const VectorInstruction& vector, const Registers& registers) {
    if (last_ == nullptr || !last_->next_->Serves(ShapeOf(vector, registers), vector)) return Search(vector, registers);
    return last_ = last_->next_;
  }

  // Takes note of an instruction that has run with no finding. `before` are the registers that it met.
  void Learn(const Plan& plan, const Registers& before);
  void Learn(const Definition& definition) {
    if (definition.traits.orders_pipes) KnownAs(definition.opcode) = Known::kEvent;
    if (definition.decoding != Decoding::kEachTime && KnownAs(definition.opcode) != Known::kCall) {
      KnownAs(definition.opcode) = Known::kCall;
      slots_.resize((size_t{1} << kSlotBits) + kProbes);
    }
  }

  bool is_full() const { return calls_.size() >= kMostCalls; }
  void Clear();

 private:
  enum class Known : uint8_t { kNothing, kCall, kEvent };

  static constexpr size_t kMostCalls = 512;
  static constexpr uint32_t kSlotBits = 11;
  static constexpr size_t kProbes = 6;
  static_assert(kOpcodeCount <= 256);

  Known& KnownAs(Opcode opcode) { return by_opcode_[static_cast<uint8_t>(opcode)]; }
  Known KnownAs(Opcode opcode) const { return by_opcode_[static_cast<uint8_t>(opcode)]; }

  // The caller has just stored these fields one by one, so they are not in the order that makes them one load.
  static uint64_t ShapeOf(const Operand& operand) {
    return operand.repeat_stride | uint64_t{operand.block_stride} << 32 | static_cast<uint64_t>(operand.type) << 48 |
           static_cast<uint64_t>(operand.space) << 56;
  }

  [[gnu::always_inline]] static CachedCall::Shape ShapeOf(const VectorInstruction& vector, const Registers& registers) {
    const uint64_t modes = vector.lanes.repeats | static_cast<uint64_t>(vector.lanes.kind) << 32 |
                           static_cast<uint64_t>(vector.opcode) << 40 | uint64_t{vector.mode} << 48 |
                           uint64_t{registers.counter_mode} << 56 | uint64_t{registers.has_deq_scale} << 57 |
                           uint64_t{registers.calls_keep_mask} << 58 |
                           uint64_t{vector.dst.address == vector.src0.address} << 59;
    return {{modes, vector.lanes.low, vector.lanes.high, ShapeOf(vector.dst), ShapeOf(vector.src0),
             ShapeOf(vector.src1), ShapeOf(vector.src2), registers.mask.Word(0), registers.mask.Word(1),
             registers.mask.Word(2), registers.mask.Word(3), registers.ctrl, registers.deq_scale}};
  }
  static size_t SlotOf(const CachedCall::Shape& shape) { return shape.Hash() >> (64 - kSlotBits); }

  const CachedCall* Search(const VectorInstruction& vector, const Registers& registers);
  static std::unique_ptr<CachedCall> Keep(const Plan& plan);

  std::array<Known, 256> by_opcode_{};
  std::bitset<size_t{1} << kSlotBits> seen_;  // By slot. A shape that comes only once is not worth keeping.
  CachedCall* last_ = nullptr;
  std::vector<CachedCall*> slots_;
  std::vector<std::unique_ptr<CachedCall>> calls_;
};

}  // namespace ascsim::isa
