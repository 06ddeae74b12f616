// Tiles of an integer product. Four neighbouring depths of int8 make a word, and a lane takes a column's word.
//
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_MATRIX_INTEGERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_MATRIX_INTEGERS_INL_H
#undef ASCSIM_NUMERICS_MATRIX_INTEGERS_INL_H
#else
#define ASCSIM_NUMERICS_MATRIX_INTEGERS_INL_H
#endif

#include <cstring>
#include <optional>

#include "numerics/matrix_tiles-inl.h"
#include "numerics/vnni.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

inline constexpr hn::ScalableTag<int8_t> kI8{};
inline constexpr hn::ScalableTag<int16_t> kI16{};

// Multiplies pairs of int16. All the even bytes of the words come first, and then all the odd ones.
class PairedWords {
 public:
  static constexpr uint32_t kWordBytes = 8;

  static HWY_INLINE void PackB(Ints x, uint8_t* to, size_t words) {
    StoreLanes(Even(x), to);
    StoreLanes(Odd(x), to + words * 2 * kVectorBytes);
  }

  void PackRow(uint8_t* row, size_t words, uint32_t /*index*/) {
    HWY_ALIGN uint8_t odd[PackingRoom::kLineBytes / 2];
    for (size_t i = 0; i < words * 4; i += kVectorBytes) {
      const Ints x = LoadLanes(kI32, row + i);
      StoreLanes(Even(x), row + i);
      StoreLanes(Odd(x), odd + i);
    }
    std::memcpy(row + words * 4, odd, words * 4);
  }

  // A function of its own, because AVX2 has no register to spare.
  static HWY_NOINLINE void AddProducts(const uint8_t* a, uint32_t /*row*/, const uint8_t* b, size_t words,
                                       const TileRows<const uint8_t>& initial, const TileRows<uint8_t>& c) {
    Sum left[kTileRows] = {};
    Sum right[kTileRows] = {};
    const uint8_t* const end = a + words * kWordBytes;
    do {
      const Pairs b_left = LoadLanes(kI16, b);
      const Pairs b_right = LoadLanes(kI16, b + kVectorBytes);
      ForEachTileRow([&](uint32_t row) HWY_ATTR {
        int32_t pair = 0;
        std::memcpy(&pair, a + size_t{row} * PackingRoom::kPitch, 4);
        const Pairs factors = hn::BitCast(kI16, hn::Set(kI32, pair));
        left[row] += PairSums(factors, b_left);
        right[row] += PairSums(factors, b_right);
      });
      a += 4;
      b += 2 * kVectorBytes;
    } while (a < end);
    ForEachTileRow([&](uint32_t row) HWY_ATTR {
      const uint8_t* from = initial.data + row * initial.row_bytes;
      uint8_t* to = c.data + row * c.row_bytes;
      StoreLanes(LoadLanes(kI32, from) + __builtin_bit_cast(Ints, left[row]), to);
      StoreLanes(LoadLanes(kI32, from + initial.right) + __builtin_bit_cast(Ints, right[row]), to + c.right);
    });
  }

 private:
  using Pairs = hn::Vec<hn::ScalableTag<int16_t>>;
  // The compiler's own vector type. Highway's has 64-bit lanes on x86, and g++ then keeps each sum in two registers.
  using Sum [[gnu::vector_size(kVectorBytes)]] = int32_t;

  static HWY_INLINE Pairs Even(Ints x) { return hn::ShiftRight<8>(hn::ShiftLeft<8>(hn::BitCast(kI16, x))); }
  static HWY_INLINE Pairs Odd(Ints x) { return hn::ShiftRight<8>(hn::BitCast(kI16, x)); }

  static HWY_INLINE Sum PairSums(Pairs x, Pairs y) {
    Ints odd = hn::Zero(kI32);
    const Ints even = hn::ReorderWidenMulAccumulate(kI32, x, y, hn::Zero(kI32), odd);
    return __builtin_bit_cast(Sum, hn::RearrangeToOddPlusEven(even, odd));
  }
};

#if HWY_TARGET == HWY_AVX3

// VNNI multiplies unsigned bytes by signed ones. So B gets 128 added, and each row of A starts with what takes that
// away.
class VnniWords {
 public:
  static_assert(kTileRows == kVnniRows);
  static constexpr uint32_t kWordBytes = 4;

  static HWY_INLINE void PackB(Ints x, uint8_t* to, size_t /*words*/) {
    StoreLanes(hn::BitCast(kI8, x) ^ hn::Set(kI8, INT8_MIN), to);
  }

  void PackRow(uint8_t* row, size_t words, uint32_t index) { starts_[index] = -128 * SumVnniRow(row, words); }

  HWY_INLINE void AddProducts(const uint8_t* a, uint32_t row, const uint8_t* b, size_t words,
                              const TileRows<const uint8_t>& initial, const TileRows<uint8_t>& c) const {
    AddVnniProducts(a, b, words, starts_ + row, initial, c);
  }

