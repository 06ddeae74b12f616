// Intervals of the types whose bits are in the order of neither an integer nor an IEEE 754 float.
#include "numerics/interval_loops.h"

namespace ascsim::num {
namespace {

template <class Result, class... Parameters>
Result FailWithoutRanges(DType type, Parameters... /*parameters*/) {
  FailWithout(type, "ranges through this instruction");
}

// Replaces each interval by change(interval, index).
template <class Change>
void ChangeIntervals(DType type, void* low, void* high, size_t count, Change change) {
  for (size_t i = 0; i < count; ++i) {
    const Interval changed = change(Interval{LoadElement(type, low, i), LoadElement(type, high, i)}, i);
    StoreElement(type, low, i, changed.low);
    StoreElement(type, high, i, changed.high);
  }
}

bool SettleTinyFloats(DType type, void* low, void* high, size_t count) {
  bool any_whole = false;
  ChangeIntervals(type, low, high, count, [&](Interval ends, size_t /*index*/) {
    const Interval settled = Hull(type, ends, ends);
    any_whole |= settled == WholeInterval(type);
    return settled;
  });
  return any_whole;
}

void ExtendTinyFloats(DType type, void* low, void* high, const void* x, size_t count) {
  ChangeIntervals(type, low, high, count, [&](Interval ends, size_t i) {
    return Hull(type, ends, {LoadElement(type, x, i), LoadElement(type, x, i)});
  });
}

void WidenTinyFloats(DType type, void* low, void* high, const void* /*operand*/, size_t count, uint32_t steps,
                     bool /*flushes*/) {
  const uint64_t lowest = PlaceOf(type, WholeInterval(type).low);
  const uint64_t highest = PlaceOf(type, WholeInterval(type).high);
  ChangeIntervals(type, low, high, count, [&](Interval ends, size_t /*index*/) {
    if (IsNan(type, ends.low)) return ends;
    return Interval{BitsAtPlace(type, std::max(PlaceOf(type, ends.low), lowest + steps) - steps),
                    BitsAtPlace(type, std::min(PlaceOf(type, ends.high) + steps, highest))};
  });
}

bool MeasureTinyFloats(DType type, void* below, void* above, const void* value, const void* low, const void* high,
                       size_t count) {
  bool raised = false;
  ChangeIntervals(DType::kUint8, below, above, count, [&](Interval steps, size_t i) {
    const uint64_t x = LoadElement(type, value, i);
    const Interval hull = Hull(type, {LoadElement(type, low, i), LoadElement(type, high, i)}, {x, x});
    const bool is_whole = hull == WholeInterval(type);
    const uint64_t down = PlaceOf(type, x) - (is_whole ? 0 : PlaceOf(type, hull.low));
    const uint64_t up = (is_whole ? AllBits(type) : PlaceOf(type, hull.high)) - PlaceOf(type, x);
    raised |= down > steps.low || up > steps.high;
    return Interval{std::max(steps.low, down), std::max(steps.high, up)};
  });
  return raised;
}

// Complex numbers have no order, so one that is in doubt may be anything.
bool SettleComplex(DType type, void* low, void* high, size_t count) {
  ChangeIntervals(type, low, high, count,
                  [&](Interval ends, size_t /*index*/) { return ends.is_point() ? ends : WholeInterval(type); });
  return false;
}

void EitherZeroOfComplex(DType type, void* low, void* high, const void* operand, size_t count) {
  EitherZeroSpan(PartOf(type), low, high, operand, 2 * count);
  SettleComplex(type, low, high, count);
}

constexpr IntervalLoops kNoIntervalLoops = {FailWithoutRanges, FailWithoutRanges, FailWithoutRanges,
                                            FailWithoutRanges, FailWithoutRanges, FailWithoutRanges,
                                            FailWithoutRanges, FailWithoutRanges, FailWithoutRanges};

}  // namespace

const IntervalLoops& IntervalLoopsOfTinyFloats() {
  static constexpr IntervalLoops kLoops = [] {
    IntervalLoops loops = kNoIntervalLoops;
    loops.settle = SettleTinyFloats;
    loops.extend = ExtendTinyFloats;
    loops.widen = WidenTinyFloats;
    loops.measure = MeasureTinyFloats;
    return loops;
  }();
  return kLoops;
}

const IntervalLoops& IntervalLoopsOfComplex() {
  static constexpr IntervalLoops kLoops = [] {
    IntervalLoops loops = kNoIntervalLoops;
    loops.settle = SettleComplex;
    loops.either_zero = EitherZeroOfComplex;
    return loops;
  }();
  return kLoops;
}

}  // namespace ascsim::num
