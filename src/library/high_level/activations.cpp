#include "library/high_level/formulas.h"

namespace ascsim::library {
namespace {

Value Quotient(const Value& x, const Value& y, bool estimate) { return estimate ? x * Reciprocal(y) : x / y; }

}  // namespace

Value Swish(const Value& x, double beta, bool estimate) { return Quotient(x, Exp(x * -beta) + 1, estimate); }

// x * sigmoid(y), arranged so that no Exp overflows.
Value Gelu(const Value& x, bool estimate) {
  const Value y = (x + x * Square(x) * 0.044715) * 1.5957691216057308;
  return Quotient(x, Exp(-Abs(y)) + 1, estimate) * Exp(Min(y, 0));
}

// A parabola stands in for erf. In half the offset vanishes, so that zero gives NaN.
Value FasterGeluV2(const Value& x, bool estimate) {
  const Value half_erf = Square(Min(Abs(x * 0.7071), 1.769) - 1.769) * -0.1444 + 0.5;
  const Value offset = x + 1e-12;
  return x * (half_erf * Quotient(offset, Abs(offset), estimate) + 0.5);
}

Value GeGluGate(const Value& x) { return x / (Exp((Square(x) + 22.363860002236) * x * -0.0713548162726) + 1); }

}  // namespace ascsim::library
