#pragma once

#include "ascsim/kernel/vector.h"
#include "isa/plan.h"

namespace ascsim::isa {

// Where a repeat's bytes start, from the address of each block in a list.
inline int64_t TransposeOffset(const TransposeInstruction& transpose, bool of_dst, uint32_t repeat) {
  const bool upper =
      BitWidth(transpose.dst[0].type) == 8 && (of_dst ? transpose.dst_upper_half : transpose.src_upper_half);
  const int64_t steps = transpose.repeats == 1 ? 1 : repeat;
  return steps * (of_dst ? transpose.dst_stride : transpose.src_stride) * kBlockBytes + (upper ? kBlockBytes / 2 : 0);
}

}  // namespace ascsim::isa
