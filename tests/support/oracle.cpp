#include "support/oracle.h"

#define MPFR_USE_INTMAX_T
#include <mpfr.h>
#undef MPFR_USE_INTMAX_T

#include <algorithm>
#include <cmath>

namespace ascsim::oracle {
namespace {

struct Layout {
  int fraction;
  int bias;
  uint64_t sign;
  uint64_t infinity;
};

Layout LayoutOf(DType type) {
  if (type == DType::kFloat16) return {10, 15, 0x8000, 0x7C00};
  if (type == DType::kBfloat16) return {7, 127, 0x8000, 0x7F80};
  return {23, 127, 0x80000000, 0x7F800000};
}

// 127 bits hold every operand. An inexact result is truncated, so marking its last bit rounds it to odd.
class Real {
 public:
  Real() {
    mpfr_custom_init(limbs_, kPrecision);
    mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, kPrecision, limbs_);
  }
  Real(const Real&) = delete;

  Real(DType type, uint64_t bits) : Real() {
    const int unused = 64 - static_cast<int>(BitWidth(type));
    if (!IsFloat(type)) {
      mpfr_set_sj(value_, IsSignedInteger(type) ? static_cast<int64_t>(bits << unused) >> unused : bits, MPFR_RNDN);
      return;
    }
    const Layout layout = LayoutOf(type);
    const uint64_t magnitude = bits & ~layout.sign;
    const int field = static_cast<int>(magnitude >> layout.fraction);
    const uint64_t hidden = uint64_t{1} << layout.fraction;
    mpfr_set_ui_2exp(value_, magnitude % hidden + (field != 0 ? hidden : 0),
                     std::max(field, 1) - layout.bias - layout.fraction, MPFR_RNDN);
    if (magnitude == layout.infinity) mpfr_set_inf(value_, 1);
    if (magnitude > layout.infinity) mpfr_set_nan(value_);
    if (bits != magnitude) mpfr_neg(value_, value_, MPFR_RNDN);
  }

  operator mpfr_ptr() { return value_; }
  mpfr_ptr operator->() { return value_; }

  void MarkIfInexact(int ternary) {
    if (ternary == 0 || !mpfr_regular_p(value_) || mpfr_min_prec(value_) == kPrecision) return;
    mpfr_sgn(value_) > 0 ? mpfr_nextabove(value_) : mpfr_nextbelow(value_);
  }

 private:
  static constexpr int kPrecision = 127;
  mp_limb_t limbs_[2] = {};
  mpfr_t value_;
};

void RoundToInteger(mpfr_ptr v, Rounding rounding) {
  switch (rounding) {
    case Rounding::kFloor: mpfr_floor(v, v); break;
    case Rounding::kCeil: mpfr_ceil(v, v); break;
    case Rounding::kNearestAway: mpfr_round(v, v); break;
    case Rounding::kTrunc: mpfr_trunc(v, v); break;
    case Rounding::kOdd: {
      const int step = mpfr_signbit(v) ? -1 : 1;
      if (mpfr_trunc(v, v) != 0 && mpfr_get_sj(v, MPFR_RNDN) % 2 == 0) mpfr_add_si(v, v, step, MPFR_RNDN);
      break;
    }
    default: mpfr_roundeven(v, v);
  }
}

uint64_t EncodeInteger(DType type, mpfr_ptr v, Rounding rounding) {
  if (mpfr_nan_p(v)) return 0;
  RoundToInteger(v, rounding);
  const uint64_t all = ~uint64_t{0} >> (64 - BitWidth(type));
  const auto highest = static_cast<int64_t>(IsSignedInteger(type) ? all / 2 : all);
  return std::clamp<int64_t>(mpfr_get_sj(v, MPFR_RNDN), IsSignedInteger(type) ? -highest - 1 : 0, highest) & all;
}

uint64_t EncodeFloat(DType type, mpfr_ptr v, Rounding rounding = Rounding::kNearestEven) {
  const Layout layout = LayoutOf(type);
  if (mpfr_nan_p(v)) return layout.sign - 1;
  const uint64_t sign = mpfr_signbit(v) ? layout.sign : 0;
  if (mpfr_inf_p(v)) return sign | layout.infinity;
  if (mpfr_zero_p(v)) return sign;
  const long exponent = std::max<long>(mpfr_get_exp(v) - 1, 1 - layout.bias);
  if (exponent > layout.bias) {
    const bool outward = rounding == Rounding::kNone || rounding == Rounding::kNearestEven ||
                         rounding == Rounding::kNearestAway ||
                         rounding == (sign != 0 ? Rounding::kFloor : Rounding::kCeil);
    return sign | (layout.infinity - (outward ? 0 : 1));
  }
  mpfr_mul_2si(v, v, layout.fraction - exponent, MPFR_RNDN);
  RoundToInteger(v, rounding);
  return sign | (((exponent + layout.bias - 1) << layout.fraction) + std::abs(mpfr_get_sj(v, MPFR_RNDN)));
}

// The estimates follow the integer steps of the Arm architecture's RecipEstimate and RecipSqrtEstimate.
double ArmReciprocal(double x) {
  if (x == 0 || !std::isfinite(x)) return 1 / x;
  int exponent = 0;
  const int a = static_cast<int>(std::frexp(std::fabs(x), &exponent) * 512) * 2 + 1;
  const int estimate = ((1 << 19) / a + 1) / 2;
  return std::copysign(std::ldexp(estimate / 256.0, -exponent), x);
}

double ArmRsqrt(double x) {
  if (x <= 0 || !std::isfinite(x)) return 1 / std::sqrt(x);
  int exponent = 0;
  double scaled = std::frexp(x, &exponent);
  if (exponent % 2 != 0) {
    scaled /= 2;
    ++exponent;
  }
  int a = static_cast<int>(scaled * 512);
  a = a < 256 ? a * 2 + 1 : (a / 2 * 2 + 1) * 2;
  int b = 512;
  while (a * (b + 1) * (b + 1) < 1 << 28) ++b;
  const int estimate = (b + 1) / 2;
  return std::ldexp(estimate / 256.0, -exponent / 2);
}

double FloatUlpsFrom(Real& exact, uint64_t result) {
  Real error(DType::kFloat32, result);
  mpfr_sub(error, error, exact, MPFR_RNDN);
  mpfr_mul_2si(error, error, 24 - std::max<mpfr_exp_t>(mpfr_get_exp(exact), -125), MPFR_RNDN);
  return std::abs(mpfr_get_d(error, MPFR_RNDA));
}

}  // namespace

