// Sizes of temporary buffers for the element-wise calls that only the Ascend950 has. functions.h explains the results.
#pragma once

#include "high_level/a950/angle_configs.h"
#include "tiling/library/classes.h"

// These keep everything in registers.
// clang-format off
#define ASCSIM_CALLS_WITHOUT_TMP(X) \
  X(BitwiseAnd) X(BitwiseNot) X(BitwiseOr) X(BitwiseXor) X(Fma) X(IsInf) X(IsNan) X(LogicalAnd) X(LogicalAnds) \
  X(LogicalNot) X(LogicalOr) X(LogicalOrs) X(LogicalXor) X(Rint) X(Where)
// clang-format on

namespace AscendC {

#define ASCSIM_TMP_SIZES(Name, First)                                                                            \
  void Get##Name##MaxMinTmpSize(const First&, const TensorShape& shape, uint32_t type_bytes, bool reuses_source, \
                                uint32_t& most, uint32_t& least);                                                \
  void Get##Name##TmpBufferFactorSize(const First&, uint32_t type_bytes, uint32_t& tensors, uint32_t& extra);
#define ASCSIM_PLATFORM_TMP_SIZES(Name) ASCSIM_TMP_SIZES(Name, platform_ascendc::PlatformAscendC)
ASCSIM_CALLS_WITHOUT_TMP(ASCSIM_PLATFORM_TMP_SIZES)
ASCSIM_PLATFORM_TMP_SIZES(SinCos)
ASCSIM_TMP_SIZES(Cos, CosConfig)
ASCSIM_TMP_SIZES(Sin, SinConfig)
#undef ASCSIM_PLATFORM_TMP_SIZES
#undef ASCSIM_TMP_SIZES

void GetHypotMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                           uint32_t& least);
void GetHypotTmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra);

}  // namespace AscendC
