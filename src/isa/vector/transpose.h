#pragma once

#include "ascsim/kernel/vector.h"
#include "isa/definition.h"

namespace ascsim::isa {

struct BlockTransposing {
  using Operands = TransposeInstruction;
  static constexpr Shape kShape = {.section = Section::kRearrange, .one_type = true};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
  static constexpr auto Evaluate = EvaluateMove;
};

struct Transpose : BlockTransposing {
  static constexpr Heading kHeading = {Opcode::kTranspose, "Transpose", "Transposes 16 by 16 elements"};
};

struct TransDataTo5HD : BlockTransposing {
  static constexpr Heading kHeading = {Opcode::kTransDataTo5HD, "TransDataTo5HD",
                                       "Transposes 16 blocks that may lie anywhere"};
};

struct Permute {
  using Operands = PermuteInstruction;
  static constexpr Heading kHeading = {Opcode::kPermute, "Transpose with a shape", "NCHW to NHWC, or back"};
  static constexpr Shape kShape = {Section::kRearrange};

  static void Decode(Plan& plan);
};

}  // namespace ascsim::isa
