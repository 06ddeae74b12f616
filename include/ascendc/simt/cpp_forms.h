// The arithmetic of namespace AscendC::Simt.
#pragma once

#include "basic/cast.h"
#include "simt/integers.h"
#include "simt/mathematics.h"
#include "simt/short_floats.h"

namespace ascsim::facade {

template <typename T, typename... Types>
inline constexpr bool kSimtTakes = (std::is_same_v<T, Types> || ...);

template <typename To, typename From>
constexpr bool SimtCasts(AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  constexpr bool kToShort = kSimtTakes<To, Half, Bfloat16>;
  constexpr bool kFromShort = kSimtTakes<From, Half, Bfloat16>;
  constexpr bool kToFloat = std::is_same_v<To, float>;
  constexpr bool kFromFloat = std::is_same_v<From, float>;
  if (mode == RoundMode::CAST_NONE) return kFromShort && kToFloat;
  if (mode == RoundMode::CAST_ODD) return kFromFloat && std::is_same_v<To, Half>;
  if (mode == RoundMode::CAST_EVEN || mode == RoundMode::CAST_ZERO) {
    return (kFromFloat && (kToShort || kSimtTakes<To, int32_t, int64_t>)) ||
           (kToFloat && kSimtTakes<From, int32_t, int64_t>);
  }
  if (mode > RoundMode::CAST_ODD || std::is_same_v<To, From>) return false;
  return ((kFromFloat || kFromShort) && (kToFloat || kToShort || kSimtTakes<To, int32_t, uint32_t>)) ||
         ((kToFloat || kToShort) && kSimtTakes<From, int32_t, uint32_t>) ||
         (kFromFloat && kSimtTakes<To, int64_t, uint64_t>) || (kToFloat && kSimtTakes<From, int64_t, uint64_t>);
}

}  // namespace ascsim::facade

