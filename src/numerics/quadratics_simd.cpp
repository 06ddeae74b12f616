// The vector loop of any table of quadratics. The recorded tables have quicker ones, in interpolation_simd.cpp.
//
// It computes in double, which holds each term exactly. Two products have more bits, and those are rounded to odd.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/quadratics_simd.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <cstring>

#include "numerics/function.h"
#include "numerics/interpolation.h"
#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<uint64_t> kU64;
constexpr hn::Rebind<float, hn::ScalableTag<double>> kFloatPerDouble;
constexpr size_t kDoubleLanes = kFloatLanes / 2;
constexpr size_t kChunk = 128;
constexpr double kNoResult = __builtin_nan("");

constexpr double TwoTo(int64_t power) { return std::bit_cast<double>((1023 + power) << 52); }

HWY_INLINE Doubles All(double value) { return hn::Set(kF64, value); }
HWY_INLINE auto BitsOf(Doubles v) { return hn::BitCast(kU64, v); }

// Drops the bits of a magnitude after so many places.
HWY_INLINE Doubles Cut(Doubles v, uint32_t places) {
  return hn::Trunc(v * All(TwoTo(places))) * All(TwoTo(-int64_t{places}));
}

// For a whole number of at most 1022.
HWY_INLINE Doubles PowerOfTwo(Doubles power) {
  return hn::BitCast(kF64, hn::ShiftLeft<52>(BitsOf(power + All(0x1p52 + 1023))));
}

// a * b, rounded to odd. `a` has at most 24 bits, and `b` at most 48.
HWY_INLINE Doubles OddProduct(Doubles a, Doubles b) {
  const Doubles upper = hn::BitCast(kF64, BitsOf(b) & hn::Set(kU64, ~uint64_t{0} << 29));
  return SumRoundedToOdd(a * upper, a * (b - upper));
}

// The steps between the operands and the rows, and from the rows to the results.
class Evaluation {
 public:
  explicit Evaluation(const Interpolation& table)
      : table_(table),
        widths_(table.widths),
        least_(table.covers_subnormals ? 0x1p-149 : 0x1p-126),
        constant_(static_cast<double>(ConstantOf(table)) * TwoTo(-int64_t{widths_.constant})) {
    constexpr uint64_t kLow = (1 << 29) - 1;
    const Rounding mode = table.rounding;
    is_to_even_ = mode == Rounding::kNearestEven || mode == Rounding::kNone;
    const uint64_t nearest = is_to_even_ ? kLow / 2 : mode == Rounding::kNearestAway ? kLow / 2 + 1 : 0;
    up_if_positive_ = mode == Rounding::kCeil ? kLow : nearest;
    up_if_negative_ = mode == Rounding::kFloor ? kLow : nearest;
  }

  // Gives kNoResult where the table has no part.
  void Run(const float* x, const float* y, size_t count, float* results) {
    for (size_t i = 0; i < count; i += kDoubleLanes) Place(Widened(x + i), Widened(y + i), i);
    for (size_t i = 0; i < count; ++i) {
      const Quadratic& row = table_.rows[rows_[i]];
      c0_[i] = static_cast<double>(row[0]);
      c1_[i] = static_cast<double>(row[1]);
      c2_[i] = static_cast<double>(row[2]);
    }
    for (size_t i = 0; i < count; i += kDoubleLanes)
      hn::Store(NearestFloats(Rounded(Unrounded(i))), kFloatPerDouble, results + i);
  }

 private:
  static HWY_INLINE Doubles Widened(const float* x) { return hn::PromoteTo(kF64, hn::Load(kFloatPerDouble, x)); }

  HWY_INLINE auto Takes(Doubles x) const { return hn::And(hn::Abs(x) >= All(least_), hn::Abs(x) < All(0x1p128)); }

  HWY_INLINE auto IsInRange(Doubles magnitude) const {
    return hn::And(magnitude >= All(table_.covers_subnormals ? 0 : 0x1p-126), magnitude < All(0x1p128));
  }

  HWY_INLINE auto IsInDomain(Doubles x, Doubles y) const {
    switch (table_.curve) {
      case Curve::kReciprocal: return hn::And(Takes(x), Takes(y));
      case Curve::kPowerOfTwo: return hn::And(Takes(x), hn::Abs(x) < All(128));
      case Curve::kLogarithm: return hn::AndNot(x == All(1), hn::And(Takes(x), x > All(0)));
      default: return hn::And(Takes(x), x > All(0));
    }
  }

  // A result is the quadratic times `factors_`, or for Ln plus that.
  HWY_INLINE void Place(Doubles x, Doubles y, size_t at) {
    const auto is_in_domain = IsInDomain(x, y);
    const Doubles operand = hn::IfThenElse(is_in_domain, table_.curve == Curve::kReciprocal ? y : x, All(1));
    const auto field = hn::ShiftRight<52>(BitsOf(hn::Abs(operand)));
    const Doubles power = hn::BitCast(kF64, field | BitsOf(All(0x1p52))) - All(0x1p52 + 1023);
    const Doubles inverse = PowerOfTwo(hn::Neg(power));
    Doubles position = hn::Abs(operand) * inverse - All(1);
    Doubles factor = power * All(constant_);
    if (table_.curve == Curve::kReciprocal) {
      factor = x * hn::CopySign(inverse, operand);
    } else if (table_.curve == Curve::kPowerOfTwo) {
      const Doubles exponent = Cut(OddProduct(operand, All(constant_)), widths_.argument);
      position = exponent - hn::Floor(exponent);
      factor = PowerOfTwo(hn::Floor(exponent));
    } else if (table_.curve == Curve::kRoot) {
      const Doubles half = hn::Floor(power * All(0.5));
      position += power - half - half;
      factor = PowerOfTwo(half);
    }
    const Doubles start = Cut(position, widths_.segment);
    hn::Store(BitsOf(start + All(TwoTo(52 - widths_.segment))) & hn::Set(kU64, 0xFFFF), kU64, rows_ + at);
    hn::Store(position - start, kF64, distances_ + at);
    hn::Store(hn::IfThenElse(is_in_domain, factor, All(kNoResult)), kF64, factors_ + at);
  }

