// The gamma function and its logarithm.
#include <algorithm>

#include "library/simt/formulas.h"

namespace ascsim::simt::math {
namespace {

// Where the sign of a zero changes nothing, for |x| below 2^22.
float NearestWhole(float x) { return (x + 0x1.8p23F) - 0x1.8p23F; }

bool IsWholeNumber(float size) { return Whole(size, Rounding::kFloor) == size; }

// 2^exponent * fraction, with the fraction from `lowest` to twice that.
struct AboutOne {
  AboutOne(float x, uint32_t lowest) {
    const uint32_t field = (WordOf(x) - lowest) & ~kFractionField;
    exponent = static_cast<float>(static_cast<int32_t>(field) >> 23);
    fraction = FloatOf(WordOf(x) - field);
  }

  float exponent;
  float fraction;
};

// For a positive x below 2^23.
float SinOfPiTimes(float x) {
  const float halves = Whole(x * 2, Rounding::kNearestEven);
  const auto quarters = static_cast<uint32_t>(halves);
  const float rest = Fused(-halves, 0.5F, x) * kPi;
  const float square = rest * rest;
  const float value =
      quarters % 2 != 0
          ? Polynomial(square, {2.42795795e-05F, -0.00138878601F, 0.0416667275F, -0.49999997F, 1})
          : Fused(Polynomial(square, {-0.000195746587F, 0.00833270326F, -0.166666627F}), Fused(square, rest, 0), rest);
  return (quarters & 2) != 0 ? 0 - value : value;
}

// It needs no estimate. x is positive and finite.
float SeriesLog(float x) {
  const bool is_subnormal = x < kSmallestNormal;
  const AboutOne parts(is_subnormal ? x * 0x1p23F : x, 0x3F2AAAAB);
  const float t = parts.fraction - 1;
  const float series = Polynomial(t, {-0.130188569F, 0.140846103F, -0.121486276F, 0.139806107F, -0.166842356F,
                                      0.200122997F, -0.249996692F, 0.333331823F, -0.5F});
  return Fused(parts.exponent - (is_subnormal ? 23.F : 0.F), 0.693147182F, Fused(t * series, t, t));
}

float GammaNearZero(float x) {
  const float t = x - NearestWhole(x);
  float inverse = Polynomial(t, {-0.00107286568F, 0.00711105345F, -0.0096437186F, -0.042180188F, 0.166540906F,
                                 -0.0420036502F, -0.655878186F, 0.577215672F, 1});
  if (x < -0.5F) inverse *= x;
  if (x <= 0.5F) inverse *= t;
  if (std::abs(inverse) >= kSmallestNormal) return Inverse(inverse);
  const WithInteger parts = Frexp(inverse);
  return Ldexp(Inverse(parts.value), -parts.integer);
}

struct HighAndLow {
  float high;
  float low;
};

constexpr float kHighOfLog2E = 1.44269502F;

HighAndLow WideLog2(float x) {
  const auto [exponent, m] = AboutOne(x, 0x3F3504F3);
  const float s = Divide(2, m + 1) * (m - 1);
  const float high = Fused(s, kHighOfLog2E, exponent);
  const float lost = MulAdd(-s, m - 1, 2 * MulAdd(-Divide(2, m + 1), m - 1, m - 1));
  float low = Fused(s, kHighOfLog2E, exponent - high);
  low = Fused(Inverse(m + 1) * lost, kHighOfLog2E, low);
  low = Fused(s, 1.92513667e-08F, low);
  low = Fused(Polynomial(s * s, {0.000656886259F, 0.00321816537F, 0.0180337187F, 0.120224588F, 0}), s, low);
  return {high + low, high - (high + low) + low};
}

// log2(x^(x - 1/2) / e^x)
HighAndLow StirlingExponent(float x) {
  const HighAndLow log = WideLog2(x);
  const float gain = log.high * (x - 0.5F);
  const float loss = kHighOfLog2E * x;
  const float gain_low = Fused(log.low, x - 0.5F, Fused(log.high, x - 0.5F, -gain));
  const float loss_low = Fused(1.92596303e-08F, x, Fused(kHighOfLog2E, x, -loss));
  const float high = MulAdd(log.high, x - 0.5F, -loss);
  return {high, (gain_low - loss_low) - MulAdd(kHighOfLog2E, x, high - gain)};
}

// Stirling's series, and for a negative x the reflection of it.
float GammaFarFromZero(float x, Form form) {
  const float size = std::min(std::abs(x), 41.0999985F);
  if (form == Form::kCpp) x = OrSignOf(size, x);
  const bool is_scaled = size > 33;  // By 2^48, against underflow.
  auto [high, low] = StirlingExponent(size);
  if (x < 0) {
    high = (is_scaled ? 48.F : 0.F) - high;
    low = -low;
  }
  const float whole = NearestWhole(high);
  const float main = Exp2(high - whole + low) * Exp2(whole) * 2.5066282F;
  const float series = Polynomial(Inverse(size), {6.8413915e-5F, -5.0603266e-5F, -0.00042276637F, 0.0009921414F,
                                                  -0.00027855476F, -0.002674901F, 0.0034718033F, 0.08333334F, 0});
  if (x > 0) return Fused(main, series, main);

  const float factor = (series + 1) * x;
  const float sine = SinOfPiTimes(size);
  const float inverse = Inverse(factor * sine);
  const float lost = Fused(factor, sine, -factor * sine);
  return Fused(main, inverse, -main * inverse * lost * inverse) * 0.5F * (is_scaled ? 3.5527136e-15F : 1);
}

float LgammaOfPositive(float x) {
  if (x < 0.7F) {
    const float series = Polynomial(
        x, {0.0035875155F, -0.0054712854F, -0.044627126F, 0.1673177F, -0.04213598F, -0.6558673F, 0.5772154F, 0});
    return -SeriesLog(Fused(series, x, x));
  }
  if (x < 1.5F) {
    return Polynomial(1 - x, {0.045882664F, 0.10373967F, 0.122803635F, 0.12752421F, 0.14321668F, 0.16934357F,
                              0.20740793F, 0.2705875F, 0.40068542F, 0.82246696F, 0.5772157F, 0});
  }
  if (x < 3) {
    const float slope =
        Polynomial(x - 2, {4.95984932e-5F, -0.00022089484F, 0.000541314250F, -0.00120451697F, 0.00288425176F,
                           -0.00738275796F, 0.0205813199F, -0.0673524886F, 0.322467029F, 0.42278432F});
    return Fused(slope, x, -2 * slope);
  }
  if (x < 7.8F) {
    return Fused(Polynomial(x - 3, {-748.8903F, -12349.742F, -41061.375F, -48310.664F, -143033.4F}),
                 Inverse(Polynomial(x - 3, {1, -259.25097F, -10777.18F, -92685.05F, -206353.58F})), x - 3);
  }
  const float inverse = Inverse(x);
  const float series = Polynomial(inverse * inverse, {0.00077783066F, -0.0027776553F, 0.083333276F});
  const float half_log = SeriesLog(x) * 0.5F;
  return MulAdd(half_log, x - 0.5F, MulAdd(half_log, x - 0.5F, -x)) + Fused(series, inverse, 0) + 0.9189385F;
}

}  // namespace

Number Tgamma(float x, Form form) {
  if (x == 0) return OrSignOf(kInf, x);
  if (std::isnan(x) || (x < 0 && IsWholeNumber(-x))) return kNan;
  return std::abs(x) < 1.5F ? GammaNearZero(x) : GammaFarFromZero(x, form);
}

Number Lgamma(float x) {
  const float size = std::abs(x);
  if (!std::isfinite(x)) return size;
  if (x > 0) return LgammaOfPositive(x);
  if (IsWholeNumber(size)) return kInf;
  if (size < 9.9999996e-20F) return -SeriesLog(size);
  return (1.14472985F - SeriesLog(size * std::abs(SinOfPiTimes(size)))) - LgammaOfPositive(size);
}

}  // namespace ascsim::simt::math
