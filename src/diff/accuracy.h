#pragma once

#include "ascsim/diff.h"
#include "diff/scan.h"

namespace ascsim::diff {

// MeasureAccuracy over the covered elements.
Accuracy MeasureCovered(const Tensor& tensor, const Tensor& reference, const AccuracyCheck& check,
                        const Coverage& coverage);

}  // namespace ascsim::diff
