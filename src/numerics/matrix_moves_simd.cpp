#include "numerics/matrix_moves.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/matrix_moves_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include <cstring>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

constexpr int64_t kCacheLine = 64;
constexpr int64_t kLinesAhead = 16;
constexpr uint32_t kBand = 8;

HWY_INLINE void CopyBytes(uint8_t* to, const uint8_t* from, size_t bytes) {
  const hn::ScalableTag<uint8_t> d;
  if (bytes < kVectorBytes) return static_cast<void>(std::memcpy(to, from, bytes));
  for (size_t i = 0; i + kVectorBytes < bytes; i += kVectorBytes) hn::StoreU(hn::LoadU(d, from + i), d, to + i);
  hn::StoreU(hn::LoadU(d, from + bytes - kVectorBytes), d, to + bytes - kVectorBytes);
}

// Rows that lie far apart defeat the processor's own prefetching.
HWY_INLINE void PrefetchLater(const uint8_t* row, int64_t pitch, int64_t bytes) {
  if (pitch < 2 * bytes) return;
  const uintptr_t first = reinterpret_cast<uintptr_t>(row) + kLinesAhead * pitch;
  for (uintptr_t at = first & -kCacheLine; at < first + bytes; at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const void*>(at));
}

// A line whose elements lie side by side, as a partial group, whole groups and a rest. All are in bytes.
struct CutLine {
  CutLine(const Stepping& side, uint32_t count, int64_t size) {
    const uint32_t before =
        side.group == Stepping::kUngrouped ? count : (side.group - side.first % side.group) % side.group;
    const uint32_t head_count = std::min(count, before);
    head_offset = side.Offset(0) * size;
    head = head_count * size;
    groups_offset = side.Offset(head_count) * size;
    groups = (count - head_count) / side.group;
    group = side.group * size;
    jump = side.jump * size;
    rest = (count - head_count) % side.group * size;
  }

  int64_t head_offset;
  int64_t head;
  int64_t groups_offset;
  int64_t groups;
  int64_t group;
  int64_t jump;
  int64_t rest;
};

// Groups often lie a multiple of 4 KiB apart, in one cache set. So a band of lines fills whole cache lines of a group
// before the next. A group's size is known to the compiler, unless kGroup is 0.
template <bool kGathers, size_t kGroup>
HWY_INLINE void CopyBand(const PlainRows rows, uint8_t* line, int64_t step, const CutLine& cut, int64_t bytes) {
  const auto copy = [&](int64_t in_row, int64_t in_line, int64_t count) HWY_ATTR {
    for (int64_t i = 0; i < rows.lines; ++i) {
      uint8_t* plain = rows.data + i * rows.pitch + in_row;
      uint8_t* laid = line + i * step + in_line;
      PrefetchLater(laid, step, count);
      CopyBytes(kGathers ? plain : laid, kGathers ? laid : plain, count);
    }
  };
  if (cut.head != 0) copy(0, cut.head_offset, cut.head);
  for (int64_t i = 0; cut.groups > 1 && i < rows.lines; ++i)
    PrefetchLater(rows.data + i * rows.pitch, rows.pitch, bytes);
  int64_t in_row = cut.head;
  int64_t in_line = cut.groups_offset;
  for (int64_t left = cut.groups; left > 0; --left, in_row += cut.group, in_line += cut.jump) {
    if constexpr (kGroup == 0) {
      copy(in_row, in_line, cut.group);
    } else {
      const hn::CappedTag<uint8_t, kGroup> d;
      uint8_t* plain = rows.data + in_row;
      uint8_t* laid = line + in_line;
#pragma GCC unroll 8
      for (uint32_t i = 0; i < rows.lines; ++i, plain += rows.pitch, laid += step) {
        for (size_t at = 0; at < kGroup; at += hn::MaxLanes(d))
          hn::StoreU(hn::LoadU(d, (kGathers ? laid : plain) + at), d, (kGathers ? plain : laid) + at);
      }
    }
  }
  if (cut.rest != 0) copy(in_row, in_line, cut.rest);
}

template <bool kGathers, size_t kGroup>
void CopyLines(const PlainRows rows, uint8_t* data, const Stepping& lines, const CutLine cut, int64_t size) {
  const int64_t step = lines.step * size;
  for (uint32_t first = 0, count = 0; first < rows.lines; first += count) {
    count = std::min({kBand, rows.lines - first, lines.group - (lines.first + first) % lines.group});
    uint8_t* const row = rows.data + first * rows.pitch;
    uint8_t* const line = data + lines.Offset(first) * size;
    if (kGroup != 0 && count == kBand) {
      CopyBand<kGathers, kGroup>({row, rows.pitch, kBand, rows.depth}, line, step, cut, rows.depth * size);
    } else {
      CopyBand<kGathers, kGroup>({row, rows.pitch, count, rows.depth}, line, step, cut, rows.depth * size);
    }
  }
}

