// Which elements of a case's outputs the kernel wrote through raw pointers, which no instruction shows.
#pragma once

#include "case/placed_case.h"

namespace ascsim::golden {

// Marks them as defined, after a launch with the checks on. An element that still holds the poison may have been given
// that value. If one matters, the case runs again with another value there, which tells.
void MarkPointerWrites(const Case& setup, const Kernel& kernel, const PlacedCase& placed, LaunchConfig config);

}  // namespace ascsim::golden
