#include "observers/ranges/step.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "isa/element.h"
#include "isa/execute.h"

namespace ascsim::ranges {

using isa::AccessKind;

void Step::Begin(const isa::Plan& plan) {
  plan_ = &plan;
  places_.clear();
  views_of_parts.clear();
  bound = nullptr;
  sources_ = result = 0;
  is_estimate = is_undecided = false;
  for (const isa::Access& access : plan.accesses) {
    if (&PlaceOf(*access.operand) == &absent_) places_.push_back({access.operand, find_memory_(access)});
    Place& place = PlaceOf(*access.operand);
    place.is_written |= access.kind != AccessKind::kRead;
    place.steers |= access.steers;
    if (access.kind == AccessKind::kWrite || place.memory == nullptr || !place.memory->is_used()) continue;
    // The extent is quicker to join than many runs, and it is often enough to show that there is nothing.
    if (access.region.rank > 0 && access.space != Space::kGm && place.memory->Join(access.extent) == 0) continue;
    ForEachRun(access, [&](ByteRange run) { place.tag |= place.memory->Join(run); });
    sources_ |= place.tag;
  }
}

Place& Step::PlaceOf(const Operand& operand) {
  const auto found = std::ranges::find(places_, &operand, &Place::operand);
  return found != places_.end() ? *found : absent_;
}

void Step::Open(bool overlaps) {
  const auto is_overwritten = [&](const isa::Access& read) {
    return std::ranges::any_of(plan_->accesses, [&](const isa::Access& write) {
      return write.kind != AccessKind::kRead && isa::Overlap(read.extent, write.extent);
    });
  };
  for (const isa::Access& access : plan_->accesses) {
    Place& place = PlaceOf(*access.operand);
    if (place.memory == nullptr) continue;
    if (access.kind == AccessKind::kWrite) {
      place.memory->OpenEdges({});
      ForEachRun(access, [&](ByteRange run) { place.memory->OpenEdges(run); });
    } else if (place.is_ranged() || place.is_written || (overlaps && is_overwritten(access))) {
      if (access.space != Space::kGm) place.memory->Open(access.extent);
      if (access.space == Space::kGm) ForEachRun(access, [&](ByteRange run) { place.memory->Open(run); });
    } else {
      continue;
    }
    place.is_open = true;
  }
  result |= kHasEnds;
}

void Step::ViewAs(Place& place, DType type) {
  if ((place.tag & kViews & ~ViewOf(type)) == 0) return;
  place.tag = 0;
  for (const isa::Access& access : plan_->accesses) {
    if (access.operand != place.operand || access.kind == AccessKind::kWrite) continue;
    ForEachRun(access, [&](ByteRange run) {
      place.memory->ViewAs(run, type);
      place.tag |= place.memory->Join(run);
    });
  }
  sources_ |= place.tag & kMayBeWhole;
}

void Step::ViewSourcesAsTheyAreRead() {
  for (Place& place : places_) ViewAs(place, place.operand->type);
}

isa::Plan& Step::Move() {
  moved_ = *plan_;
  const uint32_t size = plan_->definition->size;
  operands_.resize(DivideUp(size, sizeof(std::max_align_t)));
  auto* copy = reinterpret_cast<uint8_t*>(operands_.data());
  const auto* original = reinterpret_cast<const uint8_t*>(plan_->instruction);
  std::memcpy(copy, original, size);
  moved_.instruction = reinterpret_cast<const Instruction*>(copy);
  moved_.registers.atomic_op = AtomicOp::kNone;
  for (isa::Access& access : moved_.accesses) {
    const uintptr_t shift = shifts_[&PlaceOf(*access.operand) - places_.data()];
    auto* operand = reinterpret_cast<Operand*>(copy + (reinterpret_cast<const uint8_t*>(access.operand) - original));
    operand->address = access.operand->address + shift;
    access.operand = operand;
    access.region.address += shift;
    access.extent = {access.extent.begin + shift, access.extent.end + shift};
    if (access.space == Space::kGm) access.reachable = {access.reachable.begin + shift, access.reachable.end + shift};
    if (access.kind == AccessKind::kAtomic) access.kind = AccessKind::kWrite;
  }
  return moved_;
}

void Step::Run(const isa::Plan& moved) const { isa::Execute(moved, fast_paths_); }

isa::Plan& Step::At(End end) {
  isa::Plan& moved = Moved([&](const Place& place) { return place.steers ? 0 : Shift(place, end); });
  if (bound != nullptr && bound->kind == Bound::Kind::kIntermediate) moved.lean = end == End::kLow ? -1 : 1;
  return moved;
}

RangeMemory* Step::MemoryAt(Space space, uintptr_t address) {
  const auto holder = std::ranges::find_if(places_, [&](const Place& place) {
    return place.operand->space == space && place.memory != nullptr &&
           isa::Contains(place.memory->range(), {address, address + 1});
  });
  return holder != places_.end() ? holder->memory : nullptr;
}

num::Interval Step::Read(const isa::Elements& elements, uint32_t index) {
  const uintptr_t address = (elements.position + index * static_cast<uint64_t>(elements.stride)) / 8;
  RangeMemory* memory = MemoryAt(elements.space, address);
  const bool has_ends = memory != nullptr && (memory->Join({address, address + 1}) & kHasEnds) != 0;
  const auto at = [&](End end) {
    if (!has_ends) return isa::LoadElement(*plan_, elements, index);
    isa::Elements moved = elements;
    moved.space = Space::kUb;  // The ends of GM lie outside what a stray plan may reach.
    moved.position += 8 * memory->Shift(end);
    return isa::LoadElement(*plan_, moved, index);
  };
  return {at(End::kLow), at(End::kHigh)};
}

void Step::Write(const isa::Elements& element, num::Interval interval) {
  const RangeMemory* memory = MemoryAt(element.space, element.position / 8);
  if (memory == nullptr) return;
  for (const auto& [end, bits] : {std::pair(End::kLow, interval.low), std::pair(End::kHigh, interval.high)}) {
    isa::Elements moved = element;
    moved.space = Space::kUb;
    moved.position += 8 * memory->Shift(end);
    isa::StoreElement(*plan_, moved, bits);
  }
  if (IsFloat(element.type) && interval == num::WholeInterval(element.type)) result |= kMayBeWhole;
}

}  // namespace ascsim::ranges
