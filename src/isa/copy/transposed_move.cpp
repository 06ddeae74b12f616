#include "isa/copy/transposed_move.h"

#include <algorithm>
#include <cstring>

#include "numerics/matrix_moves.h"

namespace ascsim::isa {
namespace {

// Each row of `rows` in the source becomes a column in the destination.
struct Plane {
  Axis rows;     // With the stride in the source.
  Axis columns;  // With the stride in the destination.
};

void TransposePlane(uint8_t* dst, const uint8_t* src, Plane plane, uint64_t size) {
  if (size < sizeof(uint64_t)) {
    const num::PlainRows to = {dst, plane.columns.stride, static_cast<uint32_t>(plane.columns.count),
                               static_cast<uint32_t>(plane.rows.count)};
    return num::TransposeRows(to, src, plane.rows.stride, 8 * size);
  }
  // Rows whose distance is a power of two share a few cache sets, so each cache line is used whole, at once.
  constexpr int64_t kBand = 8;
  const auto rows = static_cast<int64_t>(plane.rows.count);
  for (int64_t first = 0; first < rows; first += kBand) {
    for (int64_t column = 0; column < static_cast<int64_t>(plane.columns.count); ++column) {
      for (int64_t row = first; row < std::min(rows, first + kBand); ++row)
        std::memcpy(dst + column * plane.columns.stride + row * 8, src + row * plane.rows.stride + column * 8,
                    sizeof(uint64_t));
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

  Region planes = dst;
  planes.axes[rows].count = planes.axes[columns].count = 1;
  planes.ForEachRunWith(src, [&](uintptr_t target, uintptr_t source) {
    TransposePlane(reinterpret_cast<uint8_t*>(target), reinterpret_cast<const uint8_t*>(source), plane, dst.bytes);
  });
  return true;
}

}  // namespace ascsim::isa
