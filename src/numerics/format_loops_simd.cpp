#include <algorithm>
#include <bit>
#include <limits>

#include "ascsim/kernel/numbers.h"
#include "numerics/format_loops.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/format_loops_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"
#include "numerics/plain_loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

// Between float and e4m3 or e5m2.
template <DType kType>
struct ByteFloat {
  static constexpr FloatFormat kFormat = FloatFormatOf(kType);
  static constexpr int kShift = 23 - kFormat.fraction_bits;
  static constexpr int32_t kRebias = (127 - kFormat.bias) << 23;
  static constexpr auto kLargest = static_cast<int32_t>(kFormat.largest());
  static constexpr int32_t kNan = 0x7F;

  static HWY_INLINE Ints All(int32_t value) { return hn::Set(kI32, value); }

  static void Widen(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
    const Floats least = FloatsOfBits((127 + kFormat.lowest_exponent()) << 23);
    for (size_t i = 0; i < count; i += kFloatLanes) {
      const Ints bits = hn::PromoteTo(kI32, LoadLanes(PerFloat<uint8_t>(), x + i));
      const Ints magnitude = bits & All(0x7F);
      const Ints subnormal = hn::BitCast(kI32, hn::ConvertTo(kF32, magnitude) * least);
      Ints result = hn::IfThenElse(magnitude < All(1 << kFormat.fraction_bits), subnormal,
                                   hn::ShiftLeft<kShift>(magnitude) + All(kRebias));
      result = hn::IfThenElse(magnitude > All(kLargest), All(0x7F800000), result) | hn::ShiftLeft<24>(bits ^ magnitude);
      const auto is_nan = magnitude > All(kLargest + (kFormat.has_infinity() ? 1 : 0));
      StoreLanes(hn::IfThenElse(is_nan, All(0x7FFFFFFF), result), dst + 4 * i);
    }
  }

  template <bool kSaturates, bool kKeepsNan>
  static void Narrow(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
    // The last place of this number is that of a subnormal result, so an addition rounds to one.
    const Floats anchor = FloatsOfBits((127 + 23 + kFormat.lowest_exponent()) << 23);
    for (size_t i = 0; i < count; i += kFloatLanes) {
      const Ints bits = LoadLanes(kI32, x + 4 * i);
      const Ints magnitude = bits & All(0x7FFFFFFF);
      const Ints odd = hn::ShiftRight<kShift>(magnitude) & All(1);
      const Ints normal = hn::ShiftRight<kShift>(magnitude + All((1 << (kShift - 1)) - 1 - kRebias) + odd);
      const Ints subnormal = hn::BitCast(kI32, hn::BitCast(kF32, magnitude) + anchor) - hn::BitCast(kI32, anchor);
      const Ints rounded = hn::IfThenElse(magnitude < All(kRebias + (1 << 23)), subnormal, normal);
      Ints result = hn::Min(rounded, All(kLargest + (kSaturates ? 0 : 1))) | (hn::ShiftRight<24>(bits) & All(0x80));
      if constexpr (!kSaturates && !kFormat.has_infinity()) {
        result = hn::IfThenElse(rounded > All(kLargest), All(kNan), result);
      }
      result = hn::IfThenElse(magnitude > All(0x7F800000), All(kKeepsNan ? kNan : 0), result);
      StoreLanes(hn::TruncateTo(PerFloat<uint8_t>(), hn::BitCast(kU32, result)), dst + i);
    }
  }

  static Kernel Find(Conversion conversion, const Rules& rules) {
    const auto [from, to, rounding] = conversion;
    if (from == kType && to == DType::kFloat32 && rules.model->float_nan == kFloatFormat.nan()) {
      return {Widen, kFloatLanes};
    }
    if (from != DType::kFloat32 || to != kType || rounding != Rounding::kNearestEven) return {};
    if (!rules.saturate_floats) return {Narrow<false, true>, kFloatLanes};
    return {rules.keep_nan_in_bytes ? Narrow<true, true> : Narrow<true, false>, kFloatLanes};
  }
};

// NOLINTBEGIN(bugprone-signed-char-misuse): int8_t is a number here.

struct Unchanged {
  template <class T>
  static HWY_INLINE T Apply(T x, T /*y*/) {
    return x;
  }
};

