// A function of one or two elements: its bits, and what `explain` needs to know of it.
#pragma once

#include <string_view>

#include "ascsim/kernel/vector.h"
#include "numerics/kernels.h"

namespace ascsim::num {

// Where a function of two operands is least or greatest, apart from the corners of their intervals.
enum class Course : uint8_t { kMonotone, kTurnsAtZero, kLeastWhereEqual, kAnywhere };

// A function of one operand ignores `y`.
struct Function {
  std::string_view name;
  uint8_t operands = 2;

  // The definition.
  uint64_t (*bits)(DType type, uint64_t x, uint64_t y, const Rules& rules) = nullptr;

  // The value before it is rounded or cut to its type. Null where nothing can be lost. Some use the host's libm, but
  // only to measure.
  double (*exact)(double x, double y) = nullptr;
  __int128 (*exact_integer)(__int128 x, __int128 y) = nullptr;

  // The vector loop, if there is one. The caller flushes its floats, saturates them and gives them the model's NaN.
  Kernel (*loop)(DType type, const Rules& rules) = nullptr;

  // Where there is none: several loops, or a table. It returns false for a case that it leaves to the definition.
  bool (*steps)(DType type, const SpanOperands& span, const Rules& rules) = nullptr;

  int8_t sign_of_y = 0;     // Not 0 for a sum of x and y times this.
  bool has_pole = false;    // It is infinite where its last operand is 0.
  bool never_zero = false;  // At a finite operand, even where double underflows.
  bool selects = false;     // It gives its operand, the negative of that, or 0.
  bool bitwise = false;     // It treats every type as bits.
  bool shifts = false;      // `y` is a distance, which the loop takes only as a scalar.
  Course course = Course::kMonotone;
};

// The operations of ops.h, which several instructions share.
const Function& FunctionOf(UnaryOp op);
const Function& FunctionOf(BinaryOp op);

// Those that take subnormals as zero, and give none, unless their precision says otherwise.
enum class FlushingOp : uint8_t { kExp, kLn, kLog2, kLog10, kSqrt, kRsqrt, kReciprocal, kDiv };
const Function& FunctionOf(FlushingOp op, Precision precision = Precision::kIntrinsic);

uint64_t Apply(const Function& function, DType type, uint64_t x, uint64_t y, const Rules& rules);

// Whether the model's results keep the order of the exact ones. A table need not do so, except to within 1 ULP.
bool KeepsOrder(const Function& function, DType type, const NumericModel& model);

// The exact value at floating-point operands, rounded to nearest even. It is computed in double, which for one of +,
// -, *, / and sqrt equals a single rounding, because double has more than twice the precision of float.
uint64_t RoundExactValue(double (*exact)(double, double), DType type, uint64_t x, uint64_t y, const Rules& rules);

template <double (*kExact)(double, double)>
uint64_t CorrectlyRounded(DType type, uint64_t x, uint64_t y, const Rules& rules) {
  return RoundExactValue(kExact, type, x, y, rules);
}

// As the calls of spans.h. The second operand is `y`, or `scalar` where `y` is null.
void ApplySpan(const Function& function, DType type, void* dst, const void* x, const void* y, uint64_t scalar,
               size_t count, const Rules& rules);

// Empty if no one loop is all that ApplySpan does.
WholeLoop WholeLoopOf(const Function& function, DType type, const Rules& rules);

}  // namespace ascsim::num
