// Running means and variances, one for each lane, and merging them.
#include <algorithm>

#include "high_level/normalization.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/rows.h"

namespace ascsim::library {
namespace {

constexpr uint32_t kWelfordLanes = PerRepeat(DType::kFloat32);

// Sums pieces of `pass` elements, and then their sums, of which it keeps no more than a repeat.
Value SumInPasses(const Value& x, uint32_t pass) {
  const Value sums = Value::Scratch(DType::kFloat32, 1, kWelfordLanes);
  uint32_t count = 0;
  const auto append = [&](const Value& sum) { Rearrange(sums, sum, 1, {}, count++); };
  for (uint32_t first = 0; first < x.columns(); first += pass) {
    if (count == kWelfordLanes) {
      count = 0;
      append(TreeSum(sums));
    }
    append(FoldedSum(x.Columns(first, std::min(pass, x.columns() - first))));
  }
  return TreeSum(sums.Columns(0, count));
}

// Weighted for the tail's count, the lanes of the head still need the ratio of the two.
Value ReweighHead(const Value& x, const AscendC::WelfordFinalizePara& params) {
  const Value head = x.Columns(0, std::min(params.headCountLength, x.columns()));
  const float ratio = static_cast<float>(params.headCount) / static_cast<float>(params.tailCount);
  Compute(Opcode::kMuls, head, head, {}, BitsOf(ratio));
  return x;
}

}  // namespace

void WelfordUpdate(const Caller& caller, const Moments& out, const Moments& in, const TensorArgument& src,
                   const AscendC::WelfordUpdateParam& params, bool keeps_the_rest) {
  Call::Run(CallId::kWelfordUpdate, caller, src.type(), [&](Call& call) {
    call.RequireType(in.mean.type(), {DType::kFloat32}, "its statistics");
    const uint32_t count = params.abComputeLength;
    call.Require(count <= params.abLength, "abComputeLength is {}, above abLength, {}", count, params.abLength);
    if (call.is_on_registers()) {
      const bool moves = out.mean.operand.address != in.mean.operand.address ||
                         out.variance.operand.address != in.variance.operand.address;
      if (keeps_the_rest && moves && src.type() != DType::kFloat32 && params.abLength - count > kWelfordLanes) {
        call.Quirk("keeps more than 64 lanes, and with a 16-bit source the vendor's code copies the wrong ones",
                   "update the statistics in their own tensors");
      }
    } else {
      call.NeedTmp(src.type() == DType::kFloat16 ? 3 * kRepeatBytes : kRepeatBytes,
                   std::min(count, kWelfordLanes) * sizeof(float));
    }
    const Value x = Float(Value::Row(src, count));
    const Value deviation = x - Value::Row(in.mean, count);
    const Value mean = deviation * params.nRec + Value::Row(in.mean, count);
    const Value squares = deviation * (x - mean) + Value::Row(in.variance, count);
    const auto save = [&](const TensorArgument& dst, const TensorArgument& before, const Value& updated) {
      if (keeps_the_rest && dst.operand.address != before.operand.address) {
        Rearrange(Value::Row(dst, params.abLength), Value::Row(before, params.abLength), params.abLength - count, {},
                  count, count);
      }
      Store(Value::Row(dst, count), updated);
    };
    save(out.mean, in.mean, mean);
    save(out.variance, in.variance, squares);
    if (call.is_on_registers()) return;
    const bool holds_result = src.operand.address == out.mean.operand.address;
    if (src.type() == DType::kFloat32 && !holds_result) call.WorkInSource(src, count * sizeof(float), out.variance);
  });
}

// The bits depend on the size of the temporary buffer, which decides how the device cuts its sums.
void WelfordFinalize(const Caller& caller, const Moments& out, const Moments& in, const TensorArgument& counts,
                     const AscendC::WelfordFinalizePara& params, bool is_corrected) {
  Call::Run(CallId::kWelfordFinalize, caller, in.mean.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::WelfordFinalize(call, out, in, counts, params, is_corrected);
    const uint32_t length = params.abLength;
    call.Require(length != 0, "abLength is 0");
    call.NeedTmp(4 * kRepeatBytes, sizeof(float));
    const uint32_t pass = (std::max(call.TmpBytes() / (2 * kRepeatBytes), 2U) - 1) * kWelfordLanes;
    const bool has_tail = !counts && params.tailCountLength != 0 && params.tailCount != 0;
    const Value means = Value::Row(in.mean, length);
    const Value weights =
        counts ? Float(Value::Row(counts, length)) : Constant(means, has_tail ? params.tailCount : params.rnLength);

    const Value shares = counts || has_tail ? means * weights * params.rRec : means * params.abRec;
    const Value mean = SumInPasses(has_tail ? ReweighHead(shares, params) : shares, pass);
    const Value between = Square(means - BroadcastColumn(mean)) * weights;
    const Value squares = (has_tail ? ReweighHead(between, params) : between) + Value::Row(in.variance, length);
    const Value variance = SumInPasses(squares * params.rRec, pass);
    StorePadded(Value::Row(out.mean, PerBlock(DType::kFloat32)), mean);
    StorePadded(Value::Row(out.variance, PerBlock(DType::kFloat32)), variance);
  });
}

}  // namespace ascsim::library
