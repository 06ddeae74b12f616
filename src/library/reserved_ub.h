// The top 8 KiB of A2's UB, which some of the vendor's basic calls use as scratch.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim {

// Leaves unspecified values in its first `bytes`, if the kernel has put a buffer there.
void SpoilReservedUb(uint64_t bytes, Site site);

}  // namespace ascsim
