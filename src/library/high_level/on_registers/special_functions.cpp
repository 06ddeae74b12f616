#include <array>
#include <bit>
#include <utility>

#include "library/high_level/on_registers/formulas.h"

namespace ascsim::library::on_registers {
namespace {

constexpr double FloatWithBits(uint32_t bits) { return std::bit_cast<float>(bits); }

// Each of these is Lgamma on a part of the positive axis, in the order of those parts.

// At 1 + t.
Value LgammaNearOne(const Value& t) {
  return Polynomial(t, {1.33810918536787660377e-2, 2.28963728064692451092e-1, 9.77717527963372745603e-1,
                        1.45492250137234768737, 6.32827064025093366517e-1, -7.72156649015328655494e-2, 0}) /
             Polynomial(t, {3.21709242282423911810e-3, 1.04222645593369134254e-1, 7.69285150456672783825e-1,
                            2.12848976379893395361, 2.45597793713041134822, 1}) +
         t * -0.5;
}

Value LgammaNearHalf(const Value& x) {
  const Value t = x - 1.0348905219959115;
  const Value u = 0.20700451798849123 / x;
  const Value v = -0.577911391162728 / (-0.3713263607336305 - u);
  const Value fraction = -1.7736742652812825 / (v - (u + 1.8253839945289898)) + v;
  return (0.10589227895856956 - fraction * t) * (u - 0.3808607740435038) - t;
}

// Three polynomials in the cube of the distance from the minimum, and a small correction.
Value LgammaNearMinimum(const Value& x) {
  const Value t = x - 1.46163214496836224576;
  const Value square = Square(t);
  const Value cube = square * t;
  const Value first =
      Polynomial(cube, {3.15632070903625950361e-4, -1.40346469989232843813e-3, 6.10053870246291332635e-3,
                        -3.27885410759859649565e-2, 4.83836122723810047042e-1});
  const Value second =
      Polynomial(cube, {-3.12754168375120860518e-4, 8.81081882437654011382e-4, -3.68452016781138256760e-3,
                        1.79706750811820387126e-2, -1.47587722994593911752e-1});
  const Value third =
      Polynomial(cube, {3.35529192635519073543e-4, -5.38595305356740546715e-4, 2.25964780900612472250e-3,
                        -1.03142241298341437450e-2, 6.46249402391333854778e-2});
  return square * first - (-3.63867699703950536541e-18 - (t * third + second) * cube) - 1.21486290535849611461e-1 +
         Polynomial(x, {1.08704044e-7, -6.47978282e-7, 1.45738871e-6, -1.47723704e-6, 5.73642027e-7});
}

Value LgammaBelowTwo(const Value& x) {
  const Value t = x - 2.000000000156967;
  const Value divisor = 4.56346777685429 - x / Constant(x, -2.351768784938553) + 11.072315459770081 / t;
  return t * ((x + 1.5704527182920263) / divisor + 0.422784325282832);
}

Value LgammaFromTwo(const Value& x) {
  const Value from_one = x - 0.9987077407790342;
  const Value from_two = from_one - 1.0012922592272755;
  const Value u = 1.7427676919841077 / (from_one / from_two);
  return from_two / (2.4477420497054303 - (u + 0.18634242386907246 / (2.2595210499965988 - u)));
}

Value LgammaAboveTwo(const Value& x) {
  const Value t = x - 2.0000069063575214;
  const Value u = -0.08525477083158943 - -0.7681154946764155 / (-1.7452430203554998 - x);
  return t * (0.5071375856257216 - u * (u + t));
}

Value LgammaBelowThree(const Value& x) {
  constexpr double kFirstShift = 2.225444571099429;
  constexpr double kSecondShift = 2.7949471270267456;
  const Value t = x - kFirstShift;
  const Value u = 0.14449865133660186 / (0.2566236573575009 - x - kFirstShift) - 0.017787316457839795;
  const Value v = u + (x + (t - kSecondShift));
  return t - v * u * (v - kSecondShift);
}

// At 2 + t, and then the logarithm of the further factors.
Value LgammaBelowEight(const Value& x) {
  const Value whole = Floor(x);
  const Value t = x - whole;
  const Value quotient =
      Polynomial(t, {3.19475326584100867617e-5, 1.84028451407337715652e-3, 2.66422703033638609560e-2,
                     1.46350472652464452805e-1, 3.25778796408930981787e-1, 2.14982415960608852501e-1,
                     -7.72156649015328655494e-2, 0}) /
      Polynomial(t, {7.32668430744625636189e-6, 7.77942496381893596434e-4, 1.86459191715652901344e-2,
                     1.71933865632803078993e-1, 7.21935547567138069525e-1, 1.39200533467621045958, 1});
  Value product = Constant(x, 1);
  for (int i = 2; i < 7; ++i) product = Where(whole >= i + 1, product * (t + i), product);
  return t * 0.5 + quotient + Ln(product);
}

Value LgammaByStirlingSeries(const Value& x) {
  const Value r = 1 / x;
  const Value series =
      Polynomial(Square(r), {-1.63092934096575273989e-3, 8.36339918996282139126e-4, -5.95187557450339963135e-4,
                             7.93650558643019558500e-4, -2.77777777728775536470e-3, 8.33333333333329678849e-2});
  return series * r + 4.18938533204672725052e-1 + (Ln(x) - 1) * (x - 0.5);
}

// |sin(pi * x)|, for a positive x.
Value SizeOfSinPi(const Value& x) {
  constexpr double kOffset = 0.9452154240716536;
  const Value fraction = x - Floor(x);
  const Value t = Where(fraction >= 0.5, 1 - fraction, fraction);
  const Value square = Square(t);
  const Value scaled = square * 0.27798021173736565;
  const Value u = scaled - kOffset;
  const Value inner = ((u + 0.96602443393936) * u - 0.01134864151666764) * -3.605483266634817 + scaled;
  return Abs((kOffset - ((inner - 5.189778155221027) * square + 1.323678940948241) * u + kOffset) * t);
}

}  // namespace

// Below about 1 it is a polynomial. From there on it is 1 - 2^p, with another polynomial for p.
Value ErfInTwoPieces(const Value& x) {
  constexpr std::array<std::pair<uint32_t, uint32_t>, 7> kFarAndNear = {{{0x38EB4C3A, 0x38B1E96A},
                                                                         {0xBAAE005B, 0xBA574D20},
                                                                         {0x3C09919F, 0x3BAAD5EA},
                                                                         {0xBD24D99A, 0xBCDC1BE7},
                                                                         {0x3E235519, 0x3DE718AF},
                                                                         {0x3F69B4F9, 0xBEC093AC},
                                                                         {0x3F210A14, 0x3E0375D3}}};
  constexpr double kBoundary = FloatWithBits(0x3F8060FE);
  const Value size = Abs(x);
  const Condition is_far = size >= kBoundary;
  const Value t = Where(is_far, size, Square(x));
  Value sum;
  for (const auto& [far, near] : kFarAndNear) {
    const Value coefficient = Where(is_far, Constant(x, FloatWithBits(far)), FloatWithBits(near));
    sum = sum ? Fma(sum, t, coefficient) : coefficient;
  }
  const Value factor = Where(is_far, Neg(size), x);
  const Value p = Fma(sum, factor, factor);
  return Where(size < kBoundary, p, WithSignOf(1 - Exp(p * Ln(Constant(x, 2))), x));
}

Value LgammaInPieces(const Value& x) {
  struct Piece {
    double end;
    Value (*formula)(const Value&);
  };
  constexpr Piece kFromTheTop[] = {
      {0x1p58, LgammaByStirlingSeries},
      {8, LgammaBelowEight},
      {3, LgammaBelowThree},
      {2.5, LgammaAboveTwo},
      {2.2, LgammaFromTwo},
      {2, LgammaBelowTwo},
      {FloatWithBits(0x3fdda618), LgammaNearMinimum},
      {FloatWithBits(0x3f9da620), [](const Value& y) { return Where(Equal(y, 1), 0, LgammaNearOne(y - 1)); }},
      {0.7, LgammaNearHalf},
      {FloatWithBits(0x3e6d3308), [](const Value& y) { return LgammaNearOne(y) - Ln(y); }}};
  constexpr double kTiny = 0x1p-70;
  constexpr double kLnPi = 1.14472988584940016388;
  const Value size = Abs(x);
  const Value ln = Ln(size);
  Value y = (ln - 1) * x;
  for (const Piece& piece : kFromTheTop) y = Where(size < piece.end, piece.formula(size), y);
  y = Where(AtMost(size, kTiny), -ln, y);
  y = Where(x < -kTiny, kLnPi - Ln(SizeOfSinPi(size)) - ln - y, y);
  return Where(IsNan(x), kQuietNan, Where(Equal(x, -kInfinity), kInfinity, y));
}

}  // namespace ascsim::library::on_registers
