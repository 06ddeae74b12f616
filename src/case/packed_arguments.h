#pragma once

#include <span>

#include "ascsim/golden_case.h"

namespace ascsim::golden {

// As the device's runtime packs them: each argument's address, and then the bytes of the tiling data. Empty if an
// argument is passed by value, which `addresses` shows by a null for one that has bytes.
std::vector<uint64_t> PackArguments(const Case& setup, std::span<uint8_t* const> addresses);

}  // namespace ascsim::golden
