#include "high_level/quantization.h"

#include <algorithm>

#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/rows.h"

namespace ascsim::library {
namespace {

// The device converts a float tensor where it lies, so a second call sees other numbers.
Value HalfChannels(const TensorArgument& tensor, uint32_t channels) {
  const Value given = Value::Row(tensor, channels);
  Value halves = Convert(given, DType::kFloat16);
  if (given.type() != DType::kFloat16) Store(given.As(DType::kFloat16).Columns(0, channels), halves);
  return halves;
}

// A scale of 64 bits has a float in its low half.
Value DequantScales(const Coefficient& scale, uint32_t count) {
  if (!scale.tensor) return Constant(Value::Scratch(DType::kFloat32, 1, count), scale.number);
  const Value given = Value::Row(scale.tensor, count);
  if (given.type() != DType::kUint64) return Float(given);
  Value scales = Value::Scratch(DType::kFloat32, 1, count);
  Rearrange(scales, given.As(DType::kFloat32), 1, {{count, 1, 2}});
  return scales;
}

void Dequantize(const Value& dst, const Value& src, const Value& scales) {
  const Value x = Float(src);
  const Value scaled = x.Columns(0, std::min(x.columns(), scales.columns()));
  Compute(Opcode::kMul, scaled, scaled, scales.Columns(0, scaled.columns()));
  Store(dst, x + 0);
}

// How many groups along k have coefficients of their own.
uint32_t GroupsOf(const Coefficient& scale, const AscendC::AntiQuantShapeInfo& shape, bool is_transposed) {
  const uint32_t given = is_transposed ? shape.scaleWidth : shape.scaleHeight;
  if (given != 0) return given;
  return scale.shape.shapeDim == 2 ? std::max(scale.shape.shape[is_transposed ? 1 : 0], 1U) : 1;
}

}  // namespace

void AscendQuant(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const Coefficient& scale,
                 const Coefficient& offset, uint32_t channels, uint32_t count,
                 const AscendC::AscendQuantConfig& config) {
  Call::Run(CallId::kAscendQuant, caller, src.type(), [&](Call& call) {
    if (call.is_on_registers())
      return on_registers::AscendQuant(call, dst, src, scale, offset, channels, count, config);
    if (config.calcCount != 0 && (scale.tensor ? config.scaleCount : config.workLocalSize) != 0) {
      count = config.calcCount;
      channels = config.scaleCount;
    }
    if (scale.tensor) {
      call.Require(channels != 0 && count % channels == 0, "{} elements are not whole rows of {}", count, channels);
    }
    call.NeedTmp(64, std::min(count, 32U) * sizeof(Half));
    const uint32_t columns = scale.tensor ? channels : count;
    const uint32_t rows = scale.tensor ? count / channels : 1;
    const Value x = Convert(Value::Matrix(src, rows, columns), DType::kFloat16);
    const Value scaled = scale.tensor ? x * HalfChannels(scale.tensor, channels) : x * scale.number;
    Store(Value::Matrix(dst, rows, columns),
          offset.tensor ? scaled + HalfChannels(offset.tensor, channels) : scaled + offset.number);
  });
}

void AscendDequant(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const Coefficient& scale,
                   AscendC::DequantParams shape, uint32_t count, AscendC::DeQuantMode mode) {
  Call::Run(CallId::kAscendDequant, caller, src.type(), [&](Call& call) {
    call.RequireType(dst.type(), {DType::kFloat16, DType::kBfloat16, DType::kFloat32}, "its destination");
    if (scale.tensor) {
      call.RequireType(scale.tensor.type(),
                       dst.type() == DType::kFloat16 ? isa::TypeSet{DType::kUint64}
                                                     : isa::TypeSet{DType::kBfloat16, DType::kFloat32},
                       "its scale here");
    }
    call.Require(shape.calCount >= 1 && shape.calCount <= shape.n, "calCount is {}, outside [1, {}]", shape.calCount,
                 shape.n);
    const uint32_t block = PerBlock(dst.type());
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && shape.calCount % block == 0 &&
        shape.n % shape.calCount == 0) {
      shape.n = shape.calCount;
    }
    if (call.is_on_registers()) {
      // The form with a count has no `m`, and scales the whole source whatever the count is.
      const uint32_t elements = shape.m == 0 && count != 0 ? src.size() : count;
      return on_registers::AscendDequant(dst, src, DequantScales(scale, shape.calCount), elements / shape.n, shape.n);
    }
    call.NeedTmp((RoundUp(shape.calCount, 8) + shape.n) * sizeof(float), shape.calCount * sizeof(float));
    const Value scales = DequantScales(scale, shape.calCount);
    const uint32_t rows = count / shape.n;
    const uint32_t tail = count % shape.n;
    const Value x = Value::Matrix(src, rows, shape.n);
    const Value y = Value::Matrix(dst, rows, shape.n, RoundUp(shape.n, block));
    Dequantize(y, x, scales);
    if (tail != 0) Dequantize(y.Rows(rows, 1).Columns(0, tail), x.Rows(rows, 1).Columns(0, tail), scales);
  });
}

// The source is k x n, or n x k if transposed. The arithmetic is in half for a result in half, and else in float.
void AscendAntiQuant(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
                     const Coefficient& offset, const Coefficient& scale, uint32_t k,
                     const AscendC::AntiQuantShapeInfo& shape, bool is_transposed) {
  Call::Run(CallId::kAscendAntiQuant, caller, src.type(), [&](Call& call) {
    call.RequireType(dst.type(), {DType::kFloat16, DType::kBfloat16}, "its destination");
    if (call.is_on_registers())
      return on_registers::AscendAntiQuant(call, dst, src, offset, scale, k, shape, is_transposed);
    const DType type = dst.type() == DType::kFloat16 ? DType::kFloat16 : DType::kFloat32;
    if (type == DType::kFloat32) call.NeedTmp(kRepeatBytes, kBlockBytes);
    const uint32_t groups = GroupsOf(scale, shape, is_transposed);
    if (scale.tensor) call.Require(k != 0 && k % groups == 0, "k is {}, which is not {} equal groups", k, groups);
    const uint32_t n = scale.tensor ? src.size() / k : 0;
    const uint32_t count = scale.tensor ? n * k : src.size();
    const Value x = Convert(Convert(Value::Row(src, count), DType::kFloat16), type);
    const auto apply = [&](Opcode opcode, Opcode with_number, const Coefficient& coefficient) {
      if (!coefficient.tensor) return Compute(with_number, x, x, {}, ScalarBits(type, coefficient.number));
      const Value channels = Convert(Value::Row(coefficient.tensor, groups * n), type);
      if (is_transposed) {
        const Value rows = x.Reshaped(n * groups, k / groups);
        return Compute(opcode, rows, rows, BroadcastVector(channels, rows.rows()));
      }
      for (uint32_t group = 0; group < groups; ++group) {
        const Value rows = x.Reshaped(k, n).Rows(group * (k / groups), k / groups);
        Compute(opcode, rows, rows, channels.Columns(group * n, n));
      }
    };
    if (offset.is_given) apply(Opcode::kAdd, Opcode::kAdds, offset);
    apply(Opcode::kMul, Opcode::kMuls, scale);
    Store(Value::Row(dst, count), x);
  });
}

}  // namespace ascsim::library
