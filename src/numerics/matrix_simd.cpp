// Matrix products: factors are widened and packed a slab at a time, and a tile of C stays in registers along the slab.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/matrix_simd.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "numerics/matrix_floats-inl.h"
#include "numerics/matrix_integers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

// Multiplies a packed slab of B by all rows of A.
template <class Tiles>
HWY_INLINE void MultiplySlab(const MatrixProduct& product, Tiles& tiles, const Slab& slab, const Slab& next,
                             const uint8_t* first_row) {
  const bool continues = product.accumulate || slab.k > 0;
  const size_t strip_bytes = size_t{product.strip_rows} * kRowBytes;
  const uint32_t last_strip = (product.n - 1) / kStripColumns;
  const uint32_t turn = product.a.layout.depth.step == 1 ? kTileRows : PackingRoom::kRows;
  const uint32_t panels = (slab.lines + Tiles::kColumns - 1) / Tiles::kColumns;
  // The next slab of B fits the cache beside this one only if it is much smaller before it is packed.
  Lookahead later_b(product.b, next, (product.m + kTileRows - 1) / kTileRows * panels);
  for (uint32_t first = 0; first < product.m; first += turn) {
    const uint32_t packed = std::min(turn, product.m - first);
    tiles.PackA({first, packed, slab.k, slab.depth});
    const bool is_last = first + turn >= product.m && next.k > slab.k;
    Lookahead later_a(product.a,
                      is_last ? Slab{0, turn, next.k, next.depth} : Slab{first + turn, turn, slab.k, slab.depth},
                      turn / kTileRows * panels);
    for (uint32_t row = 0; row < packed; row += kTileRows) {
      tiles.StartRows(row);
      for (uint32_t offset = 0; offset < slab.lines; offset += Tiles::kColumns) {
        later_a.Step();
        if (Tiles::kWidens) later_b.Step();
        const uint32_t column = slab.line + offset;
        const uint32_t strip = column / kStripColumns;
        uint8_t* c = product.c + strip * strip_bytes + (first + row) * kRowBytes + size_t{column % kStripColumns} * 4;
        tiles.Multiply({offset / Tiles::kColumns, continues ? c : first_row + size_t{offset} * 4,
                        continues ? kRowBytes : 0, c, strip == last_strip ? 0 : strip_bytes,
                        std::min(kTileRows, packed - row)});
      }
    }
  }
}

template <class Tiles>
void MultiplyBySlabs(const MatrixProduct& product, Tiles tiles) {
  const uint32_t depth = tiles.SlabDepth();
  for (uint32_t column = 0; column < product.n; column += PackingRoom::kColumns) {
    const uint32_t columns = std::min(PackingRoom::kColumns, product.n - column);
    HWY_ALIGN uint8_t first_row[PackingRoom::kColumns * 4] = {};
    if (product.bias != nullptr)
      std::memcpy(first_row, static_cast<const uint8_t*>(product.bias) + size_t{column} * 4, size_t{columns} * 4);
    for (uint32_t k = 0; k < product.k; k += depth) {
      const Slab slab = {column, columns, k, std::min(depth, product.k - k)};
      tiles.PackB(slab);
      // After the last slab, the next product most likely takes the next columns.
      const bool is_last = k + depth >= product.k;
      const uint32_t next_k = is_last ? 0 : k + depth;
      const Slab next = {is_last ? column + columns : column, columns, next_k, std::min(depth, product.k - next_k)};
      MultiplySlab(product, tiles, slab, next, first_row);
    }
  }
}

bool MultiplyOnTarget(const MatrixProduct& product, const Rules& rules) {
  const auto room = PackingRoom::Borrow();
  if (IsFloat(product.a.type)) {
    const FloatTiles tiles(product, rules, *room);
    if (tiles.SlabDepth() == 0) return false;
    MultiplyBySlabs(product, tiles);
    return true;
  }
#if HWY_TARGET == HWY_AVX3
  if (HasVnni()) {
    MultiplyBySlabs(product, IntegerTiles<VnniWords>(product, *room));
    return true;
  }
#endif
  MultiplyBySlabs(product, IntegerTiles<PairedWords>(product, *room));
  return true;
}

// Of the first `columns` in each of the rows of a strip.
int64_t LargestMagnitude(const uint8_t* strip, size_t rows, size_t columns) {
  Ints least = hn::Zero(kI32);
  Ints most = least;
  for (size_t column = 0; column < columns; column += kFloatLanes) {
    const auto counts = hn::FirstN(kI32, columns - column);
    for (size_t row = 0; row < rows; ++row) {
      const Ints x = hn::IfThenElseZero(counts, LoadLanes(kI32, strip + row * kRowBytes + column * 4));
      least = hn::Min(least, x);
      most = hn::Max(most, x);
    }
  }
  return std::max<int64_t>(-int64_t{hn::GetLane(hn::MinOfLanes(kI32, least))}, hn::GetLane(hn::MaxOfLanes(kI32, most)));
}

bool MayClampHere(const MatrixProduct& product) {
  const int64_t headroom = INT32_MAX - (int64_t{product.k} << (2 * BitWidth(product.a.type) - 2));
  for (size_t column = 0; column < product.n && (product.accumulate || product.bias != nullptr);
       column += kStripColumns) {
    const size_t columns = std::min<size_t>(kStripColumns, product.n - column);
    uint8_t bias[kRowBytes] = {};
    if (!product.accumulate) std::memcpy(bias, static_cast<const uint8_t*>(product.bias) + column * 4, columns * 4);
    const uint8_t* strip = product.accumulate ? product.c + column * product.strip_rows * 4 : bias;
    if (LargestMagnitude(strip, product.accumulate ? product.m : 1, columns) > headroom) return true;
  }
  return headroom < 0;
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(MultiplyOnTarget);
HWY_EXPORT(MayClampHere);

bool MayClamp(const MatrixProduct& product) { return !SimdEnabled() || HWY_DYNAMIC_DISPATCH(MayClampHere)(product); }

bool MultiplyMatrices(const MatrixProduct& product, const Rules& rules) {
  return SimdEnabled() && HWY_DYNAMIC_DISPATCH(MultiplyOnTarget)(product, rules);
}

}  // namespace ascsim::num
#endif
