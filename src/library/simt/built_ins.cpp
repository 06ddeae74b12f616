// The operations on floats that the device has built in.
#include "ascsim/kernel/rounding.h"
#include "library/simt/formulas.h"

namespace ascsim::simt::math {
namespace {

float Flushed(float x) { return std::abs(x) < kSmallestNormal ? OrSignOf(0, x) : x; }

}  // namespace

Number Divide(float x, float y) { return Estimate(Flushed(Flushed(x) / Flushed(y)), Behaviours().divide); }
Number Exp(float x) { return Estimate(Flushed(num::NearestExp(x)), Behaviours().exp); }
Number BuiltInLog(float x) { return Estimate(num::NearestLn(Flushed(x)), Behaviours().log); }
Number Pow(float x, float y) { return Estimate(Flushed(num::NearestPow(Flushed(x), Flushed(y))), Behaviours().pow); }

Number Sqrt(float x) {
  x = Flushed(x);
  return Estimate(x < 0 ? kNan : std::sqrt(x), Behaviours().sqrt);
}

Number Fma(float x, float y, float z) { return Fused(x, y, z); }

Number Whole(float x, Rounding rounding) {
  if (!(std::abs(x) < 0x1p23F)) return x;
  const num::Unpacked value = num::Unpack(num::kFloatFormat, WordOf(x));
  const auto whole =
      static_cast<int32_t>(num::RoundShifted(value.negative, value.significand, -value.exponent, rounding));
  if (whole == 0 && value.negative) return Estimate(0, Behaviours().whole_zero);
  return OrSignOf(static_cast<float>(whole), x);
}

Number MaxOrNan(float x, float y) { return std::isnan(x) || x > y || (x == y && !std::signbit(x)) ? x : y; }
Number MinOrNan(float x, float y) { return std::isnan(x) || x < y || (x == y && std::signbit(x)) ? x : y; }
Number Saturate(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }

}  // namespace ascsim::simt::math
