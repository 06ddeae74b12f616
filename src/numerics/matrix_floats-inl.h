// Tiles of a float product. Products are exact in double, so a fused and an unfused multiply-add agree.
//
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_MATRIX_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_MATRIX_FLOATS_INL_H
#undef ASCSIM_NUMERICS_MATRIX_FLOATS_INL_H
#else
#define ASCSIM_NUMERICS_MATRIX_FLOATS_INL_H
#endif

#include <bit>
#include <cmath>
#include <limits>

#include "numerics/matrix_widening-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

inline constexpr size_t kWidePitch = PackingRoom::kPitch / sizeof(double);

struct DepthRange {
  uint32_t begin;
  uint32_t end;
  uint32_t lead = 0;  // The right half of a tile is this much deeper, by whole blocks.

  uint32_t size() const { return end - begin; }
};

HWY_INLINE hn::Vec<hn::Half<hn::ScalableTag<float>>> RoundToFloats(Doubles v) {
#if HWY_TARGET == HWY_EMU128
  // The emulation clamps where a processor overflows to infinity.
  const float rounded[] = {static_cast<float>(hn::GetLane(v)), static_cast<float>(hn::ExtractLane(v, 1))};
  return hn::LoadU(kHalfOfF32, rounded);
#else
  return hn::DemoteTo(kHalfOfF32, v);
#endif
}

HWY_INLINE Doubles LoadInitial(const Tile& tile, uint32_t row, size_t side) {
  const uint8_t* initial = tile.initial + (row < tile.rows ? row : 0) * tile.initial_row_bytes;
  return hn::PromoteTo(kF64, LoadLanes(kHalfOfF32, initial + side * kDoubleLanes * 4));
}

// A tile under any accumulation that a device profile can choose, and any mode. It follows DotProduct step by step.
class ModelledSums {
 public:
  ModelledSums(const Accumulation& how, const Rules& rules) : how_(how), rules_(rules) {}

  HWY_NOINLINE void Multiply(const Tile& tile, const double* a, const double* b, uint32_t depth) const {
    for (size_t side = 0; side < 2; ++side, b += kDoubleLanes) {
      Doubles totals[kTileRows];
      ForEachTileRow([&](uint32_t row) HWY_ATTR { totals[row] = Flushed(LoadInitial(tile, row, side)); });
      for (size_t k = 0; k < depth; k += how_.block) {
        Doubles sums[kTileRows];
        ForEachTileRow([&](uint32_t row)
                           HWY_ATTR { sums[row] = how_.accumulator_joins_last ? hn::SignBit(kF64) : totals[row]; });
        AddBlock(a + k, b + k * kFloatLanes, std::min<size_t>(how_.block, depth - k), sums);
        Round(sums);
        for (uint32_t row = 0; row < kTileRows; ++row)
          totals[row] = how_.accumulator_joins_last ? totals[row] + sums[row] : sums[row];
        if (how_.accumulator_joins_last) Round(totals);
      }
      const auto nan =
          hn::BitCast(kHalfOfF32, hn::Set(hn::RebindToUnsigned<decltype(kHalfOfF32)>(), rules_.model->float_nan));
      for (uint32_t row = 0; row < tile.rows; ++row) {
        const auto result = RoundToFloats(totals[row]);
        StoreLanes(hn::IfThenElse(hn::IsNaN(result), nan, result), tile.c + row * kRowBytes + side * kDoubleLanes * 4);
      }
    }
  }

 private:
  using Sums = Doubles[kTileRows];

  // The power of two at or below the magnitude.
  static HWY_INLINE Doubles Binade(Doubles x) { return x & hn::Set(kF64, INFINITY); }

  // The reciprocal of a power of two.
  static HWY_INLINE Doubles Inverse(Doubles x) {
    const hn::RebindToUnsigned<decltype(kF64)> bits;
    return hn::BitCast(kF64, hn::Set(bits, uint64_t{2046} << 52) - hn::BitCast(bits, x));
  }

  template <class Visit>
  static HWY_INLINE void ForEachProduct(const double* a, const double* b, size_t count, Visit&& visit) {
    for (size_t k = 0; k < count; ++k) {
      const Doubles y = hn::Load(kF64, b + k * kFloatLanes);
      ForEachTileRow([&](uint32_t row) HWY_ATTR { visit(row, hn::Set(kF64, a[row * kWidePitch + k]), y); });
    }
  }

