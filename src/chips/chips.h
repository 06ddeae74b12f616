// What the layers above ask about all chips at once.
#pragma once

#include <span>

#include "isa/instruction_set.h"

namespace ascsim::chips {

// The default chip's comes first.
std::span<const Architecture* const> Architectures();

// For an instruction's name, shape and traits, which do not depend on the chip. Every opcode has one.
const isa::Definition& DefinitionOf(Opcode opcode);

// What a result rests on, on the default chip, which must compute it.
const Behaviour& EvidenceOf(Opcode opcode, DType from, DType to, isa::Variant variant = isa::Variant::kUsual);
const Behaviour& EvidenceOf(const num::Function& function, DType type);

}  // namespace ascsim::chips
