// Vector loops for Exp, Ln, Sqrt and the two estimates.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/elementary_simd.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <numbers>

#include "numerics/elementary.h"
#include "numerics/elements.h"
#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

constexpr hn::Half<hn::ScalableTag<float>> kHalfOfF32;

// Exp and Ln are evaluated in double, to a relative error below this.
constexpr double kErrorBound = 0x1p-39;

HWY_INLINE Doubles LowerDoubles(Floats v) { return hn::PromoteTo(kF64, hn::LowerHalf(kHalfOfF32, v)); }
HWY_INLINE Doubles UpperDoubles(Floats v) { return hn::PromoteTo(kF64, hn::UpperHalf(kHalfOfF32, v)); }

HWY_INLINE Floats ScaledFloats(Doubles upper, Doubles lower, double factor) {
  return hn::Combine(kF32, hn::DemoteTo(kHalfOfF32, upper * hn::Set(kF64, factor)),
                     hn::DemoteTo(kHalfOfF32, lower * hn::Set(kF64, factor)));
}

// Estrin's scheme: these loops are bound by latency.
HWY_INLINE Doubles Polynomial(Doubles x, const double (&c)[9]) {
  const Doubles x2 = x * x;
  const Doubles x4 = x2 * x2;
  const Doubles c01 = hn::MulAdd(x, hn::Set(kF64, c[1]), hn::Set(kF64, c[0]));
  const Doubles c23 = hn::MulAdd(x, hn::Set(kF64, c[3]), hn::Set(kF64, c[2]));
  const Doubles c45 = hn::MulAdd(x, hn::Set(kF64, c[5]), hn::Set(kF64, c[4]));
  const Doubles c67 = hn::MulAdd(x, hn::Set(kF64, c[7]), hn::Set(kF64, c[6]));
  const Doubles c678 = hn::MulAdd(x2, hn::Set(kF64, c[8]), c67);
  return hn::MulAdd(x4, hn::MulAdd(x2, c678, c45), hn::MulAdd(x2, c23, c01));
}

struct ExpLanes {
  static constexpr auto kDefinition = Exp;
  static constexpr float kFirstOverflow = 0x1.62e43p6f;

  // Interpolates 2^f at the Chebyshev nodes of [-1/2, 1/2].
  static constexpr double kPowerOfTwo[] = {0x1.0000000000000p+0,  0x1.62e42fef84cf0p-1,  0x1.ebfbdff823cedp-3,
                                           0x1.c6b08dd6fd234p-5,  0x1.3b2ab7181b755p-7,  0x1.5d8745a728441p-10,
                                           0x1.4308ac85aa947p-13, 0x1.00dc4a532fb8ep-16, 0x1.63d136366db24p-20};

  static HWY_INLINE Doubles Evaluate(Doubles x) {
    const hn::ScalableTag<uint64_t> du;
    const Doubles log2e = hn::Set(kF64, std::numbers::log2e);
    const Doubles anchor = hn::Set(kF64, 0x1.8p52);
    const Doubles anchored = hn::MulAdd(x, log2e, anchor);  // Its low bits are the nearest integer.
    const Doubles fraction = hn::MulAdd(x, log2e, anchor - anchored);
    return hn::BitCast(
        kF64, hn::BitCast(du, Polynomial(fraction, kPowerOfTwo)) + hn::ShiftLeft<52>(hn::BitCast(du, anchored)));
  }

  static HWY_INLINE void Approximate(Floats x, double* values) {
    const Floats clamped = hn::Min(hn::Max(x, hn::Set(kF32, -110)), hn::Set(kF32, kFirstOverflow));
    hn::Store(Evaluate(LowerDoubles(clamped)), kF64, values);
    hn::Store(Evaluate(UpperDoubles(clamped)), kF64, values + kFloatLanes / 2);
  }

  static HWY_INLINE auto IsOrdinary(Floats x) { return x < hn::Set(kF32, kFirstOverflow); }

  static HWY_INLINE Floats Special(Floats x) {
    return hn::IfThenElse(hn::IsNaN(x), FloatsOfBits(0x7FFFFFFF), FloatsOfBits(0x7F800000));
  }
};

struct LnLanes {
  static constexpr auto kDefinition = Ln;

  // 2 atanh(s) / s, in powers of s^2.
  static constexpr double kAtanh[] = {2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17};

  static HWY_INLINE Doubles Evaluate(Doubles m, Doubles power) {
    const Doubles s = (m - hn::Set(kF64, 1)) / (m + hn::Set(kF64, 1));
    return hn::MulAdd(s, Polynomial(s * s, kAtanh), power * hn::Set(kF64, std::numbers::ln2));
  }

