#include "high_level/softmax_passes.h"
#include "host/library/shapes.h"
#include "tiling/library/rows.h"

namespace AscendC {
namespace {

using namespace ascsim::op::sizing;
using ascsim::library::AlignedPass;
using ascsim::library::BasicBlockPass;
using ascsim::library::SoftMaxPasses;
using ascsim::op::SoftMaxTilingResult;

// A source, and the bytes of temporary buffer that each of its rows takes.
struct SoftMaxRows {
  SoftMaxRows(const TensorShape& shape, uint32_t statistic_bytes)
      : columns(LastAxis(shape)),
        rows(columns == 0 ? 0 : ElementsOf(shape) / columns),
        statistic(BlockElements(statistic_bytes)) {}

  // All of it is floats: copies of the row, statistics, and repeats for partial results.
  SoftMaxRows& Needing(uint32_t copies, uint32_t statistics, uint32_t repeats) {
    row_bytes = (copies * columns + statistics * statistic) * kFloat + repeats * kRepeat;
    return *this;
  }

  uint32_t AllBytes() const { return rows * row_bytes; }

  // With vector registers, a call keeps all its rows in the buffer, each with `floats` more floats.
  uint32_t BytesWithAllRows(uint32_t floats) const { return rows * (columns + floats) * kFloat; }

  // What its first step takes at least, if a row has `floats` more.
  uint32_t BytesOfFirstStep(uint32_t floats, uint32_t for_short_rows = kBlockFloats) const {
    const uint32_t of_short_rows = BytesWithAllRows(for_short_rows) + 4 * kRepeat + Padded(rows, kBlockFloats) * kFloat;
    return std::max(of_short_rows, BytesWithAllRows(statistic + floats));
  }

  bool HasBasicBlocks() const { return columns % kRepeatFloats == 0 && rows % 8 == 0; }

  template <typename Tiling = tiling::SoftMaxTiling>
  Tiling Tiled(uint32_t tmp_bytes) const {
    const uint32_t pass = BasicBlockPass(rows, columns, AlignedPass(rows, tmp_bytes / row_bytes));
    return SoftMaxPasses<Tiling>(rows, columns, statistic, pass);
  }

  uint32_t columns;
  uint32_t rows;
  uint32_t statistic;
  uint32_t row_bytes = 0;
};

SoftMaxRows PlainRows(const TensorShape& shape, uint32_t type_bytes) {
  return SoftMaxRows(shape, type_bytes).Needing(1, 1, 1);
}

SoftMaxRows FlashRows(const TensorShape& shape, uint32_t type_bytes, bool is_update) {
  return is_update ? SoftMaxRows(shape, type_bytes).Needing(2, 4, 0) : PlainRows(shape, type_bytes);
}

SoftMaxRows FlashV2Rows(const TensorShape& shape, uint32_t type_bytes, uint32_t statistic_bytes, bool in_blocks) {
  const uint32_t widened = type_bytes == kFloat ? 0 : 1;
  SoftMaxRows rows(shape, statistic_bytes);
  return in_blocks ? rows.Needing(widened, 1, rows.columns == 1024 ? 2 : 1) : rows.Needing(widened, 1 + widened, 1);
}

SoftMaxRows FlashV3Rows(const TensorShape& shape, uint32_t statistic_bytes) {
  return SoftMaxRows(shape, statistic_bytes).Needing(2, 5, 1);
}

SoftMaxRows GradRows(const TensorShape& shape, uint32_t type_bytes, bool is_front) {
  SoftMaxRows rows(shape, type_bytes);
  return type_bytes == kFloat ? rows.Needing(1, is_front ? 1 : 2, 1) : rows.Needing(3, 2, 1);
}

uint32_t LeastToUpdateOnRegisters(const SoftMaxRows& source, uint32_t type_bytes) {
  const uint32_t maxima = Padded(source.rows, kRepeatFloats) * kFloat;
  if (type_bytes == kFloat) return maxima + source.rows * 2 * source.statistic * kFloat;
  return 2 * maxima + source.BytesWithAllRows((source.statistic == kBlockFloats ? 3 : 2) * source.statistic);
}

}  // namespace

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_bytes, bool) {
  if (IsOnRegisters()) return SoftMaxRows(shape, type_bytes).BytesOfFirstStep(kRepeatFloats);
  return PlainRows(shape, type_bytes).AllBytes();
}

uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool) {
  if (IsOnRegisters()) return SoftMaxRows(shape, type_bytes).BytesOfFirstStep(0);
  return PlainRows(shape, type_bytes).row_bytes;
}

void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_bytes, uint32_t tmp_bytes, SoftMaxTilingResult tiling) {
  Put(tiling, PlainRows(shape, type_bytes).Tiled(tmp_bytes));
}

bool IsBasicBlockInSoftMax(SoftMaxTilingResult tiling, uint32_t type_bytes) {
  const uint32_t columns = tiling.plain != nullptr ? tiling.plain->srcK : tiling.host->get_srcK();
  const uint32_t tail = tiling.plain != nullptr ? tiling.plain->tailM : tiling.host->get_tailM();
  return tail == 0 && columns * type_bytes >= kRepeat && columns < 2048 && columns % kRepeatFloats == 0;
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source) {
  return GetSoftMaxMaxTmpSize(shape, type_bytes, reuses_source);
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source) {
  return GetSoftMaxMinTmpSize(shape, type_bytes, reuses_source);
}

