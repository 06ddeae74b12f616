#include "isa/copy/transposed_move.h"

#include <algorithm>
#include <cstring>

namespace ascsim::isa {
namespace {

// Each row of `rows` in the source becomes a column in the destination.
struct Plane {
  Axis rows;     // With the stride in the source.
  Axis columns;  // With the stride in the destination.
};

// Rows whose distance is a power of two share a few cache sets, so each cache line is used whole, once.
template <typename Element>
void TransposePlane(uintptr_t dst, uintptr_t src, Plane plane) {
  constexpr uint64_t kSide = std::min<uint64_t>(64 / sizeof(Element), 32);
  Element square[kSide][kSide];
  const auto move_square = [&](uint64_t row, uint64_t column, auto rows, auto columns) {
    for (uint64_t i = 0; i < rows; ++i) {
      const uintptr_t from = src + (row + i) * plane.rows.stride + column * sizeof(Element);
      __builtin_prefetch(reinterpret_cast<const void*>(from + kSide * plane.rows.stride));
      std::memcpy(square[i], reinterpret_cast<const void*>(from), columns * sizeof(Element));
    }
    for (uint64_t j = 0; j < columns; ++j) {
      auto* to = reinterpret_cast<uint8_t*>(dst + (column + j) * plane.columns.stride + row * sizeof(Element));
      for (uint64_t i = 0; i < rows; ++i) std::memcpy(to + i * sizeof(Element), &square[i][j], sizeof(Element));
    }
  };
  for (uint64_t row = 0; row < plane.rows.count; row += kSide) {
    const uint64_t rows = std::min(kSide, plane.rows.count - row);
    for (uint64_t column = 0; column < plane.columns.count; column += kSide) {
      const uint64_t columns = std::min(kSide, plane.columns.count - column);
      if (rows == kSide && columns == kSide) {
        move_square(row, column, std::integral_constant<uint64_t, kSide>(), std::integral_constant<uint64_t, kSide>());
      } else {
        move_square(row, column, rows, columns);
      }
    }
  }
}

}  // namespace

bool MoveTransposed(const Region& dst, const Region& src) {
  if (dst.rank < 2 || dst.bytes > 8 || (dst.bytes & (dst.bytes - 1)) != 0) return false;
  const auto contiguous_axis = [](const Region& region) -> size_t {
    const auto axes = region.axes.begin();
    return std::ranges::find(axes, axes + region.rank, static_cast<int64_t>(region.bytes), &Axis::stride) - axes;
  };
  const size_t rows = contiguous_axis(dst);
  const size_t columns = contiguous_axis(src);
  if (rows == columns || rows == dst.rank || columns == src.rank) return false;
  const Plane plane = {src.axes[rows], dst.axes[columns]};
  // The order of the moves must not matter.
  if (Overlap(dst.Extent(), src.Extent())) return false;
  std::array<Axis, Region::kMaxRank> sorted = dst.axes;
  std::ranges::stable_sort(sorted.begin(), sorted.begin() + dst.rank, {}, &Axis::stride);
  auto reach = static_cast<int64_t>(dst.bytes);
  for (size_t i = 0; i < dst.rank; ++i) {
    if (sorted[i].stride < reach) return false;
    reach += static_cast<int64_t>(sorted[i].count - 1) * sorted[i].stride;
  }

  const auto transpose = dst.bytes == 1   ? TransposePlane<uint8_t>
                         : dst.bytes == 2 ? TransposePlane<uint16_t>
                         : dst.bytes == 4 ? TransposePlane<uint32_t>
                                          : TransposePlane<uint64_t>;
  Region planes = dst;
  planes.axes[rows].count = planes.axes[columns].count = 1;
  planes.ForEachRunWith(src, [&](uintptr_t target, uintptr_t source) { transpose(target, source, plane); });
  return true;
}

}  // namespace ascsim::isa
