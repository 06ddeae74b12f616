// The SoftMax family. The device has several routines, for rows of each length, but they all add in one order.
#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"
#include "library/high_level/softmax_rows.h"

namespace ascsim::library::on_registers {
namespace {

constexpr uint32_t kFloatLanes = PerRepeat(DType::kFloat32);

// The part of its tensors that a call works on. Matrices come as float, and a statistic as a vector of floats.
class LiveRows {
 public:
  LiveRows(Call& call, const SoftMaxSource& source, const AscendC::SoftMaxShapeInfo& shape)
      : call_(call),
        shape_(shape),
        is_nz_(source.is_nz),
        is_dense_(call.id() == CallId::kSoftmaxFlashV2 && !is_nz_ &&
                  source.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC) {
    if (source.is_basic_block && !is_nz_) shape_.oriSrcK = RoundUp(shape.oriSrcK, kFloatLanes);
    call.Require(shape_.srcK != 0, "it has no shape; pass a SoftMaxShapeInfo, or call SetShapeInfo on the source");
    call.Require(rows() >= 1 && rows() <= shape_.srcM && columns() >= 1 && columns() <= shape_.srcK,
                 "the original shape {}x{} does not fit the shape {}x{}", rows(), columns(), shape_.srcM, shape_.srcK);
    call.Require(!is_nz_ || (shape_.srcM % kBlocksPerRepeat == 0 && shape_.srcK % kNzWidth == 0),
                 "in NZ, the shape {}x{} is no multiple of 8x16", shape_.srcM, shape_.srcK);
    if (is_nz_ && columns() != shape_.srcK) LeaveMaskOfRows(kNzWidth);
  }

  uint32_t rows() const { return shape_.oriSrcM; }
  uint32_t columns() const { return shape_.oriSrcK; }
  bool is_dense() const { return is_dense_; }

  // The bytes from the first live element to the last, as floats.
  uint64_t FloatBytes() const {
    const uint64_t in_nz = uint64_t{shape_.srcM} * shape_.srcK;
    return sizeof(float) * (is_nz_ ? in_nz : uint64_t{rows() - 1} * shape_.srcK + columns());
  }

  // A first step puts several rows of 8 or 16 into one register. Returns how many, or else 1.
  uint32_t PackShortRows() const {
    if (is_nz_ || shape_.srcK > kNzWidth) return 1;
    LeaveMaskOfRows(shape_.srcK);
    return kFloatLanes / shape_.srcK;
  }

  Value Load(const TensorArgument& tensor) const {
    if (!is_nz_) return Float(Value::Matrix(tensor, rows(), columns(), shape_.srcK));
    return Float(FromNz(Whole(tensor), shape_.srcM, shape_.srcK).Rows(0, rows()).Columns(0, columns()));
  }

  // Padding keeps its bytes.
  void Save(const TensorArgument& tensor, const Value& x) const {
    if (!is_nz_) return StoreNearest(Value::Matrix(tensor, rows(), columns(), shape_.srcK), x);
    const Value narrow = Narrowed(x, tensor.type());
    const uint32_t whole = columns() / kNzWidth * kNzWidth;
    if (whole > 0) StoreAsNz(Whole(tensor), narrow.Columns(0, whole), shape_.srcM);
    if (whole == columns()) return;
    Rearrange(Whole(tensor), narrow, columns() - whole, {{rows(), kNzWidth, narrow.pitch()}},
              int64_t{whole} * shape_.srcM, whole);
  }

  Value LoadStatistic(const TensorArgument& tensor) const {
    RequireStatistic(tensor);
    if (is_dense_) return Float(Copy(Value::Row(tensor, rows())));
    return Float(Transposed(Value::Matrix(tensor, rows(), 1, PerBlock(tensor.type()))));
  }

  // Saving a missing tensor does nothing.
  void SaveStatistic(const TensorArgument& tensor, const Value& statistic) const {
    if (!tensor) return;
    RequireStatistic(tensor);
    const Value narrow = Narrowed(statistic, tensor.type());
    if (is_dense_) return StoreUnaligned(Value::Row(tensor, rows()), narrow);
    Store(Value::Matrix(tensor, rows(), PerBlock(tensor.type())), Each(narrow));
  }

  // For arithmetic with a matrix.
  Value Each(const Value& statistic) const { return BroadcastVector(statistic, rows()); }

