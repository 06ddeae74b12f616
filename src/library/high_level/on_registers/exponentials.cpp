#include "library/high_level/on_registers/formulas.h"

namespace ascsim::library::on_registers {
namespace {

// `size` is |base| to the power. The rest is C's pow.
Value WithSignAndSpecialCases(const Value& size, const Value& base, const Value& exponent) {
  const Condition is_odd = Equal(Fma(Floor(exponent * 0.5), -2, exponent), 1);
  const Value of_negative = Where(IsFractional(exponent), kQuietNan, Where(is_odd, Neg(size), size));
  // Flipping the bits of the exponent field turns zero into infinity, and back.
  const Value extreme = Where(exponent < 0, Word(base) ^ 0x7f800000, Word(base));
  Value power = Where(base < 0, of_negative, size);
  power = Where(IsInfinite(base) | Equal(base, 0), FromWord(Where(is_odd, extreme, extreme & 0x7fffffff)), power);
  power = Where(IsNan(base) | IsNan(exponent), kQuietNan, power);
  return Where(Equal(exponent, 0) | Equal(base, 1) | (Equal(base, -1) & IsInfinite(exponent)), 1, power);
}

struct FloatPair {
  Value high;
  Value low;
};

// x is m * 2^n with m near 1, and ln(m) is 2 atanh(q) with q = (m - 1) / (m + 1).
FloatPair LnAsPair(const Value& x) {
  const Condition is_subnormal = x < 0x1p-126;
  const Value bits = Where(is_subnormal, x * 0x1p23, x).As(DType::kInt32);
  const Value field = (bits - static_cast<double>(BitsOf(0.70710678F))) & 0xff800000;
  const Value n =
      Fma(Convert(field, DType::kFloat32, Rounding::kNearestAway), 0x1p-23, Where(is_subnormal, Constant(x, -23), 0));
  const Value m = FromWord(bits - field);
  const Value excess = m - 1;
  const Value inverse = 1 / (m + 1);
  const Value q = excess * inverse;
  const Value q_error = inverse * Fma(Neg(excess), q, q * -2 + excess);
  const Value square = Square(q);
  const Value series = FusedPolynomial(square, {0.129394531, 0.141957462, 0.200015724, 0.333333254}) * square;

  constexpr double kLn2 = 0.693147182;
  constexpr double kLn2Rest = -1.90465421e-9;
  const Value twice = q + q;
  const Value twice_error = q_error + q_error;
  const Value head = n * kLn2 + twice;
  const Value tail =
      Fma(n, kLn2Rest, Fma(twice_error * 3, series, twice_error)) + Fma(twice, series, twice - Fma(n, -kLn2, head));
  const Value high = head + tail;
  return {high, head - high + tail};
}

}  // namespace

Value CompensatedTanh(const Value& x) {
  const Value square = Square(x);
  const Value series = Fma(Fma(square * 0.0157296831 - 0.0523029624, square, 0.133152977), square, -0.333327681);
  const Value e = Exp(Min(x, 20) * 2);
  return Where(Abs(x) < 0.55, Fma(series * square, x, x), (e - 1) / (e + 1));
}

Value ExpOfParts(const Value& x, uint32_t terms) {
  return Where(Equal(x, kInfinity), x, Where(Equal(x, -kInfinity), 0, ExpByTaylor(x, static_cast<int>(terms), true)));
}

Value PowerByLn(const Value& base, const Value& exponent) {
  return WithSignAndSpecialCases(Exp(exponent * Ln(Abs(base))), base, exponent);
}

// The logarithm and its product with the exponent are each a sum of two floats.
Value PowerByPairs(const Value& base, const Value& exponent) {
  const FloatPair ln = LnAsPair(Abs(base));
  const Value high = ln.high * exponent;
  const Value low = Fma(ln.low, exponent, Fma(ln.high, exponent, Neg(high)));
  const Value rough = Exp(high);
  const Value size = Where(high >= 88.7228390, kInfinity, Where(high < -104, 0, Fma(low, rough, rough)));
  return WithSignAndSpecialCases(size, base, exponent);
}

// A negative exponent gives 0, except that the squares of 1 and -1 are right for it as they are.
Value WrappingPower(const Value& base, const Value& exponent) {
  if (BitWidth(base.type()) == 8) {
    const DType wide = base.type() == DType::kInt8 ? DType::kInt16 : DType::kUint16;
    const Value powers = WrappingPower(Convert(base, wide), Convert(exponent, wide));
    Value low_bytes = Value::Scratch(base.type(), 1, base.columns());
    Rearrange(low_bytes, powers.As(base.type()), 1, {{base.columns(), 1, 2}});
    return low_bytes;
  }
  const Value one = Constant(base, 1);
  Value power = one;
  Value square = base;
  for (uint32_t bit = 0; bit < BitWidth(base.type()); ++bit) {
    power = Where(Equal((exponent >> static_cast<int>(bit)) & one, 1), power * square, power);
    square = Square(square);
  }
  return Where((exponent < 0) & Unequal(base, 1) & Unequal(base, -1), 0, power);
}

}  // namespace ascsim::library::on_registers
