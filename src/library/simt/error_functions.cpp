// The error function, the normal distribution, and their inverses.
#include "library/simt/formulas.h"

namespace ascsim::simt::math {
namespace {

constexpr float kLog2OfE = 1.442695F;

// Past this, erfc is zero.
constexpr float kErfcLimit = 10.055F;

// Adding this to a whole number leaves the exponent field of its power of two in the low bits.
constexpr float kBiasedRounder = 12583039;

// e^(x * x) * erfc(x), for x from 0 to the limit.
float ScaledErfc(float x) {
  const float inverse = Inverse(x + 4);
  const float rough = (x - 4) * inverse;
  const float ratio = Fused(inverse, Fused(-rough, x, Fused(-4, MulAdd(x - 4, inverse, 1), x)), rough);
  const float numerator =
      Polynomial(ratio, {0.0008912171F, 0.007045788F, -0.015866896F, 0.036429625F, -0.06664343F, 0.09381453F,
                         -0.10099056F, 0.068094F, 0.015377387F, -0.13962108F, 1.2329951F});
  const float scale = Inverse(Fused(2, x, 1));
  const float quotient = numerator * scale;
  return Fused(MulAdd(-numerator, scale, Fused(x, quotient * -2, numerator)), scale, quotient);
}

// erfinv(x) / x, from -log2(1 - x * x).
float InverseErfFactor(float bits) {
  return Polynomial(bits, {-2.5172708e-10F, 9.427429e-9F, -1.2054752e-7F, 2.1697005e-7F, 8.0621484e-6F, -3.1675492e-5F,
                           -0.0007743631F, 0.005546588F, 0.16082023F, 0.8862269F});
}

}  // namespace

Number Erf(float x) {
  const float size = std::abs(x);
  if (size < 1.00296F) {
    return Fused(Polynomial(x * x, {8.4834944e-5F, -0.00082130916F, 0.005213489F, -0.026868773F, 0.11284005F,
                                    -0.37612664F, 0.12837915F}),
                 x, x);
  }
  const float factor = Polynomial(
      size, {0.000112198715F, -0.0013275252F, 0.008396535F, -0.040246583F, 0.15950431F, 0.9129177F, 0.62906002F});
  return OrSignOf(1 - Exp2(Fused(factor, -size, -size)), x);
}

Number Erfc(float x, Form form) {
  const float size = std::abs(x);
  if (std::isnan(x)) return x;
  if (size > kErfcLimit) return x < 0 ? 2 : 0;
  const float square = x * x;
  // e^-square is 2^power times the rest. The C form takes the power from x itself. A zero's sign changes nothing.
  const auto towards_zero = [](float value) { return static_cast<float>(static_cast<int32_t>(value)); };
  float power = towards_zero(form == Form::kC ? x : -square * kLog2OfE);
  if (form == Form::kC && power < x) ++power;
  // The vendor clamps to the number that the bits of -126 stand for as an integer.
  if (power < -126) power = static_cast<float>(WordOf(-126));
  const float rest = Fused(power, 1.9046542e-9F, Fused(power, -0.6931472F, -square));
  const float decay = Exp2(rest * kLog2OfE) * FloatOf(WordOf(power + kBiasedRounder) << 23);
  const float corrected = Fused(decay, Fused(-size, size, square), decay);
  return x < 0 ? MulAdd(-ScaledErfc(size), corrected, 2) : ScaledErfc(size) * corrected;
}

Number Erfcx(float x) {
  if (x < -9.43F) return kInf;
  if (!(x < kErfcLimit)) {
    const float inverse = Divide(0.25F, x * 0.25F);
    return inverse * 0.5641896F * Polynomial(inverse * inverse, {6.5625F, -1.875F, 0.75F, -0.5F, 1});
  }
  if (x > 0) return ScaledErfc(x);
  // 2 e^(x * x) - erfcx(-x)
  const float square = x * x;
  const float biased = Fused(Fused(square, 0.00572498F, 0.5F), 252, kBiasedRounder - 126);
  const float fraction = Exp2(Fused(square, 1.925963e-8F, Fused(square, kLog2OfE, -(biased - kBiasedRounder))));
  const float scale = FloatOf(WordOf(biased) << 23);
  const float twice = Fused(fraction, scale, fraction * scale);
  return std::isinf(twice) ? twice : Fused(twice, Fused(x, x, -square), twice) - ScaledErfc(std::abs(x));
}

Number Erfinv(float x) {
  const float bits = -Log2(Fused(x, -x, 1));
  if (!(bits > 8.2F)) return InverseErfFactor(bits) * x;
  const float t = Rsqrt(bits);
  return OrSignOf(
      Inverse(t) * Polynomial(t, {-0.5899144F, -0.6630042F, 1.5970111F, -0.67521554F, -0.09522479F, 0.83535343F}), x);
}

Number Erfcinv(float x) {
  if (x >= 0.0034F && x <= 1.9966F) {
    const float factor = InverseErfFactor(-Log2((2 - x) * x));
    return Fused(factor, -x, factor);
  }
  const float t = Rsqrt(-Log2(x > 1 ? 2 - x : x));
  const float size = Inverse(t) * Polynomial(t, {-63.113224F, 127.48469F, -114.10568F, 60.325786F, -21.789892F,
                                                 6.467409F, -1.8329474F, -0.030327774F, 0.83287745F});
  return x > 1 ? -size : size;
}

Number Normcdf(float x, Form form) {
  constexpr float kMinusRootOfHalf = -0.707106769F;
  if (std::abs(x) > 14.5F) x = OrSignOf(14.5F, x);
  const float high = x * kMinusRootOfHalf;
  const float low = Fused(x, -1.21016175e-8F, Fused(x, kMinusRootOfHalf, -high));
  const float sum = MulAdd(x, kMinusRootOfHalf, low);
  const float tail = Erfc(sum, form);
  return 0.5F * (x <= -1 ? Fused(-2 * sum * tail, MulAdd(x, kMinusRootOfHalf, -sum) + low, tail) : tail);
}

Number Normcdfinv(float x) { return Fused(Erfcinv(x + x), -1.41421354F, 0); }

}  // namespace ascsim::simt::math
