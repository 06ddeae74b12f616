#pragma once

#include <cstdint>

namespace ascsim {

// The owner of a local operand that came as a raw pointer. It names no buffer, and the vendor's compiler adds no
// synchronisation for it.
inline constexpr uint64_t kBehindPointer = UINT32_MAX;

}  // namespace ascsim
