// The steps of library calls that compute nothing.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

// Stands for whichever of Copy, Brcb, GatherMask and TransDataTo5HD the device moves the same elements with.
struct RearrangeInstruction : Instruction {
  Operand dst;
  Operand src;
  int64_t dst_offset = 0;  // All in bytes.
  int64_t src_offset = 0;
  uint64_t run = 0;
  std::array<Loop, Region::kMaxRank> loops{};
  uint32_t rank = 0;
  uint8_t dst_alignment = kBlockBytes;
};

struct ClobberScratch {
  static constexpr uint8_t kAnywhere = 1;  // The mode for bytes that need not start on a block.

  using Operands = VectorInstruction;
  static constexpr Heading kHeading = {Opcode::kClobber, "use as scratch",
                                       "Leaves unspecified bytes in a library call's temporary buffer"};
  static constexpr Shape kShape = {Section::kRearrange};
  static constexpr Traits kTraits = {.synthetic = true};

  static void Decode(Plan& plan);
};

struct Rearrange {
  using Operands = RearrangeInstruction;
  static constexpr Heading kHeading = {Opcode::kRearrange, "move of elements",
                                       "Copies, repeats or transposes elements for a library call"};
  static constexpr Shape kShape = {Section::kRearrange};
  static constexpr Traits kTraits = {.synthetic = true};

  static void Decode(Plan& plan);
};

}  // namespace ascsim::isa
