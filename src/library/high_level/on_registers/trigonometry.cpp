#include <array>

#include "library/high_level/on_registers/formulas.h"

namespace ascsim::library::on_registers {
namespace {

// An angle is `quarters` quarter turns and a remainder. Only the last two bits of the quarters count.
struct ReducedAngle {
  Value quarters;
  Value remainder;
};

// Adding 1.5 * 2^23 leaves the nearest whole number in the low bits. Three floats make up pi / 2.
ReducedAngle ReduceHalf(const Value& x) {
  constexpr double kShifter = 0x1.8p23;
  const Value shifted = Fma(x, 0.636619747, Constant(x, kShifter));
  const Value n = shifted - kShifter;
  Value remainder = x;
  for (const double part : {-1.57079601, -3.13916473e-7, -5.39030253e-15}) remainder = Fma(n, part, remainder);
  return {shifted.As(DType::kInt32), remainder};
}

// 96 bits of 1 / (2 pi), from bit `first` on. The point is after the first word.
std::array<Value, 3> BitsOfInverseTurn(const Value& first) {
  constexpr std::array<uint32_t, 8> kWords = {0,          0x28be60db, 0x9391054a, 0x7f09d5f4,
                                              0x7d4d3770, 0x36d8a566, 0x4f10e410};
  std::array<Value, 4> words;
  for (size_t i = 0; i < words.size(); ++i) words[i] = Constant(first, kWords[i]);
  for (size_t skipped = 1; skipped + words.size() <= kWords.size(); ++skipped) {
    const Condition skips = first >= 32.0 * static_cast<double>(skipped);
    for (size_t i = 0; i < words.size(); ++i) words[i] = Where(skips, kWords[skipped + i], words[i]);
  }
  const Value left = first & 31;
  const Value right = Constant(left, 32) - left;
  const auto joined = [&](size_t i) {
    return Apply(Opcode::kShiftLeftBy, words[i], left) | Apply(Opcode::kShiftRightBy, words[i + 1], right);
  };
  return {joined(0), joined(1), joined(2)};
}

// Payne and Hanek's method: the fraction of a turn, as a product of integers in 64 bits.
ReducedAngle ReduceFloat(const Value& x) {
  const Value significand = (Word(x) << 8) | 0x80000000;
  const auto [top, middle, bottom] = BitsOfInverseTurn(((Word(x) >> 23) & 0xff) - 126);
  const Value partial = significand * middle;
  const Value low = partial + MulHigh(significand, bottom);
  const Value uncarried = MulHigh(significand, middle) + significand * top;
  const Value high = Where(Compare(low, Comparison::kLess, partial), uncarried + 1, uncarried);

  const auto nearest = [](const Value& y, DType type) { return Convert(y, type, Rounding::kNearestAway); };
  const Value quarters = ((high + 0x1p29) >> 30).As(DType::kInt32);
  const Value excess = (high << 2).As(DType::kInt32) >> 2;
  const Value head = nearest(excess, DType::kFloat32);
  const Value tail = nearest(excess - nearest(head, DType::kInt32), DType::kFloat32) * 0x1p32 +
                     nearest((low >> 1).As(DType::kInt32), DType::kFloat32) * 2;
  constexpr double kRadiansPerUnit = kPi * 0x1p-63;
  const Value remainder = Fma(head * 0x1p32, kRadiansPerUnit, tail * kRadiansPerUnit);

  const Condition is_negative = x < 0;
  const Condition is_large = Abs(x) > kPi / 4;
  return {Where(is_large, Where(is_negative, Neg(quarters), quarters), 0),
          Where(is_large, Where(is_negative, Neg(remainder), remainder), x)};
}

// The device's series repeat their highest coefficient, and the longer one adds two others together.
Value ShortAtanSeries(const Value& x) {
  return Polynomial(Square(x), {1.0 / 9, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1}) * x;
}

Value LongerAtanSeries(const Value& x) {
  const Value square = Square(x);
  Value sum = Polynomial(square, {1.0 / 13, 1.0 / 13, -1.0 / 11}) + 1.0 / 9;
  for (const double coefficient : {-1.0 / 7, 1.0 / 5, -1.0 / 3, 1.0}) sum = sum * square + coefficient;
  return sum * x;
}

}  // namespace

SineAndCosine SinCosByReduction(const Value& x) {
  const Value wide = Float(x);
  const Value angle = Fma(wide, 0, wide);  // Infinity becomes NaN.
  const auto [quarters, r] = x.type() == DType::kFloat16 ? ReduceHalf(angle) : ReduceFloat(angle);
  const Value square = Square(r);
  const Value near_cosine = FusedPolynomial(square, {2.44677067e-5, -1.38877297e-3, 4.16666567e-2, -0.5, 1});
  const Value near_sine = Fma(FusedPolynomial(square, {2.86567956e-6, -1.98559923e-4, 8.33338592e-3, -1.66666672e-1}),
                              Fma(r, square, 0), r);
  const Condition is_opposite = (quarters & 2) > 0;
  const Condition is_odd = (quarters & 1) > 0;
  const Value sine = Where(is_opposite, 0 - near_sine, near_sine);
  const Value cosine = Where(is_opposite, 0 - near_cosine, near_cosine);
  return {Where(is_odd, cosine, sine), Where(is_odd, 0 - sine, cosine)};
}

Value AtanByTaylor(const Value& x) { return Atan(x, ShortAtanSeries, LongerAtanSeries); }

// From 1 on, it is pi / 2 - atan(1 / x). A product of two floats stands for pi / 2.
Value AtanByPolynomial(const Value& x) {
  const Value size = Abs(x);
  const Condition is_large = size >= 1;
  const Value t = Where(is_large, 1 / size, size);
  const Value square = Square(t);
  const Value series = FusedPolynomial(square, {0.00245002890, -0.0143969795, 0.0398497507, -0.0725297481, 0.105184801,
                                                -0.141718030, 0.199887753, -0.333329409});
  const Value angle = Fma(series * square, t, t);
  return WithSignOf(Where(is_large, Fma(Constant(x, 1.68325555), 0.933189452, Neg(angle)), angle), x);
}

}  // namespace ascsim::library::on_registers