// For a pair whose loop that clamps is among the Kernels.
template <class From, class To>
struct WrappingPair {
  static Kernel Find(Conversion conversion, const Rules& rules) {
    const bool is_asked = conversion.from == kDTypeOf<From> && conversion.to == kDTypeOf<To> && !rules.clamp_casts;
    using Low = std::conditional_t<(sizeof(To) < sizeof(From)), std::make_unsigned_t<From>, From>;
    return is_asked ? kPlainKernel<Low, std::make_unsigned_t<To>, Unchanged> : Kernel{};
  }
};

template <class From, class To>
struct IntegerPair {
  static constexpr auto kLowest =
      static_cast<From>(std::max<int64_t>(std::numeric_limits<From>::min(), std::numeric_limits<To>::min()));
  static constexpr auto kHighest =
      static_cast<From>(std::min<int64_t>(std::numeric_limits<From>::max(), std::numeric_limits<To>::max()));
  static constexpr bool kAlwaysFits =
      kLowest == std::numeric_limits<From>::min() && kHighest == std::numeric_limits<From>::max();

  static HWY_INLINE From Apply(From x, From /*y*/) { return x <= kLowest ? kLowest : x >= kHighest ? kHighest : x; }

  static Kernel Find(Conversion conversion, const Rules& rules) {
    if (conversion.from != kDTypeOf<From> || conversion.to != kDTypeOf<To>) return {};
    if constexpr (!kAlwaysFits) {
      if (rules.clamp_casts) return kPlainKernel<From, To, IntegerPair>;
    }
    return WrappingPair<From, To>::Find(conversion, {.clamp_casts = false});
  }
};

// NOLINTEND(bugprone-signed-char-misuse)

// Lets the rounding modes share one loop, which gets the mode as its second operand.
template <class To, class Op>
struct InAnyMode {
  template <Rounding kMode>
  static void Loop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
    Shared(dst, x, static_cast<uint64_t>(kMode), count);
  }

  static HWY_NOINLINE void Shared(uint8_t* dst, const uint8_t* x, uint64_t mode, size_t count) {
    PlainLoop<uint64_t, To, Op>(dst, x, nullptr, mode, count);
  }

  static Kernel For(Rounding mode) {
    using enum Rounding;
    static constexpr decltype(Kernel::run) kLoops[] = {
        nullptr, Loop<kNearestEven>, Loop<kFloor>, Loop<kCeil>, Loop<kNearestAway>, Loop<kTrunc>, nullptr, nullptr};
    return {kLoops[static_cast<size_t>(mode)], kPlainStep<uint64_t, To>};
  }
};

HWY_INLINE bool IsMode(uint64_t mode, Rounding which) { return mode == static_cast<uint64_t>(which); }

// What a magnitude gains before its bits under `low` are dropped.
HWY_INLINE uint64_t RoundingBias(uint64_t magnitude, bool negative, uint64_t low, uint64_t mode) {
  const uint64_t is_odd = (magnitude & (low + 1)) != 0 ? 1 : 0;
  const uint64_t directed = IsMode(mode, negative ? Rounding::kFloor : Rounding::kCeil) ? low : 0;
  const uint64_t nearest = IsMode(mode, Rounding::kNearestEven) ? (low + is_odd) / 2 : (low + 1) / 2;
  return IsMode(mode, Rounding::kNearestEven) || IsMode(mode, Rounding::kNearestAway) ? nearest : directed;
}

// As the vendor's software, it only moves the fields.
template <DType kTo>
struct FromDoubleFields {
  static HWY_INLINE uint64_t Apply(uint64_t x, uint64_t mode) {
    constexpr FloatFormat kFormat = FloatFormatOf(kTo);
    constexpr int kShift = kDoubleFormat.fraction_bits - kFormat.fraction_bits;
    constexpr uint64_t kLow = (uint64_t{1} << kShift) - 1;
    constexpr uint64_t kRebias = uint64_t{1023 - 127} << 52;
    constexpr uint64_t kLastNumber = kDoubleFormat.infinity() + (kTo == DType::kFloat32 ? kLow : 0);
    constexpr uint64_t kInfinity = kFormat.infinity();
    constexpr uint64_t kSign = kFormat.sign();
    const uint64_t magnitude = x & INT64_MAX;
    const uint64_t rounded = (magnitude - kRebias + RoundingBias(magnitude, x != magnitude, kLow, mode)) >> kShift;
    const uint64_t number = (x != magnitude ? kSign : 0) | HWY_MIN(rounded, kInfinity);
    return magnitude > kLastNumber ? kInfinity + 1 : magnitude < kRebias ? 0 : number;
  }
};

