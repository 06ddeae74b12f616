// Sizes of temporary buffers for calls that A2 lacks. They are not defined, so a call fails by name.
#pragma once

#include "tiling/library/classes.h"

// clang-format off
#define ASCSIM_LATER_CALLS(X) \
  X(BitwiseAnd) X(BitwiseNot) X(BitwiseOr) X(BitwiseXor) X(Fma) X(IsInf) X(IsNan) X(LogicalAnd) X(LogicalAnds) \
  X(LogicalNot) X(LogicalOr) X(LogicalOrs) X(LogicalXor) X(Rint) X(SinCos) X(Where)
// clang-format on

namespace AscendC {

enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};

enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};

enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};

#define ASCSIM_SIZES uint32_t &most, uint32_t &least
#define ASCSIM_FACTORS uint32_t &tensors, uint32_t &extra
#define ASCSIM_SOURCE const TensorShape &shape, uint32_t type_bytes, bool reuses_source

#define ASCSIM_TMP_SIZES(Name, First)                                       \
  void Get##Name##MaxMinTmpSize(const First&, ASCSIM_SOURCE, ASCSIM_SIZES); \
  void Get##Name##TmpBufferFactorSize(const First&, uint32_t type_bytes, ASCSIM_FACTORS);
#define ASCSIM_PLATFORM_TMP_SIZES(Name) ASCSIM_TMP_SIZES(Name, platform_ascendc::PlatformAscendC)
ASCSIM_LATER_CALLS(ASCSIM_PLATFORM_TMP_SIZES)
ASCSIM_TMP_SIZES(Cos, CosConfig)
ASCSIM_TMP_SIZES(Sin, SinConfig)
#undef ASCSIM_PLATFORM_TMP_SIZES
#undef ASCSIM_TMP_SIZES

void GetHypotMaxMinTmpSize(ASCSIM_SOURCE, ASCSIM_SIZES);
void GetHypotTmpBufferFactorSize(uint32_t type_bytes, ASCSIM_FACTORS);
void GetQuantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, ASCSIM_SIZES);
void GetQuantizeTmpBufferFactorSize(ASCSIM_FACTORS);
void GetDequantizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, ASCSIM_SIZES);
void GetDequantizeTmpBufferFactorSize(const TensorShape& shape, ASCSIM_FACTORS);
void GetAntiQuantizeMaxMinTmpSize(const TensorShape& shape, const TensorShape& scale, bool is_transposed,
                                  TensorDataType from, TensorDataType to, ASCSIM_SIZES);
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scale, TensorDataType from,
                                        TensorDataType to, ASCSIM_FACTORS);
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t rows, int32_t k, bool reuses_source, bool has_indices, TopKMode mode,
                          bool is_largest, TensorDataType type, const TopKConfig& config, ASCSIM_SIZES);

#undef ASCSIM_SOURCE
#undef ASCSIM_FACTORS
#undef ASCSIM_SIZES

}  // namespace AscendC
