// Every call of SIMT's arithmetic that the vendor publishes as source, with operands for it. Whoever includes this
// names the namespaces `device` and `device_cpp` first, so that the same cases can run on another implementation.
#pragma once

#include <string_view>
#include <vector>

#include "library/simt_math/operands.h"

namespace ascsim::test {

struct SimtCase {
  std::string_view family;
  std::string_view name;
  std::string_view operands;  // One letter of SimtOperands for each.
  uint64_t (*run)(const Operands& x);
};

// No label covers the bits of a NaN.
template <typename T>
uint64_t Outcome(T value) {
  if constexpr (IsFloat(kDTypeOf<T>)) {
    const num::FloatFormat& format = FloatFormatOf(kDTypeOf<T>);
    if (format.IsNan(BitsOf(value))) return format.nan();
  }
  return BitsOf(value);
}

template <typename T>
uint64_t Outcome(ShortVector<T, 2> pair) {
  return Outcome(pair.x) << 32 | Outcome(pair.y);
}

// For a call that also writes a T, through a pointer or a reference.
template <typename T, typename Call>
uint64_t WithSecond(Call call) {
  T second = 77;
  const float first = call(second);
  return Outcome(first) << 32 | Outcome(second);
}

// clang-format off
#define CASE(name, operands, ...) {family, name, operands, [](const Operands& x) { return Outcome(__VA_ARGS__); }},
#define ONE(name, kind) CASE(#name, #kind, device::name(x.kind(0)))
#define TWO(name, kind) CASE(#name, #kind #kind, device::name(x.kind(0), x.kind(1)))
#define F1(name) ONE(name, f)
#define F2(name) TWO(name, f)
#define CPP1(name, kind) CASE("Simt::" #name, #kind, device_cpp::name(x.kind(0)))
#define CPP2(name, kind) CASE("Simt::" #name, #kind #kind, device_cpp::name(x.kind(0), x.kind(1)))
#define BOTH1(name, Name) F1(name) CPP1(Name, f)
#define BOTH2(name, Name) F2(name) CPP2(Name, f)
#define BOTH(name, Name, operands, ...) \
  CASE(#name, operands, device::name(__VA_ARGS__)) CASE("Simt::" #Name, operands, device_cpp::Name(__VA_ARGS__))
#define WRITES(name, operands, T, ...) CASE(name, operands, WithSecond<T>([&](T& out) { __VA_ARGS__; }))
#define SHORT(name) ONE(h##name, h) ONE(h##name, b) ONE(h2##name, H) ONE(h2##name, B)
#define FIVE(name, kind, suffix) \
  ONE(name##_rn##suffix, kind) ONE(name##_rna##suffix, kind) ONE(name##_rz##suffix, kind) ONE(name##_rd##suffix, kind) \
  ONE(name##_ru##suffix, kind)
#define ROUNDED(name, kind) FIVE(name, kind, )
#define NARROWED(name, kind) FIVE(name, kind, ) FIVE(name, kind, _sat)
#define WHOLE(name, kind) \
  ROUNDED(__##name##2##name, kind) ROUNDED(__##name##2int, kind) ROUNDED(__##name##2uint, kind) \
  ROUNDED(__##name##2ll, kind) ROUNDED(__##name##2ull, kind)
#define FROM_INTEGERS(name) \
  ROUNDED(__int2##name, i) ROUNDED(__uint2##name, u) ROUNDED(__ll2##name, l) ROUNDED(__ull2##name, m)
#define PAIRS(name, kind, Kind) \
  TWO(__floats2##name##2_rn, f) TWO(__halves2##name##2, kind) ONE(__low2##name, Kind) ONE(__high2##name, Kind) \
  ONE(__low2float, Kind) ONE(__high2float, Kind) ONE(__low2##name##2, Kind) ONE(__high2##name##2, Kind) \
  TWO(__lows2##name##2, Kind) TWO(__highs2##name##2, Kind) ONE(__lowhigh2highlow, Kind)
#define CAST(To, From, kind, mode) \
  CASE("Simt::Cast " #To " " #mode, #kind, device_cpp::Cast<To, From, AscendC::RoundMode::CAST_##mode>(x.kind(0)))
#define SOFTWARE_CAST(To, From, kind) CAST(To, From, kind, EVEN) CAST(To, From, kind, ZERO)
#define FAMILY(title, ...) \
  { constexpr std::string_view family = title; cases.insert(cases.end(), {__VA_ARGS__}); }

inline std::vector<SimtCase> SimtCases() {
  std::vector<SimtCase> cases;
  FAMILY("parts",
    BOTH1(isnan, IsNan) BOTH1(isinf, IsInf) BOTH1(isfinite, IsFinite) F1(signbit) BOTH1(fabsf, Abs)
    BOTH2(copysignf, CopySign) BOTH2(nextafterf, NextAfter) BOTH2(fmaxf, Max) BOTH2(fminf, Min) BOTH2(fdimf, Fdim)
    F2(fdividef) BOTH(fmaf, Fma, "fff", x.f(0), x.f(1), x.f(2)) BOTH1(logbf, Logb) BOTH1(ilogbf, Ilogb)
    BOTH(ldexpf, Ldexp, "fe", x.f(0), x.i(1)) BOTH(scalbnf, ScaLbn, "fe", x.f(0), x.i(1))
    BOTH(scalblnf, ScaLbn, "fe", x.f(0), int64_t{x.i(1)})
    WRITES("frexpf", "f", int, return device::frexpf(x.f(0), &out))
    WRITES("Simt::Frexp", "f", int, return device_cpp::Frexp(x.f(0), out)))
  FAMILY("remainders",
    BOTH2(fmodf, Mod) BOTH2(remainderf, Remainder)
    WRITES("remquof", "ff", int, return device::remquof(x.f(0), x.f(1), &out))
    WRITES("Simt::RemQuo", "ff", int, return device_cpp::RemQuo(x.f(0), x.f(1), &out)))
  FAMILY("whole numbers",
    BOTH1(floorf, Floor) BOTH1(ceilf, Ceil) BOTH1(truncf, Trunc) BOTH1(roundf, Round) BOTH1(rintf, Rint)
    BOTH1(nearbyintf, NearbyInt) F1(lroundf) F1(llroundf) F1(lrintf) F1(llrintf)
    WRITES("modff", "f", float, return device::modff(x.f(0), &out)))
  FAMILY("powers",
    BOTH1(expf, Exp) BOTH1(exp2f, Exp2) BOTH1(exp10f, Exp10) BOTH1(expm1f, Expm1) BOTH2(powf, Pow) BOTH1(logf, Log)
    BOTH1(log2f, Log2) BOTH1(log10f, Log10) BOTH1(log1pf, Log1p))
  FAMILY("hyperbolic",
    BOTH1(sinhf, Sinh) BOTH1(coshf, Cosh) BOTH1(tanhf, Tanh) BOTH1(asinhf, Asinh) BOTH1(acoshf, Acosh)
    BOTH1(atanhf, Atanh))
  FAMILY("roots",
    BOTH1(sqrtf, Sqrt) BOTH1(rsqrtf, Rsqrt) BOTH1(cbrtf, Cbrt) BOTH1(rcbrtf, Rcbrt) BOTH2(hypotf, Hypot)
    BOTH2(rhypotf, Rhypot) BOTH(norm3df, Norm3d, "fff", x.f(0), x.f(1), x.f(2))
    BOTH(rnorm3df, Rnorm3d, "fff", x.f(0), x.f(1), x.f(2))
    BOTH(norm4df, Norm4d, "ffff", x.f(0), x.f(1), x.f(2), x.f(3))
    BOTH(rnorm4df, Rnorm4d, "ffff", x.f(0), x.f(1), x.f(2), x.f(3))
    BOTH(normf, Norm, "fffffn", x.i(5) % 6, x.floats().data()) BOTH(rnormf, Rnorm, "fffffn", x.i(5) % 6, x.floats().data()))
  FAMILY("circular",
    BOTH1(sinf, Sin) BOTH1(cosf, Cos) BOTH1(tanf, Tan) BOTH1(sinpif, Sinpi) BOTH1(cospif, Cospi) BOTH1(tanpif, Tanpi)
    WRITES("sincosf", "f", float, float sine = 0; device::sincosf(x.f(0), &sine, &out); return sine)
    WRITES("sincospif", "f", float, float sine = 0; device::sincospif(x.f(0), &sine, &out); return sine)
    WRITES("Simt::Sincos", "f", float, float sine = 0; device_cpp::Sincos(x.f(0), sine, out); return sine)
    WRITES("Simt::Sincospi", "f", float, float sine = 0; device_cpp::Sincospi(x.f(0), sine, out); return sine))
  FAMILY("inverse circular", BOTH1(asinf, Asin) BOTH1(acosf, Acos) BOTH1(atanf, Atan) BOTH2(atan2f, Atan2))
  FAMILY("error functions",
    BOTH1(erff, Erf) BOTH1(erfcf, Erfc) BOTH1(erfcxf, Erfcx) BOTH1(erfinvf, Erfinv) BOTH1(erfcinvf, Erfcinv)
    BOTH1(normcdff, Normcdf) F1(normcdfinvf))
  FAMILY("gamma", BOTH1(tgammaf, Tgamma) BOTH1(lgammaf, Lgamma))
  FAMILY("Bessel",
    BOTH1(cyl_bessel_i0f, CylBesselI0) BOTH1(cyl_bessel_i1f, CylBesselI1) BOTH1(j0f, J0) BOTH1(j1f, J1) BOTH1(y0f, Y0)
    BOTH1(y1f, Y1) BOTH(jnf, Jn, "nf", x.i(0), x.f(1)) BOTH(ynf, Yn, "nf", x.i(0), x.f(1)))
  FAMILY("16-bit functions",
    SHORT(sin) SHORT(cos) SHORT(tanh) SHORT(exp) SHORT(exp2) SHORT(exp10) SHORT(log) SHORT(log2) SHORT(log10)
    SHORT(sqrt) SHORT(rsqrt) SHORT(rcp))
  FAMILY("16-bit parts",
    SHORT(floor) SHORT(ceil) SHORT(trunc) SHORT(rint) ONE(__habs, h) ONE(__habs, b) ONE(__hisnan, h) ONE(__hisnan, b)
    ONE(__hisinf, h) ONE(__hisinf, b) TWO(__hmax, h) TWO(__hmax, b) TWO(__hmin, h) TWO(__hmin, b)
    CPP1(Abs, h) CPP2(Max, h) CPP2(Min, h) CPP1(IsNan, h) CPP1(IsInf, h) CPP1(IsFinite, h) CPP1(Round, h) CPP1(Round, b)
    CPP1(Trunc, h) CPP1(Trunc, b) BOTH(__hfma, Fma, "hhh", x.h(0), x.h(1), x.h(2)) PAIRS(half, h, H) PAIRS(bfloat16, b, B)
    ONE(__float2bfloat162_rn, f) ONE(__bfloat162bfloat162, b))
  FAMILY("integers",
    ONE(labs, l) ONE(llabs, l) TWO(umax, u) TWO(umin, u) TWO(llmax, l) TWO(llmin, l) TWO(ullmax, m) TWO(ullmin, m)
    CPP1(Abs, i) CPP2(Max, i) CPP2(Min, u) CPP1(Brev, u) CPP1(Clz, i) CPP1(Popc, u) CPP1(Ffs, i) CPP2(MulHi, i)
    CPP2(MulHi, u) CASE("Simt::UintDiv", "uuu", device_cpp::UintDiv(x.u(0), x.u(1), x.u(2) % 32))
    CASE("Simt::UintDiv", "mmu", device_cpp::UintDiv<uint64_t>(x.m(0), x.m(1), x.u(2) % 64)))
  FAMILY("to whole numbers", WHOLE(float, f) WHOLE(half, h) WHOLE(bfloat16, b))
  FAMILY("from integers",
    FROM_INTEGERS(float) FROM_INTEGERS(half) FROM_INTEGERS(bfloat16) FIVE(__int2half, i, _sat) FIVE(__uint2half, u, _sat))
  FAMILY("between floats",
    F1(__float2half) NARROWED(__float2half, f) F1(__float2half_ro) F1(__float2half_ro_sat) NARROWED(__float22half2, F)
    ONE(__float22half2_ro, F) ONE(__float22half2_ro_sat, F) F1(__float2bfloat16) NARROWED(__float2bfloat16, f)
    NARROWED(__float22bfloat162, F) NARROWED(__bfloat162half, b) ROUNDED(__half2bfloat16, h) ONE(__half2float, h)
    ONE(__bfloat162float, b) ONE(__bfloat1622float2, B) ONE(__int_as_float, i) ONE(__uint_as_float, u)
    F1(__float_as_int) F1(__float_as_uint) ONE(__ushort_as_half, u) ONE(__ushort_as_bfloat16, u))
  FAMILY("8-bit floats",
    ONE(__float22hif82_rna, F) ONE(__float22hif82_rna_sat, F) ONE(__float22hif82_rh, F) ONE(__float22hif82_rh_sat, F)
    ONE(__half22hif82_rna, H) ONE(__half22hif82_rna_sat, H) ONE(__half22hif82_rh, H) ONE(__half22hif82_rh_sat, H)
    CASE("__hif822float2", "u", device::__hif822float2(FromBits<hifloat8x2_t>(x.u(0))))
    CASE("__hif822half2", "u", device::__hif822half2(FromBits<hifloat8x2_t>(x.u(0))))
    CASE("__e4m3x22float2", "u", device::__e4m3x22float2(FromBits<float8_e4m3x2_t>(x.u(0))))
    CASE("__e5m2x22float2", "u", device::__e5m2x22float2(FromBits<float8_e5m2x2_t>(x.u(0))))
    CASE("__asc_cvt_float2_to_fp8x2", "Fu", device::__asc_cvt_float2_to_fp8x2(x.F(0),
         static_cast<device::__asc_saturation_t>(x.u(1) & 1), static_cast<device::__asc_fp8_interpretation_t>(x.u(1) >> 1 & 1))))
  FAMILY("Simt::Cast",
    SOFTWARE_CAST(half, float, f) SOFTWARE_CAST(bfloat16_t, float, f) SOFTWARE_CAST(int32_t, float, f)
    SOFTWARE_CAST(int64_t, float, f) SOFTWARE_CAST(float, int32_t, i) SOFTWARE_CAST(float, int64_t, l)
    CAST(float, half, h, NONE) CAST(half, float, f, ODD) CAST(half, float, f, FLOOR) CAST(uint32_t, bfloat16_t, b, CEIL)
    CAST(float, uint64_t, m, TRUNC) CAST(bfloat16_t, half, h, ROUND) CAST(half, int32_t, i, RINT))
  return cases;
}
// clang-format on

}  // namespace ascsim::test