  static HWY_INLINE void Approximate(Floats x, double* values) {
    const auto subnormal = x < hn::Set(kF32, 0x1p-126f);
    const Words bits = hn::BitCast(kU32, hn::IfThenElse(subnormal, x * hn::Set(kF32, 0x1p24f), x));
    // x is m * 2^power, with m in [sqrt(1/2), sqrt(2)).
    const Words above = (bits - hn::Set(kU32, 0x3F3504F3)) & hn::Set(kU32, 0xFF800000);
    const Floats m = hn::BitCast(kF32, bits - above);
    const Floats power = hn::ConvertTo(kF32, hn::ShiftRight<23>(hn::BitCast(kI32, above))) -
                         hn::IfThenElseZero(subnormal, hn::Set(kF32, 24));
    hn::Store(Evaluate(LowerDoubles(m), LowerDoubles(power)), kF64, values);
    hn::Store(Evaluate(UpperDoubles(m), UpperDoubles(power)), kF64, values + kFloatLanes / 2);
  }

  static HWY_INLINE auto IsOrdinary(Floats x) { return hn::And(x > hn::Zero(kF32), x < FloatsOfBits(0x7F800000)); }

  static HWY_INLINE Floats Special(Floats x) {
    const Floats nonzero = hn::IfThenElse(x == FloatsOfBits(0x7F800000), x, FloatsOfBits(0x7FFFFFFF));
    return hn::IfThenElse(x == hn::Zero(kF32), FloatsOfBits(0xFF800000), nonzero);
  }
};

// Replaces the marked lanes of `results` by the scalar definition.
template <class Format, class Function>
HWY_NOINLINE void SettleLanes(uint8_t* results, const uint8_t* x, uint64_t lanes) {
  constexpr FloatFormat kFormat = FloatFormatOf(Format::kType);
  for (; lanes != 0; lanes &= lanes - 1) {
    const size_t lane = std::countr_zero(lanes);
    const Unpacked exact = Function::kDefinition(Unpack(kFormat, LoadElement(Format::kType, x, lane)));
    StoreElement(Format::kType, results, lane, Pack(kFormat, exact, Rounding::kNearestEven));
  }
}

// Rounds both ends of the approximation's error interval; where they agree, that is the correct rounding. About one
// float in 2^14, and one half in 2^11, is too near a tie for that.
template <class Format, class Function>
HWY_INLINE void RoundApproximations(uint8_t* dst, const uint8_t* x, const double* values) {
  const PerFloat<typename Format::Bits> d;
  const Floats operand = Format::Load(x);
  const auto end = [&](double factor, float outward) HWY_ATTR {
    Floats v = ScaledFloats(hn::Load(kF64, values + kFloatLanes / 2), hn::Load(kF64, values), factor);
    v = hn::IfThenElse(Function::IsOrdinary(operand), v, Function::Special(operand));
    if constexpr (Format::kType == DType::kFloat16) {
      return ToHalfBits(v * hn::Set(kF32, outward));  // The rounding to float may have landed on a tie of halves.
    } else {
      return hn::BitCast(d, v);
    }
  };
  auto inner = end(1 - kErrorBound, 1 - 0x1p-23f);
  const auto agree = inner == end(1 + kErrorBound, 1 + 0x1p-23f);
  if (HWY_UNLIKELY(!hn::AllTrue(d, agree))) {
    uint8_t results[Format::kBytes];
    uint64_t lanes = 0;
    StoreLanes(inner, results);
    hn::StoreMaskBits(d, hn::Not(agree), reinterpret_cast<uint8_t*>(&lanes));
    SettleLanes<Format, Function>(results, x, lanes);
    inner = LoadLanes(d, results);
  }
  StoreLanes(inner, dst);
}

// Two passes over each chunk keep the chains of dependent instructions short enough to overlap.
template <class Format, class Function>
void RoundedLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  constexpr size_t kChunk = 256;
  constexpr size_t kSize = sizeof(typename Format::Bits);
  alignas(kVectorBytes) double values[kChunk];
  for (size_t first = 0; first < count; first += kChunk, x += kChunk * kSize, dst += kChunk * kSize) {
    const size_t n = HWY_MIN(kChunk, count - first);
    for (size_t i = 0; i < n; i += kFloatLanes) Function::Approximate(Format::Load(x + i * kSize), values + i);
    for (size_t i = 0; i < n; i += kFloatLanes)
      RoundApproximations<Format, Function>(dst + i * kSize, x + i * kSize, values + i);
  }
}

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

