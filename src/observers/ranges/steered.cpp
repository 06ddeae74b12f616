// Where the bits or the offsets that steer a move have ranges, a result holds all that it may be taken from.
#include <algorithm>
#include <cstring>

#include "observers/ranges/follow.h"

namespace ascsim::ranges {
namespace {

// An offset that leaves more elements open than this may give anything.
constexpr uint64_t kMostCandidates = 4096;

struct Choice {
  isa::Elements result;
  std::optional<isa::Elements> source;  // None for Select's scalar.
};

uint64_t PositionOf(const Choice& choice) { return choice.source ? choice.source->position : 0; }

// What each lane takes with the steering at one end.
std::vector<Choice> ChoicesAt(Step& step, End end) {
  isa::Plan& moved = step.Moved([&](const Place& place) { return place.steers ? step.Shift(place, end) : 0; });
  for (isa::Access& access : moved.accesses) {
    if (moved.definition->traits.decision != isa::Decision::kIndexes || access.steers ||
        access.kind != isa::AccessKind::kRead)
      continue;
    access.extent = step.PlaceOf(step.plan().As<VectorInstruction>().src0).memory->range();
  }
  std::vector<Choice> choices;
  ForEachLane(moved, [&](const isa::Lane& lane) {
    choices.push_back({lane.result, lane.sources.size() > 1 ? std::optional(lane.sources.back()) : std::nullopt});
  });
  return choices;
}

uint64_t CountOpenBits(Step& step, const isa::Access& steering) {
  const RangeMemory& memory = *step.PlaceOf(*steering.operand).memory;
  const uint8_t* low = memory.At(End::kLow, steering.extent.begin);
  const uint8_t* high = memory.At(End::kHigh, steering.extent.begin);
  uint64_t count = 0;
  for (uint64_t i = 0; i < steering.extent.size(); ++i) count += std::popcount<uint8_t>(low[i] ^ high[i]);
  return count;
}

// The type in which the moved values are ordered.
DType OrderOfData(Step& step) {
  const DType type = step.plan().As<VectorInstruction>().dst.type;
  Tag views = 0;
  for (const Place& place : step.places()) views |= place.steers ? 0 : place.tag;
  const DType view = OnlyView(views).value_or(type);
  const DType order = BitWidth(view) == BitWidth(type) ? view : type;
  for (Place& place : step.places()) {
    if (!place.steers) step.ViewAs(place, order);
  }
  return order;
}

void FollowOpenChoices(Step& step, DType type) {
  const auto& vector = step.plan().As<VectorInstruction>();
  const bool reads_between = step.plan().definition->traits.decision == isa::Decision::kIndexes;
  const std::vector<Choice> lows = ChoicesAt(step, End::kLow);
  const std::vector<Choice> highs = ChoicesAt(step, End::kHigh);
  const auto value_of = [&](const Choice& choice) {
    return choice.source ? step.Read(*choice.source) : num::Interval{vector.scalar, vector.scalar};
  };
  std::vector<std::pair<isa::Elements, num::Interval>> hulls;
  for (size_t i = 0; i < lows.size(); ++i) {
    const auto [first, last] = std::minmax({PositionOf(lows[i]), PositionOf(highs[i])});
    if (first == last) continue;
    num::Interval hull = num::Hull(type, value_of(lows[i]), value_of(highs[i]));
    if (reads_between) {
      const isa::Elements between = {Space::kUb, type, lows[i].result.width, first, 1, lows[i].result.width};
      const uint64_t count = (last - first) / between.width;
      if (count > kMostCandidates) hull = num::WholeInterval(type);
      for (uint32_t j = 1; j < count && count <= kMostCandidates; ++j)
        hull = num::Hull(type, hull, step.Read(between, j));
      step.result |= step.PlaceOf(vector.src0).memory->Join({first / 8, last / 8 + 1}) & kCauses;
    }
    hulls.emplace_back(lows[i].result, hull).first.type = type;
  }
  FollowMove(step);
  for (const auto& [element, hull] : hulls) step.Write(element, hull);
}

// From the first lane that may or may not be kept, all later results may move.
void FollowOpenPacking(Step& step, DType type, uint64_t open_bits) {
  const isa::Plan& plan = step.plan();
  const auto& vector = plan.As<VectorInstruction>();
  const std::vector<Choice> lows = ChoicesAt(step, End::kLow);
  const std::vector<Choice> highs = ChoicesAt(step, End::kHigh);
  const uint64_t sure = std::ranges::mismatch(lows, highs, {}, PositionOf, PositionOf).in1 - lows.begin();
  FollowMove(step);

  const uint64_t kept = plan.transfers.front().pattern;
  const uint64_t lanes = vector.lanes.low * vector.lanes.repeats;
  const bool shares_bits = uint64_t{vector.src1.repeat_stride} * kBlockBytes * 8 < vector.lanes.low;
  const uint64_t most = std::min(lanes, lows.size() + open_bits * (shares_bits ? vector.lanes.repeats : 1));
  step.Write(isa::Elements::At(vector.src2.As(DType::kUint64), 0), {lows.size(), std::max(most, kept)});
  RangeMemory& ub = *step.PlaceOf(vector.src0).memory;
  const ByteRange beyond = {vector.dst.address + ByteSize(type, kept),
                            vector.dst.address + ByteSize(type, std::max(most, kept))};
  ub.Open(beyond);
  for (uint64_t i = sure; i < most; ++i)
    step.Write(isa::Elements::At(vector.dst.As(type), i * BitWidth(type)), num::WholeInterval(type));
  ub.Mark(beyond, step.result | ViewOf(type) | (step.sources() & kCauses));
}

}  // namespace

// A lane whose mask or index is in doubt may be anything. Which other lanes might have been written is not worked out.
void FollowSteeredLanes(Step& step) {
  const isa::Plan& plan = step.plan();
  bool is_open = false;
  for (const isa::Access& access : plan.accesses) {
    Place& place = step.PlaceOf(*access.operand);
    if (!access.steers || !place.is_ranged()) continue;
    place.memory->Open(access.extent);
    is_open |= CountOpenBits(step, access) > 0;
  }
  std::vector<isa::Elements> doubtful;
  const auto is_doubtful = [&](const isa::Elements& source) {
    const auto steers_by_it = [&](const isa::Access& access) {
      return access.steers && isa::Contains(access.extent, {source.position / 8, source.position / 8 + 1});
    };
    if (std::ranges::none_of(plan.accesses, steers_by_it)) return false;
    for (uint32_t i = 0; i < source.count; ++i) {
      if (!step.Read(source, i).is_point()) return true;
    }
    return false;
  };
  if (is_open) {
    ForEachLane(plan, [&](const isa::Lane& lane) {
      if (std::ranges::any_of(lane.sources, is_doubtful)) doubtful.push_back(lane.result);
    });
  }
  plan.definition->evaluate == isa::EvaluateMove ? FollowMove(step) : FollowMonotone(step);
  for (const isa::Elements& result : doubtful) {
    step.Write(result, num::WholeInterval(result.type));
    step.result |= ViewOf(result.type);
  }
  step.is_estimate = step.is_undecided = is_open;
}

void FollowSteered(Step& step) {
  const isa::Plan& plan = step.plan();
  const isa::Decision decision = plan.definition->traits.decision;
  const auto steering = std::ranges::find(plan.accesses, true, &isa::Access::steers);
  if (steering == plan.accesses.end() || !step.PlaceOf(*steering->operand).is_ranged()) return FollowMove(step);
  Place& place = step.PlaceOf(*steering->operand);
  step.ViewAs(place, decision == isa::Decision::kIndexes ? DType::kUint32 : num::kMaskBits);
  place.memory->Open(steering->extent);
  place.is_open = true;
  const uint64_t open_bits = CountOpenBits(step, *steering);
  if (open_bits == 0) {
    const auto is_ranged_data = [](const Place& x) { return !x.steers && x.is_ranged(); };
    if (std::ranges::any_of(step.places(), is_ranged_data)) FollowMove(step);
    return;
  }
  const DType type = OrderOfData(step);
  decision == isa::Decision::kPacks ? FollowOpenPacking(step, type, open_bits) : FollowOpenChoices(step, type);
  step.result |= ViewOf(type);
  step.is_undecided = decision != isa::Decision::kSelects;
}

}  // namespace ascsim::ranges
