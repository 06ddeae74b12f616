// What the basic calls that are sequences of instructions share.
#pragma once

#include <string>

#include "ascsim/diagnostic.h"
#include "ascsim/kernel/instruction.h"
#include "isa/mask.h"

namespace ascsim {

inline constexpr uint32_t kMostRepeats = 255;

void VectorBarrier(Site site);

// Issues nothing if the register holds that already.
void SetMaskRegister(const isa::MaskBits& mask, Site site);

// Leaves unspecified bytes where the device works.
void ClobberBytes(const Operand& tensor, uint64_t bytes, Site site);

// An error for a call that the vendor's own code gets wrong. The kernel goes on. The first is for the calls of the
// vector unit, which a cube core skips.
void ReportQuirk(Site site, const std::string& text, std::string_view help);
void ReportQuirkOnAnyCore(Site site, const std::string& text, std::string_view help);

}  // namespace ascsim
