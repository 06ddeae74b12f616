// The operations of flushing.cpp as several vector loops, for each precision and model that has no one loop. A branch
// of the definition is a choice of lanes here.
#include <cmath>

#include "numerics/complex.h"
#include "numerics/flushing.h"
#include "numerics/reals.h"

namespace ascsim::num {
namespace {

template <class Bits>
class FlushingSteps {
 public:
  static void Run(FlushingOp op, Precision precision, const SpanOperands& span, const Rules& rules) {
    ForEachRepeatOf<Bits, Bits, Lanes::kLanes>(span, [&](const auto& first, const auto& second, auto& results) {
      Lanes x(&rules);
      Lanes y(&rules);
      x.bits = first;
      y.bits = second;
      results = Apply(op, precision, x, y).bits;
    });
  }

 private:
  using Lanes = Reals<Bits>;
  static constexpr int kDigits = Lanes::kFormat.fraction_bits;
  static constexpr int kBias = Lanes::kFormat.bias;
  static constexpr bool kIsHalf = sizeof(Bits) == 2;

  static Lanes Apply(FlushingOp op, Precision precision, const Lanes& x, const Lanes& y) {
    switch (op) {
      case FlushingOp::kExp: return Exp(precision, x);
      case FlushingOp::kSqrt: return Sqrt(precision, x);
      case FlushingOp::kRsqrt: return Rsqrt(precision, x);
      case FlushingOp::kReciprocal: return x.Constant(1).Then(FunctionOf(FlushingOp::kDiv, precision), x);
      case FlushingOp::kDiv: return Div(precision, x, y);
      default: return Logarithm(op, precision, x);
    }
  }

  static Lanes Flushed(const Lanes& x) {
    return x.With([&](size_t i) { return x.Magnitude(i) < Lanes::kSmallestNormal ? x[i] & Lanes::kSign : x[i]; });
  }

  static Lanes Around(const Function& function, const Lanes& x, const Lanes& y) {
    return Flushed(Flushed(x).Then(function, Flushed(y)));
  }

  static bool IsNegative(const Lanes& x, size_t i) { return x[i] > Lanes::kSign && !x.IsNan(i); }
  static bool IsSmall(const Lanes& x, size_t i) { return x.Magnitude(i) < Lanes::kSmallestNormal - 1; }
  static auto NeedsScaling(const Lanes& x) {
    return [&](size_t i) { return IsNegative(x, i) || IsSmall(x, i); };
  }

  static Lanes Exp(Precision precision, const Lanes& x) {
    if (precision == Precision::kIntrinsic) return Around(FunctionOf(UnaryOp::kExp), x, x);
    const Lanes result = x.Then(FlushingOp::kExp);
    return result.Unless([&](size_t i) { return result[i] == 0; },
                         [&] { return (x / x.Constant(2)).Then(FlushingOp::kExp).Square(); });
  }

  static Lanes Logarithm(FlushingOp op, Precision precision, const Lanes& x) {
    if (precision != Precision::kIntrinsic) {
      return x.Then(op).Unless(NeedsScaling(x),
                               [&] { return (x * std::ldexp(1.0, kDigits)).Then(op) + -kDigits * LogarithmOfTwo(op); });
    }
    if (op == FlushingOp::kLn) return Around(FunctionOf(UnaryOp::kLn), x, x);
    if constexpr (!kIsHalf) return x.Then(FlushingOp::kLn) * FactorOfLogarithm(op);
    static const NumericModel kKeepsSubnormals;
    Lanes result(x.rules);
    Reals<uint32_t> wide(x.rules);
    for (size_t first = 0; first < Lanes::kLanes; first += wide.bits.size()) {
      ConvertSpan({Lanes::kType, DType::kFloat32, Rounding::kNone}, wide.bits.data(), &x.bits[first], wide.bits.size(),
                  {&kKeepsSubnormals});
      ConvertSpan({DType::kFloat32, Lanes::kType, Rounding::kNearestEven}, &result.bits[first],
                  wide.Then(op).bits.data(), wide.bits.size(), *x.rules);
    }
    return result;
  }

  static Lanes Sqrt(Precision precision, const Lanes& x) {
    const Function& root = FunctionOf(UnaryOp::kSqrt);
    if (precision == Precision::kExactWithSubnormals) return x.Then(root, x);
    if (precision == Precision::kIntrinsic) return Around(root, x, x);
    if (precision == Precision::kExact) return x.Root();
    return x.Root().Unless(NeedsScaling(x),
                           [&] { return (x * (kIsHalf ? 0x1p12 : 0x1p24)).Root() * (kIsHalf ? 0x1p-6 : 0x1p-12); });
  }

  static Lanes Div(Precision precision, const Lanes& x, const Lanes& y) {
    if (precision == Precision::kWithSubnormals) return QuotientWithSubnormals(x, y);
    const Function& divide = FunctionOf(BinaryOp::kDiv);
    return precision == Precision::kExactWithSubnormals ? x.Then(divide, y) : Around(divide, x, y);
  }

