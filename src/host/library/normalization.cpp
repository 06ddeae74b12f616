#include <bit>

#include "host/library/shapes.h"
#include "tiling/library/rows.h"

namespace AscendC {
namespace {

using namespace ascsim::op::sizing;

uint32_t FloatBlocks(uint32_t floats) { return Padded(floats * kFloat, kBlock); }
float Inverse(uint32_t count) { return 1.0F / static_cast<float>(count); }
uint32_t Less(uint32_t from, uint32_t amount) { return from - std::min(from, amount); }

// LayerNorm, DeepNorm and GroupNorm keep a mean and a variance for each row, and then some copies of a pass.
struct NormRows {
  NormRows(uint32_t row_count, uint32_t row_length, uint32_t type_bytes, bool reuses_source)
      : rows(row_count),
        columns(row_length),
        copies(reuses_source && type_bytes == kFloat ? 2 : 3),
        statistic(Padded(rows, kBlockFloats)),
        first_copy(type_bytes == kFloat ? 0 : 2 * statistic) {}

  void Sizes(uint32_t& most, uint32_t& least) const {
    most = copies * FloatBlocks(rows * columns) + 2 * statistic * kFloat;
    least = copies * FloatBlocks(columns) + 2 * statistic * kFloat;
  }

  uint32_t RowsThatFit(uint32_t floats) const {
    return columns == 0 ? 0 : std::min(Less(floats, first_copy) / copies / columns, rows);
  }

  template <typename Tiling>
  void FillPasses(Tiling& tiling, uint32_t floats, uint32_t pass) const {
    tiling.inputXSize = rows * columns;
    tiling.meanVarSize = rows;
    tiling.numberOfTmpBuf = copies;
    tiling.varianceTmpTensorSize = statistic;
    tiling.tmpBufSize = floats;
    tiling.oneTmpSize = tiling.inputRoundSize = pass * columns;
    tiling.firstTmpStartPos = first_copy;
    tiling.secondTmpStartPos = first_copy + pass * columns;
    tiling.loopRound = rows / pass;
    tiling.meanVarRoundSize = pass;
    tiling.meanVarTailSize = rows % pass;
    tiling.meanVarTailPos = Whole(rows, pass);
    tiling.inputTailSize = tiling.meanVarTailSize * columns;
    tiling.inputTailPos = tiling.meanVarTailPos * columns;
  }

  template <typename Tiling>
  void Fill(Tiling& tiling, uint32_t floats, uint32_t pass) const {
    FillPasses(tiling, floats, pass);
    tiling.meanTmpTensorSize = tiling.varianceTmpTensorPos = statistic;
    tiling.thirdTmpStartPos = first_copy + 2 * pass * columns;
    tiling.bshCurLength = pass * columns;
    tiling.bsCurLength = pass;
  }

