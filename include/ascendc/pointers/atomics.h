// The scalar unit's atomic operations on GM, as the C API has them.
#pragma once

#include "pointers/calls.h"

namespace ascsim::pointers {

enum class Update : uint8_t { kAdd, kSub, kMax, kMin, kExchange, kAnd, kOr, kXor, kIncrement, kDecrement };

// Both return the element's old bits.
uint64_t UpdateElement(Site site, Pointer element, Update update, uint64_t value);
uint64_t ExchangeIfEqual(Site site, Pointer element, uint64_t expected, uint64_t value);

}  // namespace ascsim::pointers
