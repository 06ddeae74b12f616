// SIMT's conversions. A name is __SOURCE2TARGET_MODE, and then _sat if it asks for saturation.
#pragma once

#include "ascsim/kernel/simt_math.h"
#include "simt/short_vectors.h"

namespace ascsim::facade {

template <typename To, typename From>
To SimtConverted(From x, Rounding rounding = Rounding::kNearestEven, bool saturates = false) {
  return FromBits<To>(simt::math::Convert(kDTypeOf<From>, kDTypeOf<To>, BitsOf(x), rounding, saturates));
}

template <typename To, typename From>
To SimtConverted(ShortVector<From, 2> pair, Rounding rounding = Rounding::kNearestEven, bool saturates = false) {
  using Part = decltype(To::x);
  return {SimtConverted<Part>(pair.x, rounding, saturates), SimtConverted<Part>(pair.y, rounding, saturates)};
}

// A 64-bit integer becomes a float first. From an unsigned one to bfloat16, that step rounds to nearest in every mode.
template <typename To, typename From>
To SimtConvertedTwice(From x, Rounding rounding, bool saturates) {
  const bool is_nearest = std::is_unsigned_v<From> && std::is_same_v<To, Bfloat16>;
  return SimtConverted<To>(SimtConverted<float>(x, is_nearest ? Rounding::kNearestEven : rounding), rounding,
                           saturates);
}

}  // namespace ascsim::facade

