#include "tiling/library/layouts.h"

#include "host/library/shapes.h"

namespace AscendC {
namespace {

using namespace ascsim::op::sizing;
using ascsim::op::ConfusionTransposeTilingResult;
using platform_ascendc::PlatformAscendC;

// A transpose works on 16 rows at a time.
constexpr uint32_t kSide = 16;
constexpr uint32_t kSquare = kSide * kSide;

// The numbers of TransposeType.
enum Layout : uint32_t { kSwapToNd = 1, kSwapToNz, kSplitToNz, kSplitToNd, kJoinToNd, kJoinToNz, kMatrix };
enum VolumeLayout : uint32_t { kAxes021 = 13, kAxes102, kAxes210, kInterleavedNz };

// The order of the numbers is the device's.
tiling::ConfusionTransposeTiling HeadTiling(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes,
                                            uint32_t layout) {
  const auto [batches, heads, rows, width] = Axes<4>(shape);
  const uint32_t block = BlockElements(type_bytes);
  const uint32_t height = Padded(rows, kSide);
  const uint32_t head = Padded(width, kSide);
  const uint32_t joined = Padded(heads * width, kSide);
  const uint32_t split_batch = heads * head * height;
  const uint32_t joined_batch = joined * height;
  // clang-format off
  if (layout <= kSwapToNz) {
    const uint32_t pass = Whole(tmp_bytes / type_bytes, kSquare);
    const uint32_t strip = height * kSide;
    if (pass == 0) return {};
    return {block, batches, heads, head, height, head / kSide, pass, pass / kSide, strip, strip / pass, strip % pass,
            height * head, split_batch, heads * head, heads * kSide, Whole(strip, pass) / kSide * heads * head};
  }
  if (layout == kSplitToNz) {
    return {block, batches, heads, width, kSide / block, heads * width, joined / kSide, height / kSide, joined, height,
            head / kSide, head, head - width, height * kSide, heads * head / kSide, split_batch, joined_batch};
  }
  if (layout == kSplitToNd) {
    return {block, batches, heads, width, heads * width, joined / kSide, height / kSide, head / kSide, head,
            head - width, height * kSide, heads * head / kSide, height * head, head * kSide, head * block, split_batch,
            joined_batch, kSide / block};
  }
  return {block, batches, heads, width, heads * width, joined / kSide, height / kSide, head / kSide, joined,
          height * kSide, joined * kSide, joined * block, split_batch, joined_batch, kSide / block};
  // clang-format on
}

// Word `word` of a mask that takes one of each `period` lanes, for the first `k` records.
template <typename Word>
Word RecordMask(uint32_t k, uint32_t period, uint32_t phase, uint32_t word) {
  constexpr uint32_t kBits = 8 * sizeof(Word);
  uint32_t mask = 0;
  for (uint32_t bit = phase; bit < kBits && (word * kBits + bit) / period < k; bit += period) mask |= 1U << bit;
  return static_cast<Word>(mask);
}

void FillRecordMasks(tiling::TopkTiling& t, uint32_t k, uint32_t type_bytes) {
  t.vreduceIdxMask0 = RecordMask<uint32_t>(k, 2, 1, 0);
  t.vreduceIdxMask1 = RecordMask<uint32_t>(k, 2, 1, 1);
  if (type_bytes == kFloat) {
    t.vreduceValMask0 = RecordMask<uint32_t>(k, 2, 0, 0);
    t.vreduceValMask1 = RecordMask<uint32_t>(k, 2, 0, 1);
    return;
  }
  uint32_t word = 0;
  for (uint16_t* mask :
       {&t.vreducehalfValMask0, &t.vreducehalfValMask1, &t.vreducehalfValMask2, &t.vreducehalfValMask3,
        &t.vreducehalfValMask4, &t.vreducehalfValMask5, &t.vreducehalfValMask6, &t.vreducehalfValMask7}) {
    *mask = RecordMask<uint16_t>(k, 4, 0, word++);
  }
}

}  // namespace

void GetBroadCastMaxMinTmpSize(const PlatformAscendC&, const TensorShape& src, const TensorShape& dst,
                               uint32_t type_bytes, bool, uint32_t& most, uint32_t& least) {
  // Bytes are broadcast as halves.
  const uint32_t widened = type_bytes == 1 ? 2 * (Padded(ElementsOf(src), 16) + Padded(ElementsOf(dst), 16)) : 0;
  if (ElementsOf(src) == ElementsOf(dst) || ElementsOf(src) == 1) {
    most = least = type_bytes == 1 ? widened + kBlock : 0;
  } else if (src.GetDim(1) != 1) {
    most = least = widened + kBlock;
  } else {
    const auto [rows, columns] = Axes<2>(dst);
    const uint32_t block = BlockElements(type_bytes == 1 ? 2 : type_bytes);
    const uint32_t padded_row = columns % block == 0 ? 0 : Padded(columns, block) / block * kBlock;
    least = widened + block * (kBlock + padded_row);
    most = widened + Padded(rows, 8) * kBlock + rows * padded_row;
  }
}

void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t& most, uint32_t& least) {
  least = 2 * kSide * kBlock;
  most = 2 * Padded(ElementsOf(shape), kSide) * kBlock;
}

