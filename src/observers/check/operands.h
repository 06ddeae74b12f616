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

// The bytes that an access to local memory may touch through its operand.
[[gnu::always_inline]] inline ByteRange LocalBoundOf(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const uint64_t owner = access.operand->owner;
  if (const Buffer* buffer = core.buffers().Find(owner)) return Buffers::BoundOf(owner, *buffer);
  if (access.space != Space::kUb || access.kind == isa::AccessKind::kRead) return {0, UINT64_MAX};
  return {0, plan.bases[static_cast<size_t>(Space::kUb)] + chips::OfferedBytes(*plan.soc, Space::kUb)};
}

[[gnu::always_inline]] inline bool IsSound(Core& core, const isa::Plan& plan, const isa::Access& access) {
  const ByteRange bound = access.space != Space::kGm     ? LocalBoundOf(core, plan, access)
                          : access.allocation != nullptr ? access.allocation->range()
                                                         : access.reachable;
  return (access.operand->address & (access.alignment - 1)) == 0 && isa::Contains(bound, access.extent);
}

inline void CheckOperand(Core& core, const isa::Plan& plan, const isa::Access& access) {
  if (!IsSound(core, plan, access)) [[unlikely]] {
    ExamineOperand(core, plan, access);
  }
}

}  // namespace ascsim::check
