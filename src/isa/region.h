// Strided sets of bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "ascsim/global_memory.h"

namespace ascsim::isa {

struct Axis {
  uint64_t count;
  int64_t stride;  // In bytes, start to start. It may be zero or negative.
};

// A run of `bytes` at `address`, repeated along `rank` axes, innermost first. Addresses are the host's.
struct Region {
  static constexpr size_t kMaxRank = 5;

  uintptr_t address;
  uint64_t bytes;
  uint32_t rank;
  std::array<Axis, kMaxRank> axes;

  // The smallest range that holds every run. It clamps, rather than wraps, at the ends of the address space.
  ByteRange Extent() const {
    __int128 begin = address;
    __int128 end = begin + bytes;
    for (uint32_t i = 0; i < rank; ++i) {
      const __int128 reach = static_cast<__int128>(axes[i].count - 1) * axes[i].stride;
      (reach < 0 ? begin : end) += reach;
    }
    return {begin < 0 ? 0 : static_cast<uint64_t>(begin), end > UINT64_MAX ? UINT64_MAX : static_cast<uint64_t>(end)};
  }

  // Calls visit(address) for each run, in order.
  template <typename Visit>
  void ForEachRun(Visit&& visit) const {
    if (rank == 0) return static_cast<void>(visit(address));
    ForEachRunWith(*this, [&](uintptr_t run, uintptr_t) { visit(run); });
  }

  // Calls visit(address, other's address) for each run of two regions that differ only in address and strides.
  template <typename Visit>
  void ForEachRunWith(const Region& other, Visit&& visit) const {
    std::array<uint64_t, kMaxRank> index{};
    uintptr_t mine = address;
    uintptr_t theirs = other.address;
    for (;;) {
      visit(mine, theirs);
      uint32_t i = 0;
      for (; i < rank && ++index[i] == axes[i].count; ++i) {
        mine -= (axes[i].count - 1) * static_cast<uint64_t>(axes[i].stride);
        theirs -= (axes[i].count - 1) * static_cast<uint64_t>(other.axes[i].stride);
        index[i] = 0;
      }
      if (i == rank) return;
      mine += static_cast<uint64_t>(axes[i].stride);
      theirs += static_cast<uint64_t>(other.axes[i].stride);
    }
  }
};

inline bool Contains(ByteRange outer, ByteRange inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }
inline ByteRange Intersection(ByteRange a, ByteRange b) {
  const uint64_t begin = std::max(a.begin, b.begin);
  return {begin, std::max(begin, std::min(a.end, b.end))};
}
inline ByteRange Hull(ByteRange a, ByteRange b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }
inline bool Overlap(ByteRange a, ByteRange b) { return a.begin < b.end && b.begin < a.end; }

}  // namespace ascsim::isa
