// What the float and the integer products share: a tile of C, and the room in which its factors are packed.
//
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_MATRIX_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_MATRIX_TILES_INL_H
#undef ASCSIM_NUMERICS_MATRIX_TILES_INL_H
#else
#define ASCSIM_NUMERICS_MATRIX_TILES_INL_H
#endif

#include "numerics/lanes-inl.h"
#include "numerics/matrix_moves.h"
#include "numerics/matrix_room.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

// A tile is this many rows of two vectors. With two vectors of B and one value of A, six fill AVX2's registers.
inline constexpr uint32_t kTileRows = HWY_TARGET == HWY_AVX3 ? 8 : 6;
static_assert(PackingRoom::kRows % kTileRows == 0);

inline constexpr size_t kRowBytes = kStripColumns * 4;

// A part of the product: `lines` rows of A or columns of B, and a part of the depth.
struct Slab {
  uint32_t line;
  uint32_t lines;
  uint32_t k;
  uint32_t depth;
};

// Rows of C are kRowBytes apart.
struct Tile {
  uint32_t panel;
  const uint8_t* initial;
  size_t initial_row_bytes;
  uint8_t* c;
  size_t strip_bytes;  // To the next strip, or 0 if there is none.
  uint32_t rows;
};

template <class Visit>
HWY_INLINE void ForEachTileRow(Visit&& visit) {
#pragma GCC unroll 8
  for (uint32_t row = 0; row < kTileRows; ++row) visit(row);
}

// Fetches a later part of a factor into the cache, a little before each tile, so that memory and arithmetic overlap.
// The part may lie outside the factor.
class Lookahead {
 public:
  Lookahead() = default;

  // A factor in fractals is in a local memory, and so is near already.
  Lookahead(const Factor& factor, const Slab& slab, uint32_t steps) {
    const auto& [line, depth] = factor.layout;
    if (line.group != Stepping::kUngrouped || depth.group != Stepping::kUngrouped) return;
    const bool along_depth = depth.step == 1;
    const int64_t bits = BitWidth(factor.type);
    row_ = reinterpret_cast<uintptr_t>(factor.data) + factor.layout.Offset(slab.line, slab.k) * bits / 8;
    pitch_ = (along_depth ? line : depth).step * bits / 8;
    bytes_ = (along_depth ? slab.depth : slab.lines) * bits / 8;
    rows_ = along_depth ? slab.lines : slab.depth;
    rows_each_ = (rows_ + steps - 1) / steps;
  }

  HWY_INLINE void Step() {
    for (uint32_t i = 0; i < rows_each_ && rows_ > 0; ++i, --rows_, row_ += pitch_) {
      for (uintptr_t at = row_ & ~uintptr_t{63}; at < row_ + bytes_; at += 64)
        __builtin_prefetch(reinterpret_cast<const void*>(at), 0, 2);
    }
  }

 private:
  uintptr_t row_ = 0;
  int64_t pitch_ = 0;
  int64_t bytes_ = 0;
  uint32_t rows_ = 0;
  uint32_t rows_each_ = 0;
};

// Zeros follow each row, up to a multiple of `unit` bytes.
HWY_INLINE void GatherPadded(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout, uint32_t bits,
                             size_t unit) {
  const size_t bytes = size_t{to.depth} * ((bits + 7) / 8);
  for (uint32_t line = 0; bytes % unit != 0 && line < to.lines; ++line)
    std::memset(to.data + line * to.pitch + bytes / unit * unit, 0, unit);
  GatherRows(to, data, layout, bits);
}

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