  HWY_INLINE void AddBlock(const double* a, const double* b, size_t count, Sums& sums) const {
    if (how_.sum_bits == 0) {
      return ForEachProduct(
          a, b, count, [&](uint32_t row, Doubles x, Doubles y) HWY_ATTR { sums[row] = hn::MulAdd(x, y, sums[row]); });
    }
    Sums first;
    Sums largest;
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      first[row] = sums[row];
      largest[row] = hn::Abs(sums[row]);
    });
    ForEachProduct(a, b, count, [&](uint32_t row, Doubles x, Doubles y) HWY_ATTR {
      sums[row] += x * y;
      largest[row] = hn::Max(largest[row], hn::Abs(x * y));
    });
    const Doubles share = hn::Set(kF64, std::bit_cast<double>(uint64_t{1024 - how_.sum_bits} << 52));
    Sums inverses;
    Sums units;  // The sums, counted in the last place that is kept.
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      inverses[row] = Inverse(Binade(largest[row]) * share);
      units[row] = hn::Trunc(first[row] * inverses[row]);
    });
    ForEachProduct(a, b, count, [&](uint32_t row, Doubles x, Doubles y) HWY_ATTR {
      units[row] += hn::Trunc(x * y * inverses[row]);
    });
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      const auto is_cut = hn::And(hn::IsFinite(sums[row]), largest[row] > hn::Zero(kF64));
      sums[row] = hn::IfThenElse(is_cut, units[row] * Inverse(inverses[row]), sums[row]);
    });
  }

  HWY_INLINE Doubles Flushed(Doubles x) const {
    if (!rules_.model->flush_float_subnormals) return x;
    return hn::IfThenElse(hn::Abs(x) < hn::Set(kF64, 0x1p-126), x & hn::SignBit(kF64), x);
  }

  HWY_INLINE Doubles Rounded(Doubles x) const {
    const Rounding mode = how_.rounding;
    if (mode == Rounding::kNearestEven || mode == Rounding::kNone || mode == Rounding::kHybrid)
      return hn::PromoteTo(kF64, RoundToFloats(x));
    const Doubles zero = hn::Zero(kF64);
    const Doubles half = hn::Set(kF64, 0.5);
    const Doubles place = hn::Max(Binade(x), hn::Set(kF64, 0x1p-126)) * hn::Set(kF64, 0x1p-23);
    const Doubles places = hn::Abs(x) * Inverse(place);
    const Doubles kept = hn::Trunc(places);
    auto is_outward = mode == Rounding::kFloor ? x < zero : x > zero;
    if (mode == Rounding::kTrunc || mode == Rounding::kOdd) is_outward = zero > zero;
    if (mode == Rounding::kNearestAway) is_outward = zero == zero;
    auto grows = hn::And(is_outward, places > kept);
    if (mode == Rounding::kNearestAway) grows = places - kept >= half;
    if (mode == Rounding::kOdd) grows = hn::And(places > kept, hn::Trunc(kept * half) == kept * half);
    const Doubles size = (kept + hn::IfThenElseZero(grows, half + half)) * place;
    const Doubles largest = hn::Set(kF64, std::numeric_limits<float>::max());
    const Doubles bounded =
        hn::IfThenElse(size > largest, hn::IfThenElse(is_outward, hn::Set(kF64, INFINITY), largest), size);
    return hn::IfThenElse(hn::IsFinite(x), hn::CopySignToAbs(bounded, x), x);
  }

  HWY_INLINE void Round(Sums& sums) const {
    const Doubles largest = hn::Set(kF64, std::numeric_limits<float>::max());
    for (Doubles& sum : sums) {
      sum = Flushed(Rounded(sum));
      if (rules_.saturate_floats)
        sum = hn::IfThenZeroElse(hn::IsNaN(sum), hn::CopySignToAbs(hn::Min(hn::Abs(sum), largest), sum));
    }
  }

  const Accumulation how_;
  const Rules rules_;
};

