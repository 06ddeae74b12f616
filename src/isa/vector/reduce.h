// Reductions. `src0` is the source. The repeat stride of `dst` counts one repeat's results, and `src2`, if it is a
// register, gets the extreme of all repeats.
#pragma once

#include "ascsim/kernel/vector.h"
#include "isa/vector/grid.h"

namespace ascsim::isa {

// Each run of `leaves` lanes gives one slot of the destination.
struct Reduction {
  static constexpr int32_t kAbsent = -1;

  num::BinaryOp op;
  DType type;
  uint32_t leaves;
  uint32_t slots;  // In a repeat.
  uint32_t slot_bytes;
  int32_t value_offset;  // Within the slot, or kAbsent.
  int32_t index_offset;
  DType index_type;
  uint64_t pitch;  // In bytes, from one repeat's slots to the next one's.

  // Bit i is set if slot i has an active lane. Other slots are not written.
  uint64_t WrittenSlots(const MaskBits& mask) const;
};

Reduction ReductionOf(const Plan& plan);

}  // namespace ascsim::isa
