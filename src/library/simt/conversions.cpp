// Conversions between the number types.
#include "ascsim/kernel/numbers.h"
#include "isa/vector/flagged_cast.h"
#include "library/simt/formulas.h"
#include "numerics/elements.h"

namespace ascsim::simt::math {
namespace {

// The common formats are constants here, which makes them several times as fast.
num::Unpacked UnpackOperand(DType type, uint64_t x) {
  switch (type) {
    case DType::kFloat32: return num::Unpack(num::kFloatFormat, x);
    case DType::kFloat16: return num::Unpack(num::kHalfFormat, x);
    case DType::kBfloat16: return num::Unpack(num::kBfloat16Format, x);
    case DType::kInt32: return num::UnpackNumber(static_cast<int32_t>(x));
    case DType::kInt64: return num::UnpackNumber(static_cast<int64_t>(x));
    default: return IsFloat(type) ? num::Unpack(FloatFormatOf(type), x) : num::UnpackNumber(x);
  }
}

// By the vendor's tables, a number whose exponent is too large is infinite in every rounding mode.
template <const num::FloatFormat& kFormat>
uint64_t PackResult(num::Unpacked value, Rounding rounding, bool saturates) {
  if (value.significand != 0 && value.exponent + 63 - std::countl_zero(value.significand) > kFormat.bias)
    value.kind = num::Unpacked::kInfinite;
  const uint64_t bits = num::Pack(kFormat, value, rounding);
  if (!saturates || kFormat.IsFinite(bits)) return bits;
  return kFormat.IsNan(bits) ? 0 : bits - 1;
}

uint64_t ClampedInteger(DType type, num::Unpacked value, Rounding rounding) {
  num::Int128 magnitude = num::Int128{1} << 64;
  if (value.exponent < 0) {
    magnitude = num::RoundShifted(value.negative, value.significand, -value.exponent, rounding);
  } else if (value.kind != num::Unpacked::kInfinite && value.exponent < 64) {
    magnitude = num::Int128{value.significand} << value.exponent;
  }
  return num::IntegerBits(type, value.negative ? -magnitude : magnitude, true);
}

// A pair that cannot overflow has no saturation of its own.
bool IsSaturated(DType from, DType to, bool asked) {
  const uint64_t ctrl = Core::Current().registers().ctrl;
  const bool can_overflow =
      from != to && BitWidth(from) >= BitWidth(to) && !(from == DType::kFloat16 && to == DType::kBfloat16);
  if (can_overflow && (ctrl & isa::FlaggedCast::kIgnoresSatMode) == 0) return asked;
  return (ctrl & isa::kCtrlKeepInfNan) == 0;
}

uint64_t ToByteFloat(num::Conversion conversion, uint64_t x, bool saturates) {
  Core& core = Core::Current();
  if (conversion.rounding == Rounding::kHybrid) core.RelyOn(Behaviours().hybrid_cast);
  return num::Convert(conversion, x,
                      {.model = &core.plan().soc->numerics,
                       .saturate_floats = saturates,
                       .keep_nan_in_bytes = (core.registers().ctrl & isa::FlaggedCast::kKeepsNanInBytes) != 0});
}

}  // namespace

uint64_t Convert(DType from, DType to, uint64_t x, Rounding rounding, bool saturates) {
  num::Unpacked value = UnpackOperand(from, x);
  if (!IsFloat(to)) return ClampedInteger(to, value, rounding);
  if (from == to) {
    const auto number = FromBits<float>(num::Pack(num::kFloatFormat, value, Rounding::kNone));
    value = num::Unpack(num::kFloatFormat, WordOf(Whole(number, rounding)));
  }
  if (to == DType::kFloat32) return PackResult<num::kFloatFormat>(value, rounding, false);
  saturates = IsSaturated(from, to, saturates);
  if (to == DType::kFloat16) return PackResult<num::kHalfFormat>(value, rounding, saturates);
  if (to == DType::kBfloat16) return PackResult<num::kBfloat16Format>(value, rounding, saturates);
  return ToByteFloat({from, to, rounding}, x, saturates);
}

// The software drops the sign of a zero, and the carry from the subnormal halves into the normal ones.
uint16_t NarrowInSoftware(DType to, float x, Rounding rounding) {
  if (x == 0) return 0;
  const num::Unpacked value = num::Unpack(num::kFloatFormat, WordOf(x));
  if (to == DType::kBfloat16) return PackResult<num::kBfloat16Format>(value, rounding, false);
  const uint64_t bits = PackResult<num::kHalfFormat>(value, rounding, false);
  return std::abs(x) < 0x1p-14F ? bits & ~num::kHalfFormat.smallest_normal() : bits;
}

}  // namespace ascsim::simt::math
