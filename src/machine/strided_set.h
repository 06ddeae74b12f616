// Strided sets of bytes, in the normal form in which accesses are compared and merged.
#pragma once

#include <optional>

#include "isa/plan.h"

namespace ascsim {

// A run of `bytes` at `begin`, repeated along `rank` axes. Strides are positive and ascending, and runs do not touch.
struct StridedSet {
  StridedSet() {}  // NOLINT(modernize-use-equals-default): unused axes stay unset, as they do in an Access.
  explicit StridedSet(ByteRange range) : begin(range.begin), end(range.end), bytes(range.size()), rank(0) {}
  explicit StridedSet(const isa::Access& access) : StridedSet(access.extent) {
    if (access.region.rank > 0) TakeAxes(access.region);
  }

  ByteRange extent() const { return {begin, end}; }
  bool HasShapeOf(const StridedSet& other) const;

  // Whether it plainly holds all of `other`. It may say no to a cover that takes work to see.
  bool Covers(const StridedSet& other) const {
    return begin <= other.begin && other.end <= end && (rank == 0 || (begin == other.begin && HasShapeOf(other)));
  }

  // Becomes the union with `other`, if one set can hold exactly that.
  bool Absorb(const StridedSet& other);

  // Repeats itself along one more axis, if there is room for one.
  bool Repeat(isa::Axis axis);

  // Calls visit(range) for each run.
  template <typename Visit>
  void ForEachRun(Visit&& visit) const {
    if (rank == 0) return static_cast<void>(visit(extent()));
    isa::Region{begin, bytes, rank, axes}.ForEachRun([&](uintptr_t run) { visit(ByteRange{run, run + bytes}); });
  }

  uint64_t begin;
  uint64_t end;
  uint64_t bytes;
  uint32_t rank;
  std::array<isa::Axis, isa::Region::kMaxRank> axes;

 private:
  void TakeAxes(const isa::Region& region);
  void Normalize();
  bool AbsorbLater(const StridedSet& later);
};

// A run of bytes that both hold, if there is one.
std::optional<ByteRange> CommonRun(const StridedSet& a, const StridedSet& b);

}  // namespace ascsim