namespace ascsim::facade::builtin {

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names.
#define ASCSIM_SIMT_CONVERSION(name, How, From, To, mode, saturates) \
  template <typename Result = To>                                    \
  Result name(From x) {                                              \
    return How<Result>(x, Rounding::mode, saturates);                \
  }
#define ASCSIM_FIVE_MODES(name, suffix, How, From, To, saturates)                    \
  ASCSIM_SIMT_CONVERSION(name##_rn##suffix, How, From, To, kNearestEven, saturates)  \
  ASCSIM_SIMT_CONVERSION(name##_rna##suffix, How, From, To, kNearestAway, saturates) \
  ASCSIM_SIMT_CONVERSION(name##_rz##suffix, How, From, To, kTrunc, saturates)        \
  ASCSIM_SIMT_CONVERSION(name##_rd##suffix, How, From, To, kFloor, saturates)        \
  ASCSIM_SIMT_CONVERSION(name##_ru##suffix, How, From, To, kCeil, saturates)
#define ASCSIM_ROUNDED(name, From, To) ASCSIM_FIVE_MODES(name, , SimtConverted, From, To, false)
#define ASCSIM_ROUNDED_TWICE(name, From, To) ASCSIM_FIVE_MODES(name, , SimtConvertedTwice, From, To, false)
#define ASCSIM_NARROWED(name, From, To) \
  ASCSIM_ROUNDED(name, From, To) ASCSIM_FIVE_MODES(name, _sat, SimtConverted, From, To, true)
#define ASCSIM_ONE_MODE(name, From, To, mode) ASCSIM_SIMT_CONVERSION(name, SimtConverted, From, To, mode, false)
#define ASCSIM_NARROWED_IN(name, From, To, mode) \
  ASCSIM_ONE_MODE(name, From, To, mode) ASCSIM_SIMT_CONVERSION(name##_sat, SimtConverted, From, To, mode, true)
#define ASCSIM_TO_WHOLE_NUMBERS(name, From)       \
  ASCSIM_ROUNDED(__##name##2##name, From, From)   \
  ASCSIM_ROUNDED(__##name##2int, From, int)       \
  ASCSIM_ROUNDED(__##name##2uint, From, unsigned) \
  ASCSIM_ROUNDED(__##name##2ll, From, long long)  \
  ASCSIM_ROUNDED(__##name##2ull, From, unsigned long long)

ASCSIM_TO_WHOLE_NUMBERS(float, float)
ASCSIM_TO_WHOLE_NUMBERS(half, Half)
ASCSIM_TO_WHOLE_NUMBERS(bfloat16, Bfloat16)

ASCSIM_ROUNDED(__int2float, int, float)
ASCSIM_ROUNDED(__uint2float, unsigned, float)
ASCSIM_ROUNDED(__ll2float, long long, float)
ASCSIM_ROUNDED(__ull2float, unsigned long long, float)
ASCSIM_ONE_MODE(__half2float, Half, float, kNone)
ASCSIM_ONE_MODE(__half22float2, half2, float2, kNone)
ASCSIM_ONE_MODE(__bfloat162float, Bfloat16, float, kNone)
ASCSIM_ONE_MODE(__bfloat1622float2, bfloat16x2_t, float2, kNone)

ASCSIM_NARROWED(__int2half, int, Half)
ASCSIM_NARROWED(__uint2half, unsigned, Half)
ASCSIM_ROUNDED_TWICE(__ll2half, long long, Half)
ASCSIM_ROUNDED_TWICE(__ull2half, unsigned long long, Half)
ASCSIM_NARROWED(__bfloat162half, Bfloat16, Half)
ASCSIM_ONE_MODE(__float2half, float, Half, kNearestEven)
ASCSIM_NARROWED(__float2half, float, Half)
ASCSIM_NARROWED_IN(__float2half_ro, float, Half, kOdd)
ASCSIM_NARROWED(__float22half2, float2, half2)
ASCSIM_NARROWED_IN(__float22half2_ro, float2, half2, kOdd)

ASCSIM_ROUNDED(__int2bfloat16, int, Bfloat16)
ASCSIM_ROUNDED(__uint2bfloat16, unsigned, Bfloat16)
ASCSIM_ROUNDED_TWICE(__ll2bfloat16, long long, Bfloat16)
ASCSIM_ROUNDED_TWICE(__ull2bfloat16, unsigned long long, Bfloat16)
ASCSIM_ROUNDED(__half2bfloat16, Half, Bfloat16)
ASCSIM_ONE_MODE(__float2bfloat16, float, Bfloat16, kNearestEven)
ASCSIM_NARROWED(__float2bfloat16, float, Bfloat16)
ASCSIM_NARROWED(__float22bfloat162, float2, bfloat16x2_t)

ASCSIM_NARROWED_IN(__float22hif82_rna, float2, hifloat8x2_t, kNearestAway)
ASCSIM_NARROWED_IN(__float22hif82_rh, float2, hifloat8x2_t, kHybrid)
ASCSIM_NARROWED_IN(__half22hif82_rna, half2, hifloat8x2_t, kNearestAway)
ASCSIM_NARROWED_IN(__half22hif82_rh, half2, hifloat8x2_t, kHybrid)
ASCSIM_ONE_MODE(__hif822float2, hifloat8x2_t, float2, kNone)
ASCSIM_ONE_MODE(__hif822half2, hifloat8x2_t, half2, kNone)
ASCSIM_ONE_MODE(__e4m3x22float2, float8_e4m3x2_t, float2, kNone)
ASCSIM_ONE_MODE(__e5m2x22float2, float8_e5m2x2_t, float2, kNone)

#undef ASCSIM_TO_WHOLE_NUMBERS
#undef ASCSIM_NARROWED_IN
#undef ASCSIM_ONE_MODE
#undef ASCSIM_NARROWED
#undef ASCSIM_ROUNDED_TWICE
#undef ASCSIM_ROUNDED
#undef ASCSIM_FIVE_MODES
#undef ASCSIM_SIMT_CONVERSION

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

template <typename Result = __asc_fp8x2_storage_t>
Result __asc_cvt_float2_to_fp8x2(float2 pair, __asc_saturation_t saturation, __asc_fp8_interpretation_t format) {
  const auto byte = [&](float x) {
    return simt::math::Convert(DType::kFloat32, format == __ASC_E4M3 ? DType::kFloat8E4m3 : DType::kFloat8E5m2,
                               BitsOf(x), Rounding::kNearestEven, saturation != __ASC_NOSAT);
  };
  return static_cast<Result>(byte(pair.x) | byte(pair.y) << 8);
}

// The same bits as another type.
#define ASCSIM_SAME_BITS(name, From, To) \
  template <typename Result = To>        \
  Result name(From x) {                  \
    return FromBits<Result>(BitsOf(x));  \
  }
ASCSIM_SAME_BITS(__int_as_float, int, float)
ASCSIM_SAME_BITS(__uint_as_float, unsigned, float)
ASCSIM_SAME_BITS(__float_as_int, float, int)
ASCSIM_SAME_BITS(__float_as_uint, float, unsigned)
ASCSIM_SAME_BITS(__ushort_as_half, unsigned short, Half)
ASCSIM_SAME_BITS(__ushort_as_bfloat16, unsigned short, Bfloat16)
#undef ASCSIM_SAME_BITS

// Making pairs, and taking them apart. The low part is x.
#define ASCSIM_PAIR_CALLS(name, T, Pair)                                                            \
  inline Pair __floats2##name##2_rn(float x, float y) { return SimtConverted<Pair>(float2{x, y}); } \
  inline Pair __halves2##name##2(T x, T y) { return {x, y}; }                                       \
  inline T __low2##name(Pair pair) { return pair.x; }                                               \
  inline T __high2##name(Pair pair) { return pair.y; }                                              \
  inline float __low2float(Pair pair) { return pair.x; }                                            \
  inline float __high2float(Pair pair) { return pair.y; }                                           \
  inline Pair __low2##name##2(Pair pair) { return {pair.x, pair.x}; }                               \
  inline Pair __high2##name##2(Pair pair) { return {pair.y, pair.y}; }                              \
  inline Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                               \
  inline Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }                              \
  inline Pair __lowhigh2highlow(Pair pair) { return {pair.y, pair.x}; }
ASCSIM_PAIR_CALLS(half, Half, half2)
ASCSIM_PAIR_CALLS(bfloat16, Bfloat16, bfloat16x2_t)
#undef ASCSIM_PAIR_CALLS

inline bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }
inline bfloat16x2_t __bfloat162bfloat162(Bfloat16 x) { return {x, x}; }
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace ascsim::facade::builtin
