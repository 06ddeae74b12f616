// Loops for the rarer work on integers: saturation, quotients, 64-bit products, shifts of each lane, and bounds.
#include <limits>
#include <type_traits>

#include "ascsim/kernel/numbers.h"
#include "numerics/offsets.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/integer_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"
#include "numerics/plain_loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

// NOLINTBEGIN(bugprone-signed-char-misuse): int8_t is a number here.

template <IntegerOp kOp, class T>
HWY_INLINE T Computed(T x, T y) {
  if constexpr (kOp == IntegerOp::kAdd) return x + y;
  if constexpr (kOp == IntegerOp::kSub) return x - y;
  if constexpr (kOp == IntegerOp::kMul) return x * y;
  if constexpr (kOp == IntegerOp::kAbs) return x < 0 ? -x : x;
  if constexpr (kOp == IntegerOp::kNeg) return 0 - x;
}

// For unsigned types.
template <IntegerOp kOp>
struct Wrapping {
  template <class T>
  static HWY_INLINE T Apply(T x, T y) {
    return static_cast<T>(Computed<kOp, std::common_type_t<T, uint32_t>>(x, y));
  }
};

// For at most 32 bits.
template <IntegerOp kOp>
struct Saturating {
  template <class T>
  static HWY_INLINE T Apply(T x, T y) {
    using Signed = std::conditional_t<sizeof(T) == 4, int64_t, int32_t>;
    constexpr bool kNeedsEveryBit = kOp == IntegerOp::kMul && std::is_unsigned_v<T>;
    using Wide = std::conditional_t<kNeedsEveryBit, std::make_unsigned_t<Signed>, Signed>;
    constexpr Wide kLowest = std::numeric_limits<T>::min();
    constexpr Wide kHighest = std::numeric_limits<T>::max();
    const Wide exact = Computed<kOp, Wide>(x, y);
    return static_cast<T>(exact <= kLowest ? kLowest : exact > kHighest ? kHighest : exact);
  }
};

struct WrappedDistance {
  static HWY_INLINE uint64_t Apply(uint64_t x, uint64_t y) { return static_cast<int64_t>(x - y) < 0 ? y - x : x - y; }
};

// A divisor of 0 sets every bit.
struct Quotient {
  template <class T>
  static HWY_INLINE T Apply(T x, T y) {
    constexpr auto kAllSet = static_cast<T>(-1);
    if constexpr (sizeof(T) < 8) {
      // No quotient of 32 bits is near enough to the next whole number for a double to reach it.
      using Whole = std::conditional_t<sizeof(T) == 4, int64_t, int32_t>;
      const auto quotient = static_cast<Whole>(static_cast<double>(x) / static_cast<double>(y | T{y == 0}));
      return static_cast<T>(quotient | -Whole{y == 0});
    } else {
      if (std::is_signed_v<T> && y == kAllSet) return static_cast<T>(0 - static_cast<uint64_t>(x));
      return y == 0 ? kAllSet : x / y;
    }
  }
};

struct WholeReciprocal {
  template <class T>
  static HWY_INLINE T Apply(T x, T /*y*/) {
    return x == 0 || (std::is_signed_v<T> && x == static_cast<T>(-1)) ? static_cast<T>(-1) : T{x == 1};
  }
};

// The distance is signed, and has at most 32 bits. Each shift takes two steps, as one by the whole width is undefined.
template <bool kLeft>
struct ShiftBy {
  template <class T>
  static HWY_INLINE T Apply(T x, T y) {
    using Wide = std::conditional_t<sizeof(T) == 8, T, int32_t>;
    constexpr int32_t kBits = 8 * sizeof(T);
    const auto distance = static_cast<int32_t>(static_cast<std::make_signed_t<T>>(y));
    const int32_t size = distance < -kBits || distance > kBits ? kBits : distance < 0 ? -distance : distance;
    const auto left = static_cast<T>(static_cast<std::make_unsigned_t<Wide>>(x) << size / 2 << (size - size / 2));
    const auto right = static_cast<T>(static_cast<Wide>(x) >> size / 2 >> (size - size / 2));
    return kLeft == (distance >= 0) ? left : right;
  }
};

// NOLINTEND(bugprone-signed-char-misuse)

template <class T, class Op>
void NeighboursLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  for (size_t at = 0; at < count * sizeof(T); at += kMaxStepBytes / 2) {
    T leaves[kMaxStepBytes / sizeof(T)];
    T results[kMaxStepBytes / 2 / sizeof(T)];
    LoadStep(leaves, x + 2 * at);
    for (size_t i = 0; i < sizeof(results) / sizeof(T); ++i) results[i] = Op::Apply(leaves[2 * i], leaves[2 * i + 1]);
    StoreStep(results, dst + at);
  }
}

