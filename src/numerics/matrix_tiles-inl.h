// The arithmetics of a matrix product: how each widens and packs its factors, and multiplies one tile of C.
//
// Floats are widened to double, where products are exact, so a fused and an unfused multiply-add agree.
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_MATRIX_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_MATRIX_TILES_INL_H
#undef ASCSIM_NUMERICS_MATRIX_TILES_INL_H
#else
#define ASCSIM_NUMERICS_MATRIX_TILES_INL_H
#endif

#include <bit>
#include <cstring>
#include <limits>

#include "numerics/elements.h"
#include "numerics/lanes-inl.h"
#include "numerics/matrix.h"
#include "numerics/vnni.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

// A tile is six rows of two vectors. With two vectors of B and one value of A, that fills AVX2's registers.
inline constexpr uint32_t kTileRows = 6;
inline constexpr uint32_t kSlabLineBytes = 2048;  // A square tile's slab of B, with C, then fits a cache of 512 KiB.

struct DepthRange {
  uint32_t begin;
  uint32_t end;
};

// One tile's work. Rows of C are kStripColumns apart.
template <class Wide>
struct Tile {
  const Wide* a;
  const Wide* b;
  const uint8_t* initial;
  size_t initial_row_bytes;
  uint8_t* c;
  size_t strip_bytes;
  uint32_t rows;
};

inline constexpr size_t kRowBytes = kStripColumns * 4;

template <class Visit>
HWY_INLINE void ForEachTileRow(Visit&& visit) {
#pragma GCC unroll 6
  for (uint32_t row = 0; row < kTileRows; ++row) visit(row);
}

class FloatArithmetic {
 public:
  using Wide = double;
  static constexpr uint32_t kColumns = kFloatLanes;
  static constexpr uint32_t kDepth = kSlabLineBytes / sizeof(Wide);
  static constexpr uint32_t kInterleaved = 1;

  FloatArithmetic(const MatrixProduct& product, const Rules& rules)
      : type_(product.type),
        hf32_(type_ == DType::kFloat32 ? product.hf32 : Hf32::kOff),
        rules_(rules),
        block_(AccumulationOf(type_, hf32_, *rules.model).block) {}

  void Widen(const uint8_t* data, int64_t offset, uint32_t count, double* wide) const {
    if (IsNarrowFloat(type_)) return static_cast<void>(std::memcpy(wide, data + offset * 8, size_t{count} * 8));
    const uint8_t* first = data + offset * (BitWidth(type_) / 8);
    if (type_ == DType::kFloat16) return WidenAs<HalfLanes>(first, count, wide);
    if (type_ == DType::kBfloat16) return WidenAs<Bfloat16Lanes>(first, count, wide);
    if (hf32_ == Hf32::kOff) return WidenAs<FloatLanes>(first, count, wide);
    for (uint32_t i = 0; i < count; ++i) {
      wide[i] = std::bit_cast<float>(RoundToHf32(LoadElement(type_, first, i), hf32_, *rules_.model));
    }
  }

  static void PrepareRows(double* /*rows*/, uint32_t /*depth*/) {}

  static HWY_INLINE void PackRow(const double* row, size_t /*pitch*/, double* panel) {
    hn::Store(hn::LoadU(kF64, row), kF64, panel);
    hn::Store(hn::LoadU(kF64, row + kColumns / 2), kF64, panel + kColumns / 2);
  }