  static Value Max(const Value& x) { return Transposed(RowMax(x)); }

  // The sum starts from +0.
  Value Sum(const Value& x) const {
    return Transposed(TreeSum(FoldStrips(Opcode::kAdd, x, is_nz_ ? kNzWidth : kFloatLanes))) + 0;
  }

  // With statistics of float, the factors of half are stored by a weaving store, which ignores its mask.
  void WeavePast(const TensorArgument& rescale) const {
    const uint64_t end = uint64_t{rows()} * kBlockBytes;
    const uint64_t last_store = uint64_t{is_nz_ ? shape_.srcM - kBlocksPerRepeat : rows() - 1} * kBlockBytes;
    call_.WritePast(rescale, end, last_store + 2 * kRepeatBytes - end, "for halves whose statistics are floats");
  }

 private:
  Value Whole(const TensorArgument& tensor) const { return Value::Row(tensor, shape_.srcM * shape_.srcK); }

  void RequireStatistic(const TensorArgument& tensor) const {
    call_.RequireType(tensor.type(), {DType::kFloat16, DType::kFloat32}, "a statistic");
  }

  // The device passes the live lanes of each `width` to its loops in the mask register.
  void LeaveMaskOfRows(uint32_t width) const {
    const uint64_t row = LowBits(is_nz_ ? columns() % width : columns());
    uint64_t lanes = 0;
    for (uint32_t first = 0; first < kFloatLanes; first += width) lanes |= row << first;
    call_.LeaveMask({lanes});
  }

