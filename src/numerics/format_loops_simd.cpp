#include <algorithm>
#include <cstring>
#include <limits>

#include "ascsim/kernel/numbers.h"
#include "numerics/format_loops.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/format_loops_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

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

// The compiler vectorises a step, as its length is fixed and its arrays do not overlap.
template <class From, class To>
struct IntegerPair {
  static constexpr size_t kStep = 16;
  static constexpr auto kLowest =
      static_cast<From>(std::max<int64_t>(std::numeric_limits<From>::min(), std::numeric_limits<To>::min()));
  static constexpr auto kHighest =
      static_cast<From>(std::min<int64_t>(std::numeric_limits<From>::max(), std::numeric_limits<To>::max()));

  template <bool kClamps>
  static void Loop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
    for (size_t first = 0; first < count; first += kStep) {
      From values[kStep];
      To results[kStep];
      std::memcpy(values, x + first * sizeof(From), sizeof(values));
      for (size_t i = 0; i < kStep; ++i) {
        const From value = values[i];
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
        results[i] = static_cast<To>(!kClamps           ? value
                                     : value < kLowest  ? kLowest
                                     : value > kHighest ? kHighest
                                                        : value);
      }
      std::memcpy(dst + first * sizeof(To), results, sizeof(results));
    }
  }

  static Kernel Find(Conversion conversion, const Rules& rules) {
    if (conversion.from != kDTypeOf<From> || conversion.to != kDTypeOf<To>) return {};
    return {rules.clamp_casts ? Loop<true> : Loop<false>, kStep};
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
    return FirstLoopOf<ByteFloat<DType::kFloat8E4m3>, ByteFloat<DType::kFloat8E5m2>>(conversion, rules);
  }
  // clang-format off
  return FirstLoopOf<
      IntegerPair<int8_t, int16_t>, IntegerPair<int8_t, int32_t>,
      IntegerPair<uint8_t, uint16_t>, IntegerPair<uint8_t, uint32_t>,
      IntegerPair<int16_t, uint8_t>, IntegerPair<int16_t, int32_t>, IntegerPair<int16_t, uint32_t>,
      IntegerPair<uint16_t, uint8_t>, IntegerPair<uint16_t, uint32_t>,
      IntegerPair<int32_t, uint8_t>, IntegerPair<int32_t, uint16_t>,
      IntegerPair<uint32_t, uint8_t>, IntegerPair<uint32_t, int16_t>, IntegerPair<uint32_t, uint16_t>>(conversion, rules);
  // clang-format on
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(FindFormatLoop);

WholeLoop FormatLoopOf(Conversion conversion, const Rules& rules) {
  if (!SimdEnabled()) return {};
  return {HWY_DYNAMIC_DISPATCH(FindFormatLoop)(conversion, rules), static_cast<uint8_t>(ByteSize(conversion.to, 1)),
          static_cast<uint8_t>(ByteSize(conversion.from, 1))};
}

}  // namespace ascsim::num
#endif
