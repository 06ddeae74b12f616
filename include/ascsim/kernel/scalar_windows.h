// The short way for GetValue and SetValue, which kernels call in their innermost loops.
#pragma once

#include "ascsim/kernel/instruction.h"

namespace ascsim {

// Bytes of UB where scalar accesses through one owner are known to be safe, and to interest no observer.
struct ScalarWindow {
  static constexpr uint32_t kWidestAccess = 8;  // A window starts and ends at multiples of it.

  uint64_t owner = 0;
  uintptr_t begin = 0;
  uint32_t loadable_bytes = 0;
  uint32_t storable_bytes = 0;
};

// How far a core has come, and its windows.
struct CoreProgress {
  static constexpr uint32_t kWindows = 16;

  uint64_t instructions = 0;  // So far, the present one included.
  Instruction last;
  ScalarWindow windows[kWindows];  // By owner.
};

// Never null: outside a kernel, it has no open window. Initial-exec makes it one load, also in a shared object.
extern __thread CoreProgress* core_progress __attribute__((tls_model("initial-exec")));

// If the access lies in a window, counts it as issued and returns true.
template <Opcode kOpcode, uint32_t kBytes>
__attribute__((always_inline)) inline bool PassesThroughWindow(uintptr_t address, uint64_t owner, Site site) {
  if (ScalarWindow::kWidestAccess % kBytes != 0) return false;
  CoreProgress& progress = *core_progress;
  const ScalarWindow& window = progress.windows[owner % CoreProgress::kWindows];
  const uint32_t bytes = kOpcode == Opcode::kScalarLoad ? window.loadable_bytes : window.storable_bytes;
  if (address - window.begin >= bytes || window.owner != owner || address % kBytes != 0) return false;
  // Now and then it goes the long way, where the core sees whether it has to stop.
  const uint64_t instructions = progress.instructions + 1;
  if (static_cast<uint16_t>(instructions) == 0) return false;
  progress.instructions = instructions;
  progress.last.opcode = kOpcode;
  progress.last.site = site;
  return true;
}

}  // namespace ascsim
