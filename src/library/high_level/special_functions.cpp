#include <limits>

#include "library/high_level/condition.h"
#include "library/high_level/formulas.h"

namespace ascsim::library {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The device adds up the masked pieces of a function, which loses the sign of a zero.
Value SumOfPieces(const Value& chosen) { return chosen + 0; }

Value LgammaByStirling(const Value& x) {
  const Value half_term = (x - 0.5) * (Ln(x) * 0.5);
  const Value r = Reciprocal(x);
  const Value series = Polynomial(Square(r), {0.000777830660809, -0.00277765537612, 0.0833332762122}) * r;
  return series + 0.91893851757 + half_term + half_term - x;
}

Value LgammaOfPositive(const Value& x) {
  const Value inverse_gamma = Polynomial(x, {0.00358751555905, -0.00547128543258, -0.0446271263063, 0.167317703366,
                                             -0.0421359799802, -0.655867278576, 0.577215373516, 0}) *
                                  x +
                              x;
  const Value about_one = Polynomial(
      1 - x, {0.0458826646209, 0.103739671409, 0.122803635895, 0.127524212003, 0.143216684461, 0.169343575835,
              0.207407936454, 0.27058750391, 0.400685429573, 0.82246696949, 0.577215671539, 0});
  const Value about_two =
      Polynomial(x - 2, {4.95984932058e-05, -0.000220894842641, 0.000541314249858, -0.00120451697148, 0.00288425176404,
                         -0.00738275796175, 0.0205813199282, -0.067352488637, 0.322467029095, 0.422784328461, 0});
  const Value t = x - 3;
  const Value above_three = Polynomial(t, {-748.890319824, -12349.7421875, -41061.375, -48310.6640625, -143033.40625}) /
                                Polynomial(t, {-259.250976562, -10777.1796875, -92685.046875, -206353.578125}) +
                            t;
  Value y = Where(x < kInf, LgammaByStirling(x), x);
  y = Where(x < 5.8, above_three, y);
  y = Where(x < 3, about_two, y);
  y = Where(x < 1.5, about_one, y);
  return Where(x < 0.7, -Ln(inverse_gamma), y);
}

// |sin(pi * x)|, from the nearest multiple of a half.
Value AbsSinPi(const Value& x) {
  const Value halves = Floor(x + x + 0.5);
  const Value angle = (halves * -0.5 + x) * kPi;
  const Value square = Square(angle);
  const Value sine =
      Polynomial(square, {-0.00019574658654164523, 0.00833270326256752, -0.16666662693023682, 0}) * angle + angle;
  const Value cosine =
      Polynomial(square, {2.4279579520225525e-5, -0.0013887860113754869, 0.04166672751307487, -0.4999999701976776, 1});
  return Abs(Where(Parity(halves) >= 0.5, cosine, sine));
}

Value LgammaOfFloat(const Value& x) {
  const Value size = Abs(x);
  const Value positive = LgammaOfPositive(size);
  const Value product = AbsSinPi(size) * size;
  const Value reflected =
      Where(IsFractional(size) & (product < kInf), 1.1447298526763916 - Ln(product) - positive, kInf);
  return SumOfPieces(Where(x < 0, Where(size < 1e-19, -Ln(size), reflected), positive));
}

// Nemes's approximation at x + 4, and four steps back.
Value RoughLgammaOfPositive(const Value& x) {
  const Value z = x + 4;
  const Value r = 1 / z;
  const Value shifted = (Ln(1 / (z * 12 + r * -0.1) + z) - 1) * z + Ln(r * kPi * 2) * 0.5;
  return shifted - (Ln(x) + Ln(x + 1) + Ln(x + 2) + Ln(x + 3));
}

Value LgammaOfHalf(const Value& x) {
  const Value reflected = Ln(kPi / Abs(Sin((x - Floor(x)) * kPi))) - RoughLgammaOfPositive(1 - x);
  constexpr double kOverflowsHalf = 655040;
  return Where(Abs(x) >= 65504, kOverflowsHalf, SumOfPieces(Where(x < 0, reflected, RoughLgammaOfPositive(x))));
}

// 1 / x + 1 / (x + 1) + ...
Value Harmonic(const Value& x, int terms) {
  Value sum = 1 / x;
  for (int i = 1; i < terms; ++i) sum = sum + 1 / (x + i);
  return sum;
}

// The asymptotic series at x + 10, and ten steps back.
Value DigammaOfPositive(const Value& x) {
  const Value z = x + 10;
  const Value r = 1 / z;
  const Value square = Square(r);
  const Value series =
      Polynomial(square, {1.0 / 12, -691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12, 0});
  return Ln(z) - r * 0.5 - series - Harmonic(x, 10);
}

// -cot(pi * x), from the nearest multiple of a half.
Value MinusCotPi(const Value& x) {
  const Value twice = x + x;
  const Value halves = RoundAway(twice);
  const Value angle = (twice - halves) * (kPi / 2);
  const Value tangent = Polynomial(Square(angle), {0.0093383789065, 0.00326538085938, 0.0242919921875, 0.053466796875,
                                                   0.133377909660, 0.333332300186, 0}) *
                            angle +
                        angle;
  return Where(Parity(halves) >= 0.5, tangent, -1 / tangent);
}

Value RoughDigammaOfPositive(const Value& x) {
  const Value z = x + 3;
  const Value r = 1 / z;
  const Value square = Square(r);
  const Value fourth = Square(square);
  return Ln(z) - r * 0.5 - square * (1.0 / 12) - fourth * (1.0 / 120) - fourth * square * (1.0 / 252) - Harmonic(x, 3);
}

Value RoughDigammaOfNegative(const Value& x) {
  const Value angle = (x - Floor(x)) * kPi;
  const Value pole = Where(x < -0.0001, kPi / Tan(angle), Cos(angle) * kPi / Sin(x * -kPi));
  return RoughDigammaOfPositive(1 - x) - pole;
}

}  // namespace

