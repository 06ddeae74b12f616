// Copies along more axes than a burst has.
#pragma once

#include "ascsim/kernel/instruction.h"

namespace ascsim {

// Everything counts elements.
struct MultiCopyAxis {
  uint64_t src_stride = 0;
  uint32_t dst_stride = 0;
  uint32_t size = 1;
  uint16_t left_padding = 0;
  uint16_t right_padding = 0;
};

struct MultiCopyInstruction : Instruction {
  static constexpr uint32_t kMaxRank = 5;

  Operand dst;
  Operand src;
  uint32_t element_bytes = 1;
  bool pads_with_nearest = false;
  uint64_t pad_value = 0;
  MultiCopyAxis axes[kMaxRank];  // Innermost first.
};

// Two loops that then go round every DataCopy and DataCopyPad in one direction. Strides count bytes.
struct LoopModeInstruction : Instruction {
  struct Loop {
    uint32_t count = 1;
    uint64_t src_stride = 0;
    uint64_t dst_stride = 0;
  };

  bool to_gm = false;
  Loop loops[2];  // Innermost first.
};

}  // namespace ascsim
