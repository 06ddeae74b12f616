#include "numerics/ops.h"

#include <cmath>

#include "numerics/comparison.h"
#include "numerics/elements.h"
#include "numerics/function.h"
#include "numerics/listener.h"
#include "numerics/spans.h"

namespace ascsim::num {
namespace {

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

}  // namespace

uint64_t Apply(UnaryOp op, DType type, uint64_t x, const Rules& rules) {
  return Apply(FunctionOf(op), type, x, 0, rules);
}

uint64_t Apply(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules) {
  return Apply(FunctionOf(op), type, x, y, rules);
}

bool Compare(Comparison comparison, DType type, uint64_t x, uint64_t y) {
  return IsFloat(type) ? Holds(comparison, ToDouble(type, x), ToDouble(type, y))
                       : Holds(comparison, IntegerValue(type, x), IntegerValue(type, y));
}

bool Compare(Comparison comparison, DType type, uint64_t x, uint64_t y, const NumericModel& model) {
  if (comparison == Comparison::kNotEqual && model.nan_is_unequal) return !Compare(Comparison::kEqual, type, x, y);
  return Compare(comparison, type, x, y);
}

void CompareSpan(Comparison comparison, DType type, void* bits, const void* x, const void* y, uint64_t scalar,
                 size_t count, const NumericModel& model) {
  const bool inverts = comparison == Comparison::kNotEqual && model.nan_is_unequal;
  if (inverts) comparison = Comparison::kEqual;
  y != nullptr ? CompareSpan(comparison, type, bits, x, y, count)
               : CompareScalarSpan(comparison, type, bits, x, scalar, count);
  for (size_t i = 0; inverts && i < count / 8; ++i) static_cast<uint8_t*>(bits)[i] ^= 0xFF;
}

uint64_t MultiplyAdd(DType source, DType result, uint64_t x, uint64_t y, uint64_t z, const Rules& rules) {
  const bool fused = source != result || FusesMultiplyAdd(source, *rules.model);
  if (!fused || rules.lean != 0) {
    const uint64_t product = Leant(source, Apply(BinaryOp::kMul, source, x, y, rules), rules.lean);
    return Apply(BinaryOp::kAdd, result, product, z, rules);
  }
  const auto value = [&](DType type, uint64_t bits) { return ToDouble(type, FloatOperand(type, bits, rules)); };
  double sum = SumRoundedToOdd(value(source, x) * value(source, y), value(result, z));
  if (result == DType::kBfloat16) sum = ToDouble(DType::kFloat32, FromDouble(DType::kFloat32, sum));
  const uint64_t bits = FloatResult(result, FromDouble(result, sum), rules);
  if (rules.listener != nullptr) {
    rules.listener->See({Operation::Kind::kMultiplyAdd, {result, bits}, {{{source, x}, {source, y}, {result, z}}}});
  }
  return bits;
}

}  // namespace ascsim::num