  // Leaving out zero products changes nothing but the sign of a zero accumulator, which they can turn from -0 to +0.
  // So a tile that left some out gives up, and returns false, if it ends with a -0.
  HWY_NOINLINE bool Multiply(const Tile<double>& tile, DepthRange range, bool partial) const {
    Doubles left[kTileRows];
    Doubles right[kTileRows];
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      const uint8_t* initial = tile.initial + (row < tile.rows ? row : 0) * tile.initial_row_bytes;
      const auto* floats = reinterpret_cast<const float*>(initial);
      left[row] = hn::PromoteTo(kF64, hn::LoadU(kHalfOfF32, floats));
      right[row] = hn::PromoteTo(kF64, hn::LoadU(kHalfOfF32, floats + kColumns / 2));
    });
    for (uint32_t k = range.begin; k < range.end;) {
      const uint32_t block_end = std::min(range.end, (k | (block_ - 1)) + 1);
      const double* a = tile.a + k;
      const double* b = tile.b + size_t{k} * kColumns;
      // The previous block's rounding goes row by row with the first products, so that the two overlap.
      const auto step = [&](bool round_first) HWY_ATTR {
        const Doubles b_left = hn::Load(kF64, b);
        const Doubles b_right = hn::Load(kF64, b + kColumns / 2);
        ForEachTileRow([&](uint32_t row) HWY_ATTR {
          if (round_first) {
            left[row] = hn::PromoteTo(kF64, RoundToFloats(left[row]));
            right[row] = hn::PromoteTo(kF64, RoundToFloats(right[row]));
          }
          const Doubles factor = hn::Set(kF64, a[size_t{row} * kDepth]);
          left[row] = hn::MulAdd(factor, b_left, left[row]);
          right[row] = hn::MulAdd(factor, b_right, right[row]);
        });
        ++a;
        b += kColumns;
      };
      if (k != range.begin) step(true);
      const double* const end = tile.a + block_end;
      while (a != end) step(false);
      k = block_end;
    }
    Floats results[kTileRows];
    Ints least = hn::Zero(kI32);
    Floats not_finite = hn::Zero(kF32);
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      results[row] = hn::Combine(kF32, RoundToFloats(right[row]), RoundToFloats(left[row]));
      least = hn::Min(least, hn::BitCast(kI32, results[row]));
      not_finite = hn::MulAdd(results[row], hn::Zero(kF32), not_finite);
    });
    if (partial && !hn::AllFalse(kI32, least == hn::Set(kI32, INT32_MIN))) return false;
    if (HWY_UNLIKELY(!hn::AllFalse(kF32, hn::IsNaN(not_finite)))) {
      if (rules_.saturate_floats) return MultiplySaturating(tile, range, partial);
      const Floats nan = FloatsOfBits(rules_.model->float_nan);
      ForEachTileRow([&](uint32_t row)
                         HWY_ATTR { results[row] = hn::IfThenElse(hn::IsNaN(results[row]), nan, results[row]); });
    }
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      if (row < tile.rows) StoreLanes(results[row], tile.c + row * kRowBytes);
    });
    return true;
  }

  // The depths outside which a packed panel is zero.
  static DepthRange NonzeroInPanel(const double* panel, uint32_t depth) {
    const auto is_zero = [&](uint32_t k) HWY_ATTR {
      const double* row = panel + size_t{k} * kColumns;
      return hn::AllTrue(kF64, (hn::Load(kF64, row) | hn::Load(kF64, row + kColumns / 2)) == hn::Zero(kF64));
    };
    DepthRange range = {0, depth};
    while (range.begin < range.end && is_zero(range.begin)) ++range.begin;
    while (range.begin < range.end && is_zero(range.end - 1)) --range.end;
    return range;
  }

  static DepthRange NonzeroInRows(const double* rows, uint32_t depth) {
    const auto is_zero = [&](uint32_t k) {
      for (size_t row = 0; row < kTileRows; ++row) {
        if (rows[row * kDepth + k] != 0) return false;
      }
      return true;
    };
    DepthRange range = {0, depth};
    while (range.begin < range.end && is_zero(range.begin)) ++range.begin;
    while (range.begin < range.end && is_zero(range.end - 1)) --range.end;
    return range;
  }

  // Zero times a value that is not finite is not zero. A sum of widened floats cannot overflow.
  static bool AllFinite(const double* values, size_t count) {
    Doubles sums[2] = {hn::Zero(kF64), hn::Zero(kF64)};
    size_t i = 0;
    for (; i + kColumns <= count; i += kColumns) {
      sums[0] += hn::Load(kF64, values + i);
      sums[1] += hn::Load(kF64, values + i + kColumns / 2);
    }
    double rest = 0;
    for (; i < count; ++i) rest += values[i];
    return hn::AllTrue(kF64, hn::IsFinite(sums[0] + sums[1] + hn::Set(kF64, rest)));
  }

 private:
  static constexpr hn::Half<hn::ScalableTag<float>> kHalfOfF32{};

  static HWY_INLINE hn::Vec<hn::Half<hn::ScalableTag<float>>> RoundToFloats(Doubles v) {
#if HWY_TARGET == HWY_EMU128
    // The emulation clamps where a processor overflows to infinity.
    const float rounded[] = {static_cast<float>(hn::GetLane(v)), static_cast<float>(hn::ExtractLane(v, 1))};
    return hn::LoadU(kHalfOfF32, rounded);
#else
    return hn::DemoteTo(kHalfOfF32, v);
#endif
  }

  template <class Format>
  static void WidenAs(const uint8_t* from, uint32_t count, double* wide) {
    constexpr size_t kElementBytes = sizeof(typename Format::Bits);
    const auto widen = [&](size_t i) HWY_ATTR {
      const Floats floats = Format::Load(from + i * kElementBytes);
      hn::StoreU(hn::PromoteTo(kF64, hn::LowerHalf(kHalfOfF32, floats)), kF64, wide + i);
      hn::StoreU(hn::PromoteTo(kF64, hn::UpperHalf(kHalfOfF32, floats)), kF64, wide + i + kFloatLanes / 2);
    };
    if (count < kFloatLanes) {
      for (uint32_t i = 0; i < count; ++i) wide[i] = ToDouble(Format::kType, LoadElement(Format::kType, from, i));
      return;
    }
    for (size_t i = 0; i + kFloatLanes < count; i += kFloatLanes) widen(i);
    widen(count - kFloatLanes);
  }

  // The rare tile in which saturation acts.
  HWY_NOINLINE bool MultiplySaturating(const Tile<double>& tile, DepthRange range, bool partial) const {
    if (partial) return false;
    constexpr float kLargest = std::numeric_limits<float>::max();
    for (size_t row = 0; row < tile.rows; ++row) {
      for (size_t column = 0; column < kColumns; ++column) {
        float accumulator = 0;
        std::memcpy(&accumulator, tile.initial + row * tile.initial_row_bytes + column * 4, 4);
        for (size_t first = 0; first < range.end; first += block_) {
          double sum = accumulator;
          for (size_t k = first; k < std::min<size_t>(first + block_, range.end); ++k) {
            sum += tile.a[row * kDepth + k] * tile.b[k * kColumns + column];
          }
          accumulator = sum != sum ? 0 : std::clamp(static_cast<float>(sum), -kLargest, kLargest);
        }
        std::memcpy(tile.c + row * kRowBytes + column * 4, &accumulator, 4);
      }
    }
    return true;
  }

  DType type_;
  Hf32 hf32_;
  Rules rules_;
  uint32_t block_;
};