void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t tmp_bytes, uint32_t type_bytes,
                   ascsim::op::PadTilingResult result) {
  constexpr uint32_t kRows = 255;
  constexpr uint32_t kRepeats = 254;
  const auto [rows, columns] = Axes<2>(shape);
  const uint32_t block = BlockElements(type_bytes);
  tiling::PadTiling t = {
      rows,  columns,      Axes<2>(original)[1], columns - block, columns / block,
      kRows, rows / kRows, rows % kRows,         kRows * columns, (Whole(rows, kRows) + 1) * columns - block};
  const uint32_t pass = Whole(tmp_bytes / (2 * kBlock), kSide);
  if (pass > 0) {
    t.tmpBuffer1BlockNum = pass / kSide;
    t.tmpBuffer1RowNum = t.widthTiling = t.brcbTiling = pass;
    t.tmpBuffer2Offset = pass * block;
    t.widthFractal = columns / pass;
    t.widthFractalTail = columns % pass;
    t.widthFractalTailAlingned = Padded(columns % pass, block);
    t.brcbFractal = rows * columns / pass;
    t.brcbFractalTail = rows * columns % pass;
    t.maxRepeatTimes = kRepeats;
    t.brcbTilingRepeatTimes = pass / 8 / kRepeats;
    t.brcbTilingRepeatTimesTail = pass / 8 % kRepeats;
    t.brcbFractalTailRepeatTimes = t.brcbFractalTail / 8 / kRepeats;
    t.brcbFractalTailRepeatTimesTail = t.brcbFractalTail / 8 % kRepeats;
  }
  Put(result, t);
}

void GetUnPadMaxMinTmpSize(const PlatformAscendC&, const TensorShape&, uint32_t, uint32_t& most, uint32_t& least) {
  most = least = 0;
}

void UnPadTilingFunc(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes,
                     ascsim::op::UnPadTilingResult result) {
  const auto [rows, columns] = Axes<2>(shape);
  const uint32_t pass = Whole(tmp_bytes / (2 * kBlock), kSide);
  if (pass == 0) return Put(result, {rows, columns});
  Put(result, {rows, columns, pass / kSide, pass, pass * BlockElements(type_bytes), pass, Padded(columns, pass) / pass,
               columns % pass == 0 ? pass : columns % pass});
}

bool GetTransDataMaxMinTmpSize(const PlatformAscendC&, const TensorShape& src, const TensorShape& dst, TensorDataType,
                               const TransDataConfig& config, uint32_t& most, uint32_t& least) {
  const bool from_plain = config.srcFormat == DataFormat::NCDHW;
  const DataFormat blocked = from_plain ? config.dstFormat : config.srcFormat;
  if (!from_plain && config.dstFormat != DataFormat::NCDHW) return false;
  const auto [n, c, d, h, w] = Axes<5>(from_plain ? src : dst);
  const uint32_t channel = d * Padded(h * w, kSide);
  const uint32_t image = Padded(c, kSide) * channel;
  uint32_t elements = 0;
  if (blocked == DataFormat::NDC1HWC0) {
    elements = image + (from_plain ? channel : kSquare);
  } else if (blocked != DataFormat::FRACTAL_Z_3D) {
    return false;
  } else if (from_plain) {
    elements = Padded(n, kSide) * image + std::max(c * channel, Padded(n, kSide) * d * h * w);
  } else {
    elements = Padded(n, kSide) * image * (n % kSide == 0 && c % kSide == 0 ? 1 : 2);
  }
  most = least = 2 * elements;
  return true;
}

