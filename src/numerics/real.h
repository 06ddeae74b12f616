// A float whose operators are single instructions of a chip that flushes in Div and Sqrt. Software is written with it.
#pragma once

#include "numerics/elements.h"
#include "numerics/function.h"

namespace ascsim::num {

struct Real {
  double value() const { return ToDouble(type, bits); }
  Real With(uint64_t other) const { return {type, other, rules}; }
  Real Constant(double number) const { return With(FromDouble(type, number)); }

  Real Then(const Function& function, Real y) const { return With(Apply(function, type, bits, y.bits, *rules)); }
  Real Then(FlushingOp op, Precision precision = Precision::kIntrinsic) const {
    return Then(FunctionOf(op, precision), *this);
  }

  Real operator+(Real y) const { return Then(FunctionOf(BinaryOp::kAdd), y); }
  Real operator-(Real y) const { return Then(FunctionOf(BinaryOp::kSub), y); }
  Real operator*(Real y) const { return Then(FunctionOf(BinaryOp::kMul), y); }
  Real operator/(Real y) const { return Then(FunctionOf(FlushingOp::kDiv), y); }
  Real operator+(double y) const { return *this + Constant(y); }
  Real operator*(double y) const { return *this * Constant(y); }

  Real Abs() const { return With(FloatFormatOf(type).Magnitude(bits)); }
  Real Square() const { return *this * *this; }
  Real Root() const { return Then(FlushingOp::kSqrt); }
  Real Reciprocal() const { return Constant(1) / *this; }
  Real PlusProduct(Real x, Real y) const { return With(MultiplyAdd(type, type, x.bits, y.bits, bits, *rules)); }

  DType type;
  uint64_t bits;
  const Rules* rules;
};

}  // namespace ascsim::num
