// The operations that flush subnormals, and the software that keeps them. That software scales its operands into the
// normal range, so its results are not always those of IEEE 754.
#include "numerics/flushing.h"

#include <array>
#include <cmath>

#include "numerics/complex.h"
#include "numerics/real.h"

namespace ascsim::num {
namespace {

Real WithoutSubnormal(Real x) {
  const FloatFormat& format = FloatFormatOf(x.type);
  return format.Magnitude(x.bits) < format.smallest_normal() ? x.With(x.bits & format.sign()) : x;
}

Real FlushingAround(const Function& function, Real x, Real y) {
  return WithoutSubnormal(WithoutSubnormal(x).Then(function, WithoutSubnormal(y)));
}

// The software's test, which misses the largest subnormal.
bool NeedsScaling(Real x) { return x.value() < x.With(FloatFormatOf(x.type).smallest_normal() - 1).value(); }

double TwoTo(int exponent) { return std::ldexp(1.0, exponent); }

Real ExpIn(Precision precision, Real x, Real /*y*/) {
  const Real result = FlushingAround(FunctionOf(UnaryOp::kExp), x, x);
  if (precision == Precision::kIntrinsic || result.bits != 0) return result;
  return (x / x.Constant(2)).Then(FlushingOp::kExp).Square();
}

template <FlushingOp kOp>
Real LogarithmIn(Precision precision, Real x, Real /*y*/) {
  if (precision != Precision::kIntrinsic && NeedsScaling(x)) {
    const int scale = FloatFormatOf(x.type).fraction_bits;
    return (x * TwoTo(scale)).Then(kOp) + -scale * LogarithmOfTwo(kOp);
  }
  if (kOp == FlushingOp::kLn) return FlushingAround(FunctionOf(UnaryOp::kLn), x, x);
  // A half is widened first, and so is never subnormal.
  const Real wide = {DType::kFloat32, FromDouble(DType::kFloat32, x.value()), x.rules};
  const Real result = wide.Then(FlushingOp::kLn) * FactorOfLogarithm(kOp);
  return x.With(FloatResult(x.type, FromDouble(x.type, result.value()), *x.rules));
}

Real SqrtIn(Precision precision, Real x, Real /*y*/) {
  if (precision == Precision::kExactWithSubnormals) return x.Then(FunctionOf(UnaryOp::kSqrt), x);
  if (precision != Precision::kWithSubnormals || !NeedsScaling(x))
    return FlushingAround(FunctionOf(UnaryOp::kSqrt), x, x);
  const int scale = x.type == DType::kFloat16 ? 12 : 24;
  return (x * TwoTo(scale)).Root() * TwoTo(-scale / 2);
}

// Divides the significands, and multiplies by the difference of the exponents.
Real QuotientWithSubnormals(Real x, Real y) {
  const FloatFormat& format = FloatFormatOf(x.type);
  const bool is_half = x.type == DType::kFloat16;
  if (format.IsNan(x.bits) || format.IsNan(y.bits)) return x.With(is_half ? 0x7E00 : 0x7FC00000);
  const int digits = format.fraction_bits;
  const bool scales_x = NeedsScaling(x.Abs());
  const bool scales_y = NeedsScaling(y.Abs());
  if (scales_x) x = x * TwoTo(digits);
  if (scales_y) y = y * TwoTo(digits);
  const auto is_special = [&](Real v) { return !format.IsFinite(v.bits) || format.Magnitude(v.bits) == 0; };
  if (is_special(x) || is_special(y)) return x / y;

  const auto significand = [&](Real v) { return v.With((v.bits & ~format.infinity()) | v.Constant(1).bits); };
  const auto field = [&](Real v) { return static_cast<int>(format.Magnitude(v.bits) >> digits); };
  Real quotient = significand(x) / significand(y);
  if (scales_x != scales_y) quotient = quotient * TwoTo(scales_x ? -digits : digits);
  const uint64_t sign = quotient.bits & format.sign();
  const int scale = field(x) - field(y) + format.bias;
  const int least = is_half ? -9 : -23;
  const int most = 2 * format.bias + 1;
  if (scale <= least)
    return x.With(sign | uint64_t{scale == least && significand(x).Abs().bits > significand(y).Abs().bits});
  if (scale > most) return x.With(sign | format.infinity());
  return scale == most ? quotient * 2 * TwoTo(format.bias) : quotient * TwoTo(scale - format.bias);
}

Real DivIn(Precision precision, Real x, Real y) {
  if (precision == Precision::kWithSubnormals) return QuotientWithSubnormals(x, y);
  const Function& divide = FunctionOf(BinaryOp::kDiv);
  return precision == Precision::kExactWithSubnormals ? x.Then(divide, y) : FlushingAround(divide, x, y);
}

Real ReciprocalIn(Precision precision, Real x, Real /*y*/) { return DivIn(precision, x.Constant(1), x); }

// The root of the reciprocal, then a step of Newton's method, and a second that uses both residuals.
Real RefinedRsqrt(Real x) {
  if (x.value() == 0 || x.bits == kFloatFormat.infinity()) return x.Reciprocal();
  const bool is_small = x.value() < 0x1p-126;
  if (is_small) x = x * 0x1p24;
  const Real inverse = x.Reciprocal();
  Real root = inverse.Root();
  root = x.Constant(1.5).PlusProduct(x * -0.5 * root, root) * root;
  const Real error = x.Constant(1).PlusProduct(x * -1, inverse).PlusProduct(x, inverse.PlusProduct(root * -1, root));
  root = root.PlusProduct(root * 0.5, error);
  return is_small ? root * 0x1p12 : root;
}

Real RsqrtIn(Precision precision, Real x, Real /*y*/) {
  if (precision == Precision::kWithSubnormals && x.type == DType::kFloat32) return RefinedRsqrt(x);
  const Real root = SqrtIn(precision, x, x);
  return precision == Precision::kIntrinsic && x.value() < 0 ? root : ReciprocalIn(precision, root, root);
}

// Towards zero. A divisor of 0 sets every bit.
uint64_t IntegerQuotient(DType type, uint64_t x, uint64_t y) {
  const Int128 divisor = IntegerValue(type, y);
  return divisor == 0 ? AllBits(type) : IntegerBits(type, IntegerValue(type, x) / divisor, false);
}

template <FlushingOp kOp, auto kFormula, Precision kPrecision>
uint64_t FlushingBits(DType type, uint64_t x, uint64_t y, const Rules& rules) {
  if (IsComplex(type)) return ApplyToComplex(BinaryOp::kDiv, type, x, y, rules);
  if (!IsFloat(type)) return kOp == FlushingOp::kDiv ? IntegerQuotient(type, x, y) : IntegerQuotient(type, 1, x);
  Rules steps = rules;
  steps.listener = nullptr;  // It hears of the whole as one operation.
  steps.lean = 0;
  return kFormula(kPrecision, {type, x & AllBits(type), &steps}, {type, y & AllBits(type), &steps}).bits;
}

using ByPrecision = EnumArray<Precision::kExactWithSubnormals, Function>;

// The precision means nothing for integers.
template <FlushingOp kOp, Precision kPrecision>
Kernel FlushingLoopOf(DType type, const Rules& rules) {
  using enum Precision;
  constexpr bool kDivides = kOp == FlushingOp::kDiv;
  if (!IsFloat(type)) return KernelFor(kDivides ? IntegerOp::kDiv : IntegerOp::kReciprocal, type, {rules.model});
  if (kPrecision == kIntrinsic || (kDivides && kPrecision == kExact)) return KernelFor(kOp, type, rules);
  if (kPrecision != kExactWithSubnormals) return {};
  if (kDivides) return KernelFor(BinaryOp::kDiv, type, rules);
  return kOp == FlushingOp::kSqrt ? KernelFor(UnaryOp::kSqrt, type, rules) : Kernel{};
}

template <FlushingOp kOp, auto kFormula, Precision kPrecision>
constexpr Function InPrecision(Function function) {
  function.operands = kOp == FlushingOp::kDiv ? 2 : 1;
  function.bits = FlushingBits<kOp, kFormula, kPrecision>;
  function.loop = FlushingLoopOf<kOp, kPrecision>;
  function.steps = [](DType type, const SpanOperands& span, const Rules& rules) {
    return FlushingSpan(kOp, kPrecision, type, span, rules);
  };
  return function;
}

template <FlushingOp kOp, auto kFormula>
constexpr void DefineFlushing(auto& table, const Function& function) {
  using enum Precision;
  ByPrecision& row = table[kOp];
  row[kIntrinsic] = InPrecision<kOp, kFormula, kIntrinsic>(function);
  row[kWithSubnormals] = InPrecision<kOp, kFormula, kWithSubnormals>(function);
  row[kExact] = InPrecision<kOp, kFormula, kExact>(function);
  row[kExactWithSubnormals] = InPrecision<kOp, kFormula, kExactWithSubnormals>(function);
}

constexpr auto kFlushingFunctions = [] {
  using enum FlushingOp;
  EnumArray<kDiv, ByPrecision> table{};
  DefineFlushing<kExp, ExpIn>(
      table, {.name = "Exp", .exact = [](double x, double) { return std::exp(x); }, .never_zero = true});
  DefineFlushing<kLn, LogarithmIn<kLn>>(
      table, {.name = "Ln", .exact = [](double x, double) { return std::log(x); }, .has_pole = true});
  DefineFlushing<kLog2, LogarithmIn<kLog2>>(
      table, {.name = "Log2", .exact = [](double x, double) { return std::log2(x); }, .has_pole = true});
  DefineFlushing<kLog10, LogarithmIn<kLog10>>(
      table, {.name = "Log10", .exact = [](double x, double) { return std::log10(x); }, .has_pole = true});
  DefineFlushing<kSqrt, SqrtIn>(table, {.name = "Sqrt", .exact = [](double x, double) { return std::sqrt(x); }});
  DefineFlushing<kRsqrt, RsqrtIn>(
      table, {.name = "Rsqrt", .exact = [](double x, double) { return 1 / std::sqrt(x); }, .has_pole = true});
  DefineFlushing<kReciprocal, ReciprocalIn>(
      table, {.name = "Reciprocal", .exact = [](double x, double) { return 1 / x; }, .has_pole = true});
  DefineFlushing<kDiv, DivIn>(table,
                              {.name = "Div", .exact = [](double x, double y) { return x / y; }, .has_pole = true});
  return table;
}();

}  // namespace

const Function& FunctionOf(FlushingOp op, Precision precision) { return kFlushingFunctions[op][precision]; }

}  // namespace ascsim::num
