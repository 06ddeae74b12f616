// The scalar definition of Cast.
#include <algorithm>
#include <bit>

#include "numerics/elements.h"
#include "numerics/listener.h"
#include "numerics/ops.h"

namespace ascsim::num {
namespace {

Unpacked UnpackElement(DType type, uint64_t bits) {
  if (IsFloat(type)) return Unpack(FloatFormatOf(type), bits);
  const Int128 value = IntegerValue(type, bits);
  return {Unpacked::kFinite, value < 0, 0, static_cast<uint64_t>(value < 0 ? -value : value)};
}

Unpacked RoundToIntegral(Unpacked value, Rounding rounding) {
  if (value.exponent >= 0) return value;
  return {value.kind, value.negative, 0, RoundShifted(value.negative, value.significand, -value.exponent, rounding)};
}

uint64_t ToInteger(DType type, Unpacked value, Rounding rounding, bool clamp) {
  if (type == DType::kBool) return value.kind != Unpacked::kFinite || value.significand != 0 ? 1 : 0;
  value = RoundToIntegral(value, rounding);
  // 2^64 stands for anything larger: it is out of every range, and its low bits are zero too.
  const bool huge = value.kind == Unpacked::kInfinite || value.exponent >= 64;
  const Int128 magnitude = huge ? Int128{1} << 64 : Int128{value.significand} << value.exponent;
  return IntegerBits(type, value.negative ? -magnitude : magnitude, clamp);
}

uint64_t ToFloat(Conversion conversion, Unpacked value, const NumericModel& model) {
  const FloatFormat format = FloatFormatOf(conversion.to);
  if (conversion.from == conversion.to && conversion.rounding != Rounding::kNone) {
    const bool keeps_sign = model.integral_zero_keeps_sign && value.significand != 0;
    value = RoundToIntegral(value, conversion.rounding);
    if (value.kind == Unpacked::kFinite && value.significand == 0 && !keeps_sign) return 0;
  }
  const int leading = value.exponent + 63 - std::countl_zero(value.significand);
  if (model.casts_overflow_to_infinity && leading > format.bias) value.kind = Unpacked::kInfinite;
  return Pack(format, value, conversion.rounding);
}

// The documented (x / 2^17) * scale * 2^17, in float, where the powers of two change nothing.
uint64_t Dequantise(uint64_t x, const Rules& rules) {
  const uint64_t rounded = FromDouble(DType::kFloat32, ToDouble(DType::kInt32, x));
  const double factor = ToDouble(DType::kFloat32, Leant(DType::kFloat32, rounded, int64_t{kLeanOfScaled} * rules.lean));
  const double scale = ToDouble(DType::kFloat16, FloatOperand(DType::kFloat16, rules.deq_scale, rules));
  return FromDouble(DType::kFloat16, ToDouble(DType::kFloat32, FromDouble(DType::kFloat32, factor * scale)));
}

bool IsScaled(Conversion conversion) { return conversion.from == DType::kInt32 && conversion.to == DType::kFloat16; }

uint64_t Converted(Conversion conversion, uint64_t x, const Rules& rules) {
  const auto [from, to, rounding] = conversion;
  if (IsScaled(conversion)) return FloatResult(to, Dequantise(x, rules), rules);
  const Unpacked value = UnpackElement(from, IsFloat(from) ? FloatOperand(from, x, rules) : x);
  if (!IsFloat(to)) return ToInteger(to, value, rounding, rules.clamp_casts);
  return FloatResult(to, ToFloat(conversion, value, *rules.model), rules);
}

}  // namespace

uint64_t Convert(Conversion conversion, uint64_t x, const Rules& rules) {
  const uint64_t bits = Converted(conversion, x, rules);
  if (rules.listener != nullptr) {
    Operation operation = {
        Operation::Kind::kConvert, {conversion.to, bits}, {{{conversion.from, x}}}, nullptr, conversion.rounding};
    if (IsScaled(conversion)) operation.operands[1] = {DType::kFloat16, rules.deq_scale};
    rules.listener->See(operation);
  }
  return bits;
}

double ToDouble(DType type, uint64_t bits) {
  return std::bit_cast<double>(Pack(kDoubleFormat, UnpackElement(type, bits), Rounding::kNearestEven));
}

uint64_t FromDouble(DType type, double value, Rounding rounding) {
  const Unpacked unpacked = Unpack(kDoubleFormat, std::bit_cast<uint64_t>(value));
  return IsFloat(type) ? Pack(FloatFormatOf(type), unpacked, rounding) : ToInteger(type, unpacked, rounding, true);
}

}  // namespace ascsim::num