class FloatTiles {
 public:
  static constexpr uint32_t kColumns = kFloatLanes;
  static constexpr bool kWidens = true;
  static constexpr uint32_t kDepth = PackingRoom::kLineBytes / sizeof(double);

  FloatTiles(const MatrixProduct& product, const Rules& rules, PackingRoom& room)
      : product_(product),
        rules_(rules),
        how_(AccumulationOf(product.a.type, product.hf32, *rules.model)),
        is_plain_(OnlyRounds(how_) && std::has_single_bit(how_.block) && !rules.model->flush_float_subnormals),
        widener_(product.hf32, *rules.model, room.stages[0]),
        scales_(reinterpret_cast<double*>(room.stages[1])),
        a_(reinterpret_cast<double*>(room.a)),
        b_(reinterpret_cast<double*>(room.b)) {}

  // A slab holds whole blocks.
  uint32_t SlabDepth() const { return kDepth / how_.block * how_.block; }

  // A panel holds kColumns columns, depth after depth.
  void PackB(const Slab& slab) {
    const Factor& b = product_.b;
    depth_ = slab.depth;
    panel_size_ = size_t{depth_ | 1} * kColumns;  // An odd size keeps the panels off the same cache sets.
    b_sizes_ = widener_.Widen({b_, kColumns, panel_size_, depth_, slab.lines}, b.type, b.data,
                              Transposed(b.layout.From(slab.line, slab.k)));
    if (b.scales != nullptr) b_sizes_ = b_sizes_ * ScaleB(slab);
    for (uint32_t panel = 0; panel * kColumns < slab.lines; ++panel)
      b_ranges_[panel] = NonzeroInPanel(b_ + panel * panel_size_);
  }

  void PackA(const Slab& slab) {
    const Factor& a = product_.a;
    a_sizes_ = widener_.Widen({a_, kWidePitch, kFloatLanes, slab.lines, depth_}, a.type, a.data,
                              a.layout.From(slab.line, slab.k));
    if (a.scales != nullptr) a_sizes_ = a_sizes_ * ScaleA(slab);
    // A sum among the subnormals is then exact, and no block can carry one past the largest float.
    const Magnitudes products = a_sizes_ * b_sizes_;
    splits_ = products.least >= 0x1p-100 && products.most <= 0x1p94;
    for (size_t row = slab.lines; row % kTileRows != 0; ++row) std::fill_n(a_ + row * kWidePitch, kDepth, 0);
  }

  // Resize weights are banded: most of their products are zero. But zero times a value that is not finite is not zero.
  void StartRows(uint32_t packed_row) {
    rows_ = a_ + packed_row * kWidePitch;
    a_range_ = b_sizes_.AreFinite() ? NonzeroInRows() : DepthRange{0, depth_};
  }

  HWY_INLINE void Multiply(const Tile& tile) const {
    const double* b = b_ + tile.panel * panel_size_;
    if (is_plain_) {
      const DepthRange& of_b = b_ranges_[tile.panel];
      const DepthRange range = a_sizes_.AreFinite() && of_b.size() < a_range_.size() ? of_b : a_range_;
      if (splits_ && (range.lead != 0 ? MultiplyPlainly<true, true>(tile, b, range)
                                      : MultiplyPlainly<true, false>(tile, b, range)))
        return;
      if (range.lead != 0 ? MultiplyPlainly<false, true>(tile, b, range)
                          : MultiplyPlainly<false, false>(tile, b, range))
        return;
      if (range.size() < depth_ && MultiplyPlainly<false, false>(tile, b, {0, depth_})) return;
    }
    ModelledSums(how_, rules_).Multiply(tile, rows_, b, depth_);
  }

 private:
  // Splitting costs less than two conversions. x * 2^29 has the last place of x as a float, and is even where x is a
  // tie, so subtracting x from it rounds x to nearest even. That knows no limits of the exponent, and turns -0 into +0.
  template <bool kSplits>
  static HWY_INLINE Doubles RoundSum(Doubles x) {
    if constexpr (!kSplits) return hn::PromoteTo(kF64, RoundToFloats(x));
    const hn::RebindToUnsigned<decltype(kF64)> bits;
    const Doubles large = hn::BitCast(kF64, hn::BitCast(bits, x) + hn::Set(bits, uint64_t{29} << 52));
    return large - (large - x);
  }