// Exp as a sum of two floats, which has twice the lanes of double. It needs a fused multiply-add, and a table of 8 in
// one vector. Returns whether it has settled every lane: about one vector in 16 is too near a tie, or out of range.
HWY_INLINE bool TryExpInFloat(Floats x, Floats& result) {
  // 2^(j/8), in two parts.
  static constexpr float kHigh[16] = {0x1p0f,        0x1.172b84p0f, 0x1.306fep0f,  0x1.4bfdaep0f,
                                      0x1.6a09e6p0f, 0x1.8ace54p0f, 0x1.ae89fap0f, 0x1.d5818ep0f};
  static constexpr float kLow[16] = {0,
                                     -0x1.c15742p-27f,
                                     0x1.4636e2p-25f,
                                     -0x1.593abcp-25f,
                                     0x1.9fcef4p-26f,
                                     0x1.15506ep-27f,
                                     -0x1.a94b14p-26f,
                                     -0x1.822dbcp-27f};
  const auto constant = [](float value) HWY_ATTR { return hn::Set(kF32, value); };
  // x is n ln(2) / 8 + r, and r is r_high, which is exact, plus r_low.
  const Floats anchor = constant(0x1.8p23f);
  const Floats anchored = hn::MulAdd(x, constant(0x1.715476p3f), anchor);
  const Floats n = anchored - anchor;
  const Floats r_high = hn::MulAdd(n, constant(-0x1.62e43p-4f), x);
  const Floats r_low = n * constant(0x1.05c61p-32f);
  const Floats r = r_high + r_low;
  Floats series = hn::MulAdd(r, constant(1.0f / 120), constant(1.0f / 24));
  series = hn::MulAdd(r, hn::MulAdd(r, series, constant(1.0f / 6)), constant(0.5f));
  const Floats rest = hn::MulAdd(r * r, series, r_low);  // Of e^r, after 1 + r_high.

  const Ints index = hn::BitCast(kI32, anchored) & hn::Set(kI32, 7);
  const Floats high = hn::TableLookupLanes(hn::LoadU(kF32, kHigh), hn::IndicesFromVec(kF32, index));
  const Floats low = hn::TableLookupLanes(hn::LoadU(kF32, kLow), hn::IndicesFromVec(kF32, index));
  const Floats head = hn::MulAdd(high, r_high, high);
  const Floats lost = hn::MulAdd(high, r_high, high - head);
  const Floats tail = hn::MulAdd(high, rest, hn::MulAdd(low, r, low) + lost);

  const Floats error = constant(0x1p-31f);
  const Floats rounded = head + (tail - error);
  const Ints power = hn::ShiftLeft<20>(hn::BitCast(kI32, anchored) ^ index);
  result = hn::BitCast(kF32, hn::BitCast(kI32, rounded) + power);
  // Masked scores, which a softmax is full of, give zero.
  const auto vanishes = x < constant(-104);
  result = hn::IfThenZeroElse(vanishes, result);
  return hn::AllTrue(kF32, hn::Or(hn::And(rounded == head + (tail + error), hn::Abs(x) < constant(87)), vanishes));
}

// Those of one register or repeat. So few cannot hide the wait for an unsettled vector, and one pass in double is
// faster.
constexpr size_t kFewFloats = 64;

// It writes nothing unless each result is normal and clear of a tie, which fails for about one call in 256.
HWY_INLINE bool TryExpOfFew(uint8_t* dst, const uint8_t* x) {
  constexpr size_t kHalves = 2 * kFewFloats / kFloatLanes;
  constexpr uint64_t kTie = 1 << 28;  // In the bits that float lacks.
  constexpr auto kError = static_cast<uint64_t>(0x1p53 * kErrorBound);
  const hn::ScalableTag<uint64_t> du;
  Ints largest = hn::Zero(kI32);
#pragma GCC unroll 8
  for (size_t at = 0; at < kFewFloats * sizeof(float); at += kVectorBytes)
    largest = hn::Max(largest, LoadLanes(kI32, x + at) & hn::Set(kI32, 0x7FFFFFFF));
  if (!hn::AllTrue(kI32, largest < hn::BitCast(kI32, hn::Set(kF32, 87)))) return false;
  hn::Vec<decltype(kHalfOfF32)> results[kHalves];
  auto is_near_tie = hn::FirstN(du, 0);
#pragma GCC unroll 16
  for (size_t i = 0; i < kHalves; ++i) {
    const Doubles value = ExpLanes::Evaluate(hn::PromoteTo(kF64, LoadLanes(kHalfOfF32, x + i * kVectorBytes / 2)));
    const auto from_tie = hn::BitCast(du, value) + hn::Set(du, kTie + kError);
    is_near_tie = hn::Or(is_near_tie, (from_tie & hn::Set(du, 2 * (kTie - kError))) == hn::Zero(du));
    results[i] = hn::DemoteTo(kHalfOfF32, value);
  }
  if (!hn::AllFalse(du, is_near_tie)) return false;
    // Whole vectors, so that the next loop's loads can take their bytes at once.
#pragma GCC unroll 8
  for (size_t i = 0; i < kHalves; i += 2)
    StoreLanes(hn::Combine(kF32, results[i + 1], results[i]), dst + i * kVectorBytes / 2);
  return true;
}

