#include "numerics/interval.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ascsim::num {
namespace {

// The interval of `type` that holds a run of patterns, which may cross the top bit.
Interval FromPatterns(DType type, Interval run) {
  if (type == kMaskBits) return {run.low & ~OpenBits(run), run.low | OpenBits(run)};
  const bool crosses = ((run.low ^ run.high) & TopBit(type)) != 0;
  return crosses && (IsFloat(type) || IsSignedInteger(type)) ? WholeInterval(type) : Hull(type, run, run);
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

Interval Hull(DType type, Interval a, Interval b) {
  if (type == kMaskBits) return {a.low & b.low, a.high | b.high};
  const std::array ends = {a.low, a.high, b.low, b.high};
  if (a == b && a.is_point()) return a;
  if (std::ranges::any_of(ends, [&](uint64_t bits) { return IsNan(type, bits); })) return WholeInterval(type);
  const auto [low, high] = std::ranges::minmax(ends, {}, [&](uint64_t bits) { return PlaceOf(type, bits); });
  return {low, high};
}

Patterns PatternsOf(DType type, Interval interval) {
  const auto [low, high] = interval;
  const uint64_t top = TopBit(type);
  const auto [least, most] = std::minmax(low, high);
  if (((low ^ high) & top) == 0) return {{{least, most}}, 1};
  if (interval == WholeInterval(type)) return {{{0, top - 1}, {top, AllBits(type)}}, 2};
  if (IsFloat(type)) return {{{0, least}, {top, most}}, 2};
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
