// Scaling to and from narrow types. Every narrowing step saturates.
#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"
#include "library/high_level/rows.h"

namespace ascsim::library::on_registers {
namespace {

// These two are converted to and from float. The other bytes go through half.
bool GoesThroughFloat(DType type) { return type == DType::kFloat8E4m3 || type == DType::kFloat8E5m2; }

Value Saturated(const Value& x, DType type) {
  return x.type() == type ? x : Narrowed(Float(x), type, Overflow::kSaturates);
}

}  // namespace

void AscendQuant(Call& call, const TensorArgument& dst, const TensorArgument& src, const Coefficient& scale,
                 const Coefficient& offset, uint32_t channels, uint32_t count,
                 const AscendC::AscendQuantConfig& config) {
  call.RequireType(dst.type(), {DType::kInt8, DType::kFloat8E4m3, DType::kFloat8E5m2, DType::kHifloat8},
                   "its destination");
  if (config.calcCount != 0 && (!scale.tensor || config.scaleCount != 0) &&
      (!offset.tensor || config.offsetCount != 0)) {
    count = config.calcCount;
    channels = config.scaleCount;
  }
  if (!scale.tensor) channels = count;
  if (count == 0) return;
  call.Require(channels != 0 && count % channels == 0, "{} elements are not whole rows of {}", count, channels);
  const DType type = GoesThroughFloat(dst.type()) ? DType::kFloat32 : DType::kFloat16;
  const auto row = [&](const Coefficient& given) { return Saturated(Value::Row(given.tensor, channels), type); };
  const Value x = Saturated(Value::Matrix(src, count / channels, channels), type);
  const Value scaled = scale.tensor ? x * row(scale) : x * scale.number;
  const Value y = offset.tensor ? scaled + row(offset) : scaled + offset.number;
  const Rounding rounding = dst.type() == DType::kHifloat8 ? Rounding::kNearestAway : Rounding::kNearestEven;
  Compute(Opcode::kCast, Value::Matrix(dst, y.rows(), channels), y, {}, 0,
          static_cast<uint8_t>(rounding) | kCastOfRegister | kCastSaturates);
}

// The rest of each row keeps its bytes.
void AscendDequant(const TensorArgument& dst, const TensorArgument& src, const Value& scales, uint32_t rows,
                   uint32_t pitch) {
  const Value x = Convert(Value::Matrix(src, rows, scales.columns(), pitch), DType::kFloat32, Rounding::kNearestAway);
  StoreNearest(Value::Matrix(dst, rows, x.columns(), RoundUp(pitch, PerBlock(dst.type()))), x * scales,
               Overflow::kSaturates);
}

void AscendAntiQuant(Call& call, const TensorArgument& dst, const TensorArgument& src, const Coefficient& offset,
                     const Coefficient& scale, uint32_t k, const AscendC::AntiQuantShapeInfo& shape,
                     bool is_transposed) {
  if (BitWidth(src.type()) < 8) call.Unsupported("a source of 4 bits without a policy");
  if (!offset.is_given) call.Unsupported("without an offset");
  const bool has_columns = scale.tensor && !is_transposed;
  const bool is_narrow = !GoesThroughFloat(src.type()) && (dst.type() == DType::kFloat16 || has_columns);
  const DType type = is_narrow ? dst.type() : DType::kFloat32;
  const auto load = [&](uint32_t count) {
    const Value bytes = Value::Row(src, count);
    return Saturated(Convert(bytes, GoesThroughFloat(src.type()) ? DType::kFloat32 : DType::kFloat16), type);
  };
  if (!scale.tensor)
    return StoreNearest(Value::Row(dst, src.size()), (load(src.size()) + offset.number) * scale.number,
                        Overflow::kSaturates);

  // Even when it is transposed, the number of channels is the offset's width.
  const uint32_t n = shape.offsetWidth != 0 ? shape.offsetWidth : offset.shape.shape[is_transposed ? 0 : 1];
  const uint32_t columns = is_transposed ? k : n;
  call.Require(n * k != 0 && (columns % kBlockBytes == 0 || (has_columns && n == kBlockBytes / 2)),
               "k is {} and n is {}, so its rows are not whole blocks", k, n);
  const auto channels = [&](const Coefficient& given) {
    const Value row = Convert(Value::Row(given.tensor, n), type);
    return is_transposed ? BroadcastVector(row, n) : row;
  };
  const Value y = (load(n * k).Reshaped(n * k / columns, columns) + channels(offset)) * channels(scale);
  StoreNearest(Value::Matrix(dst, y.rows(), columns), y, Overflow::kSaturates);
}

}  // namespace ascsim::library::on_registers
