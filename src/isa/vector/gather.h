// Instructions that move elements to other lanes.
#pragma once

#include "isa/vector/grid.h"
#include "numerics/offsets.h"

namespace ascsim::isa {

// Of the active lanes, whose offsets have no gaps.
num::OffsetBounds BoundsOfOffsets(const Operand& offsets, const Grid& grid, uint32_t base, uint32_t lanes_per_offset);

template <bool kOneType>
struct Moving {
  using Operands = VectorInstruction;
  static constexpr Shape kShape = {.section = Section::kRearrange, .one_type = kOneType};
  static constexpr auto Evaluate = EvaluateMove;
};

struct Copy : Moving<true> {
  static constexpr Heading kHeading = {Opcode::kCopy, "Copy",
                                       "Copies lanes; in counter mode, the count is that of each repeat"};
  static constexpr Decoding kDecoding = Decoding::kByShape;

  static num::WholeLoop CachedLoop(const Plan& plan);
  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

struct Brcb : Moving<true> {
  static constexpr Heading kHeading = {Opcode::kBrcb, "Brcb", "Fills a block with each element"};
  static constexpr Decoding kDecoding = Decoding::kByShape;

  static void Decode(Plan& plan);
  static bool RunFast(const Plan& plan);
};

// `src1` holds byte offsets from `src0`, to which `scalar` is added.
struct Gather : Moving<false> {
  static constexpr Heading kHeading = {Opcode::kGather, "Gather", "The element at each byte offset"};
  static constexpr Traits kTraits = {.decision = Decision::kIndexes};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

// Its operands are as Gather's.
struct GatherBlocks : Moving<false> {
  static constexpr Heading kHeading = {Opcode::kGatherBlocks, "Gatherb", "The block at each byte offset"};
  static constexpr Traits kTraits = {.decision = Decision::kIndexes};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

// Each repeat has `lanes.low` elements. `mode` is a built-in pattern, or 0 for the bits of `src1`. `src2` is the
// register that counts what is kept.
struct GatherMask : Moving<false> {
  static constexpr Heading kHeading = {Opcode::kGatherMask, "GatherMask",
                                       "Packs the elements whose bits are set, and counts them"};
  static constexpr Traits kTraits = {.decision = Decision::kPacks};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

}  // namespace ascsim::isa