template <class T, class Op>
constexpr Kernel kNeighboursKernel{NeighboursLoop<T, Op>, kMaxStepBytes / 2 / sizeof(T)};

void WidenBounds(OffsetBounds& bounds, const uint8_t* offsets, size_t count, uint32_t base) {
  Ints lowest = hn::Set(kI32, bounds.lowest);
  Ints highest = hn::Set(kI32, bounds.highest);
  Words any_bits = hn::Zero(kU32);
  for (size_t i = 0; i < count;) {
    const bool is_whole = i + kFloatLanes <= count;
    uint32_t one = 0;
    if (!is_whole) __builtin_memcpy(&one, offsets + i * sizeof(one), sizeof(one));
    const Words next =
        (is_whole ? LoadLanes(kU32, offsets + i * sizeof(one)) : hn::Set(kU32, one)) + hn::Set(kU32, base);
    lowest = hn::Min(lowest, hn::BitCast(kI32, next));
    highest = hn::Max(highest, hn::BitCast(kI32, next));
    any_bits |= next;
    i += is_whole ? kFloatLanes : 1;
  }
  bounds.lowest = hn::GetLane(hn::MinOfLanes(kI32, lowest));
  bounds.highest = hn::GetLane(hn::MaxOfLanes(kI32, highest));
  uint32_t lanes[kFloatLanes];
  hn::StoreU(any_bits, kU32, lanes);
  for (const uint32_t lane : lanes) bounds.any_bits |= lane;
}

template <class T, IntegerOp... kOps>
void AddSaturating(Kernels& kernels) {
  ((kernels.saturating[kOps][kDTypeOf<T>] = kPlainKernel<T, T, Saturating<kOps>>), ...);
}

template <class T>
void AddLoopsOf(Kernels& kernels) {
  using enum IntegerOp;
  using Unsigned = std::make_unsigned_t<T>;
  constexpr DType kType = kDTypeOf<T>;
  if constexpr (sizeof(T) < 8) AddSaturating<T, kAdd, kSub>(kernels);
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4) AddSaturating<T, kMul>(kernels);
  if constexpr (std::is_signed_v<T> && sizeof(T) < 8) AddSaturating<T, kAbs, kNeg>(kernels);
  if constexpr (std::is_signed_v<T>) kernels.wrapping[kNeg][kType] = kPlainKernel<Unsigned, Unsigned, Wrapping<kNeg>>;
  if constexpr (sizeof(T) > 1) kernels.wrapping[kDiv][kType] = kPlainKernel<T, T, Quotient>;
  if constexpr (sizeof(T) >= 4) kernels.pairs[BinaryOp::kAdd][kType] = kNeighboursKernel<Unsigned, Wrapping<kAdd>>;
  if constexpr (sizeof(T) == 4) {
    kernels.saturating_pairs[kType] = kNeighboursKernel<T, Saturating<kAdd>>;
  } else {
    kernels.wrapping[kShiftLeft][kType] = kPlainKernel<T, T, ShiftBy<true>>;
    kernels.wrapping[kShiftRight][kType] = kPlainKernel<T, T, ShiftBy<false>>;
  }
  if constexpr (sizeof(T) == 8) {
    kernels.binary[BinaryOp::kMul][kType] = kPlainKernel<Unsigned, Unsigned, Wrapping<kMul>>;
    kernels.wrapping[kReciprocal][kType] = kPlainKernel<T, T, WholeReciprocal>;
  }
}

template <class... Signed>
void AddLoopsOfWidths(Kernels& kernels) {
  ((AddLoopsOf<Signed>(kernels), AddLoopsOf<std::make_unsigned_t<Signed>>(kernels)), ...);
}

void AddIntegers(Kernels& kernels) {
  AddLoopsOfWidths<int8_t, int16_t, int32_t, int64_t>(kernels);
  kernels.wrapping[IntegerOp::kAbsSub][DType::kInt64] = kPlainKernel<uint64_t, uint64_t, WrappedDistance>;
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddIntegers);
HWY_EXPORT(WidenBounds);

void OffsetBounds::Add(const void* offsets, size_t count, uint32_t base) {
  ActiveKernels();  // It chooses the target.
  HWY_DYNAMIC_DISPATCH(WidenBounds)(*this, static_cast<const uint8_t*>(offsets), count, base);
}

void AddIntegerKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddIntegers)(kernels); }

}  // namespace ascsim::num
#endif