  HWY_INLINE Doubles Unrounded(size_t at) const {
    const Doubles d = hn::Load(kF64, distances_ + at);
    const Doubles shorter = Cut(d, widths_.distance);
    const Doubles square = Cut(shorter * shorter, widths_.square);
    const Doubles c0 = hn::Load(kF64, c0_ + at) * All(TwoTo(-int64_t{widths_.c0}));
    const Doubles c1 = hn::Load(kF64, c1_ + at) * All(TwoTo(-int64_t{widths_.c1}));
    const Doubles c2 = hn::Load(kF64, c2_ + at) * All(TwoTo(-int64_t{widths_.c2}));
    const Doubles quadratic = c0 + Cut(c1 * d, widths_.product) + Cut(c2 * square, widths_.product);
    const Doubles factor = hn::Load(kF64, factors_ + at);
    if (table_.curve == Curve::kLogarithm) return quadratic + factor;
    const bool divides = table_.curve == Curve::kReciprocal;
    // Only a row that fits no curve gives 0. The definition places that just below the product's last bit.
    const Doubles below_last = hn::Abs(factor) * All(divides ? 0x1p-58 : 0x1p-35);
    const Doubles zero = hn::IfThenZeroElse(IsInRange(below_last), All(kNoResult));
    return hn::IfThenElse(quadratic == All(0), zero, divides ? OddProduct(factor, quadratic) : factor * quadratic);
  }

  // To the bits of a float. With the smallest normal number added, a subnormal has its last place where that has.
  HWY_INLINE Doubles Rounded(Doubles v) const {
    const auto low = hn::Set(kU64, (1 << 29) - 1);
    const Doubles magnitude = hn::Abs(v);
    const auto is_tiny = hn::And(magnitude<All(0x1p-126), magnitude> All(0));
    const Doubles anchor = hn::IfThenElseZero(is_tiny, All(0x1p-126));
    auto bits = BitsOf(table_.covers_subnormals ? SumRoundedToOdd(magnitude, anchor) : magnitude);
    if (table_.rounding == Rounding::kOdd) bits |= (bits & low) + low;
    if (is_to_even_) bits += hn::ShiftRight<29>(bits) & hn::Set(kU64, 1);
    bits += hn::IfThenElse(hn::RebindMask(kU64, v < All(0)), hn::Set(kU64, up_if_negative_),
                           hn::Set(kU64, up_if_positive_));
    const Doubles rounded = hn::BitCast(kF64, hn::AndNot(low, bits)) - anchor;
    return hn::IfThenElse(hn::Or(IsInRange(magnitude), v == All(0)), hn::CopySign(rounded, v), All(kNoResult));
  }

  const Interpolation& table_;
  const TableWidths widths_;
  const double least_;
  const double constant_;
  bool is_to_even_;
  uint64_t up_if_positive_;
  uint64_t up_if_negative_;
  alignas(kVectorBytes) uint64_t rows_[kChunk];
  alignas(kVectorBytes) double distances_[kChunk];
  alignas(kVectorBytes) double factors_[kChunk];
  alignas(kVectorBytes) double c0_[kChunk];
  alignas(kVectorBytes) double c1_[kChunk];
  alignas(kVectorBytes) double c2_[kChunk];
};

void InterpolateAll(const Interpolation& table, const Kernel& correctly_rounded, const SpanOperands& span) {
  Evaluation evaluation(table);
  alignas(kVectorBytes) float x[kChunk] = {};
  alignas(kVectorBytes) float y[kChunk];
  alignas(kVectorBytes) float results[kChunk];
  for (float& lane : y) lane = std::bit_cast<float>(static_cast<uint32_t>(span.scalar));
  for (size_t first = 0; first < span.count; first += kChunk) {
    const size_t count = HWY_MIN(kChunk, span.count - first);
    const size_t padded = (count + kFloatLanes - 1) / kFloatLanes * kFloatLanes;
    std::memcpy(x, span.x + first * sizeof(float), count * sizeof(float));
    if (span.y != nullptr) std::memcpy(y, span.y + first * sizeof(float), count * sizeof(float));
    evaluation.Run(x, y, padded, results);
    for (size_t i = 0; i < padded; i += kFloatLanes) {
      const Floats found = hn::Load(kF32, results + i);
      if (HWY_LIKELY(hn::AllFalse(kF32, hn::IsNaN(found)))) continue;
      alignas(kVectorBytes) uint8_t usual[kVectorBytes];
      correctly_rounded.run(usual, reinterpret_cast<uint8_t*>(x + i), reinterpret_cast<uint8_t*>(y + i), 0,
                            kFloatLanes);
      hn::Store(hn::IfThenElse(hn::IsNaN(found), LoadLanes(kF32, usual), found), kF32, results + i);
    }
    std::memcpy(span.dst + first * sizeof(float), results, count * sizeof(float));
  }
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(InterpolateAll);

void InterpolateSpan(const Interpolation& table, const Kernel& correctly_rounded, const SpanOperands& span) {
  HWY_DYNAMIC_DISPATCH(InterpolateAll)(table, correctly_rounded, span);
}

}  // namespace ascsim::num
#endif