  Call& call_;
  AscendC::SoftMaxShapeInfo shape_;
  bool is_nz_;
  bool is_dense_;
};

}  // namespace

void SoftMax(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const SoftMaxStatistics& statistics) {
  const LiveRows rows(call, src, GivenShape(src));
  const bool works_in_source = call.lends_source() && src.tensor.type() == DType::kFloat32;
  call.NeedTmp(works_in_source ? sizeof(float) * rows.rows() : rows.FloatBytes());
  rows.PackShortRows();
  const Value x = rows.Load(src.tensor);
  const Value max = LiveRows::Max(x);
  const Value e = Exp(x - rows.Each(max));
  const Value sum = rows.Sum(e);
  rows.SaveStatistic(statistics.max, max);
  rows.SaveStatistic(statistics.sum, sum);
  if (works_in_source) rows.Save(src.tensor, e);
  const Value y = e / rows.Each(sum);
  rows.Save(dst, call.id() == CallId::kLogSoftMax ? Apply(Opcode::kLog10, y) : y);
}

// Padding is computed with the rest, except for whole rows of it in NZ.
void SimpleSoftMax(Call& call, const TensorArgument& dst, const SoftMaxSource& src,
                   const SoftMaxStatistics& statistics) {
  const AscendC::SoftMaxShapeInfo shape = GivenShape(src);
  const LiveRows rows(call, src, {shape.srcM, shape.srcK, src.is_nz ? shape.oriSrcM : shape.srcM, shape.srcK});
  const Value e = Exp(rows.Load(src.tensor) - rows.Each(rows.LoadStatistic(statistics.max)));
  rows.Save(dst, e / rows.Each(rows.LoadStatistic(statistics.sum)));
}

void SoftmaxFlash(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step) {
  if (!step.is_update) return SoftMax(call, dst, src, step.after);
  const LiveRows rows(call, src, GivenShape(src));
  call.NeedTmp(rows.FloatBytes());
  const Value x = rows.Load(src.tensor);
  const Value max_before = rows.LoadStatistic(step.before.max);
  const Value sum_before = rows.LoadStatistic(step.before.sum);
  const Value max = Max(LiveRows::Max(x), max_before);
  const Value decay = Exp(max_before - max);
  const Value e = Exp(x - rows.Each(max));
  const Value sum = Fma(decay, sum_before, rows.Sum(e));
  rows.SaveStatistic(step.after.max, max);
  rows.SaveStatistic(step.after.sum, sum);
  rows.SaveStatistic(step.rescale, decay * sum_before / sum);
  rows.Save(dst, e / rows.Each(sum));
}

void SoftmaxFlashV2(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step) {
  AscendC::SoftMaxShapeInfo shape = GivenShape(src);
  if (!src.is_nz && (!src.config.isCheckTiling || step.block_max)) {
    shape.srcM = src.tiling.rows;
    shape.srcK = src.tiling.columns;
  }
  const LiveRows rows(call, src, shape);
  if (step.block_max && !rows.is_dense()) {
    return call.Quirk("has outReduceMax, with which the vendor's code does nothing unless the statistics are dense",
                      "use SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC");
  }
  const bool is_half = src.tensor.type() == DType::kFloat16;
  const uint32_t packed = step.is_update ? 1 : rows.PackShortRows();
  if (src.is_nz) call.NeedTmp(is_half ? rows.FloatBytes() : 2 * kRepeatBytes);
  if (packed > 1) call.NeedTmp(sizeof(float) * rows.rows());

  const Value x = rows.Load(src.tensor);
  const Value block_max = LiveRows::Max(x);
  const Value max_before = step.is_update ? rows.LoadStatistic(step.before.max) : Value();
  const Value max = step.is_update ? Max(block_max, max_before) : block_max;
  const Value e = Exp(x - rows.Each(max));
  Value sum = rows.Sum(e);
  if (step.is_update) {
    const Value rescale = Exp(max_before - max);
    sum = sum + rescale * rows.LoadStatistic(step.before.sum);
    rows.SaveStatistic(step.rescale, rescale);
    rows.SaveStatistic(step.block_max, block_max);
    if (is_half && step.after.sum.type() == DType::kFloat32 && !rows.is_dense()) rows.WeavePast(step.rescale);
  }
  for (const auto& [tensor, statistic] : {std::pair(step.after.max, max), std::pair(step.after.sum, sum)}) {
    rows.SaveStatistic(tensor, statistic);
    const uint32_t extra = rows.is_dense() ? RoundUp(rows.rows(), packed) - rows.rows() : 0;
    call.WritePast(tensor, ByteSize(tensor.type(), rows.rows()), ByteSize(tensor.type(), extra),
                   "for short rows, several of which share a register");
  }
  rows.Save(dst, e);
}

// Each eighth of a row is shifted toward the row's mean, and the maximum is kept relative to the running mean.
void SoftmaxFlashV3(Call& call, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step,
                    const AscendC::SoftMaxParams& params) {
  const LiveRows rows(call, src, {src.tiling.rows, src.tiling.columns, src.tiling.rows, src.tiling.columns});
  call.NeedTmp(rows.FloatBytes() + uint64_t{rows.rows()} * kRepeatBytes);
  const float gain = params.alpha / (1 - params.alpha);
  const Value x = rows.Load(src.tensor);
  const Value block_mean = Transposed(ShiftEighthsToMean(x, params).Columns(0, 1));
  Value mean = block_mean;
  Value max = LiveRows::Max(x);
  Value offset = max;
  Value sum_before;
  if (step.is_update) {
    const Value mean_before = rows.LoadStatistic(step.before.mean);
    const auto blocks = static_cast<float>(params.loopCnt);
    mean = (mean_before * (blocks - 1) + block_mean) * (1 / blocks);
    const Value shift = (block_mean - mean) * gain;
    const Value max_before = rows.LoadStatistic(step.before.max) + (mean_before - mean) * gain;
    max = Max(max_before, shift + max);
    offset = max - shift;
    const Value rescale = Exp(max_before - offset);
    sum_before = rescale * rows.LoadStatistic(step.before.sum);
    rows.SaveStatistic(step.rescale, rescale);
  }
  const Value e = Exp(x - rows.Each(offset));
  rows.SaveStatistic(step.after.mean, mean);
  rows.SaveStatistic(step.after.max, max);
  rows.SaveStatistic(step.after.sum, step.is_update ? sum_before + rows.Sum(e) : rows.Sum(e));
  rows.Save(dst, e);
}

void SoftmaxGrad(Call& call, const TensorArgument& dst, const TensorArgument& grad, SoftMaxSource src, bool sums_only) {
  src.is_basic_block = false;
  const LiveRows rows(call, src, GivenShape(src));
  if (src.is_nz) call.NeedTmp(kRepeatBytes);
  const Value y = rows.Load(src.tensor);
  const Value dy = rows.Load(grad);
  const Value sum = rows.Sum(dy * y);
  if (sums_only) return rows.SaveStatistic(dst, sum);
  rows.Save(dst, y * (dy - rows.Each(sum)));
}

}  // namespace ascsim::library::on_registers