Value Erf(const Value& x) {
  const Value clipped = Clip(x, 3.92);
  const Value square = Square(clipped);
  return clipped *
         Polynomial(square, {0.053443748819, 7.5517016694, 101.62808918, 1393.8061484, 5063.7915060, 29639.384698}) /
         Polynomial(square, {1, 31.212858877, 398.56963806, 3023.1248150, 13243.365831, 26267.224157});
}

ErfcTerms TermsOfErfc(const Value& x) {
  const Value clipped = Clip(x, 10);
  const Value size = Abs(clipped) + 0x1p-62;
  return {clipped / size, Exp(-Square(size)),
          Polynomial(size, {1.735313680e-8, -9.856738394e-7, 2.517003236e-5, -3.848015171e-4, 0.5681528564, 5.245623129,
                            21.07740710, 42.12761755, 43.80524149}),
          Polynomial(size, {1, 9.349684299, 37.56930664, 80.58268949, 91.55653738, 43.80524152})};
}

Value Erfc(const Value& x) {
  const ErfcTerms terms = TermsOfErfc(x);
  return terms.gaussian * (terms.numerator / terms.denominator) * terms.sign + (1 - terms.sign);
}

Value Lgamma(const Value& x) { return x.type() == DType::kFloat16 ? LgammaOfHalf(Float(x)) : LgammaOfFloat(x); }

Value Digamma(const Value& argument) {
  const bool rough = argument.type() == DType::kFloat16;
  const Value x = Float(argument);
  const Value positive = rough ? RoughDigammaOfPositive(x) : DigammaOfPositive(x);
  const Value negative = rough ? RoughDigammaOfNegative(x) : DigammaOfPositive(1 - x) + MinusCotPi(x) * kPi;
  return SumOfPieces(Where(x >= 0, positive, Where(IsFractional(x), negative, kNan)));
}

}  // namespace ascsim::library
