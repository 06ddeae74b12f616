// The scalar unit's atomic updates of one element of GM.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

struct ScalarAtomicInstruction : Instruction {
  Operand memory;
  Operand old;                    // The register that gets what the element held.
  AtomicOp op = AtomicOp::kNone;  // Without one, the value replaces the element.
  uint64_t value = 0;
  bool compares = false;  // It does so only if the element is `expected`.
  uint64_t expected = 0;
};

// It sets the atomic mode to its own operation and type, and its caller puts the mode back.
struct ScalarAtomic {
  using Operands = ScalarAtomicInstruction;
  static constexpr Heading kHeading = {Opcode::kScalarAtomic, "scalar atomic",
                                       "Updates one element of GM, and gives its old value"};
  static constexpr Shape kShape = {Section::kScalar};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
};

}  // namespace ascsim::isa
