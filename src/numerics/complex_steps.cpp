// Complex arithmetic over contiguous elements, as vector loops on their parts.
#include "numerics/complex.h"
#include "numerics/reals.h"

namespace ascsim::num {
namespace {

// `Bits` holds a part, and `Pair` a complex number.
template <class Bits, class Pair>
struct ComplexSteps {
  using Parts = ComplexOf<Reals<Bits>>;
  static constexpr size_t kLanes = Reals<Bits>::kLanes;
  static constexpr int kPartBits = 8 * sizeof(Bits);

  static Parts Split(const std::array<Pair, kLanes>& x, const Rules& rules) {
    const Reals<Bits> any(&rules);
    return {any.With([&](size_t i) { return x[i]; }), any.With([&](size_t i) { return x[i] >> kPartBits; })};
  }

  static Parts Quotient(const Parts& x, const Parts& y) {
    const auto has_larger_im = [&](size_t i) { return y.re.IsNan(i) || y.re.Magnitude(i) < y.im.Magnitude(i); };
    const auto is_zero = [&](size_t i) { return (y.re.Magnitude(i) | y.im.Magnitude(i)) == 0; };
    const Parts by_re = SmithQuotient(x, y, true);
    const Parts by_im = SmithQuotient(x, y, false);
    const auto part = [&](Reals<Bits> Parts::*which) {
      return (by_re.*which).Unless(has_larger_im, [&] { return by_im.*which; }).Unless(is_zero, [&] {
        return x.*which / (y.*which).Abs();
      });
    };
    return {part(&Parts::re), part(&Parts::im)};
  }

  static void Apply(BinaryOp op, const SpanOperands& span, const Rules& rules) {
    ForEachRepeatOf<Pair, Pair, kLanes>(span, [&](const auto& x, const auto& y, auto& results) {
      const Parts left = Split(x, rules);
      const Parts right = Split(y, rules);
      const Parts parts = op == BinaryOp::kDiv ? Quotient(left, right) : Combine(op, left, right);
      for (size_t i = 0; i < kLanes; ++i) results[i] = parts.re[i] | Pair{parts.im[i]} << kPartBits;
    });
  }

  static void Moduli(const SpanOperands& span, const Rules& rules) {
    ForEachRepeatOf<Pair, Bits, kLanes>(
        span, [&](const auto& x, const auto& /*y*/, auto& results) { results = Modulus(Split(x, rules)).bits; });
  }
};

using HalfComplexSteps = ComplexSteps<uint16_t, uint32_t>;
using FloatComplexSteps = ComplexSteps<uint32_t, uint64_t>;

}  // namespace

void ComplexSpan(BinaryOp op, DType type, const SpanOperands& span, const Rules& rules) {
  (type == DType::kComplex32 ? HalfComplexSteps::Apply : FloatComplexSteps::Apply)(op, span, rules);
}

void ModulusSpan(DType type, const SpanOperands& span, const Rules& rules) {
  (type == DType::kComplex32 ? HalfComplexSteps::Moduli : FloatComplexSteps::Moduli)(span, rules);
}

}  // namespace ascsim::num
