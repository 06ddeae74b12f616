// Each family's table of fast paths. A new table joins the list in execute.cpp.
#pragma once

#include <span>

#include "units/execute.h"

namespace ascsim::units {

std::span<const FastPath> ElementwiseFastPaths();
std::span<const FastPath> CompareFastPaths();
std::span<const FastPath> ReduceFastPaths();
std::span<const FastPath> CompoundFastPaths();
std::span<const FastPath> RearrangeFastPaths();

std::span<const FastPath> CubeFastPaths();

}  // namespace ascsim::units
