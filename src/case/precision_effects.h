// Ranks the lines of a precision profile by what their errors do to the outputs.
#pragma once

#include "ascsim/golden_case.h"
#include "ascsim/precision.h"

namespace ascsim::golden {

// `ran` is the run of `setup` that gave the profile. Each line that lost anything takes one more launch.
void RankByEffect(PrecisionProfile& profile, const Case& setup, const GoldenCase& ran, const CaseOptions& options);

}  // namespace ascsim::golden
