// The loops of interval.h. They rank elements as signed integers and have no branches, so the compiler vectorises them
// for each target.
#include <limits>
#include <type_traits>

#include "numerics/interval_loops.h"
#include "numerics/kernels.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/interval_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

template <class T>
struct Loops {
  using Unsigned = std::make_unsigned_t<T>;
  static constexpr T kMost = std::numeric_limits<T>::max();
  static constexpr T kSign = std::numeric_limits<T>::min();

  struct Order {
    explicit Order(DType type)
        : mirror(IsFloat(type) ? kMost : 0),
          bias(IsFloat(type) || IsSignedInteger(type) ? 0 : kSign),
          infinity(IsFloat(type) ? static_cast<T>(FloatFormatOf(type).infinity()) : kMost) {}

    // It is its own inverse.
    HWY_INLINE T Rank(T bits) const { return bits ^ (bits >> (8 * sizeof(T) - 1) & mirror) ^ bias; }
    HWY_INLINE T IsNan(T bits) const { return (bits & kMost) > infinity ? -1 : 0; }
    HWY_INLINE T IsWhole(T low, T high) const {
      return low == static_cast<T>(infinity | kSign) && high == infinity ? mirror : 0;
    }

    // Of a float that is finite and not zero. It stays finite, and keeps its sign.
    HWY_INLINE T Step(T bits, T steps) const {
      const T magnitude = bits & kMost;
      const T outward = bits < 0 ? -steps : steps;
      const T moved = Least(Most(outward, -magnitude), infinity - 1 - magnitude) + magnitude;
      return magnitude == 0 || magnitude >= infinity ? bits : (bits & kSign) | moved;
    }

    T mirror;
    T bias;
    T infinity;
  };

  static HWY_INLINE T Least(T a, T b) { return a < b ? a : b; }
  static HWY_INLINE T Most(T a, T b) { return a < b ? b : a; }

  static HWY_INLINE T Get(const void* data, size_t i) {
    T value;
    __builtin_memcpy(&value, static_cast<const char*>(data) + i * sizeof(T), sizeof(T));
    return value;
  }
  static HWY_INLINE void Put(void* data, size_t i, T value) {
    __builtin_memcpy(static_cast<char*>(data) + i * sizeof(T), &value, sizeof(T));
  }

  static bool Settle(DType type, void* HWY_RESTRICT low, void* HWY_RESTRICT high, size_t count) {
    const Order order(type);
    T any_whole = 0;
    for (size_t i = 0; i < count; ++i) {
      const T a = Get(low, i);
      const T b = Get(high, i);
      const T whole = order.IsNan(a) ^ order.IsNan(b);
      const T least = order.Rank(Least(order.Rank(a), order.Rank(b)));
      const T most = order.IsNan(a) != 0 ? least : order.Rank(Most(order.Rank(a), order.Rank(b)));
      Put(low, i, whole != 0 ? order.infinity | kSign : least);
      Put(high, i, whole != 0 ? order.infinity : most);
      any_whole |= whole | order.IsWhole(least, most);
    }
    return any_whole != 0;
  }

  static void Extend(DType type, void* HWY_RESTRICT low, void* HWY_RESTRICT high, const void* HWY_RESTRICT x,
                     size_t count) {
    const Order order(type);
    for (size_t i = 0; i < count; ++i) {
      const T rank = order.Rank(Get(x, i));
      Put(low, i, order.Rank(Least(order.Rank(Get(low, i)), rank)));
      Put(high, i, order.Rank(Most(order.Rank(Get(high, i)), rank)));
    }
  }

  static void Lean(DType type, void* dst, const void* x, size_t count, int steps) {
    const Order order(type);
    if (dst != x) __builtin_memcpy(dst, x, count * sizeof(T));
    for (size_t i = 0; i < count; ++i) Put(dst, i, order.Step(Get(dst, i), steps));
  }

  static void Widen(DType type, void* low, void* high, const void* operand, size_t count, uint32_t steps,
                    bool flushes) {
    const Order order(type);
    const auto by = static_cast<T>(steps);
    if (!IsFloat(type)) {
      for (size_t i = 0; i < count; ++i) {
        Put(low, i, order.Rank(Most(order.Rank(Get(low, i)), kSign + by) - by));
        Put(high, i, order.Rank(Least(order.Rank(Get(high, i)), kMost - by) + by));
      }
      return;
    }
    const T kept = flushes ? static_cast<T>(FloatFormatOf(type).smallest_normal()) : 0;
    for (size_t i = 0; i < count; ++i) {
      const T size = Get(operand, i) & kMost;
      const T underflow = size != 0 && size < order.infinity ? by : 0;
      const T a = order.Step(Get(low, i), -by);
      const T b = order.Step(Get(high, i), by);
      Put(low, i, a == kSign ? kSign | underflow : a > 0 && a < kept ? 0 : a);
      Put(high, i, b == 0 ? underflow : b < 0 && (b & kMost) < kept ? kSign : b);
    }
  }