void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t type_bytes, uint32_t tmp_bytes,
                          ascsim::op::LogSoftMaxTilingResult tiling) {
  Put(tiling, PlainRows(shape, type_bytes).Tiled<tiling::LogSoftMaxTiling>(tmp_bytes));
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_update, bool) {
  const SoftMaxRows source(shape, type_bytes);
  if (IsOnRegisters())
    return is_update ? source.BytesWithAllRows(source.statistic + kRepeatFloats)
                     : source.BytesOfFirstStep(kRepeatFloats);
  return FlashRows(shape, type_bytes, is_update).AllBytes();
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_update, bool) {
  const SoftMaxRows source(shape, type_bytes);
  if (IsOnRegisters()) return is_update ? source.BytesWithAllRows(source.statistic) : source.BytesOfFirstStep(0);
  return FlashRows(shape, type_bytes, is_update).row_bytes;
}

void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_bytes, uint32_t tmp_bytes,
                            SoftMaxTilingResult tiling, bool is_update) {
  Put(tiling, FlashRows(shape, type_bytes, is_update).Tiled(tmp_bytes));
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t statistic_bytes,
                                     bool is_update, bool is_basic_block, bool) {
  const bool in_blocks = is_basic_block && SoftMaxRows(shape, statistic_bytes).HasBasicBlocks();
  SoftMaxRows pass = FlashV2Rows(shape, type_bytes, statistic_bytes, in_blocks);
  if (IsOnRegisters()) {
    if (!is_update) return pass.BytesOfFirstStep(kRepeatFloats);
    if (pass.rows <= 2) return LeastToUpdateOnRegisters(pass, type_bytes);
    const uint32_t widened = type_bytes == kFloat ? 0 : 1;
    return pass.Needing(widened, in_blocks ? 1 : 1 + widened, 1).AllBytes();
  }
  while (in_blocks && pass.rows * pass.columns >= ascsim::library::kBasicBlockLimit) pass.rows /= 2;
  return pass.AllBytes();
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t statistic_bytes,
                                     bool is_update, bool is_basic_block, bool has_dense_statistics) {
  const bool in_blocks = is_basic_block && LastAxis(shape) % kRepeatFloats == 0;
  const SoftMaxRows source = FlashV2Rows(shape, type_bytes, statistic_bytes, in_blocks);
  if (IsOnRegisters())
    return is_update ? LeastToUpdateOnRegisters(source, type_bytes)
                     : source.BytesOfFirstStep(0, is_basic_block ? 4 : kBlockFloats);
  if (has_dense_statistics) return source.row_bytes * std::min(BlockElements(type_bytes), source.rows);
  return source.row_bytes * (in_blocks ? 8 : 1);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_bytes, uint32_t statistic_bytes,
                              uint32_t tmp_bytes, SoftMaxTilingResult tiling, bool, bool is_basic_block,
                              bool has_dense_statistics) {
  const bool in_blocks = is_basic_block && SoftMaxRows(shape, statistic_bytes).HasBasicBlocks();
  const SoftMaxRows source = FlashV2Rows(shape, type_bytes, statistic_bytes, in_blocks);
  uint32_t pass = std::min(tmp_bytes / source.row_bytes, source.rows);
  if (in_blocks) pass = BasicBlockPass(source.rows, source.columns, pass);
  pass = AlignedPass(source.rows, pass, has_dense_statistics ? BlockElements(type_bytes) : 8);
  Put(tiling, SoftMaxPasses(source.rows, source.columns, source.statistic, pass));
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t statistic_bytes, uint32_t& most,
                                    uint32_t& least, bool is_update, bool) {
  const SoftMaxRows source = FlashV3Rows(shape, statistic_bytes);
  most = source.AllBytes();
  least = source.row_bytes;
  if (IsOnRegisters()) most = least = source.BytesWithAllRows(kRepeatFloats + (is_update ? source.statistic : 0));
}

void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t statistic_bytes, uint32_t tmp_bytes,
                              SoftMaxTilingResult tiling, bool, bool) {
  const SoftMaxRows source = FlashV3Rows(shape, statistic_bytes);
  const uint32_t pass = AlignedPass(source.rows, tmp_bytes / source.row_bytes);
  Put(tiling, SoftMaxPasses(source.rows, source.columns, source.statistic, pass));
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_front, bool) {
  return GradRows(shape, type_bytes, is_front).AllBytes();
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool is_front, bool) {
  if (IsOnRegisters()) return Padded(SoftMaxRows(shape, type_bytes).rows, kRepeatFloats) * kFloat * (is_front ? 1 : 2);
  return GradRows(shape, type_bytes, is_front).row_bytes;
}

void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_bytes, uint32_t tmp_bytes,
                           SoftMaxTilingResult tiling, bool is_front) {
  Put(tiling, GradRows(shape, type_bytes, is_front).Tiled(tmp_bytes));
}

}  // namespace AscendC
