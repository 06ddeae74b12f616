// Arithmetic on half and bfloat16. Float is wide enough for a sum, a product, a quotient or a root to be rounded as if
// only once.
#include "ascsim/kernel/numbers.h"
#include "library/simt/formulas.h"
#include "machine/simt/block.h"
#include "numerics/elementary.h"

namespace ascsim::simt::math {
namespace {

template <typename T>
class ShortArithmetic {
 public:
  static T Apply(ShortOp op, T x, T y, T z) {
    switch (op) {
      case ShortOp::kAdd: return Written(SumOfShorts(x, y, kDTypeOf<T>));
      case ShortOp::kSub: return Written(SumOfShorts(x, -y, kDTypeOf<T>));
      case ShortOp::kMul: return Written(Product(x, y));
      case ShortOp::kDiv:
        return Saturated(Estimated(WithoutSubnormal(WithoutSubnormal(x) / WithoutSubnormal(y)), Behaviours().divide));
      case ShortOp::kFma: return Written(num::MultiplyAddToOdd(x, y, z));
      case ShortOp::kFmaRelu: return Written(float{MaxOrNan(T(num::MultiplyAddToOdd(x, y, z)), 0)});
      case ShortOp::kNeg: return Written(-float{x});
      case ShortOp::kAbs: return Written(std::abs(float{x}));
      case ShortOp::kMax:
        return std::isnan(float{x}) ? y : std::isnan(float{y}) ? x : Apply(ShortOp::kMaxOrNan, x, y, z);
      case ShortOp::kMin:
        return std::isnan(float{x}) ? y : std::isnan(float{y}) ? x : Apply(ShortOp::kMinOrNan, x, y, z);
      case ShortOp::kMaxOrNan: return Written(float{MaxOrNan(x, y)});
      case ShortOp::kMinOrNan: return Written(float{MinOrNan(x, y)});
      default: return Saturated(kIsHalf ? OfHalf(op, x) : OfBfloat16(op, x));
    }
  }

 private:
  static constexpr bool kIsHalf = std::is_same_v<T, Half>;

  static T Saturated(T x) {
    if (T::kFormat.IsFinite(x.bits()) || (Core::Current().registers().ctrl & isa::kCtrlKeepInfNan) != 0) return x;
    return T::FromBits(T::kFormat.IsNan(x.bits()) ? 0 : x.bits() - 1);
  }

  // CTRL saturates the basic operations only on half.
  static T Written(T x) { return kIsHalf ? Saturated(x) : x; }

  static T Product(float x, float y) {
    const T product = x * y;
    NoteShortProduct(x * y, product);
    return product;
  }

  static T WithoutSubnormal(T x) {
    const bool is_tiny = T::kFormat.Magnitude(x.bits()) < T::kFormat.smallest_normal();
    return is_tiny ? T::FromBits(x.bits() & T::kFormat.sign()) : x;
  }

  static T Estimated(T x, const Behaviour& behaviour) { return Estimate(x, behaviour, kDTypeOf<T>); }

  static T Exactly(num::Unpacked (*function)(num::Unpacked), T x) {
    return T::FromBits(num::Pack(T::kFormat, function(num::Unpack(T::kFormat, x.bits())), Rounding::kNearestEven));
  }

  // Half has instructions of its own.
  static T OfHalf(ShortOp op, T x) {
    if (op == ShortOp::kExp) return Estimated(Exactly(num::Exp, x), Behaviours().exp);
    if (op == ShortOp::kRsqrt) return Apply(ShortOp::kDiv, 1, Apply(ShortOp::kSqrt, x, x, x), x);
    x = WithoutSubnormal(x);
    if (op == ShortOp::kLog) return Estimated(Exactly(num::Ln, x), Behaviours().log);
    return Estimated(x < 0 ? kNan : std::sqrt(float{x}), Behaviours().sqrt);
  }

  static T OfBfloat16(ShortOp op, T x) {
    return float{op == ShortOp::kExp    ? Exp(x)
                 : op == ShortOp::kLog  ? Log(x)
                 : op == ShortOp::kSqrt ? Sqrt(x)
                                        : Rsqrt(x)};
  }
};

template <typename T>
uint16_t ApplyToBits(ShortOp op, uint16_t x, uint16_t y, uint16_t z) {
  return ShortArithmetic<T>::Apply(op, T::FromBits(x), T::FromBits(y), T::FromBits(z)).bits();
}

}  // namespace

bool IsInThread() { return Block::CurrentOrNull() != nullptr; }

uint16_t Apply(ShortOp op, DType type, uint16_t x, uint16_t y, uint16_t z) {
  return type == DType::kFloat16 ? ApplyToBits<Half>(op, x, y, z) : ApplyToBits<Bfloat16>(op, x, y, z);
}

}  // namespace ascsim::simt::math
