// A vector loop over repeats whose blocks lie apart, or of which only some lanes take part.
#pragma once

#include <array>

#include "ascsim/kernel/instruction.h"
#include "numerics/kernels.h"

namespace ascsim::num {

// Where the blocks of an operand are, in bytes.
struct BlockLayout {
  uint32_t block_stride = 0;
  uint32_t repeat_stride = 0;
  uint16_t packed_bytes = 0;  // Of a repeat without gaps.
  uint8_t blocks = 0;         // A bit for each that has an active lane.
  bool is_direct = false;     // The loop can work on the memory itself.
};

// It may read the inactive lanes of a repeat, and write back what such lanes held.
struct RepeatLoop {
  static constexpr uint32_t kMostInBatch = 16;
  using Function = void(const RepeatLoop& loop, uint8_t* dst, const uint8_t* x, const uint8_t* y, const uint8_t* z,
                        uint64_t scalar);

  Function* run = nullptr;
  Kernel kernel;
  uint32_t repeats = 0;
  uint16_t batch = 1;    // Repeats in one call of the kernel.
  uint16_t lanes = 0;    // Of a repeat in such a call.
  uint32_t sources = 0;  // The address of a third takes the place of the scalar.
  BlockLayout dst;
  std::array<BlockLayout, 3> x;
  std::array<uint8_t, kRepeatBytes / 8 + 8> written{};  // A bit for each byte of a packed repeat, and room to load 8.
};

// For `run`, on the active vector target.
RepeatLoop::Function* FunctionFor(const RepeatLoop& loop);

}  // namespace ascsim::num
