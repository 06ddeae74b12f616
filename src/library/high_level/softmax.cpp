#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/softmax_rows.h"

namespace ascsim::library {
namespace {

bool HasFloats(const TensorArgument& tensor) { return tensor.type() == DType::kFloat32; }

void SaveSoftMax(const SoftMaxRows& rows, const TensorArgument& dst, const TensorArgument& src,
                 const SoftMaxStatistics& statistics, bool as_logarithm) {
  const Value x = rows.Load(src);
  const Value max = rows.Max(x);
  const Value e = Exp(x - max);
  const Value sum = rows.Sum(e, rows.in_basic_blocks() ? RowSumOrder::kFolded : RowSumOrder::kUsual);
  rows.SaveStatistic(statistics.max, max);
  rows.SaveStatistic(statistics.sum, sum);
  if (Call::Current().lends_source() && HasFloats(src)) rows.Save(src, e);
  const Value y = rows.WithNzPadding(e / sum, HasFloats(dst) ? dst : src);
  rows.Save(dst, as_logarithm ? Ln(y) * 0.4342944819 : y);
  rows.passes().WritePast({statistics.max, statistics.sum});
}

}  // namespace

void SoftMax(CallId id, const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src,
             const SoftMaxStatistics& statistics) {
  Call::Run(id, caller, src.tensor.type(), [&](Call& call) {
    if (call.is_on_registers())
      return (id == CallId::kSimpleSoftMax ? on_registers::SimpleSoftMax : on_registers::SoftMax)(call, dst, src,
                                                                                                  statistics);
    // Without statistics the device has no path for basic blocks.
    SoftMaxSource source = src;
    source.is_basic_block &= static_cast<bool>(statistics.sum);
    const SoftMaxRows rows(call, source,
                           {.id = id,
                            .statistic = statistics.sum ? statistics.sum.type() : DType::kFloat32,
                            .has_statistics = static_cast<bool>(statistics.sum)});
    if (id == CallId::kSimpleSoftMax) {
      return rows.Save(
          dst, Exp(rows.Load(src.tensor) - rows.LoadStatistic(statistics.max)) / rows.LoadStatistic(statistics.sum));
    }
    if (src.is_nz && HasFloats(dst) && id == CallId::kLogSoftMax) {
      call.Quirk(
          "has floats in NZ, for which the vendor's code computes no softmax: it only takes the logarithm of "
          "what the destination held",
          "use halves or ND, or call SoftMax and then Log10");
    }
    SaveSoftMax(rows, dst, src.tensor, statistics, id == CallId::kLogSoftMax);
    if (src.is_nz && HasFloats(dst)) {
      // The last step is on the last strip, four rows to a repeat.
      constexpr uint64_t kEachRow = 0x0001000100010001;
      call.LeaveMask({LowBits((rows.live_columns() - 1) % kNzWidth + 1) * kEachRow});
    }
  });
}

void SoftmaxFlash(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step) {
  Call::Run(CallId::kSoftmaxFlash, caller, src.tensor.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::SoftmaxFlash(call, dst, src, step);
    // An update with statistics of half works in the UB that is not reserved, whichever buffer it is given.
    if (step.is_update && step.after.sum.type() == DType::kFloat16) call.IgnoreTmp();
    SoftMaxSource source = src;
    source.is_basic_block &= step.is_update;
    const SoftMaxRows rows(call, source, {CallId::kSoftmaxFlash, step.after.sum.type(), step.is_update});
    if (!step.is_update) return SaveSoftMax(rows, dst, src.tensor, step.after, false);
    const bool ends_in_source = rows.in_basic_blocks() && HasFloats(dst);
    if (ends_in_source && dst.operand.address != src.tensor.operand.address) {
      call.Quirk(
          "updates floats in basic blocks, for which the vendor's code leaves the result in the source and never "
          "writes the destination",
          "pass the same tensor as both, or use SoftmaxFlashV2");
    }
    if (!rows.in_basic_blocks() && HasFloats(dst) && rows.live_columns() < PerRepeat(dst.type())) call.NeedNormalMask();
    const Value x = rows.Load(src.tensor);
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
    rows.Save(ends_in_source ? src.tensor : dst,
              rows.in_basic_blocks() ? e / block_sum * (weight * block_sum / sum) : e * (weight / sum));
  });
}

