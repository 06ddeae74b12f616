// The calls at which the lanes of a warp wait for each other. ascsim's compiler knows them by this file's name.
#pragma once

#include "simt/threads.h"

namespace ascsim::facade {

// The device has no form for narrower integers, so C++ promotes them.
template <typename T>
using LaneType = std::conditional_t<(std::is_integral_v<T> && sizeof(T) < sizeof(int32_t)), int32_t, T>;

template <typename T>
uint64_t BitsOfLane(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a warp call or an atomic takes at most 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(value));
  return bits;
}

template <typename T>
T LaneFromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(value));
  return value;
}

}  // namespace ascsim::facade

#define ASCSIM_VOTE(name, Result, answer)                                       \
  inline Result name(int32_t predicate, ASCSIM_SITE) {                          \
    const ascsim::simt::Votes votes = ascsim::simt::Vote(predicate != 0, site); \
    return answer;                                                              \
  }

#define ASCSIM_SHUFFLE(name, shuffle, Lane)                                                        \
  template <typename T, typename U = ascsim::facade::LaneType<T>>                                  \
  U name(T value, Lane lane, int32_t width = warpSize, ASCSIM_SITE) {                              \
    return ascsim::facade::LaneFromBits<U>(ascsim::simt::ShuffleInWarp(                            \
        ascsim::simt::Shuffle::shuffle, ascsim::facade::BitsOfLane<U>(value), lane, width, site)); \
  }

#define ASCSIM_REDUCE(name, reduction)                                                                         \
  template <typename T, typename U = ascsim::facade::LaneType<T>>                                              \
  U name(T value, ASCSIM_SITE) {                                                                               \
    return ascsim::facade::LaneFromBits<U>(ascsim::simt::ReduceInWarp(                                         \
        ascsim::simt::Reduction::reduction, ascsim::kDTypeOf<U>, ascsim::facade::BitsOfLane<U>(value), site)); \
  }

// The manual, the compiler and the namespace Simt each have names of their own.
#define ASCSIM_WARP_CALLS(all, any, ballot, active_mask, from, up, down, butterfly, sum, largest, smallest, fence) \
  ASCSIM_VOTE(all, int32_t, votes.yes == votes.active)                                                             \
  ASCSIM_VOTE(any, int32_t, votes.yes != 0)                                                                        \
  ASCSIM_VOTE(ballot, uint32_t, votes.yes)                                                                         \
  inline uint32_t active_mask(ASCSIM_SITE) { return ascsim::simt::Vote(true, site).active; }                       \
  ASCSIM_SHUFFLE(from, kFrom, int32_t)                                                                             \
  ASCSIM_SHUFFLE(up, kUp, uint32_t)                                                                                \
  ASCSIM_SHUFFLE(down, kDown, uint32_t)                                                                            \
  ASCSIM_SHUFFLE(butterfly, kXor, int32_t)                                                                         \
  ASCSIM_REDUCE(sum, kSum)                                                                                         \
  ASCSIM_REDUCE(largest, kMax)                                                                                     \
  ASCSIM_REDUCE(smallest, kMin)                                                                                    \
  inline void fence(ASCSIM_SITE) { ascsim::simt::Fence(true, site); }

namespace __asc_simt_vf {

ASCSIM_WARP_CALLS(asc_all, asc_any, asc_ballot, asc_activemask, asc_shfl, asc_shfl_up, asc_shfl_down, asc_shfl_xor,
                  asc_reduce_add, asc_reduce_max, asc_reduce_min, asc_threadfence)
ASCSIM_WARP_CALLS(__all, __any, __ballot, __activemask, __shfl, __shfl_up, __shfl_down, __shfl_xor, __reduce_add,
                  __reduce_max, __reduce_min, __threadfence)

inline void asc_threadfence_block(ASCSIM_SITE) { ascsim::simt::Fence(false, site); }
inline void __threadfence_block(ASCSIM_SITE) { ascsim::simt::Fence(false, site); }

}  // namespace __asc_simt_vf

namespace AscendC::Simt {

ASCSIM_WARP_CALLS(WarpAllSync, WarpAnySync, WarpBallotSync, WarpActiveMask, WarpShflSync, WarpShflUpSync,
                  WarpShflDownSync, WarpShflXorSync, WarpReduceAddSync, WarpReduceMaxSync, WarpReduceMinSync,
                  ThreadFence)
ASCSIM_VOTE(Uni, int32_t, votes.yes == 0 || votes.yes == votes.active)

}  // namespace AscendC::Simt

#undef ASCSIM_WARP_CALLS
#undef ASCSIM_REDUCE
#undef ASCSIM_SHUFFLE
#undef ASCSIM_VOTE
