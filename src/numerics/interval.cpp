#include "numerics/interval.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ascsim::num {
namespace {

bool HasSign(DType type) { return IsFloat(type) ? FloatFormatOf(type).has_sign : IsSignedInteger(type); }

// The least runs that hold the patterns of each sign.
Patterns PatternsOfHifloat8(Interval interval) {
  constexpr DType kType = DType::kHifloat8;
  std::array<Interval, 2> by_sign = {{{UINT64_MAX, 0}, {UINT64_MAX, 0}}};
  const uint64_t first = interval == WholeInterval(kType) ? 0 : PlaceOf(kType, interval.low);
  const uint64_t last = PlaceOf(kType, interval.high);
  for (uint64_t place = std::min(first, last); place <= std::max(first, last); ++place) {
    const uint64_t bits = BitsAtPlace(kType, place);
    Interval& run = by_sign[bits >> 7];
    run = {std::min(run.low, bits), std::max(run.high, bits)};
  }
  Patterns patterns = {};
  for (const Interval& run : by_sign) {
    if (run.low <= run.high) patterns.runs[patterns.count++] = run;
  }
  return patterns;
}

// The interval of `type` that holds a run of patterns, which may cross the top bit.
Interval FromPatterns(DType type, Interval run) {
  if (type == kMaskBits) return {run.low & ~OpenBits(run), run.low | OpenBits(run)};
  if (type == DType::kHifloat8) {
    Interval hull = {run.low, run.low};
    for (uint64_t bits = run.low + 1; bits <= run.high; ++bits) hull = Hull(type, hull, {bits, bits});
    return hull;
  }
  const bool crosses = ((run.low ^ run.high) & TopBit(type)) != 0;
  return crosses && HasSign(type) ? WholeInterval(type) : Hull(type, run, run);
}

Interval WithSameWidth(DType from, DType to, Interval interval) {
  const Patterns patterns = PatternsOf(from, interval);
  return Hull(to, FromPatterns(to, patterns.runs[0]), FromPatterns(to, patterns.runs[patterns.count - 1]));
}

// For eight bytes. Each element becomes one run of patterns, and those are cut or joined to the new width.
Interval WithOtherWidth(DType from, DType to, Interval word) {
  const auto part = [](Interval whole, DType type, uint32_t shift) {
    return Interval{whole.low >> shift & AllBits(type), whole.high >> shift & AllBits(type)};
  };
  Interval runs = {0, 0};
  for (uint32_t shift = 0; shift < 64; shift += BitWidth(from)) {
    const Patterns patterns = PatternsOf(from, part(word, from, shift));
    runs.low |= patterns.runs[0].low << shift;
    runs.high |= patterns.runs[patterns.count - 1].high << shift;
  }
  Interval result = {0, 0};
  for (uint32_t shift = 0; shift < 64; shift += BitWidth(to)) {
    const uint32_t first = shift - shift % BitWidth(from);
    const bool is_below_a_carry = OpenBits(part(runs, from, first)) >> (shift - first) > AllBits(to);
    const Interval piece = FromPatterns(to, is_below_a_carry ? Interval{0, AllBits(to)} : part(runs, to, shift));
    result.low |= piece.low << shift;
    result.high |= piece.high << shift;
  }
  return result;
}

}  // namespace

const TaperedOrder& OrderOfHifloat8() {
  static const TaperedOrder order = [] {
    TaperedOrder made{};
    std::iota(made.bits.begin(), made.bits.end(), 0);
    std::ranges::sort(made.bits, {}, [](uint8_t bits) {
      return IsNan(DType::kHifloat8, bits) ? std::pair(0, 0.0) : std::pair(1, ToDouble(DType::kHifloat8, bits));
    });
    for (size_t place = 0; place < made.bits.size(); ++place) made.places[made.bits[place]] = place;
    return made;
  }();
  return order;
}

Interval Hull(DType type, Interval a, Interval b) {
  if (type == kMaskBits) return {a.low & b.low, a.high | b.high};
  const std::array ends = {a.low, a.high, b.low, b.high};
  if (a == b && a.is_point()) return a;
  if (std::ranges::any_of(ends, [&](uint64_t bits) { return IsNan(type, bits); })) return WholeInterval(type);
  const auto [low, high] = std::ranges::minmax(ends, {}, [&](uint64_t bits) { return PlaceOf(type, bits); });
  return {low, high};
}

Patterns PatternsOf(DType type, Interval interval) {
  if (type == DType::kHifloat8) return PatternsOfHifloat8(interval);
  const auto [low, high] = interval;
  const uint64_t top = TopBit(type);
  const auto [least, most] = std::minmax(low, high);
  if (((low ^ high) & top) == 0) return {{{least, most}}, 1};
  if (interval == WholeInterval(type)) return {{{0, top - 1}, {top, AllBits(type)}}, 2};
  if (IsFloat(type) && HasSign(type)) return {{{0, least}, {top, most}}, 2};
  if (IsSignedInteger(type)) return {{{0, least}, {most, AllBits(type)}}, 2};
  return {{{least, top - 1}, {top, most}}, 2};
}

bool IsTooWide(DType type, uint64_t value, Interval interval, double typical) {
  const uint64_t steps = PlaceOf(type, interval.high) - PlaceOf(type, interval.low);
  if (steps <= MostHarmlessSteps(type)) return false;
  const double width = ToDouble(type, interval.high) - ToDouble(type, interval.low);
  return !std::isfinite(width) || 4 * width > std::max(std::abs(ToDouble(type, value)), typical);
}

void ReinterpretSpan(DType from, DType to, void* low, void* high, size_t bytes) {
  const bool has_same_width = BitWidth(from) == BitWidth(to);
  const DType unit = has_same_width ? from : DType::kUint64;
  for (size_t i = 0; i < bytes * 8 / BitWidth(unit); ++i) {
    const Interval old = {LoadElement(unit, low, i), LoadElement(unit, high, i)};
    if (old.is_point()) continue;
    const Interval made = has_same_width ? WithSameWidth(from, to, old) : WithOtherWidth(from, to, old);
    StoreElement(unit, low, i, made.low);
    StoreElement(unit, high, i, made.high);
  }
}

}  // namespace ascsim::num
