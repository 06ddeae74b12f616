// SIMT's calls on half and bfloat16_t, and on their pairs.
#pragma once

#include "simt/conversions.h"

namespace ascsim::facade {

template <int kBits>
ShortFloat<kBits> SimtApplied(simt::math::ShortOp op, ShortFloat<kBits> x, ShortFloat<kBits> y = {},
                              ShortFloat<kBits> z = {}) {
  return ShortFloat<kBits>::FromBits(simt::math::Apply(op, kDTypeOf<ShortFloat<kBits>>, x.bits(), y.bits(), z.bits()));
}

template <int kBits>
ShortFloatPair<kBits> SimtApplied(simt::math::ShortOp op, ShortFloatPair<kBits> a, ShortFloatPair<kBits> b = {},
                                  ShortFloatPair<kBits> c = {}) {
  return {SimtApplied(op, a.x, b.x, c.x), SimtApplied(op, a.y, b.y, c.y)};
}

}  // namespace ascsim::facade

namespace ascsim::facade::builtin {

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names.
// In `value`, T is the type of the operands x, y and z.
#define ASCSIM_SHORT_CALL(Result, name, value, ...)    \
  template <int kBits, typename T = ShortFloat<kBits>> \
  Result name(__VA_ARGS__) {                           \
    using namespace simt::math;                        \
    return value;                                      \
  }
#define ASCSIM_ONE(Type) Type<kBits> x
#define ASCSIM_TWO(Type) Type<kBits> x, Like<Type<kBits>> y
#define ASCSIM_THREE(Type) Type<kBits> x, Like<Type<kBits>> y, Like<Type<kBits>> z
#define ASCSIM_ON_ONE(name, value) ASCSIM_SHORT_CALL(T, name, value, ASCSIM_ONE(ShortFloat))
#define ASCSIM_OPERATION(name, Type, OPERANDS, op, ...) \
  ASCSIM_SHORT_CALL(Type<kBits>, name, SimtApplied(ShortOp::op, __VA_ARGS__), OPERANDS(Type))
#define ASCSIM_ARITHMETIC(name, pair_name, OPERANDS, op, ...)   \
  ASCSIM_OPERATION(name, ShortFloat, OPERANDS, op, __VA_ARGS__) \
  ASCSIM_OPERATION(pair_name, ShortFloatPair, OPERANDS, op, __VA_ARGS__)

// clang-format off
ASCSIM_ARITHMETIC(__hadd, __haddx2, ASCSIM_TWO, kAdd, x, y)
ASCSIM_ARITHMETIC(__hsub, __hsubx2, ASCSIM_TWO, kSub, x, y)
ASCSIM_ARITHMETIC(__hmul, __hmulx2, ASCSIM_TWO, kMul, x, y)
ASCSIM_ARITHMETIC(__hdiv, __hdivx2, ASCSIM_TWO, kDiv, x, y)
ASCSIM_ARITHMETIC(__hfma, __hfmax2, ASCSIM_THREE, kFma, x, y, z)
ASCSIM_ARITHMETIC(__hfma_relu, __hfmax2_relu, ASCSIM_THREE, kFmaRelu, x, y, z)
ASCSIM_ARITHMETIC(__hneg, __hnegx2, ASCSIM_ONE, kNeg, x)
ASCSIM_ARITHMETIC(__hmax_nan, __hmaxx2_nan, ASCSIM_TWO, kMaxOrNan, x, y)
ASCSIM_ARITHMETIC(__hmin_nan, __hminx2_nan, ASCSIM_TWO, kMinOrNan, x, y)
ASCSIM_ARITHMETIC(hexp, h2exp, ASCSIM_ONE, kExp, x)
ASCSIM_ARITHMETIC(hlog, h2log, ASCSIM_ONE, kLog, x)
ASCSIM_ARITHMETIC(hsqrt, h2sqrt, ASCSIM_ONE, kSqrt, x)
ASCSIM_ARITHMETIC(hrsqrt, h2rsqrt, ASCSIM_ONE, kRsqrt, x)

// These differ between one number and a pair.
ASCSIM_OPERATION(__hmax, ShortFloat, ASCSIM_TWO, kMax, x, y)
ASCSIM_OPERATION(__hmin, ShortFloat, ASCSIM_TWO, kMin, x, y)
ASCSIM_OPERATION(__hmaxx2, ShortFloatPair, ASCSIM_TWO, kMaxOrNan, x, y)
ASCSIM_OPERATION(__hminx2, ShortFloatPair, ASCSIM_TWO, kMinOrNan, x, y)
ASCSIM_ON_ONE(__habs, T::FromBits(x.bits() & 0x7FFF))
ASCSIM_OPERATION(__habsx2, ShortFloatPair, ASCSIM_ONE, kAbs, x)

#define ASCSIM_ON_EACH(name, value) \
  ASCSIM_ON_ONE(h##name, value)     \
  ASCSIM_SHORT_CALL(ShortFloatPair<kBits>, h2##name, (ShortFloatPair<kBits>{h##name(x.x), h##name(x.y)}), ASCSIM_ONE(ShortFloatPair))
#define ASCSIM_IN_FLOAT(name, Function) ASCSIM_ON_EACH(name, SimtConverted<T>(float{Function(x)}))
ASCSIM_IN_FLOAT(sin, Sin)
ASCSIM_IN_FLOAT(cos, Cos)
ASCSIM_IN_FLOAT(tanh, Tanh)
ASCSIM_IN_FLOAT(exp2, Exp2)
ASCSIM_IN_FLOAT(exp10, Exp10)
ASCSIM_IN_FLOAT(log2, Log2)
ASCSIM_IN_FLOAT(log10, Log10)
ASCSIM_ON_EACH(rcp, SimtApplied(ShortOp::kDiv, T(1), x))
ASCSIM_ON_EACH(floor, SimtConverted<T>(x, Rounding::kFloor))
ASCSIM_ON_EACH(ceil, SimtConverted<T>(x, Rounding::kCeil))
ASCSIM_ON_EACH(trunc, SimtConverted<T>(x, Rounding::kTrunc))
ASCSIM_ON_EACH(rint, SimtConverted<T>(x, Rounding::kNearestEven))

// The compiler's own
ASCSIM_ARITHMETIC(__expf, __expf, ASCSIM_ONE, kExp, x)
ASCSIM_ARITHMETIC(__logf, __logf, ASCSIM_ONE, kLog, x)
ASCSIM_ARITHMETIC(__sqrtf, __sqrtf, ASCSIM_ONE, kSqrt, x)
ASCSIM_ARITHMETIC(__fma, __fma, ASCSIM_THREE, kFma, x, y, z)
ASCSIM_ON_ONE(__floorf, hfloor(x))
ASCSIM_ON_ONE(__ceilf, hceil(x))
ASCSIM_ON_ONE(__rintf, hrint(x))
ASCSIM_ON_ONE(__roundf, SimtConverted<T>(x, Rounding::kNearestAway))

ASCSIM_SHORT_CALL(bool, __hisnan, T::kFormat.IsNan(x.bits()), ASCSIM_ONE(ShortFloat))
ASCSIM_SHORT_CALL(bool, __hisinf, T::kFormat.Magnitude(x.bits()) == T::kFormat.infinity(), ASCSIM_ONE(ShortFloat))
ASCSIM_SHORT_CALL(ShortFloatPair<kBits>, __isnanx2, (ShortFloatPair<kBits>{__hisnan(x.x), __hisnan(x.y)}), ASCSIM_ONE(ShortFloatPair))

// On pairs, a comparison gives 1 or 0 for each part, or 16 bits for each, or whether it holds for both.
#define ASCSIM_ON_PAIRS(Result, name, holds, ...)                              \
  template <int kBits>                                                         \
  Result name(ShortFloatPair<kBits> a, Like<ShortFloatPair<kBits>> b) {        \
    const auto test = [](ShortFloat<kBits> x, ShortFloat<kBits> y) { return holds; }; \
    const bool low = test(a.x, b.x), high = test(a.y, b.y);                    \
    return __VA_ARGS__;                                                        \
  }
#define ASCSIM_PAIR_COMPARISON(name, holds)                                                   \
  ASCSIM_ON_PAIRS(ShortFloatPair<kBits>, __h##name##x2, holds, {low, high})                   \
  ASCSIM_ON_PAIRS(unsigned, __h##name##x2_mask, holds, (low ? 0xFFFFU : 0) | (high ? 0xFFFF0000U : 0)) \
  ASCSIM_ON_PAIRS(bool, __hb##name##x2, holds, low && high)
#define ASCSIM_COMPARISON(name, holds) \
  ASCSIM_SHORT_CALL(bool, __h##name, holds, ASCSIM_TWO(ShortFloat)) ASCSIM_PAIR_COMPARISON(name, holds)
ASCSIM_COMPARISON(eq, x == y)
ASCSIM_COMPARISON(lt, x < y)
ASCSIM_COMPARISON(le, x <= y)
ASCSIM_COMPARISON(gt, x > y)
ASCSIM_COMPARISON(ge, x >= y)
ASCSIM_COMPARISON(equ, !(x < y || x > y))
ASCSIM_COMPARISON(neu, x != y)
ASCSIM_COMPARISON(ltu, !(x >= y))
ASCSIM_COMPARISON(leu, !(x > y))
ASCSIM_COMPARISON(gtu, !(x <= y))
ASCSIM_COMPARISON(geu, !(x < y))
// By the manual, a NaN is unequal only as a single half.
ASCSIM_SHORT_CALL(bool, __hne, (std::is_same_v<T, Half> ? x != y : x < y || x > y), ASCSIM_TWO(ShortFloat))
ASCSIM_PAIR_COMPARISON(ne, x < y || x > y)
// clang-format on

#undef ASCSIM_COMPARISON
#undef ASCSIM_PAIR_COMPARISON
#undef ASCSIM_ON_PAIRS
#undef ASCSIM_IN_FLOAT
#undef ASCSIM_ON_EACH
#undef ASCSIM_ARITHMETIC
#undef ASCSIM_OPERATION
#undef ASCSIM_ON_ONE
#undef ASCSIM_THREE
#undef ASCSIM_TWO
#undef ASCSIM_ONE
#undef ASCSIM_SHORT_CALL

// a * b + c, of complex numbers whose real part is x.
template <int kBits>
ShortFloatPair<kBits> __hcmadd(ShortFloatPair<kBits> a, Like<ShortFloatPair<kBits>> b, Like<ShortFloatPair<kBits>> c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace ascsim::facade::builtin

namespace ascsim {

// A single number beside a pair stands for both parts.
#define ASCSIM_PAIR_OPERATOR(symbol, op)                                                              \
  template <int kBits>                                                                                \
  ShortFloatPair<kBits> operator symbol(ShortFloatPair<kBits> a, ShortFloatPair<kBits> b) {           \
    return facade::SimtApplied(simt::math::ShortOp::op, a, b);                                        \
  }                                                                                                   \
  template <int kBits>                                                                                \
  ShortFloatPair<kBits> operator symbol(ShortFloatPair<kBits> a, facade::Like<ShortFloat<kBits>> b) { \
    return a symbol ShortFloatPair<kBits>{b, b};                                                      \
  }                                                                                                   \
  template <int kBits>                                                                                \
  ShortFloatPair<kBits> operator symbol(facade::Like<ShortFloat<kBits>> a, ShortFloatPair<kBits> b) { \
    return ShortFloatPair<kBits>{a, a} symbol b;                                                      \
  }                                                                                                   \
  template <int kBits, typename Other>                                                                \
  ASCSIM_AT_CALLER ShortFloatPair<kBits>& operator symbol##=(ShortFloatPair<kBits>& a, Other b) {     \
    return a = a symbol b;                                                                            \
  }
ASCSIM_PAIR_OPERATOR(+, kAdd)
ASCSIM_PAIR_OPERATOR(-, kSub)
ASCSIM_PAIR_OPERATOR(*, kMul)
ASCSIM_PAIR_OPERATOR(/, kDiv)
#undef ASCSIM_PAIR_OPERATOR

template <int kBits>
ShortFloatPair<kBits> operator-(ShortFloatPair<kBits> a) {
  return facade::SimtApplied(simt::math::ShortOp::kNeg, a);
}
template <int kBits>
ASCSIM_AT_CALLER ShortFloatPair<kBits>& operator++(ShortFloatPair<kBits>& a) {
  return a += 1;
}
template <int kBits>
ASCSIM_AT_CALLER ShortFloatPair<kBits>& operator--(ShortFloatPair<kBits>& a) {
  return a -= 1;
}
template <int kBits>
ASCSIM_AT_CALLER ShortFloatPair<kBits> operator++(ShortFloatPair<kBits>& a, int) {
  const ShortFloatPair<kBits> before = a;
  a = before + 1;
  return before;
}
template <int kBits>
ASCSIM_AT_CALLER ShortFloatPair<kBits> operator--(ShortFloatPair<kBits>& a, int) {
  const ShortFloatPair<kBits> before = a;
  a = before - 1;
  return before;
}

}  // namespace ascsim
