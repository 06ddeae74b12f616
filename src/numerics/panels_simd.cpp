// No rounded operation is fused, and each lane sums in order, so every target gives the same ranges.
#include <algorithm>
#include <cmath>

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
HWY_INLINE void ForEachTile(PanelShape shape, size_t columns, Visit&& visit) {
  for (size_t strip = 0; strip < shape.strips; ++strip) {
    for (size_t row = 0; row < shape.rows; row += kRows) {
      for (size_t column = 0; column < kStripColumns; column += columns) {
        visit(row * shape.k, strip * shape.k * kStripColumns + column,
              (strip * shape.rows + row) * kStripColumns + column);
      }
    }
  }
}

void AddPanelProductHere(PanelShape shape, const float* a, const float* b, float* c) {
  ForEachTile(shape, hn::Lanes(Strip()), [&](size_t in_a, size_t in_b, size_t in_c) HWY_ATTR {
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
  ForEachTile(shape, hn::Lanes(Strip()), [&](size_t in_a, size_t in_b, size_t in_c) HWY_ATTR {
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

using Wide = hn::CappedTag<double, kStripColumns>;
using WideVector = hn::Vec<Wide>;

// Lane by lane. Counts are doubles too.
class LossTally {
 public:
  // Returns the rounded sum, and adds its error to `errors`.
  HWY_INLINE WideVector Add(WideVector before, WideVector products, WideVector& errors) {
    const Wide d;
    const WideVector zero = hn::Zero(d);
    const WideVector one = hn::Set(d, 1);
    const WideVector exact = before + products;
    const WideVector sum = hn::PromoteTo(d, hn::DemoteTo(hn::Rebind<float, Wide>(), exact));
    const auto swaps = hn::Abs(before) < hn::Abs(products);
    const WideVector larger = hn::IfThenElse(swaps, products, before);
    const WideVector smaller = hn::IfThenElse(swaps, before, products);
    const WideVector error = (sum - larger) - smaller;
    const auto is_exact = error == zero;
    const auto has_no_terms = hn::Or(smaller == zero, exact == zero);
    const WideVector shrinkage = hn::IfThenZeroElse(has_no_terms, OverBinade(Binade(larger), exact));
    const WideVector size = hn::Max(hn::Abs(exact), hn::Set(d, 0x1p-126));
    errors += error;
    rounded_ += hn::IfThenZeroElse(is_exact, one);
    absorbed_ += hn::IfThenElseZero(hn::AndNot(has_no_terms, sum == larger), one);
    cancelled_ += hn::IfThenElseZero(shrinkage > hn::Set(d, 0x1p12), one);
    shrinkage_ = hn::Max(shrinkage_, shrinkage);
    worst_ = hn::Max(worst_, hn::IfThenZeroElse(is_exact, OverBinade(hn::Abs(error), size)));
    relative_ += hn::IfThenZeroElse(is_exact, hn::Abs(error) / hn::Max(hn::Abs(sum), hn::Abs(exact)));
    const auto is_ordinary = hn::And(hn::Abs(exact) < hn::Set(d, 0x1p127), hn::Or(is_exact, hn::Abs(sum) > zero));
    unusual_ += hn::IfThenZeroElse(is_ordinary, one);
    return sum;
  }

  SumLosses Total() const {
    const Wide d;
    const auto sum = [&](WideVector x) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, x)); };
    const auto largest = [&](WideVector x) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(d, x)); };
    if (sum(unusual_) != 0) return {.is_ordinary = false};
    return {static_cast<uint64_t>(sum(rounded_)),
            static_cast<uint64_t>(sum(absorbed_)),
            static_cast<uint64_t>(sum(cancelled_)),
            std::ilogb(std::max(largest(shrinkage_), 1.0)),
            largest(worst_) * 0x1p23,
            sum(relative_)};
  }

  HWY_INLINE LossTally() {
    rounded_ = absorbed_ = cancelled_ = shrinkage_ = worst_ = relative_ = unusual_ = hn::Zero(Wide());
  }

 private:
  // The power of two at or below the magnitude.
  static HWY_INLINE WideVector Binade(WideVector x) { return hn::And(x, hn::Set(Wide(), INFINITY)); }

  static HWY_INLINE WideVector OverBinade(WideVector x, WideVector y) {
    const hn::RebindToUnsigned<Wide> bits;
    return hn::BitCast(Wide(),
                       hn::BitCast(bits, x) - hn::BitCast(bits, Binade(y)) + hn::BitCast(bits, hn::Set(Wide(), 1)));
  }

  WideVector rounded_;
  WideVector absorbed_;
  WideVector cancelled_;
  WideVector shrinkage_;  // The largest ratio of a term's binade to its sum's.
  WideVector worst_;
  WideVector relative_;
  WideVector unusual_;
};

SumLosses MeasurePanelLossesHere(PanelShape shape, uint32_t block, const float* a, const float* b, double* results) {
  LossTally tally;
  const std::vector<double> wide_a(a, a + shape.ASize());
  ForEachTile(shape, hn::Lanes(Wide()), [&](size_t in_a, size_t in_b, size_t in_c) HWY_ATTR {
    const Wide d;
    WideVector sums[kRows];
    WideVector errors[kRows];
    for (size_t r = 0; r < kRows; ++r) {
      sums[r] = hn::LoadU(d, results + in_c + r * kStripColumns);
      errors[r] = hn::Zero(d);
    }
    for (size_t first = 0; first < shape.k; first += block) {
      WideVector products[kRows];
#pragma GCC unroll 4
      for (WideVector& sum : products) sum = hn::Zero(d);
      for (size_t i = first; i < std::min<size_t>(first + block, shape.k); ++i) {
        const WideVector y = hn::PromoteTo(d, hn::LoadU(hn::Rebind<float, Wide>(), b + in_b + i * kStripColumns));
        // A product of floats is exact in double, so fusing changes nothing.
#pragma GCC unroll 4
        for (size_t r = 0; r < kRows; ++r)
          products[r] = hn::MulAdd(hn::Set(d, wide_a[in_a + r * shape.k + i]), y, products[r]);
      }
#pragma GCC unroll 4
      for (size_t r = 0; r < kRows; ++r) sums[r] = tally.Add(sums[r], products[r], errors[r]);
    }
    for (size_t r = 0; r < kRows; ++r) hn::StoreU(errors[r], d, results + in_c + r * kStripColumns);
  });
  return tally.Total();
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddPanelProductHere);
HWY_EXPORT(MeasurePanelSumsHere);
HWY_EXPORT(MeasurePanelLossesHere);

void AddPanelProduct(PanelShape shape, const float* a, const float* b, float* c) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(AddPanelProductHere)(shape, a, b, c);
  HWY_STATIC_DISPATCH(AddPanelProductHere)(shape, a, b, c);
}

void MeasurePanelSums(PanelShape shape, uint32_t block, const float* a, const float* b, const float* initial,
                      float* peaks, float* highest) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(MeasurePanelSumsHere)(shape, block, a, b, initial, peaks, highest);
  HWY_STATIC_DISPATCH(MeasurePanelSumsHere)(shape, block, a, b, initial, peaks, highest);
}

SumLosses MeasurePanelLosses(PanelShape shape, uint32_t block, const float* a, const float* b, double* sums) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(MeasurePanelLossesHere)(shape, block, a, b, sums);
  return HWY_STATIC_DISPATCH(MeasurePanelLossesHere)(shape, block, a, b, sums);
}

}  // namespace ascsim::num
#endif
