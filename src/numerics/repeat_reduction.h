// Reductions of repeats of half or float under the default model, each in one pass through the vector registers.
#pragma once

#include <array>

#include "numerics/ops.h"

namespace ascsim::num {

// The blocks of a repeat lie side by side. It reads all of them, whatever the mask.
struct RepeatReduction {
  static constexpr int32_t kAbsent = -1;
  enum class Reach : uint8_t { kBlock, kRepeat, kAll };  // kAll adds the sums of the repeats in order.

  // With an `overall` that is not null, it also gets the first extreme of all repeats, and `overall_index` its
  // position.
  using Function = void(const RepeatReduction& reduction, uint8_t* dst, const uint8_t* x, uint8_t* overall,
                        uint8_t* overall_index);

  BinaryOp op;  // kAdd, kMax or kMin.
  DType type;
  Reach reach;
  std::array<uint64_t, 2> mask;  // It is not empty.
  uint64_t repeats;
  uint64_t source_pitch;  // These count bytes.
  uint64_t pitch;
  int32_t value_offset = 0;
  int32_t index_offset = kAbsent;
  uint32_t index_bytes = 0;
  uint32_t written_blocks = 0;  // A bit for each.
};

RepeatReduction::Function* FunctionFor(const RepeatReduction& reduction);

// Each lane of the repeat at `dst` becomes op of itself and that lane of each repeat of `x`, in their order.
using RepeatFold = void(uint8_t* dst, const uint8_t* x, uint64_t pitch, uint64_t repeats);
RepeatFold* RepeatFoldFor(BinaryOp op, DType type);

}  // namespace ascsim::num
