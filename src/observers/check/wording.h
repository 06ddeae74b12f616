// Phrases that the checks' reports share.
#pragma once

#include <string>

#include "isa/plan.h"

namespace ascsim {
class Core;
}

namespace ascsim::check {

std::string_view NameOf(Opcode opcode);

// "reads", "writes" or "updates".
std::string_view Verb(isa::AccessKind kind);

// Such as "bytes [-32, 64)". Both are host addresses.
std::string BytesFrom(uint64_t origin, ByteRange bytes);

// Such as "bytes [0, 64) of 'x'".
std::string Describe(const GmAllocation& allocation, ByteRange bytes);

// The same, or "bytes [0, 64) of UB", for bytes of this access.
std::string Describe(const isa::Plan& plan, const isa::Access& access, ByteRange bytes);

// Points at the line that sized the operand's buffer, if it has one.
void NoteBuffer(Core& core, const Operand& operand, Diagnostic& found);

}  // namespace ascsim::check
