// The steps of the basic calls on a chip where they are loops of register calls. Scratch stands for the registers.
#pragma once

#include "basic/reduce.h"

namespace ascsim::facade {

bool LoopsOverRegisters();

Operand ScratchOf(DType type);

// Fills scratch so that each of the lanes reads the first element of a tensor, or else the bits.
Operand Spread(Site site, const Lanes& lanes, DType type, const Operand& element, uint64_t bits);

// To dst[0]. An index, if asked for, goes to dst[1].
void ReduceOverRegisters(AscendC::ReduceType type, Site site, const Lanes& lanes, const Operand& dst,
                         const Operand& src, const Operand& work, int32_t repeat_stride, bool with_index);

}  // namespace ascsim::facade
