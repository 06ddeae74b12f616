// The operations that instructions are made of, one row each.
#include "numerics/function.h"

#include <algorithm>
#include <cmath>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "numerics/complex.h"
#include "numerics/elementary.h"
#include "numerics/elements.h"
#include "numerics/interpolation.h"
#include "numerics/listener.h"
#include "numerics/parameters.h"

namespace ascsim::num {
namespace {

[[noreturn]] void FailUndefined(DType type) { Fail("this operation is not defined for {}", Name(type)); }

// Each has Exact, on real numbers, and Whole, on integers.
struct Sum {
  static double Exact(double x, double y) { return x + y; }
  static Int128 Whole(Int128 x, Int128 y) { return x + y; }
};

struct Difference {
  static double Exact(double x, double y) { return x - y; }
  static Int128 Whole(Int128 x, Int128 y) { return x - y; }
};

struct Product {
  static double Exact(double x, double y) { return x * y; }

  // Only a product of two uint64 values can overflow. It then keeps its low bits, and stays out of range.
  static Int128 Whole(Int128 x, Int128 y) {
    Int128 product = 0;
    return __builtin_mul_overflow(x, y, &product) ? Int128{1} << 126 | static_cast<uint64_t>(product) : product;
  }
};

struct AbsoluteValue {
  static double Exact(double x, double /*y*/) { return std::abs(x); }
  static Int128 Whole(Int128 x, Int128 /*y*/) { return x < 0 ? -x : x; }
};

struct PositivePart {
  static double Exact(double x, double /*y*/) { return x <= 0 ? 0 : x; }
  static Int128 Whole(Int128 x, Int128 /*y*/) { return x < 0 ? 0 : x; }
};

// Equal values differ at most in the sign of a zero, and +0 is the greater.
struct Larger {
  static double Exact(double x, double y) { return std::isnan(x) || x > y || (x == y && !std::signbit(x)) ? x : y; }
  static Int128 Whole(Int128 x, Int128 y) { return std::max(x, y); }
};

struct Smaller {
  static double Exact(double x, double y) { return -Larger::Exact(-x, -y); }
  static Int128 Whole(Int128 x, Int128 y) { return std::min(x, y); }
};

template <class Op>
uint64_t OnAnyNumber(DType type, uint64_t x, uint64_t y, const Rules& rules) {
  if (IsFloat(type)) return RoundExactValue(Op::Exact, type, x, y, rules);
  return IntegerBits(type, Op::Whole(IntegerValue(type, x), IntegerValue(type, y)), rules.saturate_integers);
}

double ExactQuotient(double x, double y) { return x / y; }
double ExactRoot(double x, double /*y*/) { return std::sqrt(x); }

template <Unpacked (*kFunction)(Unpacked)>
uint64_t OnUnpacked(DType type, uint64_t x, uint64_t /*y*/, const Rules& rules) {
  if (!IsFloat(type) || type == DType::kFloat64) FailUndefined(type);
  const FloatFormat format = FloatFormatOf(type);
  const Unpacked result = kFunction(Unpack(format, FloatOperand(type, x, rules)));
  return FloatResult(type, Pack(format, result, Rounding::kNearestEven), rules);
}

// A profile's table replaces the definition.
template <UnaryOp kOp, auto kDefinition>
uint64_t FromTableOr(DType type, uint64_t x, uint64_t y, const Rules& rules) {
  const HalfTable* table = TableOf(kOp, type, *rules.model);
  if (table == nullptr) return kDefinition(type, x, y, rules);
  const uint64_t result = (*table)[x & 0xFFFF];
  return rules.saturate_floats ? FloatResult(type, result, rules) : result;
}

// A float comes from the model's table of quadratics, where it has one.
template <auto kTable, auto kOtherwise>
uint64_t InterpolatedOr(DType type, uint64_t x, uint64_t y, const Rules& rules) {
  const Interpolation* table = (rules.model->*kTable).get();
  if (type == DType::kFloat32 && table != nullptr) {
    const auto bits = Interpolate(*table, FloatOperand(type, x, rules), FloatOperand(type, y, rules));
    if (bits) return FloatResult(type, *bits, rules);
  }
  return kOtherwise(type, x, y, rules);
}

template <BinaryOp kOp>
uint64_t Shifted(DType type, uint64_t x, uint64_t y, const Rules& /*rules*/) {
  if (IsFloat(type)) FailUndefined(type);
  const uint64_t distance = std::min<uint64_t>(y & AllBits(type), BitWidth(type));
  if (kOp == BinaryOp::kShiftLeft) return static_cast<uint64_t>(Uint128{x} << distance) & AllBits(type);
  const Int128 value = IntegerValue(type, x);
  const bool rounds = kOp == BinaryOp::kShiftRightRounded && IsSignedInteger(type) && distance > 0;
  return IntegerBits(type, (value >> distance) + (rounds ? value >> (distance - 1) & 1 : 0), false);
}

template <auto kOp>
Kernel LoopFor(DType type, const Rules& rules) {
  return UntreatedKernelFor(kOp, type, rules);
}

template <auto kOp>
bool TableStepsFor(DType type, const SpanOperands& span, const Rules& rules) {
  return RunByTable(kOp, type, span, rules);
}

template <BinaryOp kOp>
bool ComplexStepsFor(DType type, const SpanOperands& span, const Rules& rules) {
  if (IsComplex(type)) ComplexSpan(kOp, type, span, rules);
  return IsComplex(type);
}

// Adds the loops of the operation to its row.
template <auto kOp>
constexpr void Define(auto& table, Function function) {
  function.operands = std::is_same_v<decltype(kOp), UnaryOp> ? 1 : 2;
  function.loop = LoopFor<kOp>;
  if (function.steps == nullptr) function.steps = TableStepsFor<kOp>;
  table[kOp] = function;
}

constexpr auto kUnaryFunctions = [] {
  using enum UnaryOp;
  EnumArray<kLastUnaryOp, Function> table{};
  Define<kAbs>(table, {.name = "Abs",
                       .bits = OnAnyNumber<AbsoluteValue>,
                       .exact = AbsoluteValue::Exact,
                       .exact_integer = AbsoluteValue::Whole,
                       .selects = true});
  Define<kRelu>(table,
                {.name = "Relu", .bits = OnAnyNumber<PositivePart>, .exact = PositivePart::Exact, .selects = true});
  Define<kExp>(table, {.name = "Exp",
                       .bits = FromTableOr<kExp, InterpolatedOr<&NumericModel::float_exp, OnUnpacked<Exp>>>,
                       .exact = [](double x, double) { return std::exp(x); },
                       .never_zero = true});
  Define<kLn>(table, {.name = "Ln",
                      .bits = FromTableOr<kLn, InterpolatedOr<&NumericModel::float_ln, OnUnpacked<Ln>>>,
                      .exact = [](double x, double) { return std::log(x); },
                      .has_pole = true});
  Define<kSqrt>(table,
                {.name = "Sqrt",
                 .bits = FromTableOr<kSqrt, InterpolatedOr<&NumericModel::float_sqrt, CorrectlyRounded<ExactRoot>>>,
                 .exact = ExactRoot});
  Define<kRsqrt>(table, {.name = "Rsqrt",
                         .bits = FromTableOr<kRsqrt, OnUnpacked<RsqrtEstimate>>,
                         .exact = [](double x, double) { return 1 / std::sqrt(x); },
                         .has_pole = true});
  Define<kReciprocal>(table, {.name = "Reciprocal",
                              .bits = FromTableOr<kReciprocal, OnUnpacked<ReciprocalEstimate>>,
                              .exact = [](double x, double) { return 1 / x; },
                              .has_pole = true});
  Define<kNot>(table, {.name = "Not",
                       .bits = [](DType type, uint64_t x, uint64_t, const Rules&) { return ~x & AllBits(type); },
                       .bitwise = true});
  return table;
}();

template <class Op, BinaryOp kOp>
uint64_t AlsoOnComplex(DType type, uint64_t x, uint64_t y, const Rules& rules) {
  return IsComplex(type) ? ApplyToComplex(kOp, type, x, y, rules) : OnAnyNumber<Op>(type, x, y, rules);
}

template <class Op, BinaryOp kOp>
constexpr Function Arithmetic(std::string_view name, int8_t sign_of_y) {
  return {.name = name,
          .bits = AlsoOnComplex<Op, kOp>,
          .exact = Op::Exact,
          .exact_integer = Op::Whole,
          .steps = ComplexStepsFor<kOp>,
          .sign_of_y = sign_of_y};
}

constexpr auto kBinaryFunctions = [] {
  using enum BinaryOp;
  EnumArray<kLastBinaryOp, Function> table{};
  Define<kAdd>(table, Arithmetic<Sum, kAdd>("Add", 1));
  Define<kSub>(table, Arithmetic<Difference, kSub>("Sub", -1));
  Define<kMul>(table, Arithmetic<Product, kMul>("Mul", 0));
  Define<kDiv>(table, {.name = "Div",
                       .bits = InterpolatedOr<&NumericModel::float_div, CorrectlyRounded<ExactQuotient>>,
                       .exact = ExactQuotient,
                       .has_pole = true});
  Define<kMax>(table, {.name = "Max", .bits = OnAnyNumber<Larger>});
  Define<kMin>(table, {.name = "Min", .bits = OnAnyNumber<Smaller>});
  Define<kAnd>(table, {.name = "And",
                       .bits = [](DType type, uint64_t x, uint64_t y, const Rules&) { return x & y & AllBits(type); },
                       .bitwise = true});
  Define<kOr>(table, {.name = "Or",
                      .bits = [](DType type, uint64_t x, uint64_t y, const Rules&) { return (x | y) & AllBits(type); },
                      .bitwise = true});
  Define<kShiftLeft>(table, {.name = "ShiftLeft", .bits = Shifted<kShiftLeft>, .shifts = true});
  Define<kShiftRight>(table, {.name = "ShiftRight", .bits = Shifted<kShiftRight>, .shifts = true});
  Define<kShiftRightRounded>(table, {.name = "ShiftRight", .bits = Shifted<kShiftRightRounded>, .shifts = true});
  return table;
}();

}  // namespace

const Function& FunctionOf(UnaryOp op) { return kUnaryFunctions[op]; }
const Function& FunctionOf(BinaryOp op) { return kBinaryFunctions[op]; }

const Function& FunctionOf(Curve curve) {
  switch (curve) {
    case Curve::kReciprocal: return FunctionOf(BinaryOp::kDiv);
    case Curve::kPowerOfTwo: return FunctionOf(UnaryOp::kExp);
    case Curve::kLogarithm: return FunctionOf(UnaryOp::kLn);
    default: return FunctionOf(UnaryOp::kSqrt);
  }
}

bool KeepsOrder(const Function& function, DType type, const NumericModel& model) {
  for (const TableParameter& parameter : kTableParameters) {
    if (&FunctionOf(parameter.op) == &function && TableOf(parameter.op, type, model) != nullptr) return false;
  }
  for (const InterpolationParameter& parameter : kInterpolations) {
    const auto& table = model.*parameter.table;
    if (type == DType::kFloat32 && &FunctionOf(parameter.curve) == &function)
      return table == nullptr || table == RecordedDivTable();
  }
  return true;
}

uint64_t RoundExactValue(double (*exact)(double, double), DType type, uint64_t x, uint64_t y, const Rules& rules) {
  if (!IsFloat(type)) FailUndefined(type);
  const auto value = [&](uint64_t bits) { return ToDouble(type, FloatOperand(type, bits, rules)); };
  return FloatResult(type, FromDouble(type, exact(value(x), value(y))), rules);
}

uint64_t Apply(const Function& function, DType type, uint64_t x, uint64_t y, const Rules& rules) {
  const uint64_t bits = function.bits(type, x, y, rules);
  // The listener has seen the steps of a complex operation.
  if (rules.listener != nullptr && !IsComplex(type)) {
    Operation operation = {Operation::Kind::kFunction, {type, bits}, {{{type, x}}}, &function};
    if (function.operands == 2) operation.operands[1] = {type, y};
    rules.listener->See(operation);
  }
  return bits;
}

}  // namespace ascsim::num
