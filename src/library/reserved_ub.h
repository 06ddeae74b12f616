// The top 8 KiB of UB, which some of the vendor's basic calls use as scratch.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim {

// Leaves unspecified values in its first `bytes`, if the kernel has put a buffer there.
void ClobberReservedUb(uint64_t bytes, Site site);

}  // namespace ascsim
