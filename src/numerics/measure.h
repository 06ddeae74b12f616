// Elements as reports show and measure them.
#pragma once

#include <string>

#include "ascsim/kernel/types.h"

namespace ascsim {

// With as few digits as give the same element when read back.
std::string FormatValue(DType type, uint64_t bits);
std::string FormatBits(DType type, uint64_t bits);

// The distance between the type's values near `value`. For integers it is 1.
double UlpAt(DType type, double value);

}  // namespace ascsim