  static void EitherZero(DType /*type*/, void* HWY_RESTRICT low, void* HWY_RESTRICT high,
                         const void* HWY_RESTRICT operand, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const T sign = Get(operand, i) & kSign;
      const T a = Get(low, i);
      const T b = Get(high, i);
      Put(low, i, a == 0 ? sign : a);
      Put(high, i, b == kSign ? 0 : b);
    }
  }

  static bool NearestZero(DType type, void* HWY_RESTRICT dst, const void* low, const void* high, size_t count) {
    const Order order(type);
    const T zero = order.Rank(0);
    T has_both_signs = 0;
    for (size_t i = 0; i < count; ++i) {
      const T a = order.Rank(Get(low, i));
      const T b = order.Rank(Get(high, i));
      Put(dst, i, order.Rank(Least(Most(a, zero), b)));
      has_both_signs |= a < zero && b >= zero ? 1 : 0;
    }
    return has_both_signs != 0;
  }

  static uint64_t Sure(DType type, const void* low, const void* high, size_t count, bool smallest) {
    const Order order(type);
    const T flip = smallest ? -1 : 0;
    const void* ends = smallest ? high : low;
    T best = kSign;
    for (size_t i = 0; i < count; ++i) best = Most(best, order.Rank(Get(ends, i)) ^ flip);
    return static_cast<Unsigned>(best ^ flip ^ kSign);
  }

  static size_t Contenders(DType type, const void* low, const void* high, size_t count, bool smallest, uint64_t place) {
    const Order order(type);
    const T flip = smallest ? -1 : 0;
    const void* ends = smallest ? low : high;
    const T sure = static_cast<T>(place) ^ kSign ^ flip;
    uint32_t found = 0;
    for (size_t i = 0; i < count; ++i) found += (order.Rank(Get(ends, i)) ^ flip) >= sure ? 1 : 0;
    return found;
  }

  static bool Measure(DType type, void* HWY_RESTRICT below, void* HWY_RESTRICT above, const void* value,
                      const void* low, const void* high, size_t count) {
    const Order order(type);
    T raised = 0;
    for (size_t i = 0; i < count; ++i) {
      const T x = Get(value, i);
      const T a = Get(low, i);
      const T b = Get(high, i);
      const T nan = order.IsNan(x);
      const T whole = (nan ^ order.IsNan(a)) | (nan ^ order.IsNan(b)) | order.IsWhole(a, b);
      const T rank = order.Rank(x);
      const T least = whole != 0 ? kSign : nan != 0 ? rank : Least(order.Rank(a), rank);
      const T most = whole != 0 ? kMost : nan != 0 ? rank : Most(order.Rank(b), rank);
      const Unsigned down = static_cast<Unsigned>(rank) - static_cast<Unsigned>(least);
      const Unsigned up = static_cast<Unsigned>(most) - static_cast<Unsigned>(rank);
      const auto old_down = static_cast<Unsigned>(Get(below, i));
      const auto old_up = static_cast<Unsigned>(Get(above, i));
      raised |= (down > old_down ? 1 : 0) | (up > old_up ? 1 : 0);
      Put(below, i, static_cast<T>(down > old_down ? down : old_down));
      Put(above, i, static_cast<T>(up > old_up ? up : old_up));
    }
    return raised != 0;
  }

  static constexpr IntervalLoops kAll = {Settle,      Extend, Lean,       Widen,  EitherZero,
                                         NearestZero, Sure,   Contenders, Measure};
};

const IntervalLoops* IntervalLoopsHere(uint32_t width) {
  return width == 32   ? &Loops<int32_t>::kAll
         : width == 16 ? &Loops<int16_t>::kAll
         : width == 64 ? &Loops<int64_t>::kAll
                       : &Loops<int8_t>::kAll;
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {
namespace {

HWY_EXPORT(IntervalLoopsHere);

const IntervalLoops& LoopsFor(DType type) {
  if (IsTinyFloat(type)) return IntervalLoopsOfTinyFloats();
  if (IsComplex(type)) return IntervalLoopsOfComplex();
  if (SimdEnabled()) return *HWY_DYNAMIC_DISPATCH(IntervalLoopsHere)(BitWidth(type));
  return *HWY_STATIC_DISPATCH(IntervalLoopsHere)(BitWidth(type));
}

size_t WholeByteCount(DType type, size_t count) { return BitWidth(type) < 8 ? 0 : count; }

}  // namespace

bool SettleSpan(DType type, void* low, void* high, size_t count) {
  return LoopsFor(type).settle(type, low, high, WholeByteCount(type, count));
}

void ExtendSpan(DType type, void* low, void* high, const void* x, size_t count) {
  LoopsFor(type).extend(type, low, high, x, WholeByteCount(type, count));
}

void LeanSpan(DType type, void* dst, const void* x, size_t count, int steps) {
  if (steps != 0 && IsFloat(type)) LoopsFor(type).lean(type, dst, x, count, steps);
}

void WidenSpan(DType type, void* low, void* high, const void* operand, size_t count, uint32_t steps, bool flushes) {
  LoopsFor(type).widen(type, low, high, operand, WholeByteCount(type, count), steps, flushes);
}

void EitherZeroSpan(DType type, void* low, void* high, const void* operand, size_t count) {
  LoopsFor(type).either_zero(type, low, high, operand, count);
}

bool NearestZeroSpan(DType type, void* dst, const void* low, const void* high, size_t count) {
  return LoopsFor(type).nearest_zero(type, dst, low, high, WholeByteCount(type, count));
}

uint64_t SurePlace(DType type, const void* low, const void* high, size_t count, bool smallest) {
  return LoopsFor(type).sure_place(type, low, high, count, smallest);
}

size_t CountContenders(DType type, const void* low, const void* high, size_t count, bool smallest, uint64_t place) {
  return LoopsFor(type).count_contenders(type, low, high, count, smallest, place);
}

bool MeasureSpan(DType type, void* below, void* above, const void* value, const void* low, const void* high,
                 size_t count) {
  return LoopsFor(type).measure(type, below, above, value, low, high, WholeByteCount(type, count));
}

}  // namespace ascsim::num
#endif