 private:
  int32_t starts_[PackingRoom::kRows] = {};
};

#endif

template <class Words>
class IntegerTiles {
 public:
  static constexpr uint32_t kColumns = 2 * kFloatLanes;
  static constexpr bool kWidens = false;

  IntegerTiles(const MatrixProduct& product, PackingRoom& room)
      : product_(product), room_(room), bits_(BitWidth(product.a.type)), clamps_(MayClamp(product)) {}

  // The Cube clamps a sum after each fractal.
  uint32_t SlabDepth() const { return clamps_ ? 256 / bits_ : PackingRoom::kLineBytes / Words::kWordBytes * 4; }

  // A panel holds kColumns columns, word after word.
  void PackB(const Slab& slab) {
    words_ = (slab.depth + 3) / 4;
    panel_bytes_ =
        (words_ * Words::kWordBytes / 4 | 1) * kColumns * 4;  // An odd size keeps them off the same cache sets.
    const MatrixLayout layout = product_.b.layout.From(slab.line, slab.k);
    layout.depth.step == 1 ? PackColumns(slab, layout) : PackRows(slab, Transposed(layout));
  }

  // A is zero past the depth, so B may have anything there.
  void PackA(const Slab& slab) {
    Gather({room_.a, PackingRoom::kPitch, slab.lines, slab.depth}, product_.a,
           product_.a.layout.From(slab.line, slab.k));
    for (uint32_t row = 0; row < slab.lines; ++row)
      arithmetic_.PackRow(room_.a + size_t{row} * PackingRoom::kPitch, words_, row);
    for (size_t row = slab.lines; row % kTileRows != 0; ++row)
      std::memset(room_.a + row * PackingRoom::kPitch, 0, words_ * Words::kWordBytes);
  }

  void StartRows(uint32_t packed_row) { row_ = packed_row; }

  HWY_INLINE void Multiply(const Tile tile) const {
    // With the widest vectors, a tile spans two strips.
    const size_t c_right = kColumns > kStripColumns ? tile.strip_bytes : kVectorBytes;
    const size_t initial_right = tile.initial_row_bytes == 0 ? kVectorBytes : c_right;
    ForEachTileRow([&](uint32_t row) {
      __builtin_prefetch(tile.c + row * kRowBytes, 1);
      if (kColumns > kStripColumns) __builtin_prefetch(tile.c + row * kRowBytes + c_right, 1);
    });
    const uint8_t* a = room_.a + size_t{row_} * PackingRoom::kPitch;
    const uint8_t* b = room_.b + tile.panel * panel_bytes_;
    const TileRows<const uint8_t> initial = {tile.initial, tile.initial_row_bytes, initial_right};
    const TileRows<uint8_t> c = {tile.c, kRowBytes, c_right};
    if (tile.rows == kTileRows && c_right != 0 && !clamps_)
      return arithmetic_.AddProducts(a, row_, b, words_, initial, c);

    const uint8_t zeros[kVectorBytes] = {};
    uint8_t sums[kTileRows][2][kVectorBytes];
    arithmetic_.AddProducts(a, row_, b, words_, {zeros, 0, 0}, {sums[0][0], sizeof(sums[0]), kVectorBytes});
    for (size_t row = 0; row < tile.rows; ++row) {
      for (size_t side = 0; side < (c_right != 0 ? 2 : 1); ++side) {
        const Ints before = LoadLanes(kI32, initial.data + row * initial.row_bytes + side * initial.right);
        StoreLanes(ClampedSum(before, LoadLanes(kI32, sums[row][side])), c.data + row * kRowBytes + side * c.right);
      }
    }
  }

 private:
  static HWY_INLINE Ints ClampedSum(Ints x, Ints y) {
    const Ints zero = hn::Zero(kI32);
    const Ints highest = hn::Set(kI32, INT32_MAX) - hn::Max(y, zero);
    return hn::Min(hn::Max(x, hn::Set(kI32, INT32_MIN) - hn::Min(y, zero)), highest) + y;
  }

  // Rows of int8, with zeros up to a whole vector.
  HWY_INLINE void Gather(const PlainRows& to, const Factor& factor, const MatrixLayout& layout) const {
    GatherPadded(to, factor.data, layout, bits_, kVectorBytes);
    const auto sign = hn::Set(kI8, 8);
    for (uint32_t line = 0; bits_ < 8 && line < to.lines; ++line) {
      uint8_t* row = to.data + line * to.pitch;
      for (size_t i = 0; i < to.depth; i += kVectorBytes) StoreLanes((LoadLanes(kI8, row + i) ^ sign) - sign, row + i);
    }
  }

  HWY_INLINE uint8_t* PlaceInB(size_t word, size_t column) const {
    return room_.b + column / kColumns * panel_bytes_ + (word * kColumns + column % kColumns) * 4;
  }

