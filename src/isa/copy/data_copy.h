// Copies of bursts: in whole blocks, or to the byte with padding.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

struct DataCopy {
  using Operands = CopyInstruction;
  static constexpr Heading kHeading = {Opcode::kDataCopy, "DataCopy", "Copies bursts of whole blocks"};
  static constexpr Shape kShape = {Section::kCopy};

  static void Decode(Plan& plan);
};

struct DataCopyPad {
  using Operands = CopyInstruction;
  static constexpr Heading kHeading = {Opcode::kDataCopyPad, "DataCopyPad",
                                       "Copies bursts of any length to or from GM"};
  static constexpr Shape kShape = {Section::kCopy};

  static void Decode(Plan& plan);
};

}  // namespace ascsim::isa