// The magnitude is first rounded to 53 bits, so that its conversion is exact.
struct Int64ToDouble {
  static HWY_INLINE uint64_t Apply(uint64_t x, uint64_t mode) {
    const bool negative = static_cast<int64_t>(x) < 0;
    const uint64_t magnitude = negative ? 0 - x : x;
    uint64_t low = magnitude >> 53;
    low |= low >> 1;
    low |= low >> 2;
    low |= low >> 4;
    low |= low >> 8;
    const uint64_t rounded = (magnitude + RoundingBias(magnitude, negative, low, mode)) & ~low;
    return std::bit_cast<uint64_t>(static_cast<double>(rounded)) | (x & ~uint64_t{INT64_MAX});
  }
};

// Towards zero. It clamps, and NaN gives 0.
template <class To>
struct DoubleToInteger {
  static HWY_INLINE To Apply(uint64_t x, uint64_t /*y*/) {
    constexpr auto kLimit = std::bit_cast<uint64_t>(-static_cast<double>(std::numeric_limits<To>::min()));
    const uint64_t magnitude = x & INT64_MAX;
    const To whole = static_cast<To>(std::bit_cast<double>(magnitude < kLimit ? x : 0));
    const To end = x != magnitude ? std::numeric_limits<To>::min() : std::numeric_limits<To>::max();
    return magnitude >= kLimit && magnitude <= kDoubleFormat.infinity() ? end : whole;
  }
};

struct DoubleCasts {
  static Kernel Find(Conversion conversion, const Rules& rules) {
    using enum DType;
    const auto [from, to, rounding] = conversion;
    if (from == kInt64 && to == kFloat64) return InAnyMode<uint64_t, Int64ToDouble>::For(rounding);
    if (from != kFloat64) return {};
    if (to == kFloat32) return InAnyMode<uint32_t, FromDoubleFields<kFloat32>>::For(rounding);
    if (to == kBfloat16) return InAnyMode<uint16_t, FromDoubleFields<kBfloat16>>::For(rounding);
    if (rounding != Rounding::kTrunc || !rules.clamp_casts) return {};
    if (to == kInt32) return kPlainKernel<uint64_t, int32_t, DoubleToInteger<int32_t>>;
    return to == kInt64 ? kPlainKernel<uint64_t, int64_t, DoubleToInteger<int64_t>> : Kernel{};
  }
};

// The low bits of a float that is a whole number. NaN gives 0.
template <class To>
struct LowBitsOfWhole {
  static HWY_INLINE To Apply(uint32_t x, uint32_t clamps_infinity) {
    using Word = std::conditional_t<sizeof(To) == 8, uint64_t, uint32_t>;
    constexpr int32_t kWordBits = 8 * sizeof(Word);
    const int32_t exponent = static_cast<int32_t>(x >> 23 & 0xFF) - 150;
    const Word significand = (x & 0x7FFFFF) | 0x800000;
    const int32_t left = HWY_MIN(HWY_MAX(exponent, 0), kWordBits - 1);
    const Word shifted = significand << left >> HWY_MIN(HWY_MAX(-exponent, 0), 24);
    const Word magnitude = exponent < kWordBits ? shifted : 0;
    const Word sign = 0 - Word{x >> 31};
    const bool is_clamped = clamps_infinity != 0 && x << 1 == 0xFF000000;
    return static_cast<To>(is_clamped ? (std::numeric_limits<To>::max() >> 1) ^ sign : (magnitude ^ sign) - sign);
  }
};

