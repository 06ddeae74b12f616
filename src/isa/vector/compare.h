#pragma once

#include "ascsim/kernel/vector.h"
#include "isa/vector/grid.h"

namespace ascsim::isa {

// The lanes of a decoded Compare. Into memory, it ignores the mask register and writes whole bytes of bits.
Grid CompareGridOf(const Plan& plan);

// Which bit of a Select's `src2` steers a lane.
inline uint64_t SelectingBit(const VectorInstruction& select, const Grid& grid, uint64_t repeat, uint32_t lane) {
  return (static_cast<SelectBits>(select.mode) == SelectBits::kSameEachRepeat ? 0 : repeat * grid.width) + lane;
}

}  // namespace ascsim::isa
