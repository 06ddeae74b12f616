// Cooperative groups: a block, or some lanes of a warp. ascsim's compiler knows the warp calls by this file's name.
#pragma once

#include "kernel_operator.h"

namespace ascsim::facade {

// The lanes of a group, which ranks them from the lowest.
struct LaneSet {
  static constexpr LaneSet Of(uint32_t count, uint32_t first) { return {~0U >> (simt::kWarpSize - count) << first}; }

  uint32_t size() const { return __builtin_popcount(bits); }
  uint32_t OwnRank() const { return __builtin_popcount(bits & lanemask_lt()); }

  // The caller's own lane if there is no such rank.
  int32_t LaneAt(int64_t rank) const {
    if (rank < 0 || rank >= size()) return laneid();
    uint32_t rest = bits;
    for (; rank > 0; --rank) rest &= rest - 1;
    return __builtin_ctz(rest);
  }

  LaneSet Ranks(uint32_t first, uint32_t count) const {
    LaneSet part = {0};
    for (uint32_t rank = first; rank < first + count && rank < size(); ++rank) part.bits |= 1U << LaneAt(rank);
    return part;
  }

  // From a bit for each lane to a bit for each rank.
  uint32_t ByRank(uint32_t lanes) const {
    uint32_t ranks = 0;
    for (uint32_t rank = 0; rank < size(); ++rank) ranks |= (lanes >> LaneAt(rank) & 1) << rank;
    return ranks;
  }

  uint32_t bits;
};

// A group, and its place among the parts of its parent.
struct GroupOfLanes {
  LaneSet lanes;
  uint32_t rank = 0;
  uint32_t groups = 1;
};

inline void RequireTileSize(uint32_t size, Site site) {
  if (size == 0 || size > simt::kWarpSize || (size & (size - 1)) != 0)
    FailBadArgument("the size of a tile of threads is a power of two, up to 32", site);
}

}  // namespace ascsim::facade

namespace cooperative_groups {

enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
 public:
  explicit thread_group(group_type type, ascsim::facade::GroupOfLanes group = {}) : type_(type), group_(group) {}

  unsigned long long size() const { return IsBlock() ? blockDim.x * blockDim.y * blockDim.z : group_.lanes.size(); }
  unsigned long long num_threads() const { return size(); }
  unsigned long long thread_rank() const { return IsBlock() ? ascsim::simt::ThreadNumber() : group_.lanes.OwnRank(); }
  group_type get_type() const { return type_; }
  void sync(ASCSIM_SITE) const { IsBlock() ? asc_syncthreads(site) : asc_threadfence_block(site); }

  const ascsim::facade::GroupOfLanes& group() const { return group_; }

  // The caller's part, of those that have `tile` threads each.
  ascsim::facade::GroupOfLanes Part(uint32_t tile) const {
    const uint32_t count = size();
    const uint32_t first = thread_rank() / tile * tile;
    const ascsim::facade::LaneSet lanes =
        IsBlock() ? ascsim::facade::LaneSet::Of(count - first < tile ? count - first : tile, first % warpSize)
                  : group_.lanes.Ranks(first, tile);
    return {lanes, first / tile, (count + tile - 1) / tile};
  }

 private:
  bool IsBlock() const { return type_ == group_type::thread_block_type; }

  group_type type_;
  ascsim::facade::GroupOfLanes group_;
};

using tiled_group = thread_group;

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(group_type::thread_block_type) {}

  static void sync(ASCSIM_SITE) { asc_syncthreads(site); }
  static unsigned thread_rank() { return ascsim::simt::ThreadNumber(); }
  static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned num_threads() { return size(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

inline thread_block this_thread_block() { return {}; }

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(ascsim::facade::GroupOfLanes group, group_type type = group_type::coalesced_group_type)
      : thread_group(type, group) {}

  unsigned long long meta_group_rank() const { return group().rank; }
  unsigned long long meta_group_size() const { return group().groups; }

  template <typename T>
  T shfl(T value, int rank, ASCSIM_SITE) const {
    return From(value, static_cast<uint32_t>(rank) % size(), site);
  }
  template <typename T>
  T shfl_up(T value, unsigned delta, ASCSIM_SITE) const {
    return From(value, static_cast<int64_t>(thread_rank()) - delta, site);
  }
  template <typename T>
  T shfl_down(T value, unsigned delta, ASCSIM_SITE) const {
    return From(value, thread_rank() + delta, site);
  }

  unsigned ballot(int predicate, ASCSIM_SITE) const { return group().lanes.ByRank(asc_ballot(predicate, site)); }
  int any(int predicate, ASCSIM_SITE) const { return ballot(predicate, site) != 0; }
  int all(int predicate, ASCSIM_SITE) const { return (~asc_ballot(predicate, site) & group().lanes.bits) == 0; }

 private:
  template <typename T>
  T From(T value, int64_t rank, ascsim::Site line) const {
    return asc_shfl(value, group().lanes.LaneAt(rank), warpSize, line);
  }
};

inline coalesced_group coalesced_threads(ASCSIM_SITE) {
  return coalesced_group(ascsim::facade::GroupOfLanes{{asc_activemask(site)}});
}

// It counts all its lanes, even those past the end of the block.
template <unsigned kSize, typename Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(kSize > 0 && kSize <= warpSize && (kSize & (kSize - 1)) == 0,
                "a tile has 1, 2, 4, 8, 16 or 32 threads");

 public:
  thread_block_tile(uint32_t rank, uint32_t groups)
      : coalesced_group({ascsim::facade::LaneSet::Of(kSize, laneid() / kSize * kSize), rank, groups},
                        group_type::tiled_group_type) {}
  template <typename Other>
  thread_block_tile(const thread_block_tile<kSize, Other>& other) : coalesced_group(other) {}

  static constexpr unsigned long long size() { return kSize; }
  static constexpr unsigned long long num_threads() { return kSize; }
  static unsigned long long thread_rank() { return laneid() % kSize; }
  unsigned meta_group_rank() const { return group().rank; }
  unsigned meta_group_size() const { return group().groups; }

  template <typename T>
  T shfl_xor(T value, unsigned mask, ASCSIM_SITE) const {
    return asc_shfl_xor(value, static_cast<int32_t>(mask), kSize, site);
  }
};

template <unsigned kSize, typename Parent>
thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  const ascsim::facade::GroupOfLanes part = parent.Part(kSize);
  return {part.rank, part.groups};
}

inline thread_group tiled_partition(const thread_group& parent, unsigned size,
                                    ascsim::Site line = ascsim::Site::Here()) {
  ascsim::facade::RequireTileSize(size, line);
  const bool is_coalesced = parent.get_type() == group_type::coalesced_group_type;
  return thread_group(is_coalesced ? group_type::coalesced_group_type : group_type::tiled_group_type,
                      parent.Part(size));
}

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size,
                                       ascsim::Site line = ascsim::Site::Here()) {
  ascsim::facade::RequireTileSize(size, line);
  return parent.size() <= size ? parent : coalesced_group(parent.Part(size), parent.get_type());
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate, ASCSIM_SITE) {
  const uint32_t all = parent.group().lanes.bits;
  const uint32_t yes = asc_ballot(predicate, site) & all;
  const bool splits = yes != 0 && yes != all;
  return coalesced_group(
      ascsim::facade::GroupOfLanes{{predicate ? yes : all & ~yes}, splits && predicate ? 1U : 0U, splits ? 2U : 1U});
}

}  // namespace cooperative_groups