void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t layout, uint32_t& most,
                               uint32_t& least) {
  if (layout == kSwapToNd || layout == kSwapToNz) {
    least = kSquare * type_bytes;
    most = Padded(Axes<4>(shape)[2], kSide) * kSide * type_bytes;
  } else {
    most = least = layout < kMatrix ? 2 * kSquare * type_bytes : 0;
  }
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t, uint32_t type_bytes,
                                         ConfusionTransposeTilingResult result) {
  const auto [rows, columns] = Axes<2>(shape);
  const uint32_t block = BlockElements(type_bytes);
  Put(result, {block, rows, columns, rows / kSide, rows, columns / block});
}

void GetTransposeTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, uint32_t layout,
                            ConfusionTransposeTilingResult result) {
  if (layout == kMatrix) return GetConfusionTransposeOnlyTilingInfo(shape, tmp_bytes, type_bytes, result);
  if (layout == kInterleavedNz) return;  // As with the vendor's function, the caller fills this tiling in.
  if (layout == kAxes021 && shape.GetDimNum() == 2) return Put(result, {1, Axes<2>(shape)[0], Axes<2>(shape)[1]});
  if (layout >= kAxes021 && layout <= kAxes210) {
    const auto [planes, rows, columns] = Axes<3>(shape);
    return Put(result, {planes, rows, columns});
  }
  if (layout < kSwapToNd || layout > kMatrix) {
    throw ascsim::Error(fmt::format("Transpose takes the TransposeTypes 1 to 7 and 13 to 16, not {}", layout));
  }
  Put(result, HeadTiling(shape, tmp_bytes, type_bytes, layout));
}

void GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t layout, uint32_t& most,
                                        uint32_t& least) {
  GetTransposeMaxMinTmpSize(shape, type_bytes, layout, most, least);
}

void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, uint32_t layout,
                                     ConfusionTransposeTilingResult result) {
  GetTransposeTilingInfo(shape, tmp_bytes, type_bytes, layout, result);
}

void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType score, TensorDataType index, bool reuses_source,
                          const SortConfig& config, uint32_t& most, uint32_t& least) {
  if (config.type == SortType::MERGE_SORT) {
    most = least = 8 * ElementsOf(shape);
    return;
  }
  // A radix sort has buckets, 7 bytes for each element, and copies of whatever it moves in more than one round.
  const auto copy_of = [&](TensorDataType type) -> uint32_t { return reuses_source ? 0 : ge::GetSizeByDataType(type); };
  const bool makes_indices = config.hasDstIndex && !config.hasSrcIndex;
  uint32_t bytes = makes_indices ? 5 : 7;
  if (ge::GetSizeByDataType(score) > 1)
    bytes = 7 + copy_of(score) + (config.hasSrcIndex ? copy_of(index) : makes_indices ? 4 : 0);
  most = least = Padded(ElementsOf(shape), kBlock) * bytes + 2 * kRepeat;
}

uint32_t GetConcatTmpSize(const PlatformAscendC&, uint32_t, uint32_t) { return 0; }

uint32_t GetSortTmpSize(const PlatformAscendC&, uint32_t count, uint32_t) { return 8 * count; }

