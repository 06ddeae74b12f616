#pragma once

#include "isa/region.h"

namespace ascsim::isa {

// Does a move of single elements that is contiguous along one axis in `dst` and along another in `src`, in squares
// that fit the host's cache. Returns false, having done nothing, for any other move.
bool MoveTransposed(const Region& dst, const Region& src);

}  // namespace ascsim::isa
