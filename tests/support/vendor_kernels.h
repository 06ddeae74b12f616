// Cases for the vendor's vector kernels in ../shared, with the entries and sibling headers of tests/vendor/kernels.
#pragma once

#include <optional>
#include <span>

#include "ascsim/golden_case.h"

namespace ascsim::test {

// The defaults, with the cache that tests share.
CaseOptions TestCaseOptions();

struct CastPair {
  DType from;
  DType to;
};

// All 65 that cast.h has.
std::span<const CastPair> VendorCastPairs();

// x to y. `tile` is in elements, a multiple of 32; 0 fills UB.
Case VendorCast(const Tensor& x, DType to, uint32_t blocks = 48, uint32_t tile = 0);

struct QuantOptions {
  DType to = DType::kInt8;
  bool asymmetric = false;
  std::optional<Tensor> smooth;
  uint32_t blocks = 48;
  uint32_t chunk = 10240;  // Elements of a row in UB at a time. A row has at least this many.
};

// x of [rows, length] to y, scale and, if asymmetric, offset. Auto-sync is off, as in the vendor's build.
Case VendorDynamicQuant(const Tensor& x, const QuantOptions& options = {});

}  // namespace ascsim::test
