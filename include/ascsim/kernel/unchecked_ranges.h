// The fast path for GetValue and SetValue, which kernels call in their innermost loops.
#pragma once

#include "ascsim/kernel/instruction.h"

namespace ascsim {

// Bytes of UB where scalar accesses through one owner are known to be safe, and to interest no observer.
struct UncheckedRange {
  static constexpr uint32_t kWidestAccess = 8;  // A range starts and ends at multiples of it.

  uint64_t owner = 0;
  uintptr_t begin = 0;
  uint64_t loadable_bytes = 0;
  uint64_t storable_bytes = 0;
};

// How far a core has come, and its unchecked ranges.
struct CoreProgress {
  static constexpr uint32_t kRanges = 16;

  uint64_t instructions = 0;  // So far, the present one included.
  Instruction last;
  UncheckedRange unchecked[kRanges];  // By owner.
};

// Never null: outside a kernel, it has no open range. Initial-exec makes it one load, also in a shared object.
extern __thread CoreProgress* core_progress __attribute__((tls_model("initial-exec")));

// If the access lies in an unchecked range, counts it as issued and returns true.
template <Opcode kOpcode, uint32_t kBytes>
__attribute__((always_inline)) inline bool CountsAsUnchecked(uintptr_t address, uint64_t owner, Site site) {
  if (UncheckedRange::kWidestAccess % kBytes != 0) return false;
  CoreProgress& progress = *core_progress;
  const UncheckedRange& range = progress.unchecked[owner % CoreProgress::kRanges];
  const uint64_t bytes = kOpcode == Opcode::kScalarLoad ? range.loadable_bytes : range.storable_bytes;
  if (address - range.begin >= bytes || range.owner != owner || address % kBytes != 0) return false;
  // Now and then it takes the full path, where the core sees whether it has to stop.
  const uint64_t instructions = progress.instructions + 1;
  if (static_cast<uint16_t>(instructions) == 0) return false;
  progress.instructions = instructions;
  progress.last.opcode = kOpcode;
  progress.last.site = Site(site.file(), site.line());  // g++ would copy the whole through the stack.
  return true;
}

}  // namespace ascsim
