// SIMT's functions of floats. Many have the names of the C library's. Where a source sees those too, ascsim renames
// these and their calls in each pass of the device: see src/compile/c_library_names.cpp.
#pragma once

#include "simt/conversions.h"

namespace ascsim::facade {

template <typename T>
ASCSIM_AT_CALLER float SimtNorm(int count, T* elements) {
  if (count <= 0) return __builtin_fabsf(elements[0]);
  float largest = 0;
  float sum = 0;
  for (int i = 0; i < count; ++i) largest = simt::math::LargerMagnitude(largest, elements[i]);
  for (int i = 0; i < count; ++i) sum = simt::math::PlusScaledSquare(sum, elements[i], largest);
  return simt::math::ScaledRoot(sum, largest);
}

template <typename... Floats>
float SimtNormOf(Floats... values) {
  const float elements[] = {values...};
  return SimtNorm(sizeof...(values), elements);
}

template <typename T>
ASCSIM_AT_CALLER float StoreSecond(simt::math::WithInteger result, T* integer) {
  *integer = result.integer;
  return result.value;
}

template <typename T>
ASCSIM_AT_CALLER float StoreSecond(simt::math::WithNumber result, T* second) {
  *second = result.second;
  return result.first;
}

}  // namespace ascsim::facade

namespace ascsim::facade::builtin {

// The parameters of each are the first of x, y, z and w.
#define ASCSIM_OF_ONE(Result, name, value) \
  template <typename... None>              \
  Result name(float x, None...) {          \
    using namespace simt::math;            \
    return value;                          \
  }
#define ASCSIM_OF_FLOATS(name, value, ...) \
  template <typename... None>              \
  float name(__VA_ARGS__, None...) {       \
    using namespace simt::math;            \
    return value;                          \
  }
#define ASCSIM_UNARY(name, value) ASCSIM_OF_ONE(float, name, value)
#define ASCSIM_BINARY(name, value) ASCSIM_OF_FLOATS(name, value, float x, float y)

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names.
// clang-format off
ASCSIM_OF_ONE(bool, isnan, __builtin_isnan(x))
ASCSIM_OF_ONE(bool, isinf, __builtin_isinf(x))
ASCSIM_OF_ONE(bool, isfinite, __builtin_isfinite(x))
ASCSIM_OF_ONE(int, signbit, __builtin_signbit(x) ? 1 : 0)
ASCSIM_UNARY(fabsf, __builtin_fabsf(x))
ASCSIM_BINARY(copysignf, CopySign(x, y, Form::kC))
ASCSIM_BINARY(nextafterf, NextAfter(x, y, Form::kC))
ASCSIM_BINARY(fmaxf, Max(x, y))
ASCSIM_BINARY(fminf, Min(x, y))
ASCSIM_BINARY(fdimf, Fdim(x, y))
ASCSIM_BINARY(fdividef, Divide(x, y))
ASCSIM_BINARY(fmodf, Fmod(x, y))
ASCSIM_BINARY(remainderf, Remquo(x, y).value)
ASCSIM_OF_FLOATS(fmaf, Fma(x, y, z), float x, float y, float z)

ASCSIM_UNARY(floorf, Whole(x, Rounding::kFloor))
ASCSIM_UNARY(ceilf, Whole(x, Rounding::kCeil))
ASCSIM_UNARY(truncf, Whole(x, Rounding::kTrunc))
ASCSIM_UNARY(roundf, Whole(x, Rounding::kNearestAway))
ASCSIM_UNARY(rintf, Whole(x, Rounding::kNearestEven))
ASCSIM_UNARY(nearbyintf, Whole(x, Rounding::kNearestEven))
ASCSIM_OF_ONE(long, lroundf, SimtConverted<long>(x, Rounding::kNearestAway))
ASCSIM_OF_ONE(long, lrintf, SimtConverted<long>(x))
ASCSIM_OF_ONE(long long, llroundf, SimtConverted<long>(x, Rounding::kNearestAway))
ASCSIM_OF_ONE(long long, llrintf, SimtConverted<long>(x))

ASCSIM_OF_FLOATS(ldexpf, Ldexp(x, n), float x, int n)
ASCSIM_OF_FLOATS(scalbnf, Scalbn(x, n), float x, int n)
ASCSIM_OF_FLOATS(scalblnf, Scalbn(x, static_cast<int32_t>(n)), float x, int64_t n)
ASCSIM_UNARY(logbf, Logb(x))
ASCSIM_OF_ONE(int, ilogbf, Ilogb(x))

ASCSIM_UNARY(expf, Exp(x))
ASCSIM_UNARY(exp2f, Exp2(x))
ASCSIM_UNARY(exp10f, Exp10(x))
ASCSIM_UNARY(expm1f, Expm1(x))
ASCSIM_BINARY(powf, Pow(x, y))
ASCSIM_UNARY(logf, Log(x))
ASCSIM_UNARY(log2f, Log2(x))
ASCSIM_UNARY(log10f, Log10(x))
ASCSIM_UNARY(log1pf, Log1p(x))
ASCSIM_UNARY(sinhf, Sinh(x))
ASCSIM_UNARY(coshf, Cosh(x))
ASCSIM_UNARY(tanhf, Tanh(x))
ASCSIM_UNARY(asinhf, Asinh(x))
ASCSIM_UNARY(acoshf, Acosh(x))
ASCSIM_UNARY(atanhf, Atanh(x))

ASCSIM_UNARY(sqrtf, Sqrt(x))
ASCSIM_UNARY(rsqrtf, Rsqrt(x))
ASCSIM_UNARY(cbrtf, Cbrt(x))
ASCSIM_UNARY(rcbrtf, Rcbrt(x))
ASCSIM_BINARY(hypotf, Hypot(x, y))
ASCSIM_BINARY(rhypotf, Divide(1, Hypot(x, y)))
ASCSIM_OF_FLOATS(norm3df, SimtNormOf(x, y, z), float x, float y, float z)
ASCSIM_OF_FLOATS(rnorm3df, Divide(1, SimtNormOf(x, y, z)), float x, float y, float z)
ASCSIM_OF_FLOATS(norm4df, SimtNormOf(x, y, z, w), float x, float y, float z, float w)
ASCSIM_OF_FLOATS(rnorm4df, Divide(1, SimtNormOf(x, y, z, w)), float x, float y, float z, float w)

ASCSIM_UNARY(sinf, Sin(x))
ASCSIM_UNARY(cosf, Cos(x))
ASCSIM_UNARY(tanf, Tan(x))
ASCSIM_UNARY(sinpif, Sin(TimesPi(x)))
ASCSIM_UNARY(cospif, Cos(TimesPi(x)))
ASCSIM_UNARY(tanpif, Tan(TimesPi(x)))
ASCSIM_UNARY(asinf, Asin(x))
ASCSIM_UNARY(acosf, Acos(x))
ASCSIM_UNARY(atanf, Atan(x, Form::kC))
ASCSIM_BINARY(atan2f, Atan2(x, y, Form::kC))

ASCSIM_UNARY(erff, Erf(x))
ASCSIM_UNARY(erfcf, Erfc(x, Form::kC))
ASCSIM_UNARY(erfcxf, Erfcx(x))
ASCSIM_UNARY(erfinvf, Erfinv(x))
ASCSIM_UNARY(erfcinvf, Erfcinv(x))
ASCSIM_UNARY(normcdff, Normcdf(x, Form::kC))
ASCSIM_UNARY(normcdfinvf, Normcdfinv(x))
ASCSIM_UNARY(tgammaf, Tgamma(x, Form::kC))
ASCSIM_UNARY(lgammaf, Lgamma(x))
ASCSIM_UNARY(cyl_bessel_i0f, I0(x))
ASCSIM_UNARY(cyl_bessel_i1f, I1(x))
ASCSIM_UNARY(j0f, J0(x))
ASCSIM_UNARY(j1f, J1(x))
ASCSIM_UNARY(y0f, Y0(x))
ASCSIM_UNARY(y1f, Y1(x))
ASCSIM_OF_FLOATS(jnf, Jn(n, x), int n, float x)
ASCSIM_OF_FLOATS(ynf, Yn(n, x, Form::kC), int n, float x)

// The compiler's own. Those for half and bfloat16_t are in simt/short_floats.h.
ASCSIM_OF_ONE(bool, __isnan, __builtin_isnan(x))
ASCSIM_OF_ONE(bool, __isinf, __builtin_isinf(x))
ASCSIM_OF_ONE(bool, __isfinite, __builtin_isfinite(x))
ASCSIM_OF_ONE(int, signbitf, __builtin_signbit(x) ? 1 : 0)
ASCSIM_UNARY(__fabsf, __builtin_fabsf(x))
ASCSIM_UNARY(__saturatef, Saturate(x))
ASCSIM_UNARY(__floorf, Whole(x, Rounding::kFloor))
ASCSIM_UNARY(__ceilf, Whole(x, Rounding::kCeil))
ASCSIM_UNARY(__roundf, Whole(x, Rounding::kNearestAway))
ASCSIM_UNARY(__rintf, Whole(x, Rounding::kNearestEven))
ASCSIM_UNARY(__expf, Exp(x))
ASCSIM_UNARY(__logf, BuiltInLog(x))
ASCSIM_UNARY(__sqrtf, Sqrt(x))
ASCSIM_BINARY(__powf, Pow(x, y))
ASCSIM_BINARY(__fdividef, Divide(x, y))
ASCSIM_BINARY(__fmaxf, MaxOrNan(x, y))
ASCSIM_BINARY(__fminf, MinOrNan(x, y))
ASCSIM_OF_FLOATS(__fma, Fma(x, y, z), float x, float y, float z)
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)

