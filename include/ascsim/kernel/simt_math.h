// The arithmetic of one SIMT thread. These are plain calls: none builds an instruction. Most need a running kernel.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim::simt::math {

// A float whose NaN has the same bits on every host.
class Number {
 public:
  constexpr Number(float value) : value_(__builtin_isnan(value) ? __builtin_nanf("0x3FFFFF") : value) {}
  constexpr operator float() const { return value_; }

 private:
  float value_;
};

// The vendor wrote some functions twice, and the two differ.
enum class Form : uint8_t {
  kC,    // Such as atanf.
  kCpp,  // Such as Simt::Atan.
};

// What the device has built in. Those up to Sqrt read and write subnormals as zero.
Number Divide(float x, float y);
Number Exp(float x);
Number BuiltInLog(float x);
Number Pow(float x, float y);
Number Sqrt(float x);
Number Fma(float x, float y, float z);
Number Whole(float x, Rounding rounding);
Number MaxOrNan(float x, float y);
Number MinOrNan(float x, float y);
Number Saturate(float x);

// The rest of the floats' functions are the vendor's formulas over those.
struct WithInteger {
  Number value;
  int32_t integer;
};
struct WithNumber {
  Number first;
  Number second;
};

Number Max(float x, float y);
Number Min(float x, float y);
Number Fdim(float x, float y);
Number CopySign(float x, float y, Form form);
Number NextAfter(float x, float y, Form form);
Number Fmod(float x, float y);
WithInteger Remquo(float x, float y);
WithNumber Modf(float x);  // The fraction, and the whole part.
WithInteger Frexp(float x);
Number Ldexp(float x, int32_t exponent);
Number Scalbn(float x, int32_t exponent);
Number Logb(float x);
int32_t Ilogb(float x);

Number Exp2(float x);
Number Exp10(float x);
Number Expm1(float x);
Number Log(float x);
Number Log2(float x);
Number Log10(float x);
Number Log1p(float x);
Number Sinh(float x);
Number Cosh(float x);
Number Tanh(float x);
Number Asinh(float x);
Number Acosh(float x);
Number Atanh(float x);
Number Rsqrt(float x);
Number Cbrt(float x);
Number Rcbrt(float x);
Number Hypot(float x, float y);

// A norm reads its elements twice: for the largest magnitude, and for the sum of squares that this scales.
Number LargerMagnitude(float largest, float element);  // An infinity wins over NaN, and NaN over a number.
Number PlusScaledSquare(float sum, float element, float largest);
Number ScaledRoot(float sum, float largest);

Number Sin(float x);
Number Cos(float x);
Number Tan(float x);
WithNumber SinCos(float x);
Number TimesPi(float x);
Number Asin(float x);
Number Acos(float x);
Number Atan(float x, Form form);
Number Atan2(float y, float x, Form form);

Number Erf(float x);
Number Erfc(float x, Form form);
Number Erfcx(float x);
Number Erfinv(float x);
Number Erfcinv(float x);
Number Normcdf(float x, Form form);
Number Normcdfinv(float x);
Number Tgamma(float x, Form form);
Number Lgamma(float x);

Number I0(float x);
Number I1(float x);
Number J0(float x);
Number J1(float x);
Number Jn(int32_t n, float x);
Number Y0(float x);
Number Y1(float x);
Number Yn(int32_t n, float x, Form form);

// The bits of `x` in the type `to`. Between a float type and itself, it rounds to a whole number. Integers always
// clamp. For the other results, CTRL decides whether `saturates` counts.
uint64_t Convert(DType from, DType to, uint64_t x, Rounding rounding, bool saturates);

// From float to half or bfloat16, as the software of Simt::Cast does it for CAST_EVEN and CAST_ZERO.
uint16_t NarrowInSoftware(DType to, float x, Rounding rounding);

enum class ShortOp : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kFma,
  kFmaRelu,
  kNeg,
  kAbs,
  kMax,  // A NaN loses against a number.
  kMin,
  kMaxOrNan,
  kMinOrNan,
  kExp,
  kLog,
  kSqrt,
  kRsqrt,
};

// Whether SIMT code calls. The operators of half and bfloat16_t are then these operations.
bool IsInThread();

// On the bits of halves or of bfloat16 values.
uint16_t Apply(ShortOp op, DType type, uint16_t x, uint16_t y, uint16_t z);

}  // namespace ascsim::simt::math
