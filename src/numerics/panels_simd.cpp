// No operation is fused and each lane sums in order, so every target gives the same bits.
#include "numerics/kernels.h"
#include "numerics/panels.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/panels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Strip = hn::CappedTag<float, kStripColumns>;
using StripVector = hn::Vec<Strip>;
constexpr size_t kRows = PanelShape::kPanelRows;

// Calls visit(offset in A, in B, in C) for each tile of kRows rows and one vector of columns.
template <typename Visit>
HWY_INLINE void ForEachTile(PanelShape shape, Visit&& visit) {
  for (size_t strip = 0; strip < shape.strips; ++strip) {
    for (size_t row = 0; row < shape.rows; row += kRows) {
      for (size_t column = 0; column < kStripColumns; column += hn::Lanes(Strip())) {
        visit(row * shape.k, strip * shape.k * kStripColumns + column,
              (strip * shape.rows + row) * kStripColumns + column);
      }
    }
  }
}

void AddPanelProductHere(PanelShape shape, const float* a, const float* b, float* c) {
  ForEachTile(shape, [&](size_t in_a, size_t in_b, size_t in_c) HWY_ATTR {
    const Strip d;
    StripVector sums[kRows];
    for (size_t r = 0; r < kRows; ++r) sums[r] = hn::LoadU(d, c + in_c + r * kStripColumns);
    for (size_t i = 0; i < shape.k; ++i) {
      const StripVector y = hn::LoadU(d, b + in_b + i * kStripColumns);
#pragma GCC unroll 4
      for (size_t r = 0; r < kRows; ++r) sums[r] += hn::Set(d, a[in_a + r * shape.k + i]) * y;
    }
    for (size_t r = 0; r < kRows; ++r) hn::StoreU(sums[r], d, c + in_c + r * kStripColumns);
  });
}

// Magnitudes are compared as integers, so that a NaN wins on every target.
HWY_INLINE StripVector Larger(StripVector magnitude, StripVector x) {
  const hn::RebindToSigned<Strip> bits;
  return hn::BitCast(Strip(), hn::Max(hn::BitCast(bits, magnitude), hn::BitCast(bits, hn::Abs(x))));
}

void MeasurePanelSumsHere(PanelShape shape, uint32_t block, const float* a, const float* b, const float* initial,
                          float* peaks, float* highest) {
  ForEachTile(shape, [&](size_t in_a, size_t in_b, size_t in_c) HWY_ATTR {
    const Strip d;
    StripVector sums[kRows];
    StripVector totals[kRows];
    StripVector largest[kRows];
    for (size_t r = 0; r < kRows; ++r) {
      sums[r] = hn::LoadU(d, initial + in_c + r * kStripColumns);
      totals[r] = largest[r] = hn::Zero(d);
    }
    for (size_t first = 0; first < shape.k; first += block) {
      StripVector peak[kRows];
#pragma GCC unroll 4
      for (size_t r = 0; r < kRows; ++r) peak[r] = hn::Abs(sums[r]);
      for (size_t i = first; i < std::min<size_t>(first + block, shape.k); ++i) {
        const StripVector y = hn::LoadU(d, b + in_b + i * kStripColumns);
#pragma GCC unroll 4
        for (size_t r = 0; r < kRows; ++r) {
          const StripVector product = hn::Set(d, a[in_a + r * shape.k + i]) * y;
          sums[r] += product;
          peak[r] = Larger(peak[r], product);
        }
      }
#pragma GCC unroll 4
      for (size_t r = 0; r < kRows; ++r) {
        peak[r] = Larger(peak[r], sums[r]);
        totals[r] += peak[r];
        largest[r] = Larger(largest[r], peak[r]);
      }
    }
    for (size_t r = 0; r < kRows; ++r) {
      hn::StoreU(totals[r], d, peaks + in_c + r * kStripColumns);
      hn::StoreU(largest[r], d, highest + in_c + r * kStripColumns);
    }
  });
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddPanelProductHere);
HWY_EXPORT(MeasurePanelSumsHere);

void AddPanelProduct(PanelShape shape, const float* a, const float* b, float* c) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(AddPanelProductHere)(shape, a, b, c);
  HWY_STATIC_DISPATCH(AddPanelProductHere)(shape, a, b, c);
}

void MeasurePanelSums(PanelShape shape, uint32_t block, const float* a, const float* b, const float* initial,
                      float* peaks, float* highest) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(MeasurePanelSumsHere)(shape, block, a, b, initial, peaks, highest);
  HWY_STATIC_DISPATCH(MeasurePanelSumsHere)(shape, block, a, b, initial, peaks, highest);
}

}  // namespace ascsim::num
#endif
