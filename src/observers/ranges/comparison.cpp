// A comparison gives the bits that are surely set, and those that may be.
#include <algorithm>
#include <cstring>

#include "isa/vector/lanewise.h"
#include "observers/ranges/follow.h"

namespace ascsim::ranges {
namespace {

using Bits = std::vector<uint8_t>;

template <typename Logic>
Bits Combined(Bits a, const Bits& b, Logic logic) {
  std::ranges::transform(a, b, a.begin(), logic);
  return a;
}

}  // namespace

void FollowComparison(Step& step) {
  using enum Comparison;
  const isa::Plan& plan = step.plan();
  const auto& compare = plan.As<VectorInstruction>();
  step.ViewSourcesAsTheyAreRead();
  step.Open(false);
  const ByteRange results = plan.accesses.back().extent;
  const bool is_with_itself =
      isa::AreSameLanes(isa::GridOf(plan, compare.lanes, BitWidth(compare.src0.type)), compare.src0, compare.src1);

  // With the first source at this end, and the second at the other.
  const auto holds = [&](Comparison comparison, End end) {
    Bits bits(results.size());
    const End other = is_with_itself ? end : end == End::kLow ? End::kHigh : End::kLow;
    isa::Plan& moved = step.Moved([&](const Place& place) {
      if (place.is_written) return reinterpret_cast<uintptr_t>(bits.data()) - results.begin;
      return step.Shift(place, place.operand == &compare.src0 ? end : other);
    });
    Editable<VectorInstruction>(moved).mode = static_cast<uint8_t>(comparison);
    step.Run(moved);
    return bits;
  };
  const auto mode = static_cast<Comparison>(compare.mode);
  const Bits at_low = holds(mode, End::kLow);
  const Bits at_high = holds(mode, End::kHigh);
  Bits sure = Combined(at_low, at_high, std::bit_and());
  Bits possible = Combined(at_low, at_high, std::bit_or());
  if (mode == kEqual)
    possible = Combined(holds(kLessEqual, End::kLow), holds(kGreaterEqual, End::kHigh), std::bit_and());
  if (mode == kNotEqual) sure = Combined(holds(kLess, End::kHigh), holds(kGreater, End::kLow), std::bit_or());

  const bool has_open_bits = step.bound != nullptr && step.bound->kind == Bound::Kind::kInactiveBits;
  const bool holds_for_nan = mode == kNotEqual && plan.soc->numerics.nan_is_unequal && IsFloat(compare.src0.type);
  if (has_open_bits || (step.sources() & kMayBeWhole) != 0) {
    ForEachLane(plan, [&](const isa::Lane& lane) {
      const auto is_whole = [&](const isa::Elements& x) { return step.Read(x) == num::WholeInterval(x.type); };
      if (lane.sources.empty() ? !has_open_bits : std::ranges::none_of(lane.sources, is_whole)) return;
      const uint64_t bit = lane.result.position - 8 * results.begin;
      sure[bit / 8] &= ~(1U << bit % 8);
      if (lane.sources.empty() || holds_for_nan) possible[bit / 8] |= 1U << bit % 8;
    });
  }
  const RangeMemory& memory = *step.PlaceOf(compare.dst).memory;
  std::ranges::copy(sure, memory.At(End::kLow, results.begin));
  std::ranges::copy(possible, memory.At(End::kHigh, results.begin));
  step.result |= ViewOf(num::kMaskBits);
}

}  // namespace ascsim::ranges