// What the two integer arithmetics share. Neighbouring depths lie in one 32-bit lane, as the processor's widening
// multiply-adds want them.
template <class Factor>
class IntegerTiles {
 public:
  using Wide = Factor;
  static constexpr uint32_t kColumns = 2 * kFloatLanes;
  static constexpr uint32_t kDepth = kSlabLineBytes / sizeof(Wide);
  static constexpr uint32_t kInterleaved = sizeof(int32_t) / sizeof(Wide);

  IntegerTiles(const MatrixProduct& product, const Rules& /*rules*/) : type_(product.type) {}

  void Widen(const uint8_t* data, int64_t offset, uint32_t count, Wide* wide) const {
    uint32_t i = 0;
    for (; type_ == DType::kInt8 && i + kColumns <= count; i += kColumns) {
      const auto bytes = LoadLanes(kBytes, data + offset + i);
      if constexpr (sizeof(Wide) == 1) {
        hn::StoreU(bytes, kBytes, wide + i);
      } else {
        hn::StoreU(hn::PromoteTo(kI16, bytes), kI16, wide + i);
      }
    }
    for (; i < count; ++i) wide[i] = static_cast<Wide>(IntegerValue(type_, LoadElement(type_, data, offset + i)));
  }

  static DepthRange NonzeroInPanel(const Wide* /*panel*/, uint32_t depth) { return {0, depth}; }
  static DepthRange NonzeroInRows(const Wide* /*rows*/, uint32_t depth) { return {0, depth}; }
  static bool AllFinite(const Wide* /*values*/, size_t /*count*/) { return true; }

 protected:
  static constexpr hn::ScalableTag<int16_t> kI16{};
  static constexpr hn::Rebind<int8_t, hn::ScalableTag<int16_t>> kBytes{};

