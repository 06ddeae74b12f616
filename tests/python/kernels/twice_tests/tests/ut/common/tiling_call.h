// What all the tests of this repository share.
#pragma once

#include <cstdint>

// The first field of the tiling data, for an input of this length.
uint32_t CountFromTiling(int64_t length);