  static HWY_INLINE bool StartsAtMinusZero(const Tile& tile) {
    Ints least = LoadLanes(kI32, tile.initial);
    for (uint32_t row = 1; row < tile.rows && tile.initial_row_bytes != 0; ++row)
      least = hn::Min(least, LoadLanes(kI32, tile.initial + row * kRowBytes));
    return !hn::AllFalse(kI32, least == hn::Set(kI32, INT32_MIN));
  }

  // Returns false, having written nothing, where its result may be wrong. Leaving out zero products changes nothing but
  // the sign of a zero accumulator, which they can turn from -0 to +0.
  template <bool kSplits, bool kLeads>
  HWY_NOINLINE bool MultiplyPlainly(const Tile& tile, const double* b, DepthRange range) const {
    if (kSplits && StartsAtMinusZero(tile)) return false;
    Doubles left[kTileRows];
    Doubles right[kTileRows];
    left[0] = LoadInitial(tile, 0, 0);
    right[0] = LoadInitial(tile, 0, 1);
    if (tile.initial_row_bytes == 0) {
      ForEachTileRow([&](uint32_t row) HWY_ATTR {
        left[row] = left[0];
        right[row] = right[0];
      });
    } else {
      ForEachTileRow([&](uint32_t row) HWY_ATTR {
        left[row] = LoadInitial(tile, row, 0);
        right[row] = LoadInitial(tile, row, 1);
      });
    }
    const size_t lead = kLeads ? range.lead : 0;
    const size_t block = how_.block;
    const double* a = rows_ + range.begin;
    const double* const end = rows_ + range.end;
    b += size_t{range.begin} * kColumns;
    // The last block's rounding goes row by row with the first products, so that the two overlap.
    const auto step = [&](bool rounds_first) HWY_ATTR __attribute__((always_inline)) {
      const Doubles b_left = hn::Load(kF64, b);
      const Doubles b_right = hn::Load(kF64, b + lead * kColumns + kDoubleLanes);
      ForEachTileRow([&](uint32_t row) HWY_ATTR {
        if (rounds_first) {
          left[row] = RoundSum<kSplits>(left[row]);
          right[row] = RoundSum<kSplits>(right[row]);
        }
        left[row] = hn::MulAdd(hn::Set(kF64, a[row * kWidePitch]), b_left, left[row]);
        right[row] = hn::MulAdd(hn::Set(kF64, a[row * kWidePitch + lead]), b_right, right[row]);
      });
      ++a;
      b += kColumns;
    };
    for (size_t stop = (range.begin | (block - 1)) + 1;; stop += block) {
      const double* const block_end = rows_ + std::min<size_t>(stop, range.end);
      while (a != block_end) step(false);
      if (a == end) break;
      step(true);
    }
    Floats results[kTileRows];
    Ints least = hn::Zero(kI32);
    Floats not_finite = hn::Zero(kF32);
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      results[row] = hn::Combine(kF32, RoundToFloats(right[row]), RoundToFloats(left[row]));
      least = hn::Min(least, hn::BitCast(kI32, results[row]));
      not_finite = hn::MulAdd(results[row], hn::Zero(kF32), not_finite);
    });
    if (range.size() < depth_ && !hn::AllFalse(kI32, least == hn::Set(kI32, INT32_MIN))) return false;
    if (HWY_UNLIKELY(!hn::AllFalse(kF32, hn::IsNaN(not_finite)))) {
      if (rules_.saturate_floats) return false;
      const Floats nan = FloatsOfBits(rules_.model->float_nan);
      ForEachTileRow([&](uint32_t row)
                         HWY_ATTR { results[row] = hn::IfThenElse(hn::IsNaN(results[row]), nan, results[row]); });
    }
    uint8_t* const c = tile.c;
    const uint32_t rows = tile.rows;
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      if (row < rows) StoreLanes(results[row], c + row * kRowBytes);
    });
    return true;
  }

  // The depths outside which one half of a panel is zero.
  DepthRange NonzeroInHalf(const double* half) const {
    const auto is_zero = [&](size_t k) HWY_ATTR {
      return hn::AllTrue(kF64, hn::Load(kF64, half + k * kColumns) == hn::Zero(kF64));
    };
    DepthRange range = {0, depth_};
    while (range.begin < range.end && is_zero(range.begin)) ++range.begin;
    while (range.begin < range.end && is_zero(range.end - 1)) --range.end;
    return range;
  }

  // A band runs diagonally, so it reaches the right half later.
  DepthRange NonzeroInPanel(const double* panel) const {
    const DepthRange left = NonzeroInHalf(panel);
    const DepthRange right = NonzeroInHalf(panel + kDoubleLanes);
    if (left.size() == 0 || right.size() == 0) return left.size() == 0 ? right : left;
    const uint32_t room = std::min(right.begin - std::min(left.begin, right.begin), depth_ - left.end);
    const uint32_t lead = room / how_.block * how_.block;
    return {std::min(left.begin, right.begin), std::max(left.end, right.end - lead), lead};
  }

  DepthRange NonzeroInRows() const {
    const auto nonzero_lanes = [&](uint32_t k) HWY_ATTR {
      Doubles any = hn::Zero(kF64);
      ForEachTileRow([&](uint32_t row) HWY_ATTR { any |= hn::Load(kF64, rows_ + row * kWidePitch + k); });
      uint8_t bits[8] = {};
      hn::StoreMaskBits(kF64, hn::Not(any == hn::Zero(kF64)), bits);
      return bits[0];
    };
    uint32_t first = 0;
    while (first < depth_ && nonzero_lanes(first) == 0) first += kDoubleLanes;
    if (first >= depth_) return {0, 0};
    uint32_t last = (depth_ - 1) / kDoubleLanes * kDoubleLanes;
    while (nonzero_lanes(last) == 0) last -= kDoubleLanes;
    return {first + std::countr_zero(nonzero_lanes(first)), last + std::bit_width(nonzero_lanes(last))};
  }

  // Widens the slab's scales, a group after another.
  Magnitudes WidenScales(const Factor& factor, const Slab& slab) const {
    return widener_.Widen(
        {scales_, PackingRoom::kColumns, kFloatLanes, (depth_ + kScaledGroup - 1) / kScaledGroup, slab.lines},
        DType::kFloat8E8m0, factor.scales, Transposed(factor.scale_layout.From(slab.line, slab.k / kScaledGroup)));
  }

  static HWY_INLINE void Scale(double* values, Doubles scales) {
    hn::Store(hn::Load(kF64, values) * scales, kF64, values);
  }

  Magnitudes ScaleB(const Slab& slab) const {
    const Magnitudes sizes = WidenScales(product_.b, slab);
    for (size_t column = 0; column < slab.lines; column += kDoubleLanes) {
      double* values = b_ + column / kColumns * panel_size_ + column % kColumns;
      for (size_t k = 0; k < depth_; ++k)
        Scale(values + k * kColumns, hn::Load(kF64, scales_ + k / kScaledGroup * PackingRoom::kColumns + column));
    }
    return sizes;
  }

  Magnitudes ScaleA(const Slab& slab) const {
    const Magnitudes sizes = WidenScales(product_.a, slab);
    for (size_t row = 0; row < slab.lines; ++row) {
      for (size_t k = 0; k < depth_; k += kDoubleLanes) {
        const Doubles scale = hn::Set(kF64, scales_[k / kScaledGroup * PackingRoom::kColumns + row]);
        // The padding has to stay zero under a NaN.
        Scale(a_ + row * kWidePitch + k, hn::IfThenElseZero(hn::FirstN(kF64, depth_ - k), scale));
      }
    }
    return sizes;
  }

  const MatrixProduct& product_;
  const Rules rules_;
  const Accumulation how_;
  const bool is_plain_;
  const Widener widener_;
  double* const scales_;
  double* const a_;
  double* const b_;
  const double* rows_ = nullptr;
  uint32_t depth_ = 0;
  size_t panel_size_ = 0;
  Magnitudes a_sizes_{};
  Magnitudes b_sizes_{};
  bool splits_ = false;
  DepthRange a_range_{};
  DepthRange b_ranges_[PackingRoom::kColumns / kColumns]{};
};

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
