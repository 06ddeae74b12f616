// NumericLimits: the extremes of a type, as a scalar or throughout a tensor.
#pragma once

#include <limits>

#include "basic/elementwise.h"

namespace AscendC {

template <typename T>
struct NumericLimits {
#define ASCSIM_LIMIT(Name, is_defined, half_bits, value)                      \
  static constexpr T Name() {                                                 \
    static_assert(is_defined, "this type has no " #Name " in NumericLimits"); \
    if constexpr (std::is_same_v<T, half>) {                                  \
      return half::FromBits(half_bits);                                       \
    } else {                                                                  \
      return value;                                                           \
    }                                                                         \
  }                                                                           \
  static void Name(const LocalTensor<T>& dst, uint32_t count, ASCSIM_SITE) {  \
    Duplicate(dst, Name(), static_cast<int32_t>(count), site);                \
  }

  ASCSIM_LIMIT(Max, kIsFloat || kIsInteger, 0x7BFF, Standard::max())
  ASCSIM_LIMIT(Lowest, kIsFloat || kIsInteger, 0xFBFF, Standard::lowest())
  ASCSIM_LIMIT(Min, kIsFloat || kIsInteger, 0x0400, Standard::min())
  ASCSIM_LIMIT(DeNormMin, kIsFloat, 0x0001, Standard::denorm_min())
  ASCSIM_LIMIT(Infinity, kIsFloat, 0x7C00, Standard::infinity())
  ASCSIM_LIMIT(NegativeInfinity, kIsFloat, 0xFC00, -Standard::infinity())
  ASCSIM_LIMIT(QuietNaN, kIsFloat, 0x7E00, Standard::quiet_NaN())
  ASCSIM_LIMIT(SignalingNaN, kIsFloat, 0x7D00, Standard::signaling_NaN())
#undef ASCSIM_LIMIT

 private:
  using Standard = std::numeric_limits<T>;
  static constexpr bool kIsFloat = std::is_same_v<T, half> || std::is_same_v<T, float>;
  static constexpr bool kIsInteger = std::is_integral_v<T> && sizeof(T) <= 4;
};

}  // namespace AscendC
