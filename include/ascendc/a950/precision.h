// The Ascend950's choices between its own instructions, which flush subnormals, and software that keeps them.
#pragma once

#include "a950/algorithms.h"
#include "ascsim/kernel/vector.h"

namespace AscendC {

ASCSIM_ALGORITHMS(Exp, DEFAULT_EXP_CONFIG, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Ln, DEFAULT_LN_CONFIG, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Log, DEFAULT_Log_CONFIG, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Log2, DEFAULT_Log2_CONFIG, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Log10, DEFAULT_Log10_CONFIG, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Reciprocal, DEFAULT_RECIPROCAL_CONFIG, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Div, DEFAULT_DIV_CONFIG, INTRINSIC, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE,
                  PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Sqrt, DEFAULT_SQRT_CONFIG, INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                  PRECISION_1ULP_FTZ_FALSE)
ASCSIM_ALGORITHMS(Rsqrt, DEFAULT_RSQRT_CONFIG, INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE,
                  PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)

}  // namespace AscendC

namespace ascsim::facade {

// Each of Rsqrt's other algorithms is the same software.
template <typename Algo>
constexpr Precision PrecisionOf(Algo algo) {
  return algo == Algo::INTRINSIC || algo == Algo::PRECISION_1ULP_FTZ_TRUE ? Precision::kIntrinsic
                                                                          : Precision::kWithSubnormals;
}

constexpr Precision PrecisionOf(AscendC::SqrtAlgo algo) {
  using AscendC::SqrtAlgo;
  const bool is_exact = algo == SqrtAlgo::FAST_INVERSE || algo == SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
  return is_exact ? Precision::kExactWithSubnormals : PrecisionOf<SqrtAlgo>(algo);
}

constexpr Precision PrecisionOf(AscendC::DivAlgo algo) {
  using AscendC::DivAlgo;
  if (algo == DivAlgo::DIFF_COMPENSATION || algo == DivAlgo::PRECISION_0ULP_FTZ_TRUE) return Precision::kExact;
  return algo == DivAlgo::PRECISION_0ULP_FTZ_FALSE ? Precision::kExactWithSubnormals : PrecisionOf<DivAlgo>(algo);
}

}  // namespace ascsim::facade
