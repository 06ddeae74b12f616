#include "library/high_level/formulas.h"

namespace ascsim::library {
namespace {

constexpr double kInversePi = 0.3183098733425140380859375;

// Pi as a sum of floats that are short enough for their multiples to be exact.
constexpr double kPiPart0 = 3.140625;
constexpr double kPiPart1 = 0.0009670257568359375;
constexpr double kPiPart2 = 6.2771141529083251953125e-7;
constexpr double kPiPart3 = 1.21644916362129151821136474609375e-10;

// What the float nearest to pi / 2 is too large by.
constexpr double kHalfPiExcess = 4.371139000189375e-8;

// sin(r + n * pi), for r within a quarter turn of zero.
Value SinOfRemainder(const Value& r, const Value& n) {
  const Value sign = Floor(n * 0.5) * 4 + n * -2 + 1;
  return Polynomial(Square(r), {2.604926501e-6, -0.0001980894471, 0.008333049340, -0.1666665792, 1}) * r * sign;
}

// asin(x) / x.
Value AsinSeries(const Value& square, DType coefficients = DType::kFloat32) {
  const auto c = [&](double exact) { return Nearest(coefficients, exact); };
  return Polynomial(square, {c(143.0 / 10240), c(231.0 / 13312), c(63.0 / 2816), c(35.0 / 1152), c(5.0 / 112),
                             c(3.0 / 40), c(1.0 / 6), 1});
}

// 1 below sin(pi / 4), and 0 from there on.
Value IsNearZero(const Value& magnitude) {
  constexpr double kBoundary = std::numbers::sqrt2 / 2;
  const DType integer = magnitude.type() == DType::kFloat16 ? DType::kInt8 : DType::kInt32;
  return -Convert(Convert(Min(magnitude, kBoundary) - kBoundary, integer, Rounding::kFloor), magnitude.type());
}

// The series near zero stays in half.
Value AsinOfHalf(const Value& x, DType coefficients) {
  const Value cosine_squared = 1 - Square(Float(x));
  const Value far = kPi / 2 - AsinSeries(cosine_squared, coefficients) * Sqrt(cosine_squared);
  const Value magnitude = Abs(x);
  const Value near = AsinSeries(Square(magnitude)) * magnitude;
  const Value is_near = IsNearZero(magnitude);
  return (Float(near * is_near) + far * Float(1 - is_near)) * Float(SignByDivision(x));
}

Value AtanSeries(const Value& x) { return Polynomial(Square(x), {1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1}) * x; }

Value LongAtanSeries(const Value& x) {
  return Polynomial(Square(x), {1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1}) * x;
}

// |tan(atan(x) - pi / 8)|
Value TurnBackByEighthPi(const Value& x) {
  constexpr double kTangent = std::numbers::sqrt2 - 1;
  return Abs((x - kTangent) / (x * kTangent + 1));
}

}  // namespace

Value SignByDivision(const Value& x) {
  const double scale = x.type() == DType::kFloat16 ? 0x1p15 : 0x1p62;
  const Value scaled = x * scale;
  return scaled / (Abs(scaled) + 1 / scale);
}

Value Sin(const Value& x, Rounding to_half_turns) {
  const Value n = Convert(x * kInversePi, x.type(), to_half_turns);
  return SinOfRemainder(x - n * kPiPart0 - n * kPiPart1 - n * kPiPart2 - n * kPiPart3, n);
}

Value Cos(const Value& x) {
  const Value n = RoundToEven(x * kInversePi + 0.5);
  const Value rough = x - n * kPiPart0 - n * kPiPart1 + kPi / 2;
  const Value r = rough - n * kPiPart2 - n * kPiPart3 - n * -1.029062320052997916e-13 - kHalfPiExcess;
  return Clip(SinOfRemainder(r, n), 1);
}

// A rational function whose denominator has the two nearest poles as factors.
Value Tan(const Value& x) {
  const Value n = RoundToEven(x * kInversePi);
  const Value rough = x - n * kPiPart0 - n * kPiPart1;
  const Value part2 = n * kPiPart2;
  const Value part3 = n * kPiPart3;
  const Value part4 = n * -1.029176743827520113e-13;
  const Value r = rough - part2 - part3 - part4;
  const Value from_lower_pole = rough + kPi / 2 - part2 - kHalfPiExcess - part3 - part4;
  const Value from_upper_pole = rough - kPi / 2 - part2 + kHalfPiExcess - part3 - part4;
  const Value square = Square(r);
  return Polynomial(square, {0.06985208315519988, -6.871157365163420, 61.20362572811089}) * r /
         ((square - 24.80489288611268) * from_lower_pole * from_upper_pole);
}

Value Asin(const Value& x, DType coefficients) {
  if (x.type() == DType::kFloat16) return AsinOfHalf(x, coefficients);
  const Value square = Square(x);
  const Value cosine = Sqrt(1 - square);
  const Value far = kPi / 2 - AsinSeries(Square(cosine)) * cosine;
  const Value magnitude = Sqrt(square);
  const Value is_near = IsNearZero(magnitude);
  return (AsinSeries(square) * magnitude * is_near + far * (1 - is_near)) * SignByDivision(x);
}

// Four expansions, about multiples of pi / 8. Each is too large outside its own range, so the least is taken.
Value Atan(const Value& x, Value (*series)(const Value&), Value (*long_series)(const Value&)) {
  const Value clipped = Clip(x, 10000);
  const Value low = Abs(clipped);
  const Value high = Abs((low - 1) / (low + 1));
  Value angle = Min(series(low), series(TurnBackByEighthPi(low)) + kPi / 8);
  angle = Min(angle, series(high) + kPi / 4);
  angle = Min(angle, long_series(TurnBackByEighthPi(high)) + kPi / 8 + kPi / 4);
  return angle * SignByDivision(clipped);
}

Value Atan(const Value& x) { return Atan(x, AtanSeries, LongAtanSeries); }

}  // namespace ascsim::library
