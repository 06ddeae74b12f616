// What the definitions of the flushing operations share with their vector loops.
#pragma once

#include "numerics/function.h"

namespace ascsim::num {

// Log2 and Log10 multiply the natural logarithm by this, rounded to float.
constexpr double FactorOfLogarithm(FlushingOp op) {
  return op == FlushingOp::kLog2 ? 1.4426950408889634 : 0.43429448190325176;
}

constexpr double LogarithmOfTwo(FlushingOp op) {
  return op == FlushingOp::kLn ? 0.6931471805599453 : op == FlushingOp::kLog2 ? 1 : 0.3010299956639812;
}

// The loop of Precision::kIntrinsic.
Kernel KernelFor(FlushingOp op, DType type, const Rules& rules);

// As Function::steps.
bool FlushingSpan(FlushingOp op, Precision precision, DType type, const SpanOperands& span, const Rules& rules);

}  // namespace ascsim::num
