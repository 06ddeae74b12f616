// Keeping or replacing elements by a mask.
#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"

namespace ascsim::library::on_registers {
namespace {

// An element of the mask for each of `rows` by `columns`, as one vector. Each serves `each` of them.
Value FlagsOf(const TensorArgument& mask, uint32_t rows, uint32_t columns, uint32_t pitch, uint32_t each = 1) {
  const uint32_t used = DivideUp(columns, each);
  Call::Current().Require(used <= pitch, "a row of its mask has {} elements, but needs {}", pitch, used);
  const DType type = mask.type() == DType::kBool ? DType::kUint8 : mask.type();
  const Value given = Value::Row(mask, (rows - 1) * pitch + used).As(type);
  const Value flags = Value::Scratch(type, 1, rows * used * each);
  if (each == 1) {
    Rearrange(flags, given, used, {{rows, used, pitch}});
  } else {
    Rearrange(flags, given, 1, {{each, 1, 0}, {used, each, 1}, {rows, used * each, pitch}});
  }
  return flags.Columns(0, rows * columns);
}

Value AsVector(const TensorArgument& tensor, uint32_t rows, uint32_t columns) {
  return Value::Matrix(tensor, rows, columns).Reshaped(1, rows * columns);
}

}  // namespace

void DropOut(Call& call, const TensorArgument& dst, const TensorArgument& src, const TensorArgument& mask,
             float keep_probability, const AscendC::DropOutShapeInfo& shape, uint32_t mode) {
  constexpr uint32_t kBits = 8;
  const bool has_bits = mode == 0 ? shape.srcLastAxis > shape.maskLastAxis : mode >= AscendC::DROPOUT_MODE_BIT_ALIGN;
  const bool has_no_gaps = mode == 0
                               ? shape.srcLastAxis == shape.maskLastAxis * (has_bits ? kBits : 1)
                               : mode == AscendC::DROPOUT_MODE_BYTE_ALIGN || mode == AscendC::DROPOUT_MODE_BIT_ALIGN;
  const uint32_t count = shape.firstAxis * shape.srcLastAxis;
  if (count == 0) return;
  const uint32_t rows = has_no_gaps ? 1 : shape.firstAxis;
  const uint32_t mask_alignment = has_bits ? kBlockBytes / 2 : kBlockBytes;
  call.Require(rows == 1 || shape.maskLastAxis % mask_alignment == 0,
               "the rows of its mask are {} bytes apart, which is not a multiple of {}", shape.maskLastAxis,
               mask_alignment);
  const Value x = AsVector(src, rows, count / rows);
  const Value flags = FlagsOf(mask, rows, count / rows, has_no_gaps ? count : shape.maskLastAxis, has_bits ? kBits : 1);
  const float scale = 1 / keep_probability;
  if (!has_bits) {
    const Value factors = Convert(flags, DType::kFloat16);
    const bool is_bfloat = x.type() == DType::kBfloat16;
    const Value masked =
        (is_bfloat ? Convert(factors, x.type(), Rounding::kNearestEven) : Convert(factors, x.type())) * x;
    return Store(Value::Row(dst, count), masked * scale);
  }
  const Value own_bit = Apply(Opcode::kShiftRightBy, flags, Count(DType::kUint8, count) & (kBits - 1)) & 1;
  Store(Value::Row(dst, count), Where({own_bit}, x * scale, 0));
  constexpr uint32_t kLanes = PerRepeat(DType::kFloat32);
  if (has_no_gaps && x.type() == DType::kFloat32 && count > kLanes && DivideUp(count, kLanes) % 2 != 0) {
    call.WritePast(dst, sizeof(float) * count, sizeof(float) * (RoundUp(count, kLanes) - count),
                   "for floats with a mask of bits, in an odd number of registers");
  }
}

void SelectByMask(const TensorArgument& dst, const TensorArgument& src, uint64_t scalar, const TensorArgument& mask,
                  const AscendC::SelectWithBytesMaskShapeInfo& shape, bool scalar_at_zeros) {
  if (shape.firstAxis * shape.srcLastAxis == 0) return;
  const Value x = AsVector(src, shape.firstAxis, shape.srcLastAxis);
  const Value flags = FlagsOf(mask, shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis);
  const Value scalars = Value::Scratch(x.type(), 1, x.columns());
  Compute(Opcode::kDuplicate, scalars, {}, {}, scalar);
  Store(Value::Row(dst, x.columns()), Where(scalar_at_zeros ? Unequal(flags, 0) : Equal(flags, 0), x, scalars));
}

}  // namespace ascsim::library::on_registers
