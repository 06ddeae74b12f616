// NumericLimits: the extremes of a type, as a scalar or throughout a tensor.
#pragma once

#include "basic/elementwise.h"

namespace AscendC {

template <typename T>
struct NumericLimits {
#define ASCSIM_LIMIT(Name, takes_integers, integer, half_bits, single)                                       \
  static constexpr T Name() {                                                                                \
    if constexpr (std::is_same_v<T, half>) {                                                                 \
      return half::FromBits(half_bits);                                                                      \
    } else if constexpr (std::is_same_v<T, float>) {                                                         \
      return single;                                                                                         \
    } else {                                                                                                 \
      static_assert((takes_integers) && std::is_integral_v<T> && sizeof(T) <= 4, "this type has no " #Name); \
      return static_cast<T>(integer);                                                                        \
    }                                                                                                        \
  }                                                                                                          \
  static void Name(const LocalTensor<T>& dst, uint32_t count, ASCSIM_SITE) {                                 \
    Duplicate(dst, Name(), static_cast<int32_t>(count), site);                                               \
  }

  ASCSIM_LIMIT(Max, true, ~uint64_t{0} >> (64 - 8 * sizeof(T) + std::is_signed_v<T>), 0x7BFF, __FLT_MAX__)
  ASCSIM_LIMIT(Lowest, true, ~Max(), 0xFBFF, -__FLT_MAX__)
  ASCSIM_LIMIT(Min, true, ~Max(), 0x0400, __FLT_MIN__)
  ASCSIM_LIMIT(DeNormMin, false, 0, 0x0001, __FLT_DENORM_MIN__)
  ASCSIM_LIMIT(Infinity, false, 0, 0x7C00, __builtin_inff())
  ASCSIM_LIMIT(NegativeInfinity, false, 0, 0xFC00, -__builtin_inff())
  ASCSIM_LIMIT(QuietNaN, false, 0, 0x7E00, __builtin_nanf(""))
  ASCSIM_LIMIT(SignalingNaN, false, 0, 0x7D00, __builtin_nansf(""))
#undef ASCSIM_LIMIT
};

}  // namespace AscendC