// Each 16 bytes of the vector come from `pitch` further on.
template <class D>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const uint8_t* from, int64_t pitch) {
  constexpr int64_t kBlocks = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kBlocks == 1) {
    return LoadLanes(d, from);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadBlocks(half, from + kBlocks / 2 * pitch, pitch), LoadBlocks(half, from, pitch));
  }
}

// Each 16 bytes of a vector hold one square. What is too short for D goes to a narrower vector, and at last one by one.
template <class D>
HWY_INLINE void TransposeWith(D d, PlainRows to, const uint8_t* from, int64_t pitch) {
  constexpr int64_t kSize = sizeof(hn::TFromD<D>);
  constexpr int64_t kSide = 16 / kSize;
  constexpr uint32_t kLanes = hn::MaxLanes(D());
  const auto one_by_one = [&](int64_t first_line, int64_t depth) {
    for (int64_t line = first_line; line < to.lines; ++line) {
      for (int64_t i = 0; i < depth; ++i)
        std::memcpy(to.data + line * to.pitch + i * kSize, from + i * pitch + line * kSize, kSize);
    }
  };
  for (; to.depth >= kLanes; to.depth -= kLanes, to.data += kLanes * kSize, from += kLanes * pitch) {
    int64_t line = 0;
    for (; line + kSide <= to.lines; line += kSide) {
      hn::Vec<D> rows[kSide];
#pragma GCC unroll 16
      for (int64_t i = 0; i < kSide; ++i) rows[i] = LoadBlocks(d, from + i * pitch + line * kSize, kSide * pitch);
#pragma GCC unroll 4
      for (int64_t round = 1; round < kSide; round *= 2) {
        hn::Vec<D> mixed[kSide];
#pragma GCC unroll 8
        for (int64_t i = 0; i < kSide / 2; ++i) {
          mixed[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
          mixed[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
        }
#pragma GCC unroll 16
        for (int64_t i = 0; i < kSide; ++i) rows[i] = mixed[i];
      }
#pragma GCC unroll 16
      for (int64_t i = 0; i < kSide; ++i) StoreLanes(rows[i], to.data + (line + i) * to.pitch);
    }
    one_by_one(line, kLanes);
  }
  if (to.depth == 0) return;
  if constexpr (kLanes > kSide) {
    TransposeWith(hn::Half<D>(), to, from, pitch);
  } else {
    one_by_one(0, to.depth);
  }
}

// Gives a byte to each of `count` elements of 2 or 4 bits, from the one at `first`.
void Unpack(uint8_t* to, const uint8_t* data, int64_t first, int64_t count, uint32_t bits) {
  const hn::Full128<uint8_t> d;
  const int64_t per_byte = 8 / bits;
  const auto mask = static_cast<uint8_t>((1 << bits) - 1);
  int64_t i = 0;
  for (; first % per_byte == 0 && i + 16 * per_byte <= count; i += 16 * per_byte) {
    const auto packed = hn::LoadU(d, data + (first + i) / per_byte);
    const auto field = [&](int at) HWY_ATTR { return hn::ShiftRightSame(packed, at) & hn::Set(d, mask); };
    if (bits == 4) hn::StoreInterleaved2(field(0), field(4), d, to + i);
    if (bits == 2) hn::StoreInterleaved4(field(0), field(2), field(4), field(6), d, to + i);
  }
  for (; i < count; ++i) to[i] = data[(first + i) * bits >> 3] >> ((first + i) * bits & 7) & mask;
}

constexpr uint32_t kPackedSide = 64;

void TransposeHere(const PlainRows& to, const uint8_t* from, int64_t pitch, uint32_t bits);

// Two rows of the source make the bytes of two lines, which are then transposed as bytes.
void TransposeNibbles(const PlainRows& to, const uint8_t* from, int64_t pitch) {
  const hn::CappedTag<uint8_t, 8> d;
  const auto low = hn::Set(d, 0xF);
  uint8_t pairs[2][kPackedSide / 2][kPackedSide / 2];
  for (uint32_t line = 0; line < to.lines; line += kPackedSide) {
    const uint32_t lines = std::min(kPackedSide, to.lines - line) / 2;
    for (uint32_t k = 0; k < to.depth; k += kPackedSide) {
      const uint32_t depth = std::min(kPackedSide, to.depth - k) / 2;
      for (uint32_t i = 0; i < depth; ++i) {
        const uint8_t* even = from + (k + 2 * i) * pitch + line / 2;
        const uint8_t* odd = even + pitch;
        uint32_t j = 0;
        for (; j + hn::MaxLanes(d) <= lines; j += hn::MaxLanes(d)) {
          const auto x = hn::LoadU(d, even + j);
          const auto y = hn::LoadU(d, odd + j);
          hn::StoreU((x & low) | hn::ShiftLeft<4>(y), d, &pairs[0][i][j]);
          hn::StoreU(hn::ShiftRight<4>(x) | hn::AndNot(low, y), d, &pairs[1][i][j]);
        }
        for (; j < lines; ++j) {
          pairs[0][i][j] = (even[j] & 0xF) | odd[j] << 4;
          pairs[1][i][j] = even[j] >> 4 | (odd[j] & 0xF0);
        }
      }
      for (uint32_t side = 0; side < 2; ++side) {
        TransposeHere({to.data + (line + side) * to.pitch + k / 2, 2 * to.pitch, lines, depth}, pairs[side][0],
                      kPackedSide / 2, 8);
      }
    }
  }
}

void TransposeHere(const PlainRows& to, const uint8_t* from, int64_t pitch, uint32_t bits) {
  if (bits == 4) return TransposeNibbles(to, from, pitch);
  if (bits == 8) return TransposeWith(hn::ScalableTag<uint8_t>(), to, from, pitch);
  if (bits == 16) return TransposeWith(hn::ScalableTag<uint16_t>(), to, from, pitch);
  TransposeWith(hn::ScalableTag<uint32_t>(), to, from, pitch);
}

template <bool kGathers>
void MoveRows(const PlainRows& rows, uint8_t* data, const MatrixLayout& layout, uint32_t bits) {
  const int64_t size = bits / 8;
  if (layout.depth.step == 1) {
    const CutLine cut(layout.depth, rows.depth, size);
    if (cut.group == 32) return CopyLines<kGathers, 32>(rows, data, layout.line, cut, size);
    if (cut.group == 64) return CopyLines<kGathers, 64>(rows, data, layout.line, cut, size);
    return CopyLines<kGathers, 0>(rows, data, layout.line, cut, size);
  }
  const int64_t step = layout.depth.step * size;
  layout.line.ForEachRun(0, rows.lines, [&](uint32_t line, uint32_t lines) HWY_ATTR {
    layout.depth.ForEachRun(0, rows.depth, [&](uint32_t k, uint32_t depth) HWY_ATTR {
      uint8_t* plain = rows.data + line * rows.pitch + k * size;
      uint8_t* laid = data + layout.Offset(line, k) * size;
      if (layout.line.step == 1) {
        if (kGathers) return TransposeHere({plain, rows.pitch, lines, depth}, laid, step, bits);
        return TransposeHere({laid, step, depth, lines}, plain, rows.pitch, bits);
      }
      for (uint32_t i = 0; i < lines; ++i, plain += rows.pitch, laid += layout.line.step * size) {
        for (int64_t j = 0; j < depth; ++j)
          std::memcpy(kGathers ? plain + j * size : laid + j * step, kGathers ? laid + j * step : plain + j * size,
                      size);
      }
    });
  });
}

void GatherPacked(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout, uint32_t bits) {
  if (layout.depth.step == 1 || layout.line.step != 1) {
    return layout.depth.ForEachRun(0, to.depth, [&](uint32_t k, uint32_t depth) HWY_ATTR {
      for (uint32_t line = 0; line < to.lines; ++line) {
        uint8_t* row = to.data + line * to.pitch + k;
        const int64_t first = layout.Offset(line, k);
        if (layout.depth.step == 1) Unpack(row, data, first, depth, bits);
        for (uint32_t i = 0; layout.depth.step != 1 && i < depth; ++i)
          Unpack(row + i, data, first + i * layout.depth.step, 1, bits);
      }
    });
  }
  uint8_t square[kPackedSide * kPackedSide];
  for (uint32_t line = 0; line < to.lines; line += kPackedSide) {
    const uint32_t lines = std::min(kPackedSide, to.lines - line);
    for (uint32_t k = 0; k < to.depth; k += kPackedSide) {
      const uint32_t depth = std::min(kPackedSide, to.depth - k);
      GatherPacked({square, kPackedSide, depth, lines}, data, Transposed(layout.From(line, k)), bits);
      TransposeHere({to.data + line * to.pitch + k, to.pitch, lines, depth}, square, kPackedSide, 8);
    }
  }
}

void GatherHere(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout, uint32_t bits) {
  if (bits < 8) return GatherPacked(to, data, layout, bits);
  MoveRows<true>(to, const_cast<uint8_t*>(data), layout, bits);
}

void StreamHere(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout) {
  const CutLine cut(layout.depth, to.depth, 4);
  if ((reinterpret_cast<int64_t>(to.data) | to.pitch) % kCacheLine != 0 || cut.head + cut.rest != 0 ||
      cut.group != kCacheLine)
    return GatherHere(to, data, layout, 32);
  for (uint32_t line = 0; line < to.lines; ++line) {
    auto* row = reinterpret_cast<int32_t*>(to.data + line * to.pitch);
    const uint8_t* from = data + layout.line.Offset(line) * 4 + cut.groups_offset;
    for (int64_t i = 0; i < cut.groups; ++i, from += cut.jump, row += kStripColumns) {
      for (size_t at = 0; at < kStripColumns; at += kFloatLanes)
        hn::Stream(LoadLanes(kI32, from + at * 4), kI32, row + at);
    }
  }
  hwy::FlushStream();
}

void ScatterHere(uint8_t* data, const MatrixLayout& layout, const PlainRows& from, uint32_t bits) {
  MoveRows<false>(from, data, layout, bits);
}

// A lane holds four places. The first index of a pair counts from place 0 and the second from place 1, so that it may
// reach the next lane.
bool SpreadSparseHere(const PlainRows& first, uint8_t* second, const uint8_t* values, const uint8_t* indices) {
  const hn::ScalableTag<uint8_t> bytes;
  const auto pairs = [](const uint8_t* from)
                         HWY_ATTR { return hn::PromoteTo(kU32, LoadLanes(PerFloat<uint16_t>(), from)); };
  const Words low = hn::Set(kU32, 0xFF);
  auto seen = hn::Zero(bytes);
  for (int64_t row = 0; row < first.lines * first.pitch; row += first.pitch) {
    for (int64_t k = 0; k < first.depth; k += kVectorBytes) {
      const int64_t at = row + k / 2;
      const Words value = pairs(values + at);
      const Words shift = hn::ShiftLeft<3>(pairs(indices + at));
      const auto spills = hn::ShiftRight<8>(pairs(indices + at - 2)) == hn::Set(kU32, 3);
      const Words spilt = hn::IfThenElseZero(spills, hn::ShiftRight<8>(pairs(values + at - 2)));
      const auto x = hn::BitCast(bytes, (value & low) << (shift & low));
      const auto y = hn::BitCast(bytes, (hn::AndNot(low, value) << hn::ShiftRight<8>(shift)) | spilt);
      const auto is_free = x == hn::Zero(bytes);
      StoreLanes(hn::IfThenElse(is_free, y, x), first.data + row + k);
      StoreLanes(hn::IfThenZeroElse(is_free, y), second + row + k);
      seen |= hn::IfThenZeroElse(is_free, y);
    }
  }
  return !hn::AllTrue(bytes, seen == hn::Zero(bytes));
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(GatherHere);
HWY_EXPORT(StreamHere);
HWY_EXPORT(ScatterHere);
HWY_EXPORT(TransposeHere);
HWY_EXPORT(SpreadSparseHere);

void GatherRows(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout, uint32_t bits) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(GatherHere)(to, data, layout, bits);
  HWY_STATIC_DISPATCH(GatherHere)(to, data, layout, bits);
}

void StreamRows(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(StreamHere)(to, data, layout);
  GatherRows(to, data, layout, 32);
}

void ScatterRows(uint8_t* data, const MatrixLayout& layout, const PlainRows& from, uint32_t bits) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(ScatterHere)(data, layout, from, bits);
  HWY_STATIC_DISPATCH(ScatterHere)(data, layout, from, bits);
}

void TransposeRows(const PlainRows& to, const uint8_t* from, int64_t pitch, uint32_t bits) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(TransposeHere)(to, from, pitch, bits);
  HWY_STATIC_DISPATCH(TransposeHere)(to, from, pitch, bits);
}

bool SpreadSparseRows(const PlainRows& first, uint8_t* second, const uint8_t* values, const uint8_t* indices) {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(SpreadSparseHere)(first, second, values, indices);
  return HWY_STATIC_DISPATCH(SpreadSparseHere)(first, second, values, indices);
}

}  // namespace ascsim::num
#endif