  static Lanes QuotientWithSubnormals(const Lanes& given_x, const Lanes& given_y) {
    constexpr Bits kOne = Bits{kBias} << kDigits;
    constexpr int kLeast = kIsHalf ? -9 : -23;
    constexpr int kMost = 2 * kBias + 1;
    const auto scaled = [](const Lanes& v) {
      return v.Unless([&](size_t i) { return IsSmall(v, i); }, [&] { return v * std::ldexp(1.0, kDigits); });
    };
    const auto significand = [](const Lanes& v) {
      return v.With([&](size_t i) { return (v[i] & ~Lanes::kInfinity) | kOne; });
    };
    const auto is_special = [](const Lanes& v, size_t i) {
      return v.Magnitude(i) >= Lanes::kInfinity || v.Magnitude(i) == 0;
    };
    const Lanes x = scaled(given_x);
    const Lanes y = scaled(given_y);
    const Lanes above = significand(x);
    const Lanes below = significand(y);
    const auto scale = [&](size_t i) {
      return static_cast<int>(x.Magnitude(i) >> kDigits) - static_cast<int>(y.Magnitude(i) >> kDigits) + kBias;
    };
    const Lanes plain = above / below;
    const Lanes quotient = plain.Unless([&](size_t i) { return IsSmall(given_x, i) != IsSmall(given_y, i); },
                                        [&] {
                                          return plain * x.With([&](size_t i) {
                                            return (kBias + (IsSmall(given_x, i) ? -kDigits : kDigits)) << kDigits;
                                          });
                                        });
    const Lanes power = x.With([&](size_t i) {
      const int field = std::clamp(scale(i), kLeast, kMost - 1);
      return field > 0 ? static_cast<uint32_t>(field) << kDigits : uint32_t{Lanes::kSmallestNormal} >> (1 - field);
    });
    const auto beyond_the_range = [&](size_t i) -> uint32_t {
      const bool rounds_up = scale(i) == kLeast && above.Magnitude(i) > below.Magnitude(i);
      return (quotient[i] & Lanes::kSign) | (scale(i) > kMost ? Lanes::kInfinity : Bits{rounds_up});
    };
    return (quotient.Unless([&](size_t i) { return scale(i) == kMost; }, [&] { return quotient * 2; }) * power)
        .Unless([&](size_t i) { return scale(i) <= kLeast || scale(i) > kMost; },
                [&] { return x.With(beyond_the_range); })
        .Unless([&](size_t i) { return is_special(x, i) || is_special(y, i); }, [&] { return x / y; })
        .Unless([&](size_t i) { return given_x.IsNan(i) || given_y.IsNan(i); },
                [&] { return x.With([](size_t) { return Lanes::kInfinity | Lanes::kSmallestNormal / 2; }); });
  }

  static Lanes RefinedRsqrt(const Lanes& given) {
    const auto is_small = [&](size_t i) { return IsNegative(given, i) || given.Magnitude(i) < Lanes::kSmallestNormal; };
    const Lanes x = given.Unless(is_small, [&] { return given * 0x1p24; });
    const Lanes inverse = x.Reciprocal();
    Lanes root = inverse.Root();
    root = x.Constant(1.5).PlusProduct(x * -0.5 * root, root) * root;
    const Lanes error = x.Constant(1).PlusProduct(x * -1, inverse).PlusProduct(x, inverse.PlusProduct(root * -1, root));
    root = root.PlusProduct(root * 0.5, error);
    return root.Unless(is_small, [&] { return root * 0x1p12; })
        .Unless([&](size_t i) { return given.Magnitude(i) == 0 || given[i] == Lanes::kInfinity; },
                [&] { return given.Reciprocal(); });
  }

  static Lanes Rsqrt(Precision precision, const Lanes& x) {
    if (precision == Precision::kWithSubnormals && !kIsHalf) return RefinedRsqrt(x);
    const Lanes root = x.Then(FlushingOp::kSqrt, precision);
    return root.Then(FlushingOp::kReciprocal, precision)
        .Unless([&](size_t i) { return precision == Precision::kIntrinsic && IsNegative(x, i); }, [&] { return root; });
  }
};

}  // namespace

bool FlushingSpan(FlushingOp op, Precision precision, DType type, const SpanOperands& span, const Rules& rules) {
  if (IsComplex(type)) return ComplexSpan(BinaryOp::kDiv, type, span, rules), true;
  if (type != DType::kFloat16 && type != DType::kFloat32) return false;
  Rules steps = rules;
  steps.lean = 0;
  (type == DType::kFloat16 ? FlushingSteps<uint16_t>::Run : FlushingSteps<uint32_t>::Run)(op, precision, span, steps);
  return true;
}

}  // namespace ascsim::num