namespace AscendC::Simt {

// With a prefix, as kernels use this whole namespace.
namespace ascsim_math = ascsim::simt::math;

enum class SatMode { NO_SAT, SAT };

#define ASCSIM_TAKES(Type, ...) \
  static_assert(ascsim::facade::kSimtTakes<Type, __VA_ARGS__>, "this call of Simt takes only " #__VA_ARGS__)

template <typename T, typename U, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
T Cast(U x) {
  using ascsim::Rounding;
  static_assert(ascsim::facade::SimtCasts<T, U>(mode), "Simt::Cast does not take these types in this RoundMode");
  if constexpr (mode == RoundMode::CAST_EVEN || mode == RoundMode::CAST_ZERO) {
    // An integer becomes the nearest float in both modes.
    const Rounding rounding =
        mode == RoundMode::CAST_EVEN || std::is_integral_v<U> ? Rounding::kNearestEven : Rounding::kTrunc;
    if constexpr (sizeof(T) == 2) return T::FromBits(ascsim_math::NarrowInSoftware(ascsim::kDTypeOf<T>, x, rounding));
    return ascsim::facade::SimtConverted<T>(x, rounding);
  } else {
    return ascsim::facade::SimtConverted<T>(x, static_cast<Rounding>(mode), saturation == SatMode::SAT);
  }
}

// dividend / divisor, with the magic number and the shift that GetUintDivMagicAndShift gives for the divisor. The sum
// wraps, so the top bit of the dividend has to be clear.
template <typename T>
T UintDiv(T dividend, T magic, T shift) {
  ASCSIM_TAKES(T, uint32_t, uint64_t);
  const auto upper = static_cast<T>(__uint128_t{dividend} * magic >> 8 * sizeof(T));
  return shift < 8 * sizeof(T) ? static_cast<T>(dividend + upper) >> shift : 0;
}

template <typename T>
T Abs(T x) {
  ASCSIM_TAKES(T, int32_t, int64_t, half, float);
  if constexpr (std::is_integral_v<T>) return static_cast<T>(x < 0 ? 0 - static_cast<uint64_t>(x) : x);
  return ascsim::FromBits<T>(ascsim::BitsOf(x) & ~(uint64_t{1} << (8 * sizeof(T) - 1)));
}

template <typename T>
T Fma(T x, T y, T z) {
  ASCSIM_TAKES(T, half, float);
  return ascsim::facade::builtin::__fma(x, y, z);
}

#define ASCSIM_EXTREME(Name, order)                                                                         \
  template <typename T>                                                                                     \
  T Name(T x, T y) {                                                                                        \
    ASCSIM_TAKES(T, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, half, float); \
    if constexpr (std::is_integral_v<T>) {                                                                  \
      return y order x ? y : x;                                                                             \
    } else if constexpr (std::is_same_v<T, half>) {                                                         \
      return ascsim::facade::SimtApplied(ascsim_math::ShortOp::k##Name, x, y);                              \
    } else {                                                                                                \
      return ascsim_math::Name(x, y);                                                                       \
    }                                                                                                       \
  }
ASCSIM_EXTREME(Max, >)
ASCSIM_EXTREME(Min, <)
#undef ASCSIM_EXTREME

#define ASCSIM_CALL(Result, Name, parameters, value, ...) \
  template <typename T>                                   \
  Result Name parameters {                                \
    ASCSIM_TAKES(T, __VA_ARGS__);                         \
    return value;                                         \
  }
#define ASCSIM_UNARY(Name, value) ASCSIM_CALL(T, Name, (T x), ascsim_math::value, float)
#define ASCSIM_BINARY(Name, value) ASCSIM_CALL(T, Name, (T x, T y), ascsim_math::value, float)
#define ASCSIM_SAME(Name) ASCSIM_UNARY(Name, Name(x))
#define ASCSIM_WHOLE(Name, mode) \
  ASCSIM_CALL(T, Name, (T x), ascsim::facade::SimtConverted<T>(x, ascsim::Rounding::mode), float, half, bfloat16_t)

// clang-format off
ASCSIM_CALL(T, Brev, (T x), __brev(x), uint32_t, uint64_t)
ASCSIM_CALL(int32_t, Clz, (T x), __clz(x), int32_t, int64_t, uint32_t, uint64_t)
ASCSIM_CALL(int32_t, Popc, (T x), __popc(x), uint32_t, uint64_t)
ASCSIM_CALL(int32_t, Ffs, (T x), __ffs(x), int32_t, int64_t)
ASCSIM_CALL(T, BytePerm, (T x, T y, T selectors), __byte_perm(x, y, selectors), uint32_t)
ASCSIM_CALL(T, MulHi, (T x, T y), static_cast<T>(__int128_t{x} * y >> 32), int32_t, uint32_t)

ASCSIM_CALL(bool, IsNan, (T x), __builtin_isnan(float{x}), half, float)
ASCSIM_CALL(bool, IsInf, (T x), __builtin_isinf(float{x}), half, float)
ASCSIM_CALL(bool, IsFinite, (T x), __builtin_isfinite(float{x}), half, float)
ASCSIM_WHOLE(Floor, kFloor) ASCSIM_WHOLE(Ceil, kCeil) ASCSIM_WHOLE(Trunc, kTrunc)
ASCSIM_WHOLE(Round, kNearestAway) ASCSIM_WHOLE(Rint, kNearestEven)
ASCSIM_UNARY(NearbyInt, Whole(x, ascsim::Rounding::kNearestEven))

ASCSIM_SAME(Exp) ASCSIM_SAME(Exp2) ASCSIM_SAME(Exp10) ASCSIM_SAME(Expm1)
ASCSIM_SAME(Log) ASCSIM_SAME(Log2) ASCSIM_SAME(Log10) ASCSIM_SAME(Log1p) ASCSIM_SAME(Logb)
ASCSIM_SAME(Sqrt) ASCSIM_SAME(Rsqrt) ASCSIM_SAME(Cbrt) ASCSIM_SAME(Rcbrt)
ASCSIM_SAME(Sin) ASCSIM_SAME(Cos) ASCSIM_SAME(Tan) ASCSIM_SAME(Asin) ASCSIM_SAME(Acos)
ASCSIM_SAME(Sinh) ASCSIM_SAME(Cosh) ASCSIM_SAME(Tanh) ASCSIM_SAME(Asinh) ASCSIM_SAME(Acosh) ASCSIM_SAME(Atanh)
ASCSIM_SAME(Erf) ASCSIM_SAME(Erfcx) ASCSIM_SAME(Erfinv) ASCSIM_SAME(Erfcinv) ASCSIM_SAME(Lgamma)
ASCSIM_SAME(J0) ASCSIM_SAME(J1) ASCSIM_SAME(Y0) ASCSIM_SAME(Y1)
ASCSIM_UNARY(Sinpi, Sin(ascsim_math::TimesPi(x)))
ASCSIM_UNARY(Cospi, Cos(ascsim_math::TimesPi(x)))
ASCSIM_UNARY(Tanpi, Tan(ascsim_math::TimesPi(x)))
ASCSIM_UNARY(CylBesselI0, I0(x))
ASCSIM_UNARY(CylBesselI1, I1(x))
ASCSIM_UNARY(Atan, Atan(x, ascsim_math::Form::kCpp))
ASCSIM_UNARY(Erfc, Erfc(x, ascsim_math::Form::kCpp))
ASCSIM_UNARY(Normcdf, Normcdf(x, ascsim_math::Form::kCpp))
ASCSIM_UNARY(Tgamma, Tgamma(x, ascsim_math::Form::kCpp))
ASCSIM_BINARY(Atan2, Atan2(x, y, ascsim_math::Form::kCpp))
ASCSIM_BINARY(CopySign, CopySign(x, y, ascsim_math::Form::kCpp))
ASCSIM_BINARY(NextAfter, NextAfter(x, y, ascsim_math::Form::kCpp))
ASCSIM_BINARY(Fdim, Fdim(x, y))
ASCSIM_BINARY(Mod, Fmod(x, y))
ASCSIM_BINARY(Remainder, Remquo(x, y).value)
ASCSIM_BINARY(Pow, Pow(x, y))
ASCSIM_BINARY(Hypot, Hypot(x, y))
ASCSIM_BINARY(Rhypot, Divide(1, ascsim_math::Hypot(x, y)))
ASCSIM_CALL(int, Ilogb, (T x), ascsim_math::Ilogb(x), float)
ASCSIM_CALL(T, Norm3d, (T x, T y, T z), ascsim::facade::SimtNormOf(x, y, z), float)
ASCSIM_CALL(T, Rnorm3d, (T x, T y, T z), ascsim_math::Divide(1, Norm3d(x, y, z)), float)
ASCSIM_CALL(T, Norm4d, (T x, T y, T z, T w), ascsim::facade::SimtNormOf(x, y, z, w), float)
ASCSIM_CALL(T, Rnorm4d, (T x, T y, T z, T w), ascsim_math::Divide(1, Norm4d(x, y, z, w)), float)
ASCSIM_CALL(ASCSIM_AT_CALLER void, Sincos, (T x, T& sine, T& cosine), void(sine = ascsim::facade::StoreSecond(ascsim_math::SinCos(x), &cosine)), float)
ASCSIM_CALL(ASCSIM_AT_CALLER void, Sincospi, (T x, T& sine, T& cosine), Sincos<T>(ascsim_math::TimesPi(x), sine, cosine), float)

// A float, and an integer that has a template parameter of its own.
#define ASCSIM_WITH_INTEGER(Name, Float, Integer, parameters, value, ...) \
  template <typename T, typename U>                                      \
  ASCSIM_AT_CALLER Float Name parameters {                               \
    ASCSIM_TAKES(Float, float);                                          \
    ASCSIM_TAKES(Integer, __VA_ARGS__);                                  \
    return value;                                                        \
  }
ASCSIM_WITH_INTEGER(Ldexp, T, U, (T x, U n), ascsim_math::Ldexp(x, n), int32_t)
ASCSIM_WITH_INTEGER(ScaLbn, T, U, (T x, U n), ascsim_math::Scalbn(x, static_cast<int32_t>(n)), int32_t, int64_t)
ASCSIM_WITH_INTEGER(Frexp, T, U, (T x, U& n), ascsim::facade::StoreSecond(ascsim_math::Frexp(x), &n), int32_t)
ASCSIM_WITH_INTEGER(RemQuo, T, U, (T x, T y, U* n), ascsim::facade::StoreSecond(ascsim_math::Remquo(x, y), n), int32_t)
ASCSIM_WITH_INTEGER(Jn, U, T, (T n, U x), ascsim_math::Jn(n, x), int32_t)
ASCSIM_WITH_INTEGER(Yn, U, T, (T n, U x), ascsim_math::Yn(n, x, ascsim_math::Form::kCpp), int32_t)
ASCSIM_WITH_INTEGER(Norm, U, T, (T n, U* elements), ascsim::facade::SimtNorm(n, elements), int32_t)
ASCSIM_WITH_INTEGER(Rnorm, U, T, (T n, U* elements), ascsim_math::Divide(1, Norm(n, elements)), int32_t)
// clang-format on

#undef ASCSIM_WITH_INTEGER
#undef ASCSIM_WHOLE
#undef ASCSIM_SAME
#undef ASCSIM_BINARY
#undef ASCSIM_UNARY
#undef ASCSIM_CALL
#undef ASCSIM_TAKES

}  // namespace AscendC::Simt
