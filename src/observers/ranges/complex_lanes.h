#pragma once

#include "observers/ranges/step.h"

namespace ascsim::ranges {

// Follows each step of a complex formula on the intervals of the parts.
void FollowComplexLanes(Step& step);

}  // namespace ascsim::ranges
