// The steps that reach UB.
#pragma once

#include "library/registers/steps.h"

namespace ascsim::reg {

class MemorySteps : public Steps {
 public:
  // `accessed` is the kernel's register.
  MemorySteps(uintptr_t pointer, Slot accessed, Site site) : Steps(site), address(unit.traffic().AddressOf(pointer)) {
    unit.accessed = accessed;
  }

  Operand InUb(DType type, int64_t offset = 0) const { return {address + offset, 0, type, Space::kUb}; }

  // A load with no mask, into a whole slot unless it `updates`. It may run past the end of UB.
  void Load(isa::LaneMove load, bool updates = false) const;

  const uintptr_t address;
};

// Takes every `step`th bit of a mask.
isa::LaneMove PackedMask(const Steps& steps, Opcode opcode, const Operand& dst, Slot mask, uint32_t step);

}  // namespace ascsim::reg
