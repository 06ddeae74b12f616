// Powers, logarithms, hyperbolic functions, roots and norms.
#include "library/simt/formulas.h"

namespace ascsim::simt::math {
namespace {

constexpr float kLnOfTwo = 0.693147181F;

// Up to here, sinh and asinh are series.
constexpr float kSeriesLimit = 0.1F;

}  // namespace

Number Exp2(float x) { return Pow(2, x); }
Number Exp10(float x) { return Pow(10, x); }
Number Expm1(float x) { return Exp(x) - 1; }

Number Log(float x) {
  if (x > 0 && x < kSmallestNormal) return BuiltInLog(Exp(23) * x) - 23;
  return BuiltInLog(x);
}

Number Log2(float x) { return Divide(Log(x), Estimate(kLnOfTwo, Behaviours().log)); }
Number Log10(float x) { return Divide(Log(x), Estimate(2.302585093F, Behaviours().log)); }
Number Log1p(float x) { return Log(1 + x); }

Number Sinh(float x) {
  if (std::abs(x) > kSeriesLimit) return Exp(x - kLnOfTwo) - Exp(-x - kLnOfTwo);
  return x * EvenSeries(x, {1.F / 39916800, 1.F / 362880, 1.F / 5040, 1.F / 120, 1.F / 6, 1});
}

Number Cosh(float x) {
  const float half_of_exp = Exp(std::abs(x) - kLnOfTwo);
  return half_of_exp + Divide(0.25F, half_of_exp);
}

Number Tanh(float x) { return 1 - Divide(2, Exp(2 * x) + 1); }

Number Asinh(float x) {
  if (std::abs(x) > kSeriesLimit) return Log(std::abs(x) + Sqrt(MulAdd(x, x, 1))) * (x > 0 ? 1.F : -1.F);
  return x *
         EvenSeries(x, {-143.F / 10240, 231.F / 13312, -63.F / 2816, 35.F / 1152, -5.F / 112, 3.F / 40, -1.F / 6, 1});
}

Number Acosh(float x) {
  if (x < 1) return kNan;
  return Log(x + Sqrt(MulAdd(x, x, -1)));
}

Number Atanh(float x) { return Log(Divide(1 + x, 1 - x)) * 0.5F; }

Number Rsqrt(float x) { return Inverse(Sqrt(x)); }

// Five of Newton's steps from 1, on the operand without its powers of 8.
Number Cbrt(float x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int32_t exponent = static_cast<int32_t>(WordOf(x) >> 23 & 0xFF) - 127;
  const uint32_t scale = static_cast<uint32_t>((exponent < 0 ? exponent + 1 : exponent) / 3) << 23;
  const float reduced = FloatOf(WordOf(std::abs(x)) - 3 * scale);
  float root = 1;
  for (int step = 0; step < 5; ++step) root = Divide(2 * root + Divide(reduced, root * root), 3);
  return OrSignOf(FloatOf(WordOf(root) + scale), x);
}

Number Rcbrt(float x) {
  if (x == 0) return kInf;
  if (std::isinf(x)) return 0;
  float root = OrSignOf(FloatOf((508 - (WordOf(x) >> 23 & 0xFF)) / 3 << 23), x);
  for (int step = 0; step < 5; ++step) root = Divide(root * MulAdd(-x * root * root, root, 4), 3);
  return root;
}

Number Hypot(float x, float y) {
  const float larger = LargerMagnitude(std::abs(x), y);
  const float smaller = Min(std::abs(x), std::abs(y));
  if (!std::isfinite(larger) || smaller == 0) return larger;
  return ScaledRoot(PlusScaledSquare(1, smaller, larger), larger);
}

Number LargerMagnitude(float largest, float element) {
  if (std::isinf(largest) || std::isinf(element)) return kInf;
  return MaxOrNan(largest, std::abs(element));
}

Number PlusScaledSquare(float sum, float element, float largest) {
  const float ratio = Divide(element, largest);
  return Fused(ratio, ratio, sum);
}

Number ScaledRoot(float sum, float largest) {
  return largest == 0 || !std::isfinite(largest) ? largest : largest * Sqrt(sum);
}

}  // namespace ascsim::simt::math
