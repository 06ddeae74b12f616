#include "numerics/complex.h"

#include "numerics/real.h"

namespace ascsim::num {
namespace {

ComplexOf<Real> PartsOf(DType type, uint64_t bits, const Rules& rules) {
  const DType part = PartOf(type);
  return {{part, bits & AllBits(part), &rules}, {part, bits >> BitWidth(part) & AllBits(part), &rules}};
}

ComplexOf<Real> ComplexQuotient(const ComplexOf<Real>& x, const ComplexOf<Real>& y) {
  if (y.re.value() == 0 && y.im.value() == 0) return {x.re / y.re.Abs(), x.im / y.im.Abs()};
  return SmithQuotient(x, y, y.re.Abs().value() >= y.im.Abs().value());
}

}  // namespace

uint64_t ApplyToComplex(BinaryOp op, DType type, uint64_t x, uint64_t y, const Rules& rules) {
  const ComplexOf<Real> left = PartsOf(type, x, rules);
  const ComplexOf<Real> right = PartsOf(type, y, rules);
  const auto [re, im] = op == BinaryOp::kDiv ? ComplexQuotient(left, right) : Combine(op, left, right);
  return re.bits | im.bits << BitWidth(re.type);
}

uint64_t ModulusOf(DType type, uint64_t x, const Rules& rules) { return Modulus(PartsOf(type, x, rules)).bits; }

}  // namespace ascsim::num
