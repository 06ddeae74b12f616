// Works out the ranges of a case's outputs, by launching it again with a range beside each value.
#pragma once

#include "case/placed_case.h"

namespace ascsim::golden {

// The case has its outputs and its evidence. It gets no ranges if it assumes nothing, or if no replay comes to its end.
void AddRanges(BuiltCase& built);

}  // namespace ascsim::golden