// Unsettled vectors are only noted, so that nothing waits for the verdict, and then go through double together.
HWY_NOINLINE void ExpOfMany(uint8_t* dst, const uint8_t* x, size_t count) {
  constexpr size_t kChunkBytes = 64 * kVectorBytes;
  alignas(kVectorBytes) uint8_t operands[kChunkBytes];
  for (size_t left = count * sizeof(float); left > 0; x += kChunkBytes, dst += kChunkBytes) {
    const size_t bytes = HWY_MIN(left, kChunkBytes);
    left -= bytes;
    uint64_t unsettled = 0;
    for (size_t at = 0; at < bytes; at += kVectorBytes) {
      const Floats operand = LoadLanes(kF32, x + at);
      StoreLanes(operand, operands + at);
      Floats result;
      unsettled |= uint64_t{!TryExpInFloat(operand, result)} << at / kVectorBytes;
      StoreLanes(result, dst + at);
    }
    uint8_t* next = operands;
    for (uint64_t rest = unsettled; rest != 0; rest &= rest - 1, next += kVectorBytes) {
      StoreLanes(LoadLanes(kF32, operands + std::countr_zero(rest) * kVectorBytes), next);
    }
    RoundedLoop<FloatLanes, ExpLanes>(operands, operands, nullptr, 0, (next - operands) / sizeof(float));
    for (next = operands; unsettled != 0; unsettled &= unsettled - 1, next += kVectorBytes) {
      StoreLanes(LoadLanes(kF32, next), dst + std::countr_zero(unsettled) * kVectorBytes);
    }
  }
}

void FloatExpLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  if (count != kFewFloats || !TryExpOfFew(dst, x)) ExpOfMany(dst, x, count);
}

#endif

struct SqrtLanes {
  static HWY_INLINE Floats Apply(Floats x) { return hn::Sqrt(x); }
};

// No cell's value is near enough to a tie for the float division and root to move it across one.
template <bool kRoot>
struct EstimateLanes {
  static HWY_INLINE Floats Apply(Floats x) {
    const Floats one = hn::Set(kF32, 1);
    const Floats magnitude = hn::Abs(x);
    // Bring the operand, and so the result, well inside the normal range.
    const auto small = magnitude < one;
    const Floats scale = hn::IfThenElse(small, hn::Set(kF32, 0x1p32f), hn::Set(kF32, 0x1p-32f));
    constexpr uint32_t kHalfCell = kRoot ? 0x8000 : 0x4000;
    const Floats cell = hn::AndNot(FloatsOfBits(kHalfCell - 1), x * scale) | FloatsOfBits(kHalfCell);
    const auto ordinary = hn::And(magnitude > hn::Zero(kF32), magnitude < FloatsOfBits(0x7F800000));
    const Floats middle = hn::IfThenElse(ordinary, cell, x);
    const Floats exact = Divide(one, kRoot ? hn::Sqrt(middle) : middle);
    const Floats unscale = kRoot ? hn::IfThenElse(small, hn::Set(kF32, 0x1p16f), hn::Set(kF32, 0x1p-16f)) : scale;
    return hn::IfThenElse(hn::IsNaN(exact), exact, RoundLowBits<Rounding::kNearestAway, 15>(exact) * unscale);
  }
};

template <class Format>
void AddFunctions(Kernels& kernels) {
  constexpr DType kType = Format::kType;
  kernels.unary[UnaryOp::kExp][kType] = {RoundedLoop<Format, ExpLanes>, kFloatLanes};
  kernels.unary[UnaryOp::kLn][kType] = {RoundedLoop<Format, LnLanes>, kFloatLanes};
  kernels.unary[UnaryOp::kSqrt][kType] = kUnaryKernel<Format, SqrtLanes>;
  kernels.unary[UnaryOp::kRsqrt][kType] = kUnaryKernel<Format, EstimateLanes<true>>;
  kernels.unary[UnaryOp::kReciprocal][kType] = kUnaryKernel<Format, EstimateLanes<false>>;
}

void AddElementary(Kernels& kernels) {
  AddFunctions<HalfLanes>(kernels);
  AddFunctions<FloatLanes>(kernels);
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  kernels.unary[UnaryOp::kExp][DType::kFloat32] = {FloatExpLoop, kFloatLanes};
#endif
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddElementary);

void AddElementaryKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddElementary)(kernels); }

}  // namespace ascsim::num
#endif
