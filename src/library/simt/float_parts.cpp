// Order, signs, exponents and remainders of floats.
#include <algorithm>

#include "library/simt/formulas.h"

namespace ascsim::simt::math {
namespace {

// Long division of magnitudes, one bit of the quotient at a time.
struct LongDivision {
  LongDivision(float dividend, float divisor) : rest(dividend) {
    if (dividend < divisor) return;
    float step = FloatOf((WordOf(dividend) & kExponentField) | (WordOf(divisor) & kFractionField));
    if (step > dividend) step *= 0.5F;
    ends_at_once = step == dividend;
    while (step >= divisor) {
      quotient = 2 * quotient + (rest >= step ? 1 : 0);
      if (rest >= step) rest -= step;
      step *= 0.5F;
    }
  }

  float rest;
  uint32_t quotient = 0;
  bool ends_at_once = false;
};

bool HasNoRemainder(float x, float y) { return !std::isfinite(x) || std::isnan(y) || y == 0; }

}  // namespace

Number Max(float x, float y) { return MaxOrNan(std::isnan(x) ? y : x, std::isnan(y) ? x : y); }
Number Min(float x, float y) { return MinOrNan(std::isnan(x) ? y : x, std::isnan(y) ? x : y); }
Number Fdim(float x, float y) { return x <= y ? 0 : x - y; }

// Neither form reads the sign bit.
Number CopySign(float x, float y, Form form) {
  return (form == Form::kC ? y >= 0 : y > 0) ? std::abs(x) : -std::abs(x);
}

Number NextAfter(float x, float y, Form form) {
  if (form == Form::kC && std::isnan(y)) return y;
  if (!(x < y || x > y)) return x;
  if (form == Form::kC && x == 0) return OrSignOf(FloatOf(1), y);
  return FloatOf((x > 0) == (x < y) ? WordOf(x) + 1 : WordOf(x) - 1);
}

Number Fmod(float x, float y) {
  if (HasNoRemainder(x, y)) return kNan;
  return OrSignOf(LongDivision(std::abs(x), std::abs(y)).rest, x);
}

WithInteger Remquo(float x, float y) {
  if (HasNoRemainder(x, y)) return {kNan, 0};
  const float divisor = std::abs(y);
  auto [rest, quotient, ends_at_once] = LongDivision(std::abs(x), divisor);
  if (ends_at_once) return {0, 0};
  if (rest + rest > divisor || (rest + rest == divisor && quotient % 2 != 0)) {
    rest = rest < divisor ? rest - divisor : divisor - rest;
    ++quotient;
  }
  const auto low_bits = static_cast<int32_t>(quotient % 8);
  return {std::signbit(x) ? -rest : rest, (x < 0) != (y < 0) ? -low_bits : low_bits};
}

WithNumber Modf(float x) {
  if (std::isinf(x)) return {OrSignOf(0, x), x};
  const float whole = Whole(x, Rounding::kTrunc);
  return {OrSignOf(x - whole, x), whole};
}

WithInteger Frexp(float x) {
  if (x == 0 || !std::isfinite(x)) return {x, 0};
  const int scale = std::abs(x) < kSmallestNormal ? 23 : 0;
  const uint32_t word = WordOf(scale == 0 ? x : x * 0x1p23F);
  return {FloatOf((word & ~kExponentField) | WordOf(0.5F)), static_cast<int32_t>(word >> 23 & 0xFF) - 126 - scale};
}

// In steps, so a subnormal result can be rounded twice.
Number Ldexp(float x, int32_t exponent) {
  if (x == 0 || !std::isfinite(x)) return x;
  if (exponent > 280 || exponent < -280) return OrSignOf(exponent > 0 ? kInf : 0, x);
  while (exponent != 0) {
    const int32_t step = std::clamp(exponent, -30, 30);
    x *= FloatOf(static_cast<uint32_t>(step + 127) << 23);
    exponent -= step;
  }
  return x;
}

Number Scalbn(float x, int32_t exponent) {
  if (x == 0 || !std::isfinite(x)) return x;
  const auto scaled = [&](float value, float steps) -> float {
    if (exponent < 0) return Divide(value, Exp2(steps));
    return value * Exp2(steps);
  };
  // The lowest integer stays negative.
  const auto steps = static_cast<float>(exponent < 0 ? static_cast<int32_t>(-int64_t{exponent}) : exponent);
  return steps > 127 ? scaled(scaled(x, steps - 127), 127) : scaled(x, steps);
}

// Every subnormal gives -127.
Number Logb(float x) {
  if (!std::isfinite(x)) return std::abs(x);
  return x == 0 ? -kInf : static_cast<float>(WordOf(x) >> 23 & 0xFF) - 127;
}

int32_t Ilogb(float x) {
  if (x == 0 || std::isnan(x)) return std::numeric_limits<int32_t>::min();
  return std::isinf(x) ? std::numeric_limits<int32_t>::max() : static_cast<int32_t>(Logb(x));
}

}  // namespace ascsim::simt::math
