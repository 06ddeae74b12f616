#include <limits>

#include "library/high_level/condition.h"
#include "library/high_level/formulas.h"

namespace ascsim::library {
namespace {

Condition HasSignBit(const Value& x) {
  return Equal(Apply(Opcode::kShiftRight, x.As(DType::kUint32), 31).As(DType::kInt32), 1);
}

}  // namespace

Value Sinh(const Value& x) { return HalfOfExp(x) - HalfOfExp(-x); }

Value Cosh(const Value& x) {
  const Value rising = HalfOfExp(x);
  return rising + 0.25 / rising;
}

Value Tanh(const Value& x) {
  const Value e = Exp(Clip(x, 8.8) * 2);
  return (e - 1) / (e + 1);
}

Value Asinh(const Value& x) {
  const Value magnitude = Abs(x);
  return Ln(Sqrt(Square(magnitude) + 1) + magnitude) * SignByDivision(x);
}

// The quotient turns a sum of zero, which large negative arguments give, into NaN.
Value Acosh(const Value& x) {
  const Value sum = x + Sqrt(Square(x) - 1);
  return Ln(sum * Apply(Opcode::kDiv, sum, sum));
}

Value Atanh(const Value& x) { return Ln((x + 1) / (1 - x)) * 0.5; }

// The instruction takes the whole part, and the series the fraction.
Value ExpByTaylor(const Value& x, int terms, bool divides) {
  const Value whole = Floor(x);
  const Value fraction = x - whole;
  Value term = fraction;
  Value sum = fraction + 1;
  for (int i = 2; i <= terms; ++i) {
    term = divides ? fraction * term * (1 / Constant(x, i)) : fraction * term * (1.0F / static_cast<float>(i));
    sum = sum + term;
  }
  return sum * Exp(whole);
}

Value Power(const Value& base, const Value& exponent) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Value size = Abs(exponent);
  const Value nearest = RoundToEven(size);
  const Condition is_whole = Abs(size - nearest) < 1e-8;
  const Value sign = Where(HasSignBit(base) & is_whole, Parity(nearest) * -2 + 1, 1);
  const Value power = sign * Exp(exponent * Ln(Abs(base)));
  const Condition is_not_one = Unequal(size, 0) & Unequal(base, 1) & (Unequal(base, -1) | Unequal(size, kInfinity));
  const Condition is_real = is_whole | Equal(size, kInfinity) | (base >= 0) | Equal(base, -kInfinity);
  return Where(is_real, Where(is_not_one, power, 1), std::numeric_limits<double>::quiet_NaN());
}

// Products wrap, so their order does not matter. A negative exponent inverts the wrapped power.
Value IntegerPower(const Value& base, const Value& exponent) {
  Value bits = Max(exponent, -exponent);
  Value square = base;
  Value power = Constant(base, 1);
  for (int bit = 0; bit < 31; ++bit) {
    const Value rest = Apply(Opcode::kShiftRight, bits, 1);
    power = power * ((bits - rest * 2) * (square - 1) + 1);
    square = Square(square);
    bits = rest;
  }
  const Value inverse = Convert(1 / Float(power), DType::kInt32, Rounding::kTrunc);
  return Where(Equal(power, 0) | (Float(exponent) >= 0), power, inverse);
}

}  // namespace ascsim::library