#undef ASCSIM_BINARY
#undef ASCSIM_UNARY
#undef ASCSIM_OF_FLOATS
#undef ASCSIM_OF_ONE

template <typename... None>
ASCSIM_AT_CALLER float modff(float x, float* whole, None...) {
  return StoreSecond(simt::math::Modf(x), whole);
}
template <typename... None>
ASCSIM_AT_CALLER float frexpf(float x, int* exponent, None...) {
  return StoreSecond(simt::math::Frexp(x), exponent);
}
template <typename... None>
ASCSIM_AT_CALLER float remquof(float x, float y, int* quotient, None...) {
  return StoreSecond(simt::math::Remquo(x, y), quotient);
}
template <typename... None>
ASCSIM_AT_CALLER void sincosf(float x, float* sine, float* cosine, None...) {
  *sine = StoreSecond(simt::math::SinCos(x), cosine);
}
template <typename... None>
ASCSIM_AT_CALLER void sincospif(float x, float* sine, float* cosine, None...) {
  *sine = StoreSecond(simt::math::SinCos(simt::math::TimesPi(x)), cosine);
}
template <typename... None>
ASCSIM_AT_CALLER float normf(int count, const float* elements, None...) {
  return SimtNorm(count, elements);
}
template <typename... None>
ASCSIM_AT_CALLER float rnormf(int count, const float* elements, None...) {
  return simt::math::Divide(1, SimtNorm(count, elements));
}

}  // namespace ascsim::facade::builtin
