// Matrix products: factors are widened and packed a slab at a time, and a tile of C stays in registers along the slab.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/matrix_simd.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>

#include <bit>
#include <cstring>
#include <optional>

#include "numerics/matrix_tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

constexpr uint32_t kSlabColumns = 256;
constexpr uint32_t kLinesAhead = 6;  // Strided rows defeat the processor's own prefetching.

template <class Arithmetic>
class SlabProduct {
 public:
  SlabProduct(const MatrixProduct& product, const Rules& rules) : product_(product), arithmetic_(product, rules) {}

  void Run() {
    for (uint32_t column = 0; column < product_.n; column += kSlabColumns) {
      const uint32_t columns = std::min(kSlabColumns, product_.n - column);
      std::memset(first_row_, 0, sizeof(first_row_));
      if (product_.bias != nullptr) {
        std::memcpy(first_row_, static_cast<const uint8_t*>(product_.bias) + size_t{column} * 4, size_t{columns} * 4);
      }
      for (uint32_t k = 0; k < product_.k; k += kDepth) {
        MultiplySlab(column, columns, k, std::min(kDepth, product_.k - k));
      }
    }
  }

 private:
  using Wide = typename Arithmetic::Wide;
  static constexpr uint32_t kColumns = Arithmetic::kColumns;
  static constexpr uint32_t kDepth = Arithmetic::kDepth;
  static constexpr uint32_t kInterleaved = Arithmetic::kInterleaved;
  static constexpr uint32_t kSpareDepth = std::max(kInterleaved, 2U);

  // Widens the elements [begin, begin + count) along one side, from `offset` along the other.
  void WidenAlong(const uint8_t* data, int64_t offset, const Stepping& side, uint32_t begin, uint32_t count,
                  Wide* wide) const {
    side.ForEachRun(begin, begin + count, [&](uint32_t index, uint32_t run) HWY_ATTR {
      const int64_t first = offset + side.Offset(index);
      if (side.step == 1) return arithmetic_.Widen(data, first, run, wide + (index - begin));
      for (uint32_t i = 0; i < run; ++i) arithmetic_.Widen(data, first + i * side.step, 1, wide + (index - begin) + i);
    });
  }

  HWY_INLINE void Prefetch(const Factor& factor, const Stepping& side, uint32_t line, uint32_t k,
                           uint32_t count) const {
    if (side.group != Stepping::kUngrouped) return;
    const uintptr_t first =
        reinterpret_cast<uintptr_t>(factor.data) + factor.layout.Offset(line, k) * BitWidth(product_.type) / 8;
    for (uintptr_t at = first & ~uintptr_t{63}; at < first + ByteSize(product_.type, count); at += 64) {
      __builtin_prefetch(reinterpret_cast<const void*>(at));
    }
  }

  // A panel holds kColumns columns, depth after depth.
  void PackB(uint32_t column, uint32_t columns, uint32_t k, uint32_t depth, size_t panel_size) {
    const Factor& b = product_.b;
    const uint32_t padded = (columns + kColumns - 1) / kColumns * kColumns;
    if (b.layout.line.step == 1) {
      Wide rows[kInterleaved * kSlabColumns] = {};
      for (uint32_t i = 0; i < depth; i += kInterleaved) {
        for (uint32_t j = 0; j < kInterleaved; ++j) {
          Wide* const row = rows + size_t{j} * kSlabColumns;
          if (i + j >= depth) {
            std::fill_n(row, padded, 0);
            continue;
          }
          Prefetch(b, b.layout.line, column, k + i + j + kLinesAhead, columns);
          WidenAlong(b.data, b.layout.depth.Offset(k + i + j), b.layout.line, column, columns, row);
        }
        Wide* to = panels_ + size_t{i} * kColumns;
        for (uint32_t j = 0; j < padded; j += kColumns, to += panel_size) {
          Arithmetic::PackRow(rows + j, kSlabColumns, to);
        }
      }
      return;
    }
    Wide line[kDepth] = {};
    for (uint32_t j = 0; j < padded; ++j) {
      if (j < columns) WidenAlong(b.data, b.layout.line.Offset(column + j), b.layout.depth, k, depth, line);
      Wide* to = panels_ + j / kColumns * panel_size + size_t{j % kColumns} * kInterleaved;
      for (size_t i = 0; i < depth; i += kInterleaved) {
        std::memcpy(to + i * kColumns, line + i, kInterleaved * sizeof(Wide));
      }
    }
  }

