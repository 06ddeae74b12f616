#include "machine/strided_set.h"

#include <algorithm>

namespace ascsim {
namespace {

using isa::Axis;

// A set without some of its outer axes, moved to `begin`.
struct Slice {
  const StridedSet* footprint;
  uint32_t rank;
  int64_t begin;
  int64_t length;

  int64_t end() const { return begin + length; }
  Axis outer() const { return rank == 0 ? Axis{1, 0} : footprint->axes[rank - 1]; }
  Slice Inner(int64_t index) const {
    const Axis axis = outer();
    return {footprint, rank - 1, begin + index * axis.stride,
            length - static_cast<int64_t>(axis.count - 1) * axis.stride};
  }
};

int64_t FloorDivide(int64_t value, int64_t unit) { return value / unit - (value % unit < 0 ? 1 : 0); }

std::optional<ByteRange> CommonRunOfSlices(const Slice& a, const Slice& b) {
  if (a.begin >= b.end() || b.begin >= a.end()) return std::nullopt;
  if (a.rank == 0 && b.rank == 0) {
    return ByteRange{static_cast<uint64_t>(std::max(a.begin, b.begin)),
                     static_cast<uint64_t>(std::min(a.end(), b.end()))};
  }
  if (a.outer().stride < b.outer().stride) return CommonRunOfSlices(b, a);

  // With one pitch, as tiles of a matrix have, only the difference of two rows' indices matters.
  const int64_t stride = a.outer().stride;
  const bool same_pitch = stride == b.outer().stride;
  const Slice first = a.Inner(0);
  const Slice other = same_pitch ? b.Inner(0) : b;
  const int64_t least = same_pitch ? 1 - static_cast<int64_t>(b.outer().count) : 0;
  const int64_t from = std::max(least, FloorDivide(other.begin - first.end(), stride) + 1);
  const int64_t to = std::min<int64_t>(a.outer().count - 1, FloorDivide(other.end() - 1 - first.begin, stride));
  for (int64_t i = from; i <= to; ++i) {
    if (auto run = i < 0 ? CommonRunOfSlices(first, b.Inner(-i)) : CommonRunOfSlices(a.Inner(i), other)) return run;
  }
  return std::nullopt;
}

// Takes the axis with this stride out of the set, and returns its count: 1 if there is none.
uint64_t RemoveAxis(StridedSet& footprint, int64_t stride) {
  auto* const last = footprint.axes.begin() + footprint.rank;
  auto* const axis = std::find_if(footprint.axes.begin(), last, [&](Axis known) { return known.stride == stride; });
  if (axis == last) return 1;
  const uint64_t count = axis->count;
  std::copy(axis + 1, last, axis);
  --footprint.rank;
  return count;
}

bool HaveSameAxes(const StridedSet& a, const StridedSet& b) {
  return a.rank == b.rank && std::equal(a.axes.begin(), a.axes.begin() + a.rank, b.axes.begin(),
                                        [](Axis x, Axis y) { return x.count == y.count && x.stride == y.stride; });
}

}  // namespace

bool StridedSet::HasShapeOf(const StridedSet& other) const {
  return bytes == other.bytes && HaveSameAxes(*this, other);
}

void StridedSet::TakeAxes(const isa::Region& region) {
  bytes = region.bytes;
  for (uint32_t i = 0; i < region.rank; ++i) {
    if (region.axes[i].stride != 0) axes[rank++] = {region.axes[i].count, std::abs(region.axes[i].stride)};
  }
  Normalize();
}

void StridedSet::Normalize() {
  for (uint32_t i = 1; i < rank; ++i) {
    for (uint32_t j = i; j > 0 && axes[j].stride < axes[j - 1].stride; --j) std::swap(axes[j], axes[j - 1]);
  }
  uint32_t kept = 0;
  end = begin + bytes;
  for (uint32_t i = 0; i < rank; ++i) {
    const Axis axis = axes[i];
    const uint64_t reach = (axis.count - 1) * axis.stride;
    end += reach;
    if (kept == 0 && static_cast<uint64_t>(axis.stride) <= bytes) {
      bytes += reach;
    } else if (kept > 0 && axes[kept - 1].count * axes[kept - 1].stride == static_cast<uint64_t>(axis.stride)) {
      axes[kept - 1].count *= axis.count;
    } else if (axis.count > 1) {
      axes[kept++] = axis;
    }
  }
  rank = kept;
}

bool StridedSet::Repeat(Axis axis) {
  if (rank == axes.size()) return false;
  axes[rank++] = axis;
  Normalize();
  return true;
}

bool StridedSet::Absorb(const StridedSet& other) {
  if (Covers(other)) return true;
  if (begin <= other.begin && !other.Covers(*this)) return AbsorbLater(other);
  StridedSet merged = other;
  if (!other.Covers(*this) && !merged.AbsorbLater(*this)) return false;
  *this = merged;
  return true;
}

bool StridedSet::AbsorbLater(const StridedSet& later) {
  const uint64_t distance = later.begin - begin;
  if (distance <= bytes && HaveSameAxes(*this, later)) {
    bytes = std::max(bytes, distance + later.bytes);
    Normalize();
    return true;
  }
  if (bytes != later.bytes) return false;
  for (uint32_t i = 0; i < rank + later.rank; ++i) {
    const int64_t stride = (i < rank ? axes[i] : later.axes[i - rank]).stride;
    if (distance % stride != 0) continue;
    StridedSet mine = *this;
    StridedSet theirs = later;
    const uint64_t count = RemoveAxis(mine, stride);
    const uint64_t their_end = distance / stride + RemoveAxis(theirs, stride);
    if (distance / stride <= count && HaveSameAxes(mine, theirs) && mine.Repeat({std::max(count, their_end), stride})) {
      *this = mine;
      return true;
    }
  }
  return false;
}

std::optional<ByteRange> CommonRun(const StridedSet& a, const StridedSet& b) {
  const auto whole = [](const StridedSet& footprint) {
    return Slice{&footprint, footprint.rank, static_cast<int64_t>(footprint.begin),
                 static_cast<int64_t>(footprint.end - footprint.begin)};
  };
  return CommonRunOfSlices(whole(a), whole(b));
}

}  // namespace ascsim
