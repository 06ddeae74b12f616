// Complex arithmetic, which is software: each step rounds to the type of the parts.
#pragma once

#include "numerics/elements.h"
#include "numerics/kernels.h"

namespace ascsim::num {

// The formulas are templates, so that the ranges can follow the same steps on intervals.
template <class Real>
struct ComplexOf {
  Real re;
  Real im;
};

// `op` is kAdd, kSub or kMul.
template <class Real>
ComplexOf<Real> Combine(BinaryOp op, const ComplexOf<Real>& x, const ComplexOf<Real>& y) {
  if (op == BinaryOp::kAdd) return {x.re + y.re, x.im + y.im};
  if (op == BinaryOp::kSub) return {x.re - y.re, x.im - y.im};
  return {x.re * y.re - x.im * y.im, x.im * y.re + x.re * y.im};
}

// Smith's method, which divides by the larger part of `y`.
template <class Real>
ComplexOf<Real> SmithQuotient(const ComplexOf<Real>& x, const ComplexOf<Real>& y, bool real_is_larger) {
  const Real& larger = real_is_larger ? y.re : y.im;
  const Real& smaller = real_is_larger ? y.im : y.re;
  const Real ratio = smaller / larger;
  const Real scale = (larger + smaller * ratio).Reciprocal();
  if (real_is_larger) return {(x.re + x.im * ratio) * scale, (x.im - x.re * ratio) * scale};
  return {(x.re * ratio + x.im) * scale, (x.im * ratio - x.re) * scale};
}

template <class Real>
Real Modulus(const ComplexOf<Real>& x) {
  return (x.re.Square() + x.im.Square()).Root();
}

// `op` is kAdd, kSub, kMul or kDiv. The real part is in the low bits.
uint64_t ApplyToComplex(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules);
uint64_t ModulusOf(DType type, uint64_t x, const Rules& rules);

// The same over contiguous elements.
void ComplexSpan(BinaryOp op, DType type, const SpanOperands& span, const Rules& rules);
void ModulusSpan(DType type, const SpanOperands& span, const Rules& rules);

}  // namespace ascsim::num
