// Instructions that keep the order of their data are simply run on each end.
#include <algorithm>

#include "isa/element.h"
#include "isa/vector/reduce.h"
#include "observers/ranges/follow.h"

namespace ascsim::ranges {
namespace {

using Corrections = std::vector<std::pair<isa::Elements, num::Interval>>;

// Calls visit(source, index) for each value that feeds a lane.
template <typename Visit>
void ForEachValue(const isa::Lane& lane, Visit&& visit) {
  for (const isa::Elements& source : lane.sources) {
    for (uint32_t i = 0; i < source.count; ++i) visit(source, i);
  }
}

// The ends of a whole interval do not show its NaN, and a quantisation word has no order.
void FindWholeResults(Step& step, Corrections& corrections) {
  ForEachLane(step.plan(), [&](const isa::Lane& lane) {
    bool is_whole = false;
    ForEachValue(lane, [&](const isa::Elements& source, uint32_t i) {
      const num::Interval value = step.Read(source, i);
      is_whole |= IsFloat(source.type) ? value == num::WholeInterval(source.type) && IsFloat(lane.result.type)
                                       : source.width == 64 && !value.is_point();
    });
    if (is_whole) corrections.emplace_back(lane.result, num::WholeInterval(lane.result.type));
  });
}

// A sum of integers that may wrap can be anything.
void FindWrappedSums(Step& step, Corrections& corrections) {
  ForEachLane(step.plan(), [&](const isa::Lane& lane) {
    num::Int128 low = 0;
    num::Int128 high = 0;
    ForEachValue(lane, [&](const isa::Elements& source, uint32_t i) {
      const num::Interval value = step.Read(source, i);
      low += num::IntegerValue(source.type, value.low);
      high += num::IntegerValue(source.type, value.high);
    });
    const DType type = lane.result.type;
    const num::Interval whole = num::WholeInterval(type);
    if (low != high && (low < num::IntegerValue(type, whole.low) || high > num::IntegerValue(type, whole.high)))
      corrections.emplace_back(lane.result, whole);
  });
}

bool HasRivals(const RangeMemory& memory, const isa::Lane& lane, bool smallest) {
  if (!IsFloat(lane.sources.front().type)) return true;
  const auto ends = [&](const isa::Elements& run, End end) { return memory.At(end, run.position / 8); };
  uint64_t sure = smallest ? UINT64_MAX : 0;
  for (const isa::Elements& run : lane.sources) {
    const uint64_t place = num::SurePlace(run.type, ends(run, End::kLow), ends(run, End::kHigh), run.count, smallest);
    sure = smallest ? std::min(sure, place) : std::max(sure, place);
  }
  size_t contenders = 0;
  for (const isa::Elements& run : lane.sources)
    contenders +=
        num::CountContenders(run.type, ends(run, End::kLow), ends(run, End::kHigh), run.count, smallest, sure);
  return contenders > 1;
}

// The lowest index wins a tie. So the first lane that can win does so when all others are at their worst, and it is at
// its best. The last is found likewise.
num::Interval IndexRange(Step& step, const isa::Lane& lane, bool smallest) {
  const DType type = lane.sources.front().type;
  const auto rank = [&](uint64_t bits) {
    return isa::RankAmongLanes(smallest ? num::BinaryOp::kMin : num::BinaryOp::kMax, type, bits);
  };
  std::vector<uint64_t> worst;
  std::vector<uint64_t> best;
  ForEachValue(lane, [&](const isa::Elements& source, uint32_t i) {
    const num::Interval value = step.Read(source, i);
    worst.push_back(smallest ? value.high : value.low);
    best.push_back(IsFloat(type) && value == num::WholeInterval(type) ? FloatFormatOf(type).nan()
                   : smallest                                         ? value.low
                                                                      : value.high);
  });
  const size_t leader = std::ranges::max_element(worst, {}, rank) - worst.begin();
  size_t first = 0;
  size_t last = worst.size() - 1;
  while (rank(best[first]) < rank(worst[leader])) ++first;
  while (last > leader && rank(best[last]) <= rank(worst[leader])) --last;
  const auto index_if_won_by = [&](size_t winner) {
    std::vector<uint64_t> values = worst;
    values[winner] = best[winner];
    return step.plan().definition->evaluate(step.plan(), lane, values);
  };
  return {index_if_won_by(first), index_if_won_by(last)};
}

void FindRivalIndices(Step& step, bool smallest, Corrections& corrections) {
  const Place& source = step.PlaceOf(step.plan().As<VectorInstruction>().src0);
  ForEachLane(step.plan(), [&](const isa::Lane& lane) {
    if (IsFloat(lane.result.type) || lane.sources.empty()) return;
    if (!IsFloat(lane.sources.front().type) && !isa::IsIndexOfExtreme(lane)) return;
    const bool is_stored = lane.result.space != Space::kResults;
    if (is_stored) step.result |= ViewOf(lane.result.type);
    if (!source.is_open || ((source.tag & kMayBeWhole) == 0 && !HasRivals(*source.memory, lane, smallest))) return;
    corrections.emplace_back(lane.result, IndexRange(step, lane, smallest));
    step.is_undecided |= is_stored && !corrections.back().second.is_point();
  });
}

}  // namespace

void FollowMonotone(Step& step) {
  const isa::Plan& plan = step.plan();
  step.ViewSourcesAsTheyAreRead();
  step.Open();
  Corrections corrections;
  const bool has_ranged_words = std::ranges::any_of(
      step.places(), [](const Place& place) { return place.is_ranged() && BitWidth(place.operand->type) == 64; });
  if (has_ranged_words || (step.sources() & kMayBeWhole) != 0) FindWholeResults(step, corrections);
  const isa::Decision decision = plan.definition->traits.decision;
  if (decision != isa::Decision::kNone) FindRivalIndices(step, decision == isa::Decision::kFindsSmallest, corrections);
  if (decision == isa::Decision::kNone && plan.definition->shape.form == isa::Form::kReduction &&
      !IsFloat(plan.As<VectorInstruction>().src0.type))
    FindWrappedSums(step, corrections);
  step.RunOn(End::kLow);
  step.RunOn(End::kHigh);

  const bool widens = step.bound != nullptr && step.bound->kind == Bound::Kind::kFromModel;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == isa::AccessKind::kRead) continue;
    const DType type = access.operand->type;
    const RangeMemory* memory = step.PlaceOf(*access.operand).memory;
    step.ForEachRun(access, [&](ByteRange run) {
      uint8_t* low = memory->At(End::kLow, run.begin);
      uint8_t* high = memory->At(End::kHigh, run.begin);
      const size_t count = run.size() * 8 / BitWidth(type);
      if (num::SettleSpan(type, low, high, count)) step.result |= kMayBeWhole;
      if (widens) num::WidenSpan(type, low, high, low, count, step.bound->ulps, false);
    });
    step.result |= ViewOf(type);
  }
  for (const auto& [element, interval] : corrections) step.Write(element, interval);
}

}  // namespace ascsim::ranges