uint64_t Convert(num::Conversion conversion, uint64_t x) {
  Real v(conversion.from, x);
  if (!IsFloat(conversion.to)) return EncodeInteger(conversion.to, v, conversion.rounding);
  if (conversion.from == conversion.to) {
    RoundToInteger(v, conversion.rounding);
    if (mpfr_zero_p(v)) return 0;
  }
  return EncodeFloat(conversion.to, v, conversion.rounding);
}

uint64_t Apply(num::UnaryOp op, DType type, uint64_t x) {
  Real v(type, x);
  switch (op) {
    case num::UnaryOp::kAbs: mpfr_abs(v, v, MPFR_RNDZ); break;
    case num::UnaryOp::kRelu:
      if (!mpfr_nan_p(v) && mpfr_sgn(v) <= 0) return 0;
      break;
    case num::UnaryOp::kExp: v.MarkIfInexact(mpfr_exp(v, v, MPFR_RNDZ)); break;
    case num::UnaryOp::kLn: v.MarkIfInexact(mpfr_log(v, v, MPFR_RNDZ)); break;
    case num::UnaryOp::kSqrt: v.MarkIfInexact(mpfr_sqrt(v, v, MPFR_RNDZ)); break;
    case num::UnaryOp::kRsqrt: mpfr_set_d(v, ArmRsqrt(mpfr_get_d(v, MPFR_RNDN)), MPFR_RNDN); break;
    case num::UnaryOp::kReciprocal: mpfr_set_d(v, ArmReciprocal(mpfr_get_d(v, MPFR_RNDN)), MPFR_RNDN); break;
    case num::UnaryOp::kNot: return x ^ (2 * LayoutOf(type).sign - 1);
  }
  return EncodeFloat(type, v);
}

uint64_t Apply(num::BinaryOp op, DType type, uint64_t x, uint64_t y) {
  Real a(type, x);
  Real b(type, y);
  if (mpfr_unordered_p(a, b) != 0) return LayoutOf(type).sign - 1;
  auto* const function = op == num::BinaryOp::kAdd   ? mpfr_add
                         : op == num::BinaryOp::kSub ? mpfr_sub
                         : op == num::BinaryOp::kDiv ? mpfr_div
                         : op == num::BinaryOp::kMax ? mpfr_max
                         : op == num::BinaryOp::kMin ? mpfr_min
                                                     : mpfr_mul;
  a.MarkIfInexact(function(a, a, b, MPFR_RNDZ));
  return EncodeFloat(type, a);
}

uint64_t FusedMultiplyAdd(DType source, DType result, uint64_t x, uint64_t y, uint64_t z) {
  Real sum;
  sum.MarkIfInexact(mpfr_fma(sum, Real(source, x), Real(source, y), Real(result, z), MPFR_RNDZ));
  return EncodeFloat(result, sum);
}

double ExpError(uint64_t x, uint64_t result) {
  Real v(DType::kFloat32, x);
  mpfr_exp(v, v, MPFR_RNDN);
  return FloatUlpsFrom(v, result);
}

double DivError(uint64_t x, uint64_t y, uint64_t result) {
  Real v(DType::kFloat32, x);
  mpfr_div(v, v, Real(DType::kFloat32, y), MPFR_RNDN);
  return FloatUlpsFrom(v, result);
}

}  // namespace ascsim::oracle
