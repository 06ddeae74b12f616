// Instructions that move elements to other lanes.
//
// Gather and Gatherb: `src1` holds byte offsets from `src0`, to which `scalar` is added.
// GatherMask: `lanes.low` elements in each repeat; `mode` is a built-in pattern, or 0 for the bits of `src1`; `src2` is
// the register that counts what is kept.
#pragma once

#include <cstring>

#include "isa/vector/grid.h"

namespace ascsim::isa {

// Addresses have 32 bits, so a large offset steps back.
inline int32_t GatherOffset(const VectorInstruction& gather, uint64_t index) {
  uint32_t offset = 0;
  std::memcpy(&offset, reinterpret_cast<const void*>(gather.src1.address + index * sizeof(offset)), sizeof(offset));
  return static_cast<int32_t>(offset + static_cast<uint32_t>(gather.scalar));
}

// The bits that keep elements [64 * word, 64 * word + 64) of a repeat.
uint64_t KeptBits(const VectorInstruction& gather, uint64_t repeat, uint64_t word);

// Calls visit(repeat, element, its offset in the source in bytes) for each element that a GatherMask keeps.
template <typename Visit>
void ForEachKept(const VectorInstruction& gather, Visit&& visit) {
  const uint64_t size = ByteSize(gather.src0.type, 1);
  for (uint64_t repeat = 0; repeat < gather.lanes.repeats; ++repeat) {
    for (uint64_t word = 0; 64 * word < gather.lanes.low; ++word) {
      for (uint64_t bits = KeptBits(gather, repeat, word); bits != 0; bits &= bits - 1) {
        const uint64_t element = 64 * word + __builtin_ctzll(bits);
        const uint64_t block =
            repeat * gather.src0.repeat_stride + element * size / kBlockBytes * gather.src0.block_stride;
        visit(repeat, element, block * kBlockBytes + element * size % kBlockBytes);
      }
    }
  }
}

}  // namespace ascsim::isa
