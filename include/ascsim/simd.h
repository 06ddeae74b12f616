// The host instruction set that runs the vector and cube units. Every choice gives the same bits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

// The targets that this host can run, best first, such as "AVX2". The last is "scalar", the plain definitions.
std::vector<std::string> SimdTargets();

// The target in use: the last one set, else the one that ASCSIM_SIMD names, else the best.
// Throws Error if ASCSIM_SIMD names none.
std::string SimdTarget();

// Sets the target of the whole process. The name may be in any case; an unknown one throws Error.
void SetSimdTarget(std::string_view name);

}  // namespace ascsim
