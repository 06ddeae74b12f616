// Floating-point values are ranked as integers, so half needs no conversion.
#include "numerics/extreme.h"

#include <limits>

#include "numerics/kernels.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/extreme_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// No branch depends on the data: a mispredicted search would cost as much as the rest.
template <class Bits, size_t kMostLanes>
void FindExtremesOf(bool smallest, Bits infinity, uint8_t* positions, const uint8_t* x, size_t width, size_t groups) {
  const hn::CappedTag<Bits, kMostLanes> d;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
  const auto highest = hn::Set(d, std::numeric_limits<Bits>::max());
  const auto flip = hn::Set(d, static_cast<Bits>(smallest ? -1 : 0));
  constexpr size_t kStep = hn::MaxLanes(d);
  for (size_t group = 0; group < groups; ++group, x += width * sizeof(Bits)) {
    auto best = hn::Not(highest);
    auto lanes = hn::Iota(d, 0);
    auto best_lanes = lanes;
#pragma GCC unroll 2
    for (size_t i = 0; i < width; i += kStep, lanes += hn::Set(d, kStep)) {
      const auto bits = hn::BitCast(d, hn::LoadU(bytes, x + i * sizeof(Bits)));
      const auto magnitude = bits & highest;
      const auto ordered = magnitude ^ hn::BroadcastSignBit(bits) ^ flip;
      const auto rank = hn::IfThenElse(magnitude > hn::Set(d, infinity), highest, ordered);
      best_lanes = hn::Max(best_lanes, hn::IfThenElseZero(rank > best, lanes));
      best = hn::Max(best, rank);
    }
    const auto winners = hn::IfThenElse(best == hn::MaxOfLanes(d, best), best_lanes, highest);
    positions[group] = static_cast<uint8_t>(hn::GetLane(hn::MinOfLanes(d, winners)));
  }
}

// A vector holds at most one block, which is the narrowest group.
void FindExtremesHere(bool smallest, bool half, uint8_t* positions, const uint8_t* x, size_t width, size_t groups) {
  if (half) return FindExtremesOf<int16_t, 16>(smallest, 0x7C00, positions, x, width, groups);
  FindExtremesOf<int32_t, 8>(smallest, 0x7F800000, positions, x, width, groups);
}

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(FindExtremesHere);

void FindExtremes(BinaryOp op, DType type, uint8_t* positions, const void* x, size_t width, size_t groups) {
  if (SimdEnabled()) {
    return HWY_DYNAMIC_DISPATCH(FindExtremesHere)(op == BinaryOp::kMin, type == DType::kFloat16, positions,
                                                  static_cast<const uint8_t*>(x), width, groups);
  }
  for (size_t group = 0; group < groups; ++group) {
    const auto rank = [&](size_t i) { return ExtremeRank(op, type, LoadElement(type, x, group * width + i)); };
    positions[group] = 0;
    for (size_t i = 1; i < width; ++i) {
      if (rank(i) > rank(positions[group])) positions[group] = static_cast<uint8_t>(i);
    }
  }
}

}  // namespace ascsim::num
#endif
