// The scalar unit's atomic operations on GM. The C API gives them the names that a SIMT thread's have.
#pragma once

#include "ascsim/kernel/simt.h"

namespace ascsim::pointers {

// Returns the element's old bits.
uint64_t UpdateElement(const void* address, const simt::Atomic& atomic, Site site);

}  // namespace ascsim::pointers
