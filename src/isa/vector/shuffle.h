// Instructions that scatter or interleave elements, and the one that makes indices.
#pragma once

#include "isa/vector/gather.h"

namespace ascsim::isa {

// As Gather, but elements of 8 and 16 bits have indices of 16 bits.
struct ShortIndexGather : Gather {
  static void Decode(Plan& plan);
};

// `src1` holds byte offsets from `dst`, to which `scalar` is added. Its indices are as short as ShortIndexGather's.
struct Scatter : Moving<false> {
  static constexpr Heading kHeading = {Opcode::kScatter, "Scatter", "Writes each element at its byte offset"};
  static constexpr Traits kTraits = {.decision = Decision::kSteersLanes};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

// The lanes of these two count the elements of each result. `src2` is the second result.
struct Interleaving {
  using Operands = VectorInstruction;
  static constexpr Shape kShape = {.section = Section::kRearrange, .one_type = true};
};

struct Interleave : Interleaving {
  static constexpr Heading kHeading = {Opcode::kInterleave, "Interleave",
                                       "Takes elements from two tensors in turn, and fills two tensors"};

  static void Decode(Plan& plan);
};

// Without `src1`, `src0` has all the elements.
struct DeInterleave : Interleaving {
  static constexpr Heading kHeading = {Opcode::kDeInterleave, "DeInterleave", "Parts the even elements from the odd"};

  static void Decode(Plan& plan);
};

struct CreateVecIndex {
  using Operands = VectorInstruction;
  static constexpr Heading kHeading = {Opcode::kCreateVecIndex, "CreateVecIndex", "Counts up from a scalar"};
  static constexpr Shape kShape = {.section = Section::kRearrange, .scalar = true};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

}  // namespace ascsim::isa
