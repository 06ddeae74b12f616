#include "base/align.h"
#include "library/high_level/softmax_rows.h"

namespace ascsim::library {
namespace {

void SaveSoftMax(const SoftMaxRows& rows, const TensorArgument& dst, const Value& x,
                 const SoftMaxStatistics& statistics, bool as_logarithm) {
  const Value max = rows.Max(x);
  const Value e = Exp(x - max);
  const Value sum = rows.Sum(e, rows.in_basic_blocks() && statistics.sum ? RowSumOrder::kFolded : RowSumOrder::kUsual);
  rows.SaveStatistic(statistics.max, max);
  rows.SaveStatistic(statistics.sum, sum);
  rows.Save(dst, as_logarithm ? Ln(e / sum) * 0.4342944819 : e / sum);
}

// The mean of each eighth of a row. The device's sums only approximate those eighths if a row is longer than 512.
Value MeansOfEighths(const Value& x) {
  const uint32_t eighth = x.columns() / 8;
  return BlockSums(FoldLongRows(x)) * (1.0F / static_cast<float>(eighth));
}

}  // namespace

void SoftMax(CallId id, const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src,
             const SoftMaxStatistics& statistics) {
  Call::Run(id, caller, src.tensor.type(), [&](Call& call) {
    const SoftMaxRows rows(call, src);
    const Value x = rows.Load(src.tensor);
    if (id != CallId::kSimpleSoftMax) return SaveSoftMax(rows, dst, x, statistics, id == CallId::kLogSoftMax);
    rows.Save(dst, Exp(x - rows.LoadStatistic(statistics.max)) / rows.LoadStatistic(statistics.sum));
  });
}

void SoftmaxFlash(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step) {
  Call::Run(CallId::kSoftmaxFlash, caller, src.tensor.type(), [&](Call& call) {
    SoftMaxSource source = src;
    source.is_basic_block &= step.is_update;
    const SoftMaxRows rows(call, source);
    const Value x = rows.Load(src.tensor);
    if (!step.is_update) return SaveSoftMax(rows, dst, x, step.after, false);
    const Value block_max = rows.Max(x);
    const Value e = Exp(x - block_max);
    const Value block_sum = rows.Sum(e, rows.in_basic_blocks() ? RowSumOrder::kFolded : RowSumOrder::kByBlocks);
    const Value max_before = rows.LoadStatistic(step.before.max);
    const Value max = Max(max_before, block_max);
    const Value weight = Exp(block_max - max);
    const Value sum_before = Exp(max_before - max) * rows.LoadStatistic(step.before.sum);
    const Value sum = sum_before + weight * block_sum;
    rows.SaveStatistic(step.after.max, max);
    rows.SaveStatistic(step.after.sum, sum);
    rows.SaveStatistic(step.rescale, sum_before / sum);
    rows.Save(dst, e * (weight / sum));
  });
}

void SoftmaxFlashV2(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step) {
  Call::Run(CallId::kSoftmaxFlashV2, caller, src.tensor.type(), [&](Call& call) {
    const SoftMaxRows rows(call, src);
    const Value x = rows.Load(src.tensor);
    const Value block_max = rows.Max(x);
    const Value max_before = step.is_update ? rows.LoadStatistic(step.before.max) : Value();
    const Value max = step.is_update ? Max(max_before, block_max) : block_max;
    const Value e = Exp(x - max);
    Value sum = rows.Sum(e, rows.in_basic_blocks() ? RowSumOrder::kFlashBlock : RowSumOrder::kUsual);
    if (step.is_update) {
      const Value rescale = Exp(max_before - max);
      sum = rescale * rows.LoadStatistic(step.before.sum) + sum;
      rows.SaveStatistic(step.rescale, rescale);
      rows.SaveStatistic(step.block_max, block_max);
    }
    rows.SaveStatistic(step.after.max, max);
    rows.SaveStatistic(step.after.sum, sum);
    rows.Save(dst, e);
  });
}

// Each eighth of a row is shifted toward the row's mean, and the maximum is kept relative to the running mean.
void SoftmaxFlashV3(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step,
                    const AscendC::SoftMaxParams& params) {
  Call::Run(CallId::kSoftmaxFlashV3, caller, src.tensor.type(), [&](Call& call) {
    const SoftMaxRows rows(call, src);
    const uint32_t length = rows.live_columns();
    call.Require(params.splitMeanCnt == 8, "splitMeanCnt is {}, but can only be 8", params.splitMeanCnt);
    call.Require(length >= 512 && length % 64 == 0, "a row of {} is no multiple of 64 from 512 up", length);
    const float gain = params.alpha / (1 - params.alpha);
    const Value x = rows.Load(src.tensor);
    const Value means = MeansOfEighths(x.Columns(0, length));
    const Value block_mean = BroadcastColumn(TreeSum(means)) * 0.125;
    const Value shifts = BroadcastVector(((block_mean - means) * gain).Reshaped(1, rows.rows() * 8), rows.rows() * 8);
    const Value eighths = Copy(x.Columns(0, length)).Reshaped(rows.rows() * 8, length / 8);
    Store(x.Columns(0, length), (eighths - shifts).Reshaped(rows.rows(), length));

    const Value mean_before = step.is_update ? rows.LoadStatistic(step.before.mean) : Value();
    const auto blocks = static_cast<float>(params.loopCnt);
    const Value mean = step.is_update ? (mean_before * (blocks - 1) + block_mean) * (1 / blocks) : block_mean;
    const Value shift = (block_mean - mean) * gain;
    Value max = rows.Max(x) + shift;
    Value sum_before;
    if (step.is_update) {
      const Value shift_before = (mean_before - mean) * gain;
      const Value max_before = rows.LoadStatistic(step.before.max);
      max = Max(max, max_before + shift_before);
      const Value rescale = Exp(shift_before + (max_before - max));
      sum_before = rescale * rows.LoadStatistic(step.before.sum);
      rows.SaveStatistic(step.rescale, rescale);
    }
    const Value e = Exp(x - (max - shift));
    const Value sum = rows.Sum(e, RowSumOrder::kUsual);
    rows.SaveStatistic(step.after.mean, mean);
    rows.SaveStatistic(step.after.max, max);
    rows.SaveStatistic(step.after.sum, step.is_update ? sum_before + sum : sum);
    rows.Save(dst, e);
  });
}

void SoftmaxGrad(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& grad,
                 const SoftMaxSource& src, bool sums_only) {
  Call::Run(id, caller, src.tensor.type(), [&](Call& call) {
    const SoftMaxRows rows(call, src);
    const Value y = rows.Load(src.tensor);
    const Value dy = rows.Load(grad);
    const Value sum = rows.Sum(y * dy, rows.in_basic_blocks() ? RowSumOrder::kFolded : RowSumOrder::kByBlocks);
    if (sums_only) return rows.SaveStatistic(dst, sum);
    rows.Save(dst, (dy - sum) * y);
  });
}

bool AdjustSoftMaxRes(const Caller& caller, const TensorArgument& results, const TensorArgument& max, uint32_t from,
                      double to, const AscendC::SoftMaxShapeInfo& shape, bool is_nz, bool has_dense_max) {
  bool adjusted = false;
  Call::Run(CallId::kAdjustSoftMaxRes, caller, results.type(), [&](Call& call) {
    call.RequireType(max.type(), {DType::kFloat16, DType::kFloat32}, "its maxima");
    const uint32_t bytes = ByteSize(max.type(), 1);
    const uint32_t strips = is_nz ? shape.srcK / kNzWidth : 1;
    const uint32_t width = is_nz ? kNzWidth : shape.srcK;
    const Value all = Value::Matrix(results, shape.srcM * strips, width);
    call.Synchronize(Pipe::kVector, Pipe::kScalar);
    for (uint32_t row = 0; row < shape.srcM; ++row) {
      const Operand place = max.operand + int64_t{row} * (has_dense_max ? bytes : kBlockBytes);
      const uint32_t bits = bytes == 2 ? facade::LoadScalar<uint16_t>(place, 0, call.site())
                                       : facade::LoadScalar<uint32_t>(place, 0, call.site());
      if (bits != (from & LowBits(8 * bytes))) continue;
      for (uint32_t strip = 0; strip < strips; ++strip) Fill(all.Rows(strip * shape.srcM + row, 1), to);
      adjusted = true;
    }
  });
  return adjusted;
}

}  // namespace ascsim::library