  // Packed rows of A are kDepth apart.
  void PackA(uint32_t row, uint32_t rows, uint32_t k, uint32_t depth) {
    const Factor& a = product_.a;
    for (size_t i = 0; i < rows; ++i) {
      Prefetch(a, a.layout.depth, row + i + kLinesAhead, k, depth);
      WidenAlong(a.data, a.layout.line.Offset(row + i), a.layout.depth, k, depth, rows_ + i * kDepth);
    }
  }

  void PackTransposedA(uint32_t row, uint32_t rows, uint32_t k, uint32_t depth) {
    const Factor& a = product_.a;
    Wide across[kTransposedRows];
    for (uint32_t j = 0; j < depth; ++j) {
      WidenAlong(a.data, a.layout.depth.Offset(k + j), a.layout.line, row, rows, across);
      for (size_t i = 0; i < rows; ++i) rows_[i * kDepth + j] = across[i];
    }
  }

  void MultiplySlab(uint32_t column, uint32_t columns, uint32_t k, uint32_t depth) {
    // A little more than is needed keeps the panels off the same cache sets.
    const size_t panel_size = size_t{(depth | (kSpareDepth - 1)) + 1} * kColumns;
    PackB(column, columns, k, depth, panel_size);
    const uint32_t panels = (columns + kColumns - 1) / kColumns;
    DepthRange b_ranges[kSlabColumns / kColumns];
    bool b_is_banded = false;
    for (uint32_t panel = 0; panel < panels; ++panel) {
      b_ranges[panel] = Arithmetic::NonzeroInPanel(panels_ + panel * panel_size, depth);
      b_is_banded |= b_ranges[panel].end - b_ranges[panel].begin < depth;
    }
    std::optional<bool> b_is_finite;
    const bool transposed = product_.a.layout.depth.step != 1;
    const bool continues = product_.accumulate || k > 0;
    const size_t strip_bytes = size_t{product_.strip_rows} * kRowBytes;

    for (uint32_t row = 0; row < product_.m; row += kTileRows) {
      const uint32_t rows = std::min(kTileRows, product_.m - row);
      if (!transposed) PackA(row, rows, k, depth);
      if (transposed && row % kTransposedRows == 0) {
        PackTransposedA(row, std::min(kTransposedRows, product_.m - row), k, depth);
      }
      Wide* a = rows_ + size_t{transposed ? row % kTransposedRows : 0} * kDepth;
      for (size_t i = rows; i < kTileRows; ++i) std::fill_n(a + i * kDepth, depth, 0);
      Arithmetic::PrepareRows(a, depth);

      // Resize weights are banded: most of their products are zero.
      DepthRange a_range = Arithmetic::NonzeroInRows(a, depth);
      if (a_range.end - a_range.begin < depth) {
        if (!b_is_finite) {
          b_is_finite = true;
          for (uint32_t panel = 0; panel < panels && *b_is_finite; ++panel) {
            b_is_finite = Arithmetic::AllFinite(panels_ + panel * panel_size, size_t{depth} * kColumns);
          }
        }
        if (!*b_is_finite) a_range = {0, depth};
      }
      bool use_b_ranges = b_is_banded;
      for (size_t i = 0; i < rows && use_b_ranges; ++i) use_b_ranges = Arithmetic::AllFinite(a + i * kDepth, depth);

      for (uint32_t panel = 0; panel < panels; ++panel) {
        const uint32_t j = column + panel * kColumns;
        uint8_t* c = product_.c + j / kStripColumns * strip_bytes + row * kRowBytes + size_t{j % kStripColumns} * 4;
        const bool last_strip = j / kStripColumns == (product_.n - 1) / kStripColumns;
        const Tile<Wide> tile = {a,
                                 panels_ + panel * panel_size,
                                 continues ? c : first_row_ + size_t{panel} * kColumns * 4,
                                 continues ? kRowBytes : 0,
                                 c,
                                 last_strip ? 0 : strip_bytes,
                                 rows};
        DepthRange range = a_range;
        if (use_b_ranges) {
          range.begin = std::max(range.begin, b_ranges[panel].begin);
          range.end = std::max(range.begin, std::min(range.end, b_ranges[panel].end));
        }
        while (!arithmetic_.Multiply(tile, range, range.end - range.begin < depth)) range = {0, depth};
      }
    }
  }

