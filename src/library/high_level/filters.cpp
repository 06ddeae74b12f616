#include "high_level/filters.h"

#include "library/high_level/condition.h"
#include "library/high_level/on_registers/calls.h"

namespace ascsim::library {
namespace {

// The first `columns` of each row, as one vector. The device may close the gaps in the mask itself.
Value PackedMask(const TensorArgument& mask, uint32_t rows, uint32_t columns, uint32_t pitch, bool in_place) {
  if (columns == pitch) return Value::Row(mask, rows * columns);
  Call::Current().Require(columns < pitch, "a row of its mask has {} elements, but needs {}", pitch, columns);
  const Value given = Value::Matrix(mask, rows, columns, pitch);
  Value packed = Value::Scratch(mask.type(), 1, rows * columns);
  Rearrange(packed, given, columns, {{rows, columns, pitch}});
  if (in_place) Store(Value::Row(mask, rows * columns), packed);
  return packed;
}

// Zero stays zero, and nothing else becomes it, except for the 32-bit pattern of -0.
Value MaskAsHalf(const Value& mask) {
  switch (BitWidth(mask.type())) {
    case 8: return Convert(mask.As(DType::kUint8), DType::kFloat16);
    case 16: return Convert(mask.As(DType::kInt16), DType::kFloat16);
    default: return Convert(mask.As(DType::kFloat32), DType::kFloat16, Rounding::kOdd);
  }
}

}  // namespace

void DropOut(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const TensorArgument& mask,
             float keep_probability, const AscendC::DropOutShapeInfo& shape, uint32_t mode) {
  Call::Run(CallId::kDropOut, caller, src.type(), [&](Call& call) {
    call.Require(mode <= AscendC::DROPOUT_MODE_BIT_MISALIGN, "dropOutMode is {}, outside [0, 4]", mode);
    if (call.is_on_registers()) return on_registers::DropOut(call, dst, src, mask, keep_probability, shape, mode);
    const bool has_bits = mode == 0 ? shape.srcLastAxis > shape.maskLastAxis : mode >= AscendC::DROPOUT_MODE_BIT_ALIGN;
    const bool has_no_gaps = mode == AscendC::DROPOUT_MODE_BYTE_ALIGN || mode == AscendC::DROPOUT_MODE_BIT_ALIGN;
    const uint32_t mask_bytes = has_bits ? shape.srcLastAxis / 8 : shape.srcLastAxis;
    if (!has_bits) call.NeedTmp(64, kBlockBytes);
    if (has_bits) call.NeedNormalMask();
    const Value kept =
        PackedMask(mask, shape.firstAxis, mask_bytes, has_no_gaps ? mask_bytes : shape.maskLastAxis, true);
    const Value x = Value::Row(src, shape.firstAxis * shape.srcLastAxis);
    const Value masked = has_bits ? Where({kept}, x, 0) : Convert(MaskAsHalf(kept), x.type()) * x;
    Store(Value::Row(dst, x.columns()), masked * (1 / keep_probability));
  });
}

void SelectByMask(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, uint64_t scalar,
                  const TensorArgument& mask, const AscendC::SelectWithBytesMaskShapeInfo& shape, bool scalar_at_zeros,
                  bool reuses_mask) {
  Call::Run(CallId::kSelect, caller, src.type(), [&](Call& call) {
    call.RequireType(
        mask.type(),
        {DType::kBool, DType::kInt8, DType::kUint8, DType::kInt16, DType::kUint16, DType::kInt32, DType::kUint32},
        "its mask");
    if (call.is_on_registers()) return on_registers::SelectByMask(dst, src, scalar, mask, shape, scalar_at_zeros);
    call.NeedTmp(kRepeatBytes + 64, kRepeatBytes);
    const Value flags =
        MaskAsHalf(PackedMask(mask, shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis, reuses_mask));
    const Value scalars = Value::Scratch(src.type(), 1, flags.columns());
    Compute(Opcode::kDuplicate, scalars, {}, {}, scalar);
    Store(Value::Row(dst, flags.columns()),
          Where(scalar_at_zeros ? Unequal(flags, 0) : Equal(flags, 0), Value::Row(src, flags.columns()), scalars));
  });
}

}  // namespace ascsim::library
