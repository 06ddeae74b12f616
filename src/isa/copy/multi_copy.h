// Copies along more axes than a burst has.
#pragma once

#include "ascsim/kernel/multi_copy.h"
#include "isa/definition.h"

namespace ascsim::isa {

struct MultiCopy {
  using Operands = MultiCopyInstruction;
  static constexpr Heading kHeading = {Opcode::kMultiCopy, "DataCopy with NdDmaParams",
                                       "Gathers up to five strided axes into UB, with padding"};
  static constexpr Shape kShape = {Section::kCopy};

  static void Decode(Plan& plan);
};

struct RefreshMultiCopy {
  using Operands = ControlInstruction;
  static constexpr Heading kHeading = {Opcode::kRefreshMultiCopy, "NdDmaDci",
                                       "Refreshes the cache of that copy, which here is never out of date"};
  static constexpr Shape kShape = {Section::kCopy, Form::kControl};

  static void Decode(Plan&) {}
};

struct CompactCopy {
  using Operands = CopyInstruction;
  static constexpr Heading kHeading = {Opcode::kCompactCopy, "DataCopyPad in Compact mode",
                                       "Copies bursts that have no gaps in UB"};
  static constexpr Shape kShape = {Section::kCopy};

  static void Decode(Plan& plan);
};

struct SetLoopMode {
  using Operands = LoopModeInstruction;
  static constexpr Heading kHeading = {Opcode::kSetLoopMode, "SetLoopModePara",
                                       "Puts two more loops round the copies in one direction"};
  static constexpr Shape kShape = {Section::kCopy, Form::kControl};

  static void Decode(Plan& plan);
};

// Repeats a decoded copy between GM and UB in the loops that SetLoopModePara has set for its direction, if any.
void RepeatInLoopMode(Plan& plan);

}  // namespace ascsim::isa
