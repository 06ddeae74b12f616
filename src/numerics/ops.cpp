// Floating-point arithmetic runs in double and is then rounded to the element type. For +, -, *, / and sqrt that equals
// a single rounding, because double has more than twice the precision of float.
#include "numerics/ops.h"

#include <algorithm>
#include <cmath>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "numerics/elementary.h"
#include "numerics/elements.h"
#include "numerics/witness.h"

namespace ascsim::num {
namespace {

[[noreturn]] void FailUndefined(DType type) { Fail("this operation is not defined for {}", Name(type)); }

uint64_t IntegerUnary(UnaryOp op, DType type, Int128 x, const Rules& rules) {
  switch (op) {
    case UnaryOp::kAbs: return IntegerBits(type, x < 0 ? -x : x, rules.saturate_integers);
    case UnaryOp::kRelu: return IntegerBits(type, x < 0 ? 0 : x, false);
    default: FailUndefined(type);
  }
}

uint64_t FloatUnary(UnaryOp op, DType type, uint64_t x) {
  const FloatFormat format = FormatOf(type);
  const auto evaluate = [&](Unpacked (*function)(Unpacked)) {
    if (type == DType::kFloat64) FailUndefined(type);
    return Pack(format, function(Unpack(format, x)), Rounding::kNearestEven);
  };
  switch (op) {
    case UnaryOp::kAbs: return format.Magnitude(x);
    case UnaryOp::kRelu: return (x & format.sign()) != 0 && !format.IsNan(x) ? 0 : x;
    case UnaryOp::kExp: return evaluate(Exp);
    case UnaryOp::kLn: return evaluate(Ln);
    case UnaryOp::kSqrt: return FromDouble(type, std::sqrt(ToDouble(type, x)));
    case UnaryOp::kRsqrt: return evaluate(RsqrtEstimate);
    case UnaryOp::kReciprocal: return evaluate(ReciprocalEstimate);
    default: FailUndefined(type);
  }
}

uint64_t Shift(BinaryOp op, DType type, uint64_t x, uint64_t y) {
  const uint64_t distance = std::min<uint64_t>(y & AllBits(type), BitWidth(type));
  const Int128 value = IntegerValue(type, x);
  if (op == BinaryOp::kShiftLeft) return static_cast<uint64_t>(Uint128{x} << distance) & AllBits(type);
  const bool rounds = op == BinaryOp::kShiftRightRounded && IsSignedInteger(type) && distance > 0;
  return IntegerBits(type, (value >> distance) + (rounds ? value >> (distance - 1) & 1 : 0), false);
}

uint64_t IntegerBinary(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules) {
  const Int128 a = IntegerValue(type, x);
  const Int128 b = IntegerValue(type, y);
  switch (op) {
    case BinaryOp::kAdd: return IntegerBits(type, a + b, rules.saturate_integers);
    case BinaryOp::kSub: return IntegerBits(type, a - b, rules.saturate_integers);
    case BinaryOp::kMul: {
      Int128 product = 0;  // Only a product of two uint64 values can overflow it.
      if (__builtin_mul_overflow(a, b, &product) && rules.saturate_integers) return AllBits(type);
      return IntegerBits(type, product, rules.saturate_integers);
    }
    case BinaryOp::kMax: return IntegerBits(type, std::max(a, b), false);
    case BinaryOp::kMin: return IntegerBits(type, std::min(a, b), false);
    case BinaryOp::kShiftLeft:
    case BinaryOp::kShiftRight:
    case BinaryOp::kShiftRightRounded: return Shift(op, type, x, y);
    default: FailUndefined(type);
  }
}

uint64_t FloatBinary(BinaryOp op, DType type, uint64_t x, uint64_t y) {
  const double a = ToDouble(type, x);
  const double b = ToDouble(type, y);
  const uint64_t nan = FormatOf(type).nan();
  switch (op) {
    case BinaryOp::kAdd: return FromDouble(type, a + b);
    case BinaryOp::kSub: return FromDouble(type, a - b);
    case BinaryOp::kMul: return FromDouble(type, a * b);
    case BinaryOp::kDiv: return FromDouble(type, a / b);
    // Equal values differ at most in the sign of a zero, and +0 is the greater.
    case BinaryOp::kMax: return a > b ? x : a < b ? y : a == b ? x & y : nan;
    case BinaryOp::kMin: return a < b ? x : a > b ? y : a == b ? x | y : nan;
    case BinaryOp::kLeakyRelu: return std::signbit(a) ? FromDouble(type, a * b) : x;
    default: FailUndefined(type);
  }
}

template <class T>
bool Holds(Comparison comparison, T a, T b) {
  switch (comparison) {
    case Comparison::kLess: return a < b;
    case Comparison::kGreater: return a > b;
    case Comparison::kEqual: return a == b;
    case Comparison::kLessEqual: return a <= b;
    case Comparison::kGreaterEqual: return a >= b;
    default: return a < b || a > b;  // Unlike IEEE 754, this too is false for NaN.
  }
}

// a + b rounded to odd, which a later rounding to a narrower type cannot tell from the exact sum.
double SumRoundedToOdd(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  if (!std::isfinite(sum) || error == 0) return sum;
  const uint64_t truncated = FromDouble(DType::kFloat64, sum) - (std::signbit(error) != std::signbit(sum) ? 1 : 0);
  return ToDouble(DType::kFloat64, truncated | 1);
}

uint64_t UnaryResult(UnaryOp op, DType type, uint64_t x, const Rules& rules) {
  if (op == UnaryOp::kNot) return ~x & AllBits(type);
  if (!IsFloat(type)) return IntegerUnary(op, type, IntegerValue(type, x), rules);
  if (const HalfTable* table = TableOf(op, type, *rules.model)) {
    const uint64_t result = (*table)[x & 0xFFFF];
    return rules.saturate_floats ? FloatResult(type, result, rules) : result;
  }
  return FloatResult(type, FloatUnary(op, type, FloatOperand(type, x, rules)), rules);
}

uint64_t BinaryResult(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules) {
  if (op == BinaryOp::kAnd) return x & y & AllBits(type);
  if (op == BinaryOp::kOr) return (x | y) & AllBits(type);
  if (!IsFloat(type)) return IntegerBinary(op, type, x, y, rules);
  return FloatResult(type, FloatBinary(op, type, FloatOperand(type, x, rules), FloatOperand(type, y, rules)), rules);
}

}  // namespace

uint64_t Apply(UnaryOp op, DType type, uint64_t x, const Rules& rules) {
  const uint64_t bits = UnaryResult(op, type, x, rules);
  if (rules.witness != nullptr) {
    rules.witness->See({Operation::Kind::kUnary, {type, bits}, {{{type, x}}}, static_cast<uint8_t>(op)});
  }
  return bits;
}

uint64_t Apply(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules) {
  const uint64_t bits = BinaryResult(op, type, x, y, rules);
  if (rules.witness != nullptr) {
    rules.witness->See({Operation::Kind::kBinary, {type, bits}, {{{type, x}, {type, y}}}, static_cast<uint8_t>(op)});
  }
  return bits;
}

bool Compare(Comparison comparison, DType type, uint64_t x, uint64_t y) {
  return IsFloat(type) ? Holds(comparison, ToDouble(type, x), ToDouble(type, y))
                       : Holds(comparison, IntegerValue(type, x), IntegerValue(type, y));
}

uint64_t MultiplyAdd(DType source, DType result, uint64_t x, uint64_t y, uint64_t z, const Rules& rules) {
  const bool fused = source != result || (source == DType::kFloat16 && rules.model->fused_half_multiply_add) ||
                     (source == DType::kFloat32 && rules.model->fused_float_multiply_add);
  if (!fused) return Apply(BinaryOp::kAdd, result, Apply(BinaryOp::kMul, source, x, y, rules), z, rules);
  const auto value = [&](DType type, uint64_t bits) { return ToDouble(type, FloatOperand(type, bits, rules)); };
  const double sum = SumRoundedToOdd(value(source, x) * value(source, y), value(result, z));
  const uint64_t bits = FloatResult(result, FromDouble(result, sum), rules);
  if (rules.witness != nullptr) {
    rules.witness->See({Operation::Kind::kMultiplyAdd, {result, bits}, {{{source, x}, {source, y}, {result, z}}}});
  }
  return bits;
}

}  // namespace ascsim::num
