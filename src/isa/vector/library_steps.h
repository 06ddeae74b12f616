// The steps of library calls that compute nothing.
#pragma once

#include "isa/plan.h"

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

}  // namespace ascsim::isa
