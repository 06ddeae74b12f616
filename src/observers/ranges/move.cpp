// A move is run on each end, and its results keep the types in which their values were written.
#include "observers/ranges/follow.h"

namespace ascsim::ranges {
namespace {

// For a copy of a buffer that holds several types, such as quantised rows with their scales.
void KeepViewsApart(Step& step) {
  const isa::Plan& plan = step.plan();
  for (const isa::Transfer& transfer : plan.transfers) {
    if (transfer.kind != isa::Transfer::Kind::kMove) continue;
    const isa::Access& source = plan.accesses[transfer.src];
    RangeMemory* memory = step.PlaceOf(*source.operand).memory;
    if (memory == nullptr || source.region.bytes < RangeMemory::kGranule) continue;
    source.region.ForEachRunWith(plan.accesses[transfer.dst].region, [&](uintptr_t from, uintptr_t to) {
      for (uint64_t at = -to % RangeMemory::kGranule; at < source.region.bytes; at += RangeMemory::kGranule) {
        const uint64_t end = std::min(at + RangeMemory::kGranule, source.region.bytes);
        step.views_of_parts.push_back({{to + at, to + end}, memory->Join({from + at, from + end}) & kViews});
      }
    });
  }
}

}  // namespace

void FollowMove(Step& step) {
  const bool has_lanes = step.plan().definition->lanes != nullptr;
  for (Place& place : step.places()) {
    if (place.steers) continue;
    // Lanes that are narrower than the values would part their bytes.
    const std::optional<DType> view = OnlyView(place.tag);
    if (has_lanes && (!view || BitWidth(*view) > BitWidth(place.operand->type)))
      step.ViewAs(place, place.operand->type);
    step.result |= place.tag & (kViews | kMayBeWhole);
  }
  if (!OnlyView(step.result)) KeepViewsApart(step);
  step.Open();
  step.RunOn(End::kLow);
  step.RunOn(End::kHigh);
}

}  // namespace ascsim::ranges