  static Wide* ThreadsPanels() {
    static thread_local const auto panels = hwy::AllocateAligned<Wide>(size_t{kSlabColumns} * (kDepth + kSpareDepth));
    return panels.get();
  }

  static constexpr uint32_t kTransposedRows = 4 * kTileRows;

  const MatrixProduct& product_;
  const Arithmetic arithmetic_;
  Wide* const panels_ = ThreadsPanels();
  HWY_ALIGN Wide rows_[kTransposedRows * kDepth];
  uint8_t first_row_[kSlabColumns * 4];
};

void MultiplyOnTarget(const MatrixProduct& product, const Rules& rules) {
  if (IsFloat(product.type)) return SlabProduct<FloatArithmetic>(product, rules).Run();
#if HWY_TARGET == HWY_AVX3
  if (HasVnni()) return SlabProduct<VnniArithmetic>(product, rules).Run();
#endif
  SlabProduct<IntegerArithmetic>(product, rules).Run();
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {
namespace {

// A slab holds whole blocks.
constexpr uint32_t kLongestBlock = 256;

bool IsPlainAccumulation(const MatrixProduct& product, const NumericModel& model) {
  const Accumulation& how = AccumulationOf(product.type, product.hf32, model);
  return std::has_single_bit(how.block) && how.block <= kLongestBlock && OnlyRounds(how) &&
         !model.flush_float_subnormals && !model.flush_half_subnormals;
}

bool CannotClamp(const MatrixProduct& product) {
  const int64_t headroom = INT32_MAX - (int64_t{product.k} << 14);
  const auto fits = [&](const void* values, size_t count) {
    int64_t largest = 0;
    for (size_t i = 0; i < count; ++i) {
      largest = std::max(largest, std::abs(int64_t{static_cast<int32_t>(LoadElement(DType::kInt32, values, i))}));
    }
    return largest <= headroom;
  };
  if (!product.accumulate) return fits(product.bias, product.bias != nullptr ? product.n : 0);
  const size_t strips = (product.n + kStripColumns - 1) / kStripColumns;
  for (size_t strip = 0; strip < strips; ++strip) {
    const size_t columns = std::min<size_t>(kStripColumns, product.n - strip * kStripColumns);
    for (size_t row = 0; row < product.m; ++row) {
      if (!fits(product.c + (strip * product.strip_rows + row) * kStripColumns * 4, columns)) return false;
    }
  }
  return true;
}

}  // namespace

HWY_EXPORT(MultiplyOnTarget);

bool MultiplyMatrices(const MatrixProduct& product, const Rules& rules) {
  if (!SimdEnabled()) return false;
  if (!(IsFloat(product.type) ? IsPlainAccumulation(product, *rules.model) : CannotClamp(product))) return false;
  HWY_DYNAMIC_DISPATCH(MultiplyOnTarget)(product, rules);
  return true;
}

}  // namespace ascsim::num
#endif