// The upper half of a float decides a rounding with ties away from zero, once the rest has left a trace for NaN's sake.
// Where CAST_HYBRID uses its threshold, this gives the result's own value.
template <bool kIsHybrid>
struct ForHifloat8 {
  static HWY_INLINE uint32_t Apply(uint32_t x, uint32_t /*y*/) {
    const uint32_t upper = x >> 16 | ((x & 0xFFFF) != 0 ? 1 : 0);
    if constexpr (!kIsHybrid) return upper;
    const int32_t leading = static_cast<int32_t>(x >> 23 & 0xFF) - 127;
    const int32_t distance = leading < 0 ? -leading : leading;
    const int32_t kept_bits = distance < 8 ? 2 : distance < 16 ? 1 : 0;
    const bool is_below_all = leading == -23;
    const uint32_t lost = ((x & 0x7FFFFF) | 0x800000) >> (is_below_all ? 10 : 9 - kept_bits) & 0x3FFF;
    const bool rounds_up = lost >= (x & 0x3FFF);
    const uint32_t rounded = ((x >> (23 - kept_bits)) + (rounds_up ? 1 : 0)) << (7 - kept_bits);
    const uint32_t by_threshold = is_below_all && !rounds_up ? 0 : rounded;
    return distance > 3 && leading >= -23 && leading < 128 ? by_threshold : upper;
  }
};

template <class... Casts>
Kernel FirstLoopOf(Conversion conversion, const Rules& rules) {
  Kernel kernel;
  static_cast<void>((... || ((kernel = Casts::Find(conversion, rules)).run != nullptr)));
  return kernel;
}

Kernel FindFormatLoop(Conversion conversion, const Rules& rules) {
  if (IsFloat(conversion.from)) {
    return FirstLoopOf<ByteFloat<DType::kFloat8E4m3>, ByteFloat<DType::kFloat8E5m2>, DoubleCasts>(conversion, rules);
  }
  // clang-format off
  return FirstLoopOf<
      IntegerPair<int8_t, int16_t>, IntegerPair<int8_t, int32_t>,
      IntegerPair<uint8_t, uint16_t>, IntegerPair<uint8_t, uint32_t>,
      IntegerPair<int16_t, int8_t>, IntegerPair<int16_t, uint8_t>,
      IntegerPair<int16_t, int32_t>, IntegerPair<int16_t, uint32_t>,
      IntegerPair<uint16_t, uint8_t>, IntegerPair<uint16_t, uint32_t>,
      IntegerPair<int32_t, uint8_t>, IntegerPair<int32_t, uint16_t>,
      IntegerPair<uint32_t, uint8_t>, IntegerPair<uint32_t, int16_t>, IntegerPair<uint32_t, uint16_t>,
      WrappingPair<int32_t, int16_t>, WrappingPair<int64_t, int32_t>, DoubleCasts>(conversion, rules);
  // clang-format on
}

Kernel FindStepOfCast(Conversion conversion) {
  if (conversion.from != DType::kFloat32) return {};
  switch (conversion.to) {
    case DType::kInt16: return kPlainKernel<uint32_t, uint16_t, LowBitsOfWhole<uint16_t>>;
    case DType::kInt32: return kPlainKernel<uint32_t, uint32_t, LowBitsOfWhole<uint32_t>>;
    case DType::kInt64: return kPlainKernel<uint32_t, uint64_t, LowBitsOfWhole<uint64_t>>;
    case DType::kHifloat8:
      if (conversion.rounding == Rounding::kHybrid) return kPlainKernel<uint32_t, uint16_t, ForHifloat8<true>>;
      return conversion.rounding == Rounding::kNearestAway ? kPlainKernel<uint32_t, uint16_t, ForHifloat8<false>>
                                                           : Kernel{};
    default: return {};
  }
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(FindFormatLoop);
HWY_EXPORT(FindStepOfCast);

Kernel StepOfCast(Conversion conversion) {
  return SimdEnabled() ? HWY_DYNAMIC_DISPATCH(FindStepOfCast)(conversion) : Kernel{};
}

WholeLoop FormatLoopOf(Conversion conversion, const Rules& rules) {
  if (!SimdEnabled()) return {};
  return {HWY_DYNAMIC_DISPATCH(FindFormatLoop)(conversion, rules), static_cast<uint8_t>(ByteSize(conversion.to, 1)),
          static_cast<uint8_t>(ByteSize(conversion.from, 1))};
}

}  // namespace ascsim::num
#endif
