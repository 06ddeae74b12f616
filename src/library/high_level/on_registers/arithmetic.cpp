#include <algorithm>
#include <cmath>

#include "library/high_level/on_registers/formulas.h"

namespace ascsim::library::on_registers {
namespace {

Value WithSpecialRemainders(const Value& remainder, const Value& x, const Value& y) {
  const Value of_infinity = Where(IsInfinite(x), kQuietNan, x);
  return Where(Equal(x, 0) & (Abs(y) > 0), x, Where(IsInfinite(y), of_infinity, remainder));
}

// 0 or 1.
Value SignBit(const Value& x) {
  return Convert((Word(x) >> 31).As(DType::kInt32), DType::kFloat32, Rounding::kNearestEven);
}

}  // namespace

Value FusedFmod(const Value& x, const Value& y) { return WithSpecialRemainders(Fma(Trunc(x / y), Neg(y), x), x, y); }

// Long division, with 24 bits of the quotient in each iteration.
Value IteratedFmod(const Value& x, const Value& y, uint32_t iterations) {
  constexpr int kDigitBits = 24;
  constexpr int kLongestShift = 120;
  const Value divisor = Abs(y);
  Value rest = Abs(x);
  for (int shift = kDigitBits * static_cast<int>(iterations - 1); shift > 0; shift -= kDigitBits) {
    Value scaled = divisor * std::ldexp(1.0, std::min(shift, kLongestShift));
    if (shift > kLongestShift) scaled = scaled * std::ldexp(1.0, shift - kLongestShift);
    rest = Fma(Neg(RoundAway(rest / scaled)), Min(scaled, std::numeric_limits<float>::max()), rest);
  }
  // Div would take a subnormal divisor for zero.
  const Condition is_tiny = AtMost(divisor, 0x1p-126);
  const auto rescaled = [&](const Value& value, double factor) { return Where(is_tiny, value * factor, value); };
  const Value last = rescaled(divisor, 0x1p24);
  rest = rescaled(rest, 0x1p24);
  rest = Fma(Neg(RoundToEven(rest / last)), last, rest);
  rest = (rest + SignBit(rest) * last) * (SignBit(x) * -2 + 1);
  return WithSpecialRemainders(rescaled(rest, 0x1p-24), x, y);
}

// Both sides are scaled by a power of two that brings the longer one near 1.
Value ScaledHypot(const Value& x, const Value& y) {
  const Value a = Abs(x).As(DType::kInt32);
  const Value b = Abs(y).As(DType::kInt32);
  const Value longer = Max(a, b);
  const Value field = longer & 0xfe000000;
  const Value scale = FromWord(Neg(field) + 0x7e800000);
  const Value side = FromWord(longer) * scale;
  return Sqrt(Fma(side, side, Square(FromWord(Min(a, b)) * scale))) * FromWord(field | 0x800000);
}

}  // namespace ascsim::library::on_registers
