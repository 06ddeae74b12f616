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
// A vector holds at most one block, which is the narrowest group. Integers have no infinity, and give 0 for it.
template <class Bits, Bits kInfinity>
void FindExtremesOf(bool smallest, DType type, uint8_t* positions, const uint8_t* x, size_t width, size_t groups) {
  const hn::CappedTag<Bits, 32 / sizeof(Bits)> d;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
  const auto highest = hn::Set(d, std::numeric_limits<Bits>::max());
  const Bits top = kInfinity == 0 && !IsSignedInteger(type) ? std::numeric_limits<Bits>::min() : 0;
  const auto flip = hn::Set(d, static_cast<Bits>(smallest ? ~top : top));
  constexpr size_t kStep = hn::MaxLanes(d);
  for (size_t group = 0; group < groups; ++group, x += width * sizeof(Bits)) {
    auto best = hn::Not(highest);
    auto lanes = hn::Iota(d, 0);
    auto best_lanes = lanes;
#pragma GCC unroll 2
    for (size_t i = 0; i < width; i += kStep, lanes += hn::Set(d, kStep)) {
      const auto bits = hn::BitCast(d, hn::LoadU(bytes, x + i * sizeof(Bits)));
      auto rank = bits ^ flip;
      if constexpr (kInfinity != 0) {
        const auto magnitude = bits & highest;
        rank =
            hn::IfThenElse(magnitude > hn::Set(d, kInfinity), highest, magnitude ^ hn::BroadcastSignBit(bits) ^ flip);
      }
      best_lanes = hn::Max(best_lanes, hn::IfThenElseZero(rank > best, lanes));
      best = hn::Max(best, rank);
    }
    const auto winners = hn::IfThenElse(best == hn::MaxOfLanes(d, best), best_lanes, highest);
    positions[group] = static_cast<uint8_t>(hn::GetLane(hn::MinOfLanes(d, winners)));
  }
}

void FindExtremesHere(bool smallest, DType type, uint8_t* positions, const uint8_t* x, size_t width, size_t groups) {
  const auto find = type == DType::kFloat32   ? FindExtremesOf<int32_t, 0x7F800000>
                    : type == DType::kFloat16 ? FindExtremesOf<int16_t, 0x7C00>
                    : BitWidth(type) == 16    ? FindExtremesOf<int16_t, 0>
                    : BitWidth(type) == 32    ? FindExtremesOf<int32_t, 0>
                                              : FindExtremesOf<int64_t, 0>;
  find(smallest, type, positions, x, width, groups);
}

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(FindExtremesHere);

void FindExtremes(BinaryOp op, DType type, uint8_t* positions, const void* x, size_t width, size_t groups) {
  if (SimdEnabled()) {
    return HWY_DYNAMIC_DISPATCH(FindExtremesHere)(op == BinaryOp::kMin, type, positions, static_cast<const uint8_t*>(x),
                                                  width, groups);
  }
  for (size_t group = 0; group < groups; ++group) {
    const auto rank = [&](size_t i) {
      const uint64_t bits = LoadElement(type, x, group * width + i);
      return IsFloat(type) ? ExtremeRank(op, type, bits) : IntegerValue(type, bits) * (op == BinaryOp::kMax ? 1 : -1);
    };
    positions[group] = 0;
    for (size_t i = 1; i < width; ++i) {
      if (rank(i) > rank(positions[group])) positions[group] = static_cast<uint8_t>(i);
    }
  }
}

}  // namespace ascsim::num
#endif
