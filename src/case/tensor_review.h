// What a launch has left in a case's tensors: outputs that are not all defined, and inputs that have changed.
#pragma once

#include "case/placed_case.h"

namespace ascsim::golden {

// Adds to the case's findings, and sets its undefined bytes. Call it before the outputs leave GM.
void ReviewTensors(GoldenCase& golden, const PlacedCase& placed, const RunOptions& options);

// Adds an error if the kernel's work is missing, and the tiling key is the likely cause. It needs the outputs.
void ReviewTilingKey(GoldenCase& golden, bool wrote_an_output, const RunOptions& options);

// The same for a launch whose outputs and findings are not in the case.
void ReviewTilingKey(const GoldenCase& golden, bool wrote_nothing, const RunOptions& options,
                     std::vector<Diagnostic>& findings);

}  // namespace ascsim::golden
