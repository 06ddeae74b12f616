// Shipped kernels leave their one tensor in L0C unassigned. That is an error, but one that a user can accept. We assume
// that a device then takes offset 0.
#pragma once

#include "machine/core.h"

namespace ascsim {

inline Operand PlacedInL0C(const Operand& accumulators, Site site) {
  if (accumulators.address > UINT32_MAX || ThisCore().kind != CoreKind::kCube) return accumulators;
  Core::Current().Report({Code::kBadArgument, Severity::kError, site}, [](Diagnostic& found) {
    found.text = "this LocalTensor was never given memory, so its place in L0C is undefined";
    found.help = "give it a buffer or an offset; here it starts at offset 0";
  });
  return {LocalAddress(Space::kL0C, accumulators.address), 0, accumulators.type, Space::kL0C};
}

}  // namespace ascsim