  uint32_t rows;
  uint32_t columns;
  uint32_t copies;
  uint32_t statistic;
  uint32_t first_copy;
};

NormRows LayerRows(const TensorShape& shape, uint32_t type_bytes, bool reuses_source) {
  const auto [b, s, h] = Axes<3>(shape);
  return {b * s, h, type_bytes, reuses_source};
}

NormRows GroupRows(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t groups) {
  const auto [n, c, h, w] = Axes<4>(shape);
  if (groups == 0) throw ascsim::Error("GroupNorm needs at least one group");
  return {n * groups, c / groups * Padded(h * w, BlockElements(type_bytes)), type_bytes, reuses_source};
}

bool HasBasicBlocks(const NormRows& source) {
  return source.columns > 0 && source.columns % kRepeatFloats == 0 && source.rows % 8 == 0;
}

// Whether `shape` is `original` with its rows padded to whole blocks.
bool IsPaddingOf(const TensorShape& shape, const TensorShape& original, uint32_t type_bytes) {
  if (shape.GetDimNum() != 3 || original.GetDimNum() != 3) return false;
  return shape.GetDim(0) == original.GetDim(0) && shape.GetDim(1) == original.GetDim(1) && LastAxis(original) > 0 &&
         LastAxis(original) <= LastAxis(shape) && LastAxis(shape) % BlockElements(type_bytes) == 0;
}

// The most blocks, up to a repeat, that divide a row.
uint32_t EvenStripBlocks(uint32_t columns) {
  uint32_t blocks = 8;
  while (columns / kBlockFloats % blocks != 0) --blocks;
  return blocks;
}

// With vector registers, a row is folded onto a power of two. Its terms are scaled by another, which is exact.
tiling::LayerNormSeparateTiling FoldedRows(uint32_t columns) {
  const uint32_t length = std::max(columns, kRepeatFloats);
  tiling::LayerNormSeparateTiling tiling = {0, columns};
  tiling.rHeadLength = std::bit_floor(length);
  tiling.oneTmpSize = std::countr_zero(tiling.rHeadLength);
  tiling.k2Rec = Inverse(std::bit_ceil(length));
  tiling.k2RRec = static_cast<float>(std::bit_ceil(length)) / static_cast<float>(columns);
  return tiling;
}

}  // namespace

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                               uint32_t& least) {
  LayerRows(shape, type_bytes, reuses_source).Sizes(most, least);
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, bool reuses_source,
                              ascsim::op::LayerNormTilingResult result) {
  const NormRows source = LayerRows(shape, type_bytes, reuses_source);
  const uint32_t pass = source.RowsThatFit(tmp_bytes / kFloat);
  if (pass == 0) return Put(result, {});
  const auto [b, s, h, original] = Axes<4>(shape);
  tiling::LayerNormTiling tiling = {b, s, h, original};
  source.Fill(tiling, tmp_bytes / kFloat, pass);
  tiling.lastDimValueBack = Inverse(original);
  Put(result, tiling);
}

void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, bool reuses_source,
                               ascsim::op::LayerNormTilingResult result) {
  GetLayerNormNDTilingInfo(shape, tmp_bytes, type_bytes, reuses_source, result);
}

void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gamma_bytes, uint32_t type_bytes, bool, bool, bool,
                               uint32_t& most, uint32_t& least) {
  const auto [rows, columns] = Axes<2>(shape);
  const uint32_t row_bytes = FloatBlocks(Padded(columns, BlockElements(type_bytes)));
  most = 2 * row_bytes * (1 + Padded(rows, kBlockFloats));
  least = std::max(FloatBlocks(rows), (gamma_bytes == kFloat ? 2 : 4) * row_bytes);
  if (IsOnRegisters()) most = least = 0;
}

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, bool computes_rstd,
                               bool only_output, uint32_t& most, uint32_t& least) {
  if (IsOnRegisters()) {
    const uint32_t registers = Padded(LastAxis(shape), kRepeatFloats) / kRepeatFloats;
    most = least = (Padded(registers, 2 * kRepeatFloats) + (computes_rstd ? 1 : 2) * Axes<1>(shape)[0]) * kFloat;
    return;
  }
  GetNormalizeMaxMinTmpSize(shape, type_bytes, type_bytes, reuses_source, computes_rstd, only_output, most, least);
  const uint32_t variances = FloatBlocks(Axes<2>(shape)[0]);
  most += variances;
  least += variances;
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, bool, bool,
                              ascsim::op::LayerNormSeparateTilingResult result) {
  if (IsOnRegisters()) return Put(result, FoldedRows(LastAxis(shape)));
  const auto [rows, columns] = Axes<2>(shape);
  NormRows source(rows, Padded(columns, BlockElements(type_bytes)), type_bytes, false);
  source.copies = 2;
  source.first_copy = source.statistic;
  const uint32_t pass = source.RowsThatFit(tmp_bytes / kFloat);
  if (pass == 0) return Put(result, {});
  tiling::LayerNormSeparateTiling tiling = {rows, columns};
  source.FillPasses(tiling, tmp_bytes / kFloat, pass);
  tiling.arCurLength = pass * source.columns;
  tiling.aCurLength = pass;
  tiling.rValueBack = Inverse(columns);
  Put(result, tiling);
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, bool is_basic_block,
                              uint32_t& most, uint32_t& least) {
  const NormRows source = LayerRows(shape, type_bytes, reuses_source);
  if (is_basic_block && !HasBasicBlocks(source)) return false;
  source.Sizes(most, least);
  return true;
}

bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t tmp_bytes,
                           uint32_t type_bytes, bool reuses_source, bool is_basic_block,
                           ascsim::op::DeepNormTilingResult result) {
  uint32_t most = 0;
  uint32_t least = 0;
  if (!IsPaddingOf(shape, original, type_bytes) ||
      !GetDeepNormMaxMinTmpSize(shape, type_bytes, reuses_source, is_basic_block, most, least)) {
    return false;
  }
  const auto [b, s, h] = Axes<3>(shape);
  const NormRows source = LayerRows(shape, type_bytes, reuses_source);
  uint32_t pass = source.RowsThatFit(tmp_bytes / kFloat);
  if (is_basic_block && pass > 8) pass = Whole(pass, 8);
  if (pass == 0 || tmp_bytes < least || h > 255 * kBlockFloats || (is_basic_block && h != LastAxis(original))) {
    return false;
  }
  tiling::DeepNormTiling tiling = {b, s, h, LastAxis(original)};
  source.Fill(tiling, tmp_bytes / kFloat, pass);
  tiling.lastDimValueBack = Inverse(LastAxis(original));
  Put(result, tiling);
  return true;
}

void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t groups,
                               uint32_t& most, uint32_t& least) {
  GroupRows(shape, type_bytes, reuses_source, groups).Sizes(most, least);
}

void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, bool reuses_source,
                              uint32_t groups, ascsim::op::GroupNormTilingResult result) {
  const auto [n, c, h, w] = Axes<4>(shape);
  const NormRows source = GroupRows(shape, type_bytes, reuses_source, groups);
  const uint32_t floats = Whole(tmp_bytes, kBlock) / kFloat;
  const uint32_t channel = Padded(h * w, BlockElements(type_bytes));
  const uint32_t strip = EvenStripBlocks(source.columns) * kBlockFloats;
  // A small group is summed in strips, and a pass has at most 255 of them.
  const bool is_small = channel <= kRepeatFloats && source.columns <= strip * kBlockFloats;
  uint32_t pass = source.RowsThatFit(floats);
  if (is_small && pass > 0) pass = std::min(pass, Whole(255 / (source.columns / strip), 8));
  if (pass == 0 || (type_bytes != kFloat && pass * source.columns < c)) return Put(result, {});
  tiling::GroupNormTiling tiling = {n, c, h * w, groups, c / groups, channel, source.columns};
  source.Fill(tiling, floats, pass);
  tiling.factor = Inverse(tiling.d * h * w);
  tiling.smallShape = is_small;
  Put(result, tiling);
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t& most, uint32_t& least,
                             bool is_basic_block) {
  const NormRows source = LayerRows(shape, type_bytes, false);
  if (is_basic_block && (!HasBasicBlocks(source) || source.columns >= 2048)) return false;
  const uint32_t row = source.columns * (type_bytes == kFloat ? 1 : 2);
  most = (source.rows * row + Padded(source.rows, BlockElements(type_bytes))) * kFloat;
  least = row * kFloat + kBlock;
  return true;
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t tmp_bytes,
                          uint32_t type_bytes, ascsim::op::RmsNormTilingResult result, bool is_basic_block) {
  uint32_t most = 0;
  uint32_t least = 0;
  if (!IsPaddingOf(shape, original, type_bytes) || ElementsOf(shape) == 0 ||
      !GetRmsNormMaxMinTmpSize(shape, type_bytes, most, least, is_basic_block) || tmp_bytes < least) {
    return false;
  }
  const auto [b, s, h] = Axes<3>(shape);
  const uint32_t rows = b * s;
  const uint32_t row_bytes = least - kBlock;
  uint32_t pass = std::min(rows, tmp_bytes / row_bytes);
  while (pass * row_bytes + FloatBlocks(pass) > tmp_bytes) --pass;
  if (!is_basic_block) {
    pass = std::min(pass, 255U);
  } else if (pass > 8) {
    pass = Whole(pass, 8);
  }
  Put(result, {b, s, h, LastAxis(original), Inverse(LastAxis(original)), pass * h, pass, Padded(pass, kBlockFloats),
               rows / pass, Whole(rows, pass) * h, rows % pass * h, rows % pass});
  return true;
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t type_bytes, bool,
                               uint32_t& most, uint32_t& least, bool is_basic_block) {
  const uint32_t rows = Axes<3>(original)[0];
  const uint32_t columns = Axes<3>(shape)[1] * LastAxis(shape);
  if (is_basic_block && (columns % kRepeatFloats != 0 || rows % 8 != 0)) return false;
  const uint32_t narrowest = is_basic_block ? kRepeatFloats : BlockElements(type_bytes);
  most = 3 * FloatBlocks(rows * columns) + 2 * FloatBlocks(columns);
  least = 3 * FloatBlocks(rows * narrowest) + 2 * FloatBlocks(columns);
  return true;
}

