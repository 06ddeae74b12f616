// Each operand by itself: its bounds, its alignment, whether it may be written, and whether the kernel still holds its
// buffer.
#pragma once

#include "chips/library.h"
#include "machine/core.h"

namespace ascsim::check {

// Reports whatever is wrong with the access.
void ExamineOperand(Core& core, const isa::Plan& plan, const isa::Access& access);

// The addresses of a call with a count of 0. The very end of a memory is allowed, as an empty tail lies there.
void CheckIdleOperands(Core& core, const isa::Plan& plan);

void ReportInputWrite(Core& core, const isa::Access& write, Opcode opcode, Site site);

inline void CheckRole(Core& core, const isa::Access& access, Opcode opcode, Site site) {
  if (access.kind != isa::AccessKind::kRead && access.allocation != nullptr &&
      access.allocation->role() == BufferRole::kInput) [[unlikely]] {
    ReportInputWrite(core, access, opcode, site);
  }
}

inline bool WritesReservedUb(const isa::Plan& plan, const isa::Access& access) {
  return access.space == Space::kUb && access.kind != isa::AccessKind::kRead &&
         static_cast<uint32_t>(access.extent.end) > chips::OfferedBytes(*plan.soc, Space::kUb);
}

inline bool IsSound(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const Operand& operand = *access.operand;
  bool sound = (operand.address & (access.alignment - 1)) == 0;
  if (access.space == Space::kGm) {
    sound &= isa::Contains(access.allocation != nullptr ? access.allocation->range() : access.reachable, access.extent);
  } else if (const Buffer* buffer = core.buffers().Find(operand.owner)) {
    sound &= isa::Contains(Buffers::BoundOf(operand.owner, *buffer), access.extent);
  } else {
    sound &= !WritesReservedUb(plan, access);
  }
  return sound;
}

inline void CheckOperand(Core& core, const isa::Plan& plan, const isa::Access& access) {
  if (!IsSound(core, plan, access)) [[unlikely]] {
    ExamineOperand(core, plan, access);
  }
}

}  // namespace ascsim::check
