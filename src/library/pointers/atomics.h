// The scalar unit's atomic operations on GM. The C API gives them the names that a SIMT thread's have.
#pragma once

#include "ascsim/kernel/simt.h"

namespace ascsim::pointers {

// What an element becomes, for the updates that need no arithmetic of its type.
uint64_t UpdatedBits(const simt::Atomic& atomic, uint64_t old);

// Returns the element's old bits.
uint64_t UpdateElement(const void* address, const simt::Atomic& atomic, Site site);

}  // namespace ascsim::pointers