  // The same layout, counted in words, if it has only whole ones.
  std::optional<MatrixLayout> InWords(const MatrixLayout& layout, uint32_t count) const {
    const auto& [line, depth] = layout;
    if (bits_ != 8 || (line.step | line.jump | depth.group | depth.jump | depth.first | count) % 4 != 0)
      return std::nullopt;
    const uint32_t group = depth.group == Stepping::kUngrouped ? depth.group : depth.group / 4;
    return {{{line.step / 4, line.group, line.jump / 4, line.first}, {1, group, depth.jump / 4, depth.first / 4}}};
  }

  // The source has its words side by side.
  void PackColumns(const Slab& slab, const MatrixLayout& layout) const {
    constexpr uint32_t kTurn = 256;
    constexpr int64_t kPitch = kTurn + 64;
    const size_t all_words = words_;
    for (uint32_t column = 0; column < slab.lines; column += kColumns) {
      const uint32_t columns = std::min(kColumns, slab.lines - column);
      for (uint32_t k = 0; k < slab.depth; k += kTurn) {
        const uint32_t depth = std::min(kTurn, slab.depth - k);
        const uint32_t words = (depth + 3) / 4;
        uint8_t* const from = room_.stages[1];
        const MatrixLayout part = layout.From(column, k);
        if (const std::optional<MatrixLayout> in_words = InWords(part, depth)) {
          GatherRows({from, int64_t{kColumns} * 4, words, columns}, product_.b.data, Transposed(*in_words), 32);
        } else {
          Gather({room_.stages[0], kPitch, columns, depth}, product_.b, part);
          TransposeRows({from, int64_t{kColumns} * 4, (words + 3) / 4 * 4, kColumns}, room_.stages[0], kPitch, 32);
        }
        uint8_t* const to = PlaceInB(k / 4, column);
        for (size_t at = 0; at < size_t{words} * kColumns * 4; at += kVectorBytes)
          Words::PackB(LoadLanes(kI32, from + at), to + at, all_words);
      }
    }
  }

  // The source has a row for each depth. Interleaving stays within 16 bytes, so the columns are dealt out first.
  void PackRows(const Slab& slab, const MatrixLayout& layout) const {
    constexpr uint32_t kTurn = 8;
    constexpr int64_t kAhead = 16;
    const bool is_direct = bits_ == 8 && layout.depth.step == 1 && layout.depth.group == Stepping::kUngrouped &&
                           layout.line.group == Stepping::kUngrouped && slab.lines % kVectorBytes == 0 &&
                           slab.depth % 4 == 0;
    const int64_t pitch = is_direct ? layout.line.step : PackingRoom::kColumns;
    HWY_ALIGN int32_t order[kFloatLanes];
    for (size_t i = 0; i < kFloatLanes; ++i) order[i] = static_cast<int32_t>(i % 4 * (kFloatLanes / 4) + i / 4);
    const auto dealt = hn::SetTableIndices(kI32, order);
    const size_t all_words = words_;
    const size_t panel_bytes = panel_bytes_;
    for (uint32_t k = 0; k < slab.depth; k += kTurn) {
      const uint32_t depth = std::min(kTurn, slab.depth - k);
      if (!is_direct) Gather({room_.stages[0], pitch, depth, slab.lines}, product_.b, layout.From(k, 0));
      const uint8_t* const source = is_direct ? product_.b.data + layout.Offset(k, 0) : room_.stages[0];
      for (size_t column = 0; column < slab.lines; column += kVectorBytes) {
        const uint8_t* from = source + column;
        uint8_t* to = PlaceInB(k / 4, column);
        for (uint32_t i = 0; i < depth; i += 4, from += 4 * pitch, to += size_t{kColumns} * 4) {
          const auto row = [&](int64_t index) HWY_ATTR {
            PrefetchAt(from, (kAhead + index) * pitch);
            return hn::BitCast(kI8, hn::TableLookupLanes(LoadLanes(kI32, from + index * pitch), dealt));
          };
          const auto pack = [&](auto first, auto second, uint8_t* panel) HWY_ATTR {
            const auto x = hn::BitCast(kI16, first);
            const auto y = hn::BitCast(kI16, second);
            Words::PackB(hn::BitCast(kI32, hn::InterleaveLower(kI16, x, y)), panel, all_words);
            Words::PackB(hn::BitCast(kI32, hn::InterleaveUpper(kI16, x, y)), panel + kVectorBytes, all_words);
          };
          const hn::Vec<hn::ScalableTag<int8_t>> rows[] = {row(0), row(1), row(2), row(3)};
          pack(hn::InterleaveLower(kI8, rows[0], rows[1]), hn::InterleaveLower(kI8, rows[2], rows[3]), to);
          pack(hn::InterleaveUpper(kI8, rows[0], rows[1]), hn::InterleaveUpper(kI8, rows[2], rows[3]),
               to + panel_bytes);
        }
      }
    }
  }

  const MatrixProduct& product_;
  PackingRoom& room_;
  const uint32_t bits_;
  const bool clamps_;
  Words arithmetic_;
  size_t words_ = 0;
  size_t panel_bytes_ = 0;
  uint32_t row_ = 0;
};

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
