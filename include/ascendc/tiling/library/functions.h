// Sizes of temporary buffers for the element-wise calls. They are the vendor's figures, in bytes. Those of Digamma,
// Lgamma and Power depend on the chip.
//
// With `least` a call works, and more than `most` does not make it faster. A factor size says the same per element: the
// buffer is `tensors` times as large as the source, and `extra` bytes.
#pragma once

#include "tiling/library/classes.h"

// For each call, `tensors` for a 16-bit source, for a 32-bit one, and for a 32-bit one that may be overwritten.
// clang-format off
#define ASCSIM_TMP_FACTORS(X) \
  X(Acos, 6, 2, 2)    X(Asin, 6, 2, 2)     X(Asinh, 3, 3, 3) X(Atan, 12, 5, 5)   X(Atanh, 4, 1, 1) X(Ceil, 2, 1, 1) \
  X(Cos, 8, 3, 2)     X(Cosh, 6, 2, 2)     X(Erf, 8, 3, 3)  X(Erfc, 16, 7, 7) X(Floor, 2, 0, 0) \
  X(Fmod, 8, 1, 1)    X(Frac, 4, 0, 0)     X(GeGLU, 4, 0, 0) X(Log, 0, 0, 0)     X(Log10, 0, 0, 0) X(Sigmoid, 1, 1, 1) \
  X(Sign, 3, 3, 3)    X(Sin, 8, 3, 2)      X(Sinh, 4, 1, 1)  X(Tan, 10, 4, 4)    X(Tanh, 4, 1, 1)  X(Trunc, 2, 1, 1) \
  X(Xor, 1, 1, 1)
// clang-format on

namespace AscendC {

#define ASCSIM_SIZE_PARAMETERS \
  const TensorShape &shape, uint32_t type_bytes, bool reuses_source, uint32_t &most, uint32_t &least
#define ASCSIM_TMP_SIZES(Name, ...)                      \
  void Get##Name##MaxMinTmpSize(ASCSIM_SIZE_PARAMETERS); \
  void Get##Name##TmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra);
ASCSIM_TMP_FACTORS(ASCSIM_TMP_SIZES)
ASCSIM_TMP_SIZES(Acosh, )
ASCSIM_TMP_SIZES(Axpy, )
ASCSIM_TMP_SIZES(Clamp, )
ASCSIM_TMP_SIZES(Digamma, )
ASCSIM_TMP_SIZES(Lgamma, )
ASCSIM_TMP_SIZES(Log2, )
#undef ASCSIM_TMP_SIZES

bool GetExpMaxMinTmpSize(ASCSIM_SIZE_PARAMETERS);
void GetExpTmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra);
void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, ASCSIM_SIZE_PARAMETERS);
void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t type_bytes,
                                 uint32_t& tensors, uint32_t& extra);
// The shape {1} stands for a scalar.
void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool is_integer, uint32_t type_bytes,
                           bool reuses_source, uint32_t& most, uint32_t& least);
void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool is_integer, uint32_t type_bytes,
                                 uint32_t& tensors, uint32_t& extra);

void GetReGluMaxMinTmpSize(ASCSIM_SIZE_PARAMETERS);
void GetSiluTmpSize(ASCSIM_SIZE_PARAMETERS);
void GetSwishTmpSize(ASCSIM_SIZE_PARAMETERS);
void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least,
                            bool reuses_source = false);
void GetSwiGLUTmpBufferFactorSize(uint32_t type_bytes, uint32_t& tensors, uint32_t& extra);
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t type_bytes);
uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t type_bytes);
void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least);

void GetArangeMaxMinTmpSize(uint32_t& most, uint32_t& least);
void GetArithProgressionMaxMinTmpSize(uint32_t& most, uint32_t& least);
void GetReduceXorSumMaxMinTmpSize(ASCSIM_SIZE_PARAMETERS);

uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source);
uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source);
void GetDropOutMaxMinTmpSize(ASCSIM_SIZE_PARAMETERS);
#undef ASCSIM_SIZE_PARAMETERS

#define ASCSIM_SELECT_PARAMETERS                                                                  \
  const TensorShape &src0, const TensorShape &src1, uint32_t type_bytes, const TensorShape &mask, \
      uint32_t mask_type_bytes, bool reuses_mask
#define ASCSIM_SELECT_SIZES(Name)                           \
  uint32_t Get##Name##MaxTmpSize(ASCSIM_SELECT_PARAMETERS); \
  uint32_t Get##Name##MinTmpSize(ASCSIM_SELECT_PARAMETERS); \
  void Get##Name##MaxMinTmpSize(ASCSIM_SELECT_PARAMETERS, uint32_t& most, uint32_t& least);
ASCSIM_SELECT_SIZES(Select)
ASCSIM_SELECT_SIZES(SelectWithBytesMask)
#undef ASCSIM_SELECT_SIZES
#undef ASCSIM_SELECT_PARAMETERS

void GetAscendQuantMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least);
void GetAscendQuantTmpBufferFactorSize(uint32_t& tensors, uint32_t& extra);
void GetAscendDequantMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least);
void GetAscendDequantTmpBufferFactorSize(const TensorShape& shape, uint32_t& tensors, uint32_t& extra);

#define ASCSIM_ANTIQUANT_PARAMETERS \
  const TensorShape &shape, const TensorShape &scale, bool is_transposed, TensorDataType from, TensorDataType to
uint32_t GetAscendAntiQuantMaxTmpSize(ASCSIM_ANTIQUANT_PARAMETERS);
uint32_t GetAscendAntiQuantMinTmpSize(ASCSIM_ANTIQUANT_PARAMETERS);
void GetAscendAntiQuantMaxMinTmpSize(ASCSIM_ANTIQUANT_PARAMETERS, uint32_t& most, uint32_t& least);
void GetAscendAntiQuantTmpBufferFactorSize(ASCSIM_ANTIQUANT_PARAMETERS, uint32_t& tensors, uint32_t& extra);
#undef ASCSIM_ANTIQUANT_PARAMETERS

}  // namespace AscendC
