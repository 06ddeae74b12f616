// NumericLimits: the extremes of a type, as a scalar or throughout a tensor.
#pragma once

#include "basic/elementwise.h"

namespace AscendC {

template <typename T>
struct NumericLimits {
#define ASCSIM_LIMIT(Name, takes_integers, integer, half_bits, bfloat_bits, single)                          \
  static constexpr T Name() {                                                                                \
    if constexpr (std::is_same_v<T, half>) {                                                                 \
      return half::FromBits(half_bits);                                                                      \
    } else if constexpr (std::is_same_v<T, bfloat16_t> && kHasBfloat16) {                                    \
      return bfloat16_t::FromBits(bfloat_bits);                                                              \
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

  ASCSIM_LIMIT(Max, true, ~uint64_t{0} >> (64 - 8 * sizeof(T) + std::is_signed_v<T>), 0x7BFF, 0x7F7F, __FLT_MAX__)
  ASCSIM_LIMIT(Lowest, true, ~Max(), 0xFBFF, 0xFF7F, -__FLT_MAX__)
  ASCSIM_LIMIT(Min, true, ~Max(), 0x0400, 0x0080, __FLT_MIN__)
  ASCSIM_LIMIT(DeNormMin, false, 0, 0x0001, 0x0001, __FLT_DENORM_MIN__)
  ASCSIM_LIMIT(Infinity, false, 0, 0x7C00, 0x7F80, __builtin_inff())
  ASCSIM_LIMIT(NegativeInfinity, false, 0, 0xFC00, 0xFF80, -__builtin_inff())
  ASCSIM_LIMIT(QuietNaN, false, 0, 0x7E00, 0x7FC0, __builtin_nanf(""))
  ASCSIM_LIMIT(SignalingNaN, false, 0, 0x7D00, 0x7FA0, __builtin_nansf(""))
#undef ASCSIM_LIMIT

 private:
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
  static constexpr bool kHasBfloat16 = true;
#else
  static constexpr bool kHasBfloat16 = false;
#endif
};

}  // namespace AscendC
