// What the stored ranges of an output say, as a whole and for single elements.
#pragma once

#include "ascsim/diff.h"
#include "diff/scan.h"

namespace ascsim::diff {

RangeSummary SummariseRanges(const Tensor& output, const OutputRanges& ranges, const Coverage& coverage);

// Far quicker than the summary.
bool HasTooWide(const Tensor& output, const Tensor& packed, const Coverage& coverage);

// Null if no assumed behaviour reaches the element.
const ReachedBytes* ReachOf(const OutputRanges& ranges, DType type, uint64_t position);

}  // namespace ascsim::diff
