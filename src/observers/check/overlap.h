// Instructions that overwrite their own source before they have read it.
#pragma once

#include <vector>

#include "machine/core.h"

namespace ascsim::check {

// Reports the instruction if it does. `read` is the first access that overlaps a write. Returns the results of a
// reduction that count as undefined for that reason.
std::vector<ByteRange> ExamineOverlap(Core& core, const isa::Plan& plan, const isa::Access& read);

// Results trail their sources, as they do in x = f(x) and in a narrowing Cast.
inline bool IsPlainlyInPlace(const isa::Plan& plan, const isa::Access& read, const isa::Access& write) {
  if (read.operand == write.operand) return true;
  const isa::Form form = plan.definition->shape.form;
  return (form == isa::Form::kLanewise || form == isa::Form::kHalfBlocks) && plan.accesses.size() <= 4 &&
         read.region.rank == 0 && write.region.rank == 0 && write.extent.begin <= read.extent.begin &&
         write.region.bytes <= read.region.bytes;
}

// The first read that may meet a result of the same instruction, or null.
inline const isa::Access* OverlappedRead(const isa::Plan& plan) {
  if (plan.pipe != Pipe::kVector) return nullptr;
  for (const isa::Access& write : plan.accesses) {
    if (write.kind == isa::AccessKind::kRead) continue;
    for (const isa::Access& read : plan.accesses) {
      if (read.kind == isa::AccessKind::kRead && read.space == Space::kUb && isa::Overlap(read.extent, write.extent) &&
          !IsPlainlyInPlace(plan, read, write)) {
        return &read;
      }
    }
  }
  return nullptr;
}

}  // namespace ascsim::check
