// Intervals of elements. Both ends are bits of the element's type, and -0 lies below +0.
//
// A NaN that is certain has it at both ends. The whole interval of a float, from -infinity to +infinity, also holds
// NaN. So does that of a float without infinities, from its lowest number to its highest.
#pragma once

#include <array>
#include <cstddef>

#include "numerics/elements.h"

namespace ascsim::num {

// Stands for the bits of a mask. Its low end has the bits that are surely set, and its high end those that may be.
inline constexpr DType kMaskBits = DType::kOpaque;

struct Interval {
  bool operator==(const Interval&) const = default;
  constexpr bool is_point() const { return low == high; }

  uint64_t low;
  uint64_t high;
};

constexpr uint64_t TopBit(DType type) { return AllBits(type) / 2 + 1; }

// The bit patterns of hifloat8 in their order, which starts with NaN, and the place of each.
struct TaperedOrder {
  std::array<uint8_t, 256> bits;
  std::array<uint8_t, 256> places;
};
const TaperedOrder& OrderOfHifloat8();

// An element's place among all the bit patterns of its type, from 0 up. NaNs lie beyond the infinities.
constexpr uint64_t PlaceOf(DType type, uint64_t bits) {
  if (type == DType::kHifloat8) return OrderOfHifloat8().places[bits & 0xFF];
  if (type == DType::kFloat8E8m0) return bits;
  if (IsFloat(type) && (bits & TopBit(type)) != 0) return ~bits & AllBits(type);
  return IsFloat(type) || IsSignedInteger(type) ? bits ^ TopBit(type) : bits;
}

constexpr uint64_t BitsAtPlace(DType type, uint64_t place) {
  if (type == DType::kHifloat8) return OrderOfHifloat8().bits[place & 0xFF];
  if (type == DType::kFloat8E8m0) return place;
  if (IsFloat(type) && (place & TopBit(type)) == 0) return ~place & AllBits(type);
  return IsFloat(type) || IsSignedInteger(type) ? place ^ TopBit(type) : place;
}

constexpr Interval WholeInterval(DType type) {
  if (!IsFloat(type)) return {BitsAtPlace(type, 0), BitsAtPlace(type, AllBits(type))};
  const FloatFormat& format = FloatFormatOf(type);
  const uint64_t highest = format.has_infinity() ? format.infinity() : format.largest();
  return {format.has_sign ? highest | format.sign() : 0, highest};
}

// The least interval that holds both. The ends of each may be in either order.
Interval Hull(DType type, Interval a, Interval b);

// An interval as runs of bit patterns, each in unsigned order and with one top bit.
struct Patterns {
  const Interval* begin() const { return runs; }
  const Interval* end() const { return runs + count; }

  Interval runs[2];
  size_t count;
};
Patterns PatternsOf(DType type, Interval interval);

// The bits in which the patterns of a run may differ.
constexpr uint64_t OpenBits(Interval run) {
  return run.is_point() ? 0 : ~uint64_t{0} >> __builtin_clzll(run.low ^ run.high);
}

// Whether an interval is too wide to test anything: it spans over a quarter of its element's magnitude, and of the
// `typical` one among its neighbours. One step is never too wide, as a rounding may always flip.
bool IsTooWide(DType type, uint64_t value, Interval interval, double typical);

// No interval of so few steps is too wide.
constexpr uint64_t MostHarmlessSteps(DType type) {
  return IsFloat(type) && !IsTinyFloat(type) ? FloatFormatOf(type).hidden_bit() / 8 : 1;
}

// The calls below take the two ends of `count` intervals. Elements of less than a byte are left alone.

// Changes them into intervals of another type that hold the same bit patterns. `bytes` is a multiple of 8.
void ReinterpretSpan(DType from, DType to, void* low, void* high, size_t bytes);

// Puts the ends in order, and makes an interval whole if just one end is NaN. Returns whether a float is whole.
bool SettleSpan(DType type, void* low, void* high, size_t count);

// Makes them hold `x` too. They have to be settled afterwards.
void ExtendSpan(DType type, void* low, void* high, const void* x, size_t count);

// Leant for each element. `dst` may be `x`, and must be if nothing moves.
void LeanSpan(DType type, void* dst, const void* x, size_t count, int steps);

// Moves the ends apart by `steps`, as Leant does. A zero that may be an underflow also moves: that is where the
// operand, which has this type too, is neither zero nor infinite. With `flushes`, a subnormal may be zero.
void WidenSpan(DType type, void* low, void* high, const void* operand, size_t count, uint32_t steps, bool flushes);

// Where `operand` is negative, a zero at an end becomes the zero that lies further out.
void EitherZeroSpan(DType type, void* low, void* high, const void* operand, size_t count);

// Writes the member of each interval that is nearest to zero. Returns whether any interval has both signs.
bool NearestZeroSpan(DType type, void* dst, const void* low, const void* high, size_t count);

// The highest of the low ends as a place, or with `smallest` the lowest of the high ends.
uint64_t SurePlace(DType type, const void* low, const void* high, size_t count, bool smallest);

// How many of the intervals reach that place.
size_t CountContenders(DType type, const void* low, const void* high, size_t count, bool smallest, uint64_t place);

// Raises `below` and `above`, unsigned numbers of the type's width, to the steps from `value` to each end. If NaN is in
// doubt, that is all the steps that there are. Returns whether one was raised.
bool MeasureSpan(DType type, void* below, void* above, const void* value, const void* low, const void* high,
                 size_t count);

}  // namespace ascsim::num