// Here a pass is a strip of columns.
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t tmp_bytes,
                              uint32_t type_bytes, bool reuses_source, ascsim::op::BatchNormTilingResult result,
                              bool is_basic_block) {
  uint32_t most = 0;
  uint32_t least = 0;
  if (shape.GetDimNum() != 3 || original.GetDimNum() != 3 ||
      !GetBatchNormMaxMinTmpSize(shape, original, type_bytes, reuses_source, most, least, is_basic_block)) {
    return false;
  }
  const uint32_t rows = Axes<3>(original)[0];
  const uint32_t columns = Axes<3>(shape)[1] * LastAxis(shape);
  if (tmp_bytes < least || rows * columns == 0 || columns % BlockElements(type_bytes) != 0) return false;
  const uint32_t first = type_bytes == kFloat ? 0 : 2 * columns;
  const uint32_t fitting = std::min(columns, (tmp_bytes / kFloat - first) / 3 / rows);
  const uint32_t strip = Whole(fitting, is_basic_block ? kRepeatFloats : BlockElements(type_bytes));
  const uint32_t copy = strip * rows;
  const uint32_t tail = columns % strip;
  Put(result, {.originalBLength = rows,
               .meanVarSize = columns,
               .varianceTmpTensorPos = columns,
               .tmpBufSize = tmp_bytes / kFloat,
               .oneTmpSize = copy,
               .firstTmpStartPos = first,
               .secondTmpStartPos = first + copy,
               .thirdTmpStartPos = first + 2 * copy,
               .loopRound = columns / strip,
               .inputTailSize = tail * rows,
               .inputTailPos = columns - tail,
               .meanVarTailSize = tail,
               .meanVarTailPos = columns - tail,
               .bshCurLength = copy,
               .shCurLength = strip,
               .firstDimValueBack = Inverse(rows),
               .castHalfRepStride = 4,
               .shCurLengthBlockNum = strip / kBlockFloats,
               .castHalfOutRepStride = columns / 16});
  return true;
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool reuses_source, uint32_t& most,
                                   uint32_t& least) {
  const auto [b, s, h] = Axes<3>(shape);
  const uint32_t row_bytes = (type_bytes != kFloat ? 9 : reuses_source ? 4 : 6) * h * type_bytes;
  most = std::max(b * s, h) * row_bytes;
  least = std::min(b * s, h) * row_bytes;
  if (IsOnRegisters()) most = least = reuses_source && type_bytes == kFloat ? 0 : 2 * FloatBlocks(h);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, bool reuses_source,
                                  ascsim::op::LayerNormGradTilingResult result) {
  const auto [b, s, h, original] = Axes<4>(shape);
  const uint32_t copies = type_bytes != kFloat ? 9 : reuses_source ? 4 : 6;
  const uint32_t fitting = h == 0 ? 0 : Padded(tmp_bytes / kFloat / copies / h, BlockElements(type_bytes));
  const uint32_t pass = IsOnRegisters() ? 1 : fitting;
  if (pass == 0) return Put(result, {});
  const uint32_t copy = IsOnRegisters() ? 1 : pass * h;
  const uint32_t tail = b * s % pass;
  tiling::LayerNormGradTiling t = {tmp_bytes, b, s, h, original, copy, pass, b * s / pass, tail * h, tail};
  uint32_t next = 0;
  const auto place = [&](uint32_t& position, uint32_t& size, bool is_needed) {
    size = copy;
    if (is_needed) position = copy * next++;
  };
  place(t.tmpTensorBSHPos, t.tmpTensorBSHSize, true);
  place(t.pdVarTensorPos, t.pdVarTensorSize, true);
  place(t.pdMeanTensorPos, t.pdMeanTensorSize, true);
  place(t.x1TensorPos, t.x1TensorSize, copies > 4);
  place(t.x2TensorPos, t.x2TensorSize, copies > 4);
  place(t.x3TensorPos, t.x3TensorSize, true);
  place(t.tmpTensorPos, t.tmpTensorSize, copies > 6);
  place(t.tmpTensor1Pos, t.tmpTensor1Size, copies > 6);
  place(t.tmpTensor2Pos, t.tmpTensor2Size, copies > 6);
  t.lastDimValueBack = std::bit_cast<uint32_t>(Inverse(original));
  t.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2 * Inverse(original));
  Put(result, t);
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, bool, uint32_t& most,
                                       uint32_t& least) {
  const auto [b, s, h] = Axes<3>(shape);
  least = (type_bytes == kFloat ? 2 : 4) * h * kFloat;
  most = b * s * least;
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t tmp_bytes, uint32_t type_bytes, bool,
                                      ascsim::op::LayerNormGradBetaTilingResult result) {
  const auto [b, s, h, original] = Axes<4>(shape);
  const uint32_t rows = b * s;
  const uint32_t widened = type_bytes == kFloat ? 0 : 1;
  const uint32_t pass = h == 0 ? 0 : std::min(rows, Less(tmp_bytes / kFloat, widened * 2 * h) / (1 + widened) / h);
  if (pass == 0) return Put(result, {});
  Put(result,
      {tmp_bytes / kFloat, b, s, h, original, rows * h, rows, pass * h, 1 + widened, rows / pass, rows % pass * h,
       Whole(rows, pass) * h, rows % pass, pass * h, pass, 0, widened * h, widened * 2 * h, widened * (2 + pass) * h});
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t type_bytes, uint32_t, bool reuses_source, bool,
                                   uint32_t& most, uint32_t& least) {
  const auto [rows, columns] = Axes<2>(shape);
  least = (type_bytes != kFloat ? 3 : reuses_source ? 1 : 2) * kRepeat;
  most = Padded(rows * columns, kRepeatFloats) / kRepeatFloats * least;
  if (IsOnRegisters()) most = least = 0;
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t, bool, uint32_t& most, uint32_t& least) {
  least = 4 * kRepeat;
  most = 2 * kRepeat + 2 * std::max(Axes<1>(shape)[0], kRepeatFloats) * kFloat;
  if (!IsOnRegisters()) return;
  most = least =
      (LastAxis(shape) + Padded(std::bit_floor(LastAxis(shape)) / kRepeatFloats, 2 * kRepeatFloats)) * kFloat;
}

}  // namespace AscendC