bool GetTopKMaxMinTmpSize(const PlatformAscendC&, int32_t inner, int32_t rows, bool, bool has_indices, TopKMode mode,
                          bool is_largest, uint32_t, uint32_t& most, uint32_t& least) {
  const int32_t index = has_indices ? 0 : 4;
  const int32_t negated_and_masks = IsOnRegisters() ? 0 : (is_largest ? 0 : 4 * rows * inner) + 64;
  most = least = mode == TopKMode::TOPK_NORMAL ? inner * (16 + index) : rows * inner * (8 + index) + negated_and_masks;
  return true;
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t rows, int32_t k, bool reuses_source, bool has_indices, TopKMode mode,
                          bool is_largest, TensorDataType type, const TopKConfig& config, uint32_t& most,
                          uint32_t& least) {
  const auto is_one_of = [&](std::initializer_list<TensorDataType> types) {
    return std::ranges::find(types, type) != types.end();
  };
  const bool is_signed =
      is_one_of({ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT});
  if (!is_signed && !is_one_of({ge::DT_UINT8, ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64})) return false;
  if (!IsOnRegisters() || inner % 32 != 0 || k < 1 || k > inner) return false;
  uint32_t sorting = 0;
  if (config.sorted) {
    GetSortMaxMinTmpSize(TensorShape({1, k}), type, ge::DT_INT32, false, {SortType::RADIX_SORT, true, true, true},
                         sorting, sorting);
  }
  const int32_t size = ge::GetSizeByDataType(type);
  const int32_t chosen = size * (size == 8 ? std::max(inner, 256) : inner) + std::max(4 * inner, 512);
  const int32_t keys = !reuses_source && (is_signed || !is_largest) ? size * inner : 0;
  const int32_t places = has_indices ? 0 : 4 * inner * (mode == TopKMode::TOPK_NSMALL ? rows : 1);
  most = least = chosen + keys + places + sorting;
  return true;
}

// Offsets into the buffer count scores.
bool TopKTilingFunc(const PlatformAscendC&, int32_t inner, int32_t rows, int32_t k, uint32_t type_bytes,
                    bool has_indices, TopKMode mode, bool is_largest, ascsim::op::TopkTilingResult result) {
  if (type_bytes != 2 && type_bytes != kFloat) return false;
  const auto record = static_cast<int32_t>(8 / type_bytes);
  const int32_t index = has_indices ? 0 : record / 2;
  tiling::TopkTiling t;
  t.allDataSize = rows * inner;
  const bool is_on_registers = IsOnRegisters();
  if (is_on_registers && mode == TopKMode::TOPK_NSMALL) {
    t.innerDataSize = t.allDataSize * record;
    t.maskOffset = rows * k;
    t.tmpLocalSize = t.allDataSize * (record + index);
    Put(result, t);
    return true;
  }
  t.kAlignFourBytes = static_cast<int32_t>(Padded(k, 8));
  if (mode == TopKMode::TOPK_NORMAL) {
    t.innerDataSize = inner * record;
    t.tmpLocalSize = inner * (2 * record + index);
    t.srcIndexOffset = has_indices ? 0 : 2 * inner * record;
    t.sortRepeat = inner / 32;
    t.kAlignTwoBytes = static_cast<int32_t>(Padded(k, 16));
    t.maskOffset = rows * (type_bytes == kFloat ? t.kAlignFourBytes : t.kAlignTwoBytes);
    t.maskVreducev2FourBytes = 2 * k;
    t.maskVreducev2TwoBytes = 4 * k;
    if (!is_on_registers) {
      t.mrgSortRepeat = inner / 4;
      t.copyUbToUbBlockCount = inner / 4;
      t.mrgSortSrc1offset = t.mrgSortTwoQueueSrc1Offset = record;
      t.mrgSortSrc2offset = 2 * record;
      t.mrgSortSrc3offset = 3 * record;
      t.mrgFourQueueTailPara1 = 2 * inner;
      t.mrgFourQueueTailPara2 = record / 2;
    }
  } else {
    t.innerDataSize = t.allDataSize * record;
    t.maskOffset = rows * k;
    t.topkMrgSrc1MaskSizeOffset = t.innerDataSize + (is_largest ? 0 : t.allDataSize);
    const int32_t after_masks = t.topkMrgSrc1MaskSizeOffset + 8 * record;
    t.topkNSmallSrcIndexOffset = has_indices ? 0 : after_masks;
    t.tmpLocalSize = after_masks + t.allDataSize * index;
    FillRecordMasks(t, k, type_bytes);
  }
  Put(result, t);
  return true;
}

}  // namespace AscendC