void SoftmaxFlashV2(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step) {
  Call::Run(CallId::kSoftmaxFlashV2, caller, src.tensor.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::SoftmaxFlashV2(call, dst, src, step);
    const SoftMaxRows rows(call, src, {CallId::kSoftmaxFlashV2, step.after.sum.type(), step.is_update});
    // In basic blocks the device computes in its inputs, wherever they are floats that it has not copied.
    const bool works_in_inputs = rows.in_basic_blocks() && !src.is_nz;
    const Value x = rows.Load(src.tensor);
    const Value block_max = rows.Max(x);
    const Value max_before = step.is_update ? rows.LoadStatistic(step.before.max) : Value();
    const Value max = step.is_update ? Max(max_before, block_max) : block_max;
    const Value shifted = x - max;
    const Value e = Exp(shifted);
    if (works_in_inputs && !step.is_update && HasFloats(dst)) rows.Save(src.tensor, shifted);
    Value sum = rows.Sum(e, rows.in_basic_blocks() ? RowSumOrder::kFlashBlock : RowSumOrder::kUsual);
    if (step.is_update) {
      const Value rescale = Exp(max_before - max);
      const Value sum_before = rescale * rows.LoadStatistic(step.before.sum);
      sum = sum_before + sum;
      if (works_in_inputs && HasFloats(rows.has_dense_statistics() ? step.before.sum : dst)) {
        rows.SaveStatistic(step.before.sum, sum_before);
      }
      rows.SaveStatistic(step.rescale, rescale);
      rows.SaveStatistic(step.block_max, block_max);
    }
    rows.SaveStatistic(step.after.max, max);
    rows.SaveStatistic(step.after.sum, sum);
    rows.Save(dst, rows.WithNzPadding(e, src.tensor));
    rows.passes().WritePast({step.after.max, step.after.sum});
  });
}

// Each eighth of a row is shifted toward the row's mean, and the maximum is kept relative to the running mean.
void SoftmaxFlashV3(const Caller& caller, const TensorArgument& dst, const SoftMaxSource& src, const FlashStep& step,
                    const AscendC::SoftMaxParams& params) {
  Call::Run(CallId::kSoftmaxFlashV3, caller, src.tensor.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::SoftmaxFlashV3(call, dst, src, step, params);
    const SoftMaxRows rows(call, src, {CallId::kSoftmaxFlashV3, step.after.sum.type(), step.is_update});
    const float gain = params.alpha / (1 - params.alpha);
    const Value x = rows.Load(src.tensor);
    const Value block_mean = ShiftEighthsToMean(x.Columns(0, rows.live_columns()), params);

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
    if (call.is_on_registers()) return on_registers::SoftmaxGrad(call, dst, grad, src, sums_only);
    const SoftMaxRows rows(call, src, {.id = id, .statistic = dst.type(), .sums_only = sums_only});
    const Value y = rows.Load(src.tensor);
    const Value dy = rows.Load(grad);
    const Value sum = rows.Sum(y * dy, rows.in_basic_blocks() ? RowSumOrder::kFolded : RowSumOrder::kByBlocks);
    if (!sums_only) return rows.Save(dst, (dy - sum) * y);
    rows.SaveStatistic(dst, sum);
    rows.passes().WritePast({dst});
    // The sums of rows that make no group of 8 are spread one block at a time.
    if (HasFloats(dst) && !src.is_nz && !rows.in_basic_blocks() && rows.passes().last_rows() % 8 != 0) {
      call.LeaveMask(isa::FirstLanes(PerBlock(dst.type())));
    }
  });
}

bool AdjustSoftMaxRes(const Caller& caller, const TensorArgument& results, const TensorArgument& max, uint32_t from,
                      double to, const AscendC::SoftMaxShapeInfo& shape, bool is_nz, bool has_dense_max) {
  bool adjusted = false;
  Call::Run(CallId::kAdjustSoftMaxRes, caller, results.type(), [&](Call& call) {
    call.RequireType(max.type(), {DType::kFloat16, DType::kFloat32}, "its maxima");
    if (is_nz && call.is_on_registers())
      call.Unsupported("NZ, in which the vendor's code takes one maximum for several rows,");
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
