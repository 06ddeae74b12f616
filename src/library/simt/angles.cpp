// The circular functions and their inverses.
#include <algorithm>

#include "library/simt/formulas.h"
#include "numerics/elements.h"

namespace ascsim::simt::math {
namespace {

// quarters * pi / 2 + rest
struct ReducedAngle {
  float rest;
  uint32_t quarters;
};

// Multiplies by the 96 bits of 1 / pi that matter at this exponent, which is not negative.
ReducedAngle ReduceLargeAngle(float x) {
  constexpr uint32_t kInversePi[] = {0, 0x517CC1B7, 0x27220A94, 0xFE13ABE8, 0xFA9A6EE0, 0x6DB14ACC, 0x9E21C820};
  const uint32_t exponent = (WordOf(x) >> 23 & 0xFF) - 127;
  num::Uint128 window = 0;
  for (uint32_t i = 0; i < 4; ++i) window = window << 32 | kInversePi[exponent / 32 + i];
  const uint32_t significand = WordOf(x) << 8 | kSignBit;
  const auto turns = static_cast<uint64_t>((window << exponent % 32 >> 32) * significand >> 32);

  const auto quarters = static_cast<uint32_t>((turns + (uint64_t{1} << 61)) >> 62);
  const auto fraction = static_cast<int64_t>(turns - (uint64_t{quarters} << 62));
  const auto rounded = [](int64_t value) { return static_cast<int64_t>(static_cast<float>(value)); };
  const int64_t upper = rounded(fraction);
  const float rest = static_cast<float>(upper + rounded(fraction - upper)) * (kPi * 0x1p-63F);
  return x < 0 ? ReducedAngle{-rest, 0 - quarters} : ReducedAngle{rest, quarters};
}

ReducedAngle ReduceAngle(float x, float largest_small) {
  if (!std::isfinite(x)) return {kNan, 0};
  if (std::abs(x) > largest_small) return ReduceLargeAngle(x);
  constexpr float kRounder = 0x1.8p23F;
  const float shifted = Fused(x, 0.636619747F, kRounder);
  for (const float part : {-1.57079601F, -3.13916473e-07F, -5.39030253e-15F}) x = Fused(shifted - kRounder, part, x);
  return {x, WordOf(shifted)};
}

constexpr float kLargestSmallAngle = 71476.0625F;

float SineOf(ReducedAngle angle, uint32_t more_quarters) {
  const uint32_t quarters = angle.quarters + more_quarters;
  const float value = quarters % 2 == 0 ? SinOfSmall(angle.rest) : CosOfSmall(angle.rest);
  return (quarters & 2) == 0 ? value : -value;
}

// tan(|atan(x) - atan(tangent)|)
float TurnedBack(float x, float tangent) { return std::abs(Divide(x - tangent, MulAdd(x, tangent, 1))); }

float ShortAtanSeries(float x) { return EvenSeries(x, {1.F / 9, -1.F / 7, 1.F / 5, -1.F / 3, 1}); }

}  // namespace

Number Sin(float x) { return SineOf(ReduceAngle(x, kLargestSmallAngle), 0); }
Number Cos(float x) { return SineOf(ReduceAngle(x, kLargestSmallAngle), 1); }

WithNumber SinCos(float x) {
  const ReducedAngle angle = ReduceAngle(x, kLargestSmallAngle);
  return {SineOf(angle, 0), SineOf(angle, 1)};
}

Number Tan(float x) {
  const auto [rest, quarters] = ReduceAngle(x, 252.898206F);
  const float excess = rest * rest *
                       Polynomial(rest * rest, {4.38117981e-3F, 8.94600598e-5F, 1.08341556e-2F, 2.12811474e-2F,
                                                5.40602170e-2F, 1.33326918e-1F, 3.33333433e-1F});
  const float tangent = Fused(excess, rest, rest);
  if (quarters % 2 == 0) return tangent;
  const float lost = Fused(excess, rest, rest - tangent);
  const float inverse = Divide(-1, tangent);
  return Fused(Fused(lost, inverse, Fused(tangent, inverse, 1)), inverse, inverse);
}

Number TimesPi(float x) { return x * kPi; }

Number Asin(float x) {
  const Terms series = {143.F / 10240, 231.F / 13312, 63.F / 2816, 35.F / 1152, 5.F / 112, 3.F / 40, 1.F / 6, 1};
  if (std::abs(x) > 1) return kNan;
  if (std::abs(x) <= 0.70710678F) return x * EvenSeries(x, series);
  const float cosine = Sqrt(MulAdd(-x, x, 1));
  return OrSignOf(MulAdd(-cosine, EvenSeries(cosine, series), kPi / 2), x);
}

Number Acos(float x) { return kPi / 2 - Asin(x); }

// The least of four series, about 0, pi / 8, pi / 4 and 3 pi / 8. The C++ form takes NaN for a large number.
Number Atan(float x, Form form) {
  constexpr float kTanOfEighth = 0.414213562F;
  if (form == Form::kC && std::isnan(x)) return x;
  const float clamped = Max(Min(x, 1e4F), -1e4F);
  const float first = std::abs(clamped);
  const float second = TurnedBack(first, kTanOfEighth);
  const float third = std::abs(Divide(first - 1, first + 1));
  const float fourth = TurnedBack(third, kTanOfEighth);
  const float long_series = EvenSeries(fourth, {1.F / 13, -1.F / 11, 1.F / 9, -1.F / 7, 1.F / 5, -1.F / 3, 1});
  const float angle =
      std::min({first * ShortAtanSeries(first), MulAdd(second, ShortAtanSeries(second), kPi / 8),
                MulAdd(third, ShortAtanSeries(third), kPi / 4), MulAdd(fourth, long_series, kPi / 8) + kPi / 4});
  const float scaled = clamped * 0x1p62F;
  return angle * Divide(scaled, std::abs(scaled) + 0x1p-62F);
}

Number Atan2(float y, float x, Form form) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  if (y == 0 && form == Form::kC) return std::signbit(x) ? OrSignOf(kPi, y) : y;
  const float half_turn = y >= 0 ? kPi : -kPi;
  if (std::isinf(y)) return !std::isinf(x) ? half_turn / 2 : x < 0 ? half_turn / 4 * 3 : half_turn / 4;
  if (x == 0) return y == 0 ? 0 : half_turn / 2;
  const float offset = x > 0 ? 0 : half_turn;
  return std::isinf(x) ? offset : Atan(Divide(y, x), form) + offset;
}

}  // namespace ascsim::simt::math