  static HWY_INLINE void AddToTile(const Tile<Wide>& tile, const Ints (&sums)[kTileRows][2]) {
    // With the widest vectors, a tile spans two strips.
    const size_t c_right = kColumns > kStripColumns ? tile.strip_bytes : kVectorBytes;
    const size_t initial_right = tile.initial_row_bytes == 0 ? kVectorBytes : c_right;
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      if (row >= tile.rows) return;
      const uint8_t* initial = tile.initial + row * tile.initial_row_bytes;
      uint8_t* c = tile.c + row * kRowBytes;
      StoreLanes(LoadLanes(kI32, initial) + sums[row][0], c);
      if (c_right == 0) return;
      StoreLanes(LoadLanes(kI32, initial + initial_right) + sums[row][1], c + c_right);
    });
  }

 private:
  DType type_;
};

class IntegerArithmetic : public IntegerTiles<int16_t> {
 public:
  using IntegerTiles::IntegerTiles;

  static void PrepareRows(int16_t* /*rows*/, uint32_t /*depth*/) {}

  static HWY_INLINE void PackRow(const int16_t* row, size_t pitch, int16_t* panel) {
    hn::StoreInterleaved2(hn::LoadU(kI16, row), hn::LoadU(kI16, row + pitch), kI16, panel);
  }

  static HWY_INLINE bool Multiply(const Tile<int16_t>& tile, DepthRange range, bool /*partial*/) {
    Ints sums[kTileRows][2];
    SumProducts(tile.a, tile.b, range.end, sums);
    AddToTile(tile, sums);
    return true;
  }

 private:
  // The compiler's own vector type. Highway's has 64-bit lanes on x86, and g++ then keeps each sum in two registers.
  using Sum [[gnu::vector_size(kVectorBytes)]] = int32_t;

  static HWY_INLINE Sum PairSums(hn::Vec<hn::ScalableTag<int16_t>> x, hn::Vec<hn::ScalableTag<int16_t>> y) {
    Ints odd = hn::Zero(kI32);
    const Ints even = hn::ReorderWidenMulAccumulate(kI32, x, y, hn::Zero(kI32), odd);
    return __builtin_bit_cast(Sum, hn::RearrangeToOddPlusEven(even, odd));
  }

  // A function of its own, because AVX2 has no register to spare.
  static HWY_NOINLINE void SumProducts(const int16_t* a, const int16_t* b, size_t depth, Ints (&sums)[kTileRows][2]) {
    Sum left[kTileRows] = {};
    Sum right[kTileRows] = {};
    const int16_t* const end = a + depth;
    do {
      const auto b_left = hn::Load(kI16, b);
      const auto b_right = hn::Load(kI16, b + kColumns);
      ForEachTileRow([&](uint32_t row) HWY_ATTR {
        int32_t pair = 0;
        std::memcpy(&pair, a + size_t{row} * kDepth, 4);
        const auto factors = hn::BitCast(kI16, hn::Set(kI32, pair));
        left[row] += PairSums(factors, b_left);
        right[row] += PairSums(factors, b_right);
      });
      a += 2;
      b += size_t{2} * kColumns;
    } while (a < end);
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      sums[row][0] = __builtin_bit_cast(Ints, left[row]);
      sums[row][1] = __builtin_bit_cast(Ints, right[row]);
    });
  }
};

#if HWY_TARGET == HWY_AVX3

class VnniArithmetic : public IntegerTiles<int8_t> {
 public:
  static_assert(kTileRows == kVnniRows && kColumns == kVnniColumns);

  using IntegerTiles::IntegerTiles;

  static void PrepareRows(int8_t* rows, uint32_t depth) {
    const hn::ScalableTag<int8_t> d;
    for (size_t row = 0; row < kTileRows; ++row, rows += kDepth) {
      for (size_t k = 0; k < depth; k += kVectorBytes)
        hn::Store(hn::Load(d, rows + k) ^ hn::Set(d, INT8_MIN), d, rows + k);
    }
  }

  static HWY_INLINE void PackRow(const int8_t* row, size_t pitch, int8_t* panel) {
    const auto at = [&](size_t depth) HWY_ATTR { return hn::LoadU(kBytes, row + depth * pitch); };
    hn::StoreInterleaved4(at(0), at(1), at(2), at(3), kBytes, panel);
  }

  static HWY_INLINE bool Multiply(const Tile<int8_t>& tile, DepthRange range, bool /*partial*/) {
    Ints sums[kTileRows][2];
    SumVnniProducts(tile.a, kDepth, tile.b, range.end, sums);
    AddToTile(tile, sums);
    return true;
  }
};

#endif

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
