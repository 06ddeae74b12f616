// Copies between GM and UB or L1 that are described by strides, some of which a core keeps in registers.
#pragma once

#include "ascsim/kernel/multi_copy.h"
#include "pointers/calls.h"

namespace ascsim::pointers {

// In bytes. A stride goes from the start of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t bytes;
  uint64_t gm_stride;
  uint32_t ub_stride;
};

// In elements. Without the constant of the padding register, a burst's first element fills its last block.
struct BurstPadding {
  uint8_t left = 0;
  uint8_t right = 0;
  bool is_constant = false;
};

void LoadBursts(Site site, Pointer dst, Pointer src, const Bursts& bursts, BurstPadding padding = {});
// It repeats in the loops of the Cube's registers, and takes its constant from them.
void LoadBurstsToL1(Site site, Pointer dst, Pointer src, const Bursts& bursts, BurstPadding padding);
void StoreBursts(Site site, Pointer dst, Pointer src, const Bursts& bursts);

// The two loops round those copies. Loop 0 is the inner one.
void SetLoopCounts(Site site, Space to, uint64_t inner, uint64_t outer);
void SetLoopStrides(Site site, Space to, uint32_t loop, uint64_t src_stride, uint64_t dst_stride);

// The core's description of its next copy along several axes. `CopyAlongAxes` adds the operands, and issues it.
MultiCopyInstruction& MultiCopyRegisters();
void CopyAlongAxes(Site site, Pointer dst, Pointer src, const uint32_t (&sizes)[MultiCopyInstruction::kMaxRank],
                   BurstPadding innermost);

}  // namespace ascsim::pointers
