// Cases for the vendor's resize kernels in ../shared, with the entry and sibling headers of
// tests/vendor/kernels/resize. Run them with TestCaseOptions() of vendor_kernels.h. The output is y.
#pragma once

#include "ascsim/golden_case.h"

namespace ascsim::test {

// x is float [N, C, W], and `width` differs from W. A `slide` of 0 follows the scale, from 16 to 128.
Case VendorUpsampleLinear1d(const Tensor& x, int64_t width, bool align_corners = false, int64_t slide = 0);

// x is float, half or bfloat16 [N, C, H, W].
Case VendorResizeAntialiased(const Tensor& x, int64_t height, int64_t width);

}  // namespace ascsim::test
