// One instruction, seen beside the ranges of its operands.
#pragma once

#include <functional>
#include <vector>

#include "isa/definition.h"
#include "machine/strided_set.h"
#include "observers/ranges/range_memory.h"

namespace ascsim::ranges {

// An operand. Its tag joins those of all the bytes that the instruction reads through it.
struct Place {
  bool is_ranged() const { return (tag & kViews) != 0; }

  const Operand* operand;
  RangeMemory* memory;  // Null for constants, and for an address that is in no allocation.
  Tag tag = 0;
  bool is_written = false;
  bool steers = false;
  bool is_open = false;  // The instruction finds it among the ends.
};

// Calls visit(lane) for each lane of a plan.
template <typename Call>
void ForEachLane(const isa::Plan& plan, Call visit) {
  struct Visitor final : isa::LaneVisitor {
    explicit Visitor(Call& call) : call(call) {}
    void Visit(const isa::Lane& lane) override { call(lane); }
    Call& call;
  } visitor(visit);
  plan.definition->lanes(plan, visitor);
}

// A core keeps one, and begins it anew for each instruction.
class Step {
 public:
  using MemoryFinder = std::function<RangeMemory*(const isa::Access&)>;

  Step(MemoryFinder find_memory, bool fast_paths) : find_memory_(std::move(find_memory)), fast_paths_(fast_paths) {}

  void Begin(const isa::Plan& plan);

  const isa::Plan& plan() const { return *plan_; }
  std::vector<Place>& places() { return places_; }
  Place& PlaceOf(const Operand& operand);  // One that the instruction does not touch has no range.
  Tag sources() const { return sources_; }

  // Calls visit(range) for each run of an access that lies in its memory.
  template <typename Visit>
  void ForEachRun(const isa::Access& access, Visit&& visit) {
    const RangeMemory* memory = PlaceOf(*access.operand).memory;
    if (memory == nullptr) return;
    StridedSet(access).ForEachRun([&](ByteRange run) {
      if (isa::Overlap(run, memory->range())) visit(isa::Intersection(run, memory->range()));
    });
  }

  // Stores the ends of the sources that have ranges, and makes ready for those of the results. With `overlaps`, also
  // of the sources that the instruction overwrites as it goes.
  void Open(bool overlaps = true);

  void ViewAs(Place& place, DType type);
  void ViewSourcesAsTheyAreRead();

  uintptr_t Shift(const Place& place, End end) const { return place.is_open ? place.memory->Shift(end) : 0; }

  // The plan with each operand moved by shift(place), and no atomic mode. It lasts until the next call.
  template <typename ShiftOf>
  isa::Plan& Moved(ShiftOf&& shift) {
    shifts_.clear();
    for (const Place& place : places_) shifts_.push_back(shift(place));
    return Move();
  }

  // As that, on one end of its data. What steers it stays as the model has it.
  isa::Plan& At(End end);
  void RunOn(End end) { Run(At(end)); }
  void Run(const isa::Plan& moved) const;

  // Single elements, at their addresses in the memory itself.
  num::Interval Read(const isa::Elements& elements, uint32_t index = 0);
  void Write(const isa::Elements& element, num::Interval interval);

  const Bound* bound = nullptr;  // Null unless the instruction relies on an assumed behaviour.
  Tag result = 0;                // Without kHasEnds, each result has one value.
  bool is_estimate = false;      // The results' ranges are not sure to hold.
  bool is_undecided = false;     // A choice may go either way.
  // Parts of the results that have fewer views than `result`.
  std::vector<std::pair<ByteRange, Tag>> views_of_parts;

 private:
  isa::Plan& Move();
  RangeMemory* MemoryAt(Space space, uintptr_t address);

  const MemoryFinder find_memory_;
  const bool fast_paths_;
  const isa::Plan* plan_ = nullptr;
  std::vector<Place> places_;
  Place absent_{};
  Tag sources_ = 0;
  std::vector<uintptr_t> shifts_;
  isa::Plan moved_;
  std::vector<std::max_align_t> operands_;  // The instruction of `moved_`.
};

// For a plan that Step::Moved gave.
template <typename Derived>
Derived& Editable(isa::Plan& moved) {
  return const_cast<Derived&>(moved.As<Derived>());
}

}  // namespace ascsim::ranges
