#pragma once

#include "isa/region.h"

namespace ascsim::units {

// Does a move of single elements that is contiguous along one axis in `dst` and along another in `src`, in squares
// that fit the host's cache. Returns false, having done nothing, for any other move.
bool MoveTransposed(const isa::Region& dst, const isa::Region& src);

}  // namespace ascsim::units
