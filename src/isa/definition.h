// The one definition of each instruction. Execution, the checks and `explain` all derive from it.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "isa/plan.h"

namespace ascsim::isa {

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DType> types) {
    for (const DType type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }

  constexpr bool Has(DType type) const { return ((bits_ >> static_cast<unsigned>(type)) & 1) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  std::string Names() const;  // Such as "half, float".

 private:
  uint32_t bits_ = 0;
};

// `count` values in memory. Positions count bits, because int4 elements and compare results are less than a byte.
struct Elements {
  Space space;
  DType type;
  uint8_t width;
  uint64_t position;  // Eight times the address, plus the bit.
  uint32_t count = 1;
  int64_t stride = 0;

  static constexpr Elements At(const Operand& operand, uint64_t bit_offset, uint32_t count = 1) {
    const auto width = static_cast<uint8_t>(BitWidth(operand.type));
    return {operand.space, operand.type, width, operand.address * 8 + bit_offset, count, width};
  }
};

// One computed value, and every value in memory that feeds it.
struct Lane {
  Elements result;
  std::span<const Elements> sources;
  uint64_t group;  // Neighbouring lanes of one group, such as a repeat, all read before any of them writes.
  uint64_t index;  // For `evaluate`, in the instruction's own terms.
};

class LaneVisitor {
 public:
  virtual void Visit(const Lane& lane) = 0;

 protected:
  ~LaneVisitor() = default;
};

// An instruction does its work through the plan's transfers, or through lanes, or not in memory at all.
struct Definition {
  Opcode opcode;
  std::string_view name;
  std::string_view summary;  // One line for the reference page.
  uint32_t size;             // Of the struct that the instruction is.
  TypeSet types;             // Of the main operand. Empty if any type will do, or if `decode` has a finer rule.

  // Refuses what is illegal, updates the registers, and sets the pipe, the footprint and the behaviour.
  void (*decode)(Plan& plan) = nullptr;

  // Visits every result, in the device's order.
  void (*lanes)(const Plan& plan, LaneVisitor& visitor) = nullptr;

  // The scalar definition: a result's bits from the bits of its sources, in their order.
  uint64_t (*evaluate)(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) = nullptr;

  uint8_t variant = 0;  // Tells apart the rows that share these functions.
};

// Null for an instruction that is not modelled.
const Definition* Find(Opcode opcode);

// Replaces the plan with that of this instruction. Throws Refusal.
void Decode(const Instruction& instruction, Plan& plan);

// Whether it is a legal event or barrier within one core, which changes nothing that a kernel can see.
bool OnlyOrdersPipes(const Instruction& instruction);

// Refuses a type that the definition does not list.
void RequireType(const Plan& plan, DType type);

}  // namespace ascsim::isa
