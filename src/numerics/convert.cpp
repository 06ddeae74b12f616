// The scalar definition of Cast.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "numerics/elements.h"
#include "numerics/listener.h"
#include "numerics/ops.h"

namespace ascsim::num {
namespace {

Unpacked UnpackElement(DType type, uint64_t bits) {
  if (IsFloat(type)) return Unpack(FloatFormatOf(type), bits);
  if (IsComplex(type)) return Unpack(FloatFormatOf(PartOf(type)), bits);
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

// CAST_HYBRID. Near 1 it rounds to nearest. Elsewhere it rounds up if the first bits that are lost reach a threshold,
// which is made of the source's last bits.
uint64_t ToHifloat8Hybrid(DType from, Unpacked value) {
  const int leading = value.exponent + 63 - std::countl_zero(value.significand);
  if (value.significand != 0 && std::abs(leading) > 3 && leading >= -23) {
    const int width = from == DType::kFloat16 ? 2 : 14;
    const uint64_t threshold = from == DType::kFloat16 ? (value.significand & 1) << 1 | 1 : value.significand & 0x3FFF;
    const int last = std::max(leading - TaperedFractionBits(leading), kHifloat8Format.lowest_exponent());
    const uint64_t with_lost = value.significand << width >> (last - value.exponent);
    value.significand = (with_lost >> width) + (with_lost % (1U << width) >= threshold ? 1 : 0);
    value.exponent = last;
  }
  return Pack(kHifloat8Format, value, Rounding::kNearestAway);
}

// For a float of 8 or 4 bits. Those of 4 bits always saturate, as they have nothing else to give.
uint64_t ToTinyFloat(Conversion conversion, Unpacked value, const Rules& rules) {
  const FloatFormat& format = FloatFormatOf(conversion.to);
  const uint64_t bits = conversion.rounding == Rounding::kHybrid && format.is_tapered()
                            ? ToHifloat8Hybrid(conversion.from, value)
                            : Pack(format, value, conversion.rounding);
  if (!rules.saturate_floats || format.IsFinite(bits)) return bits;
  if (value.kind != Unpacked::kNan) return (value.negative ? format.sign() : 0) | format.largest();
  return rules.keep_nan_in_bytes && !format.is_tapered() ? bits : 0;
}

// The vendor's software only moves the fields of a double. That is right for the normal numbers of the result's type.
uint64_t NarrowDouble(DType to, uint64_t x, Rounding rounding) {
  const FloatFormat& format = FloatFormatOf(to);
  const int shift = kDoubleFormat.fraction_bits - format.fraction_bits;
  const bool negative = (x & kDoubleFormat.sign()) != 0;
  const uint64_t magnitude = kDoubleFormat.Magnitude(x);
  const uint64_t rebias = static_cast<uint64_t>(kDoubleFormat.bias - format.bias) << kDoubleFormat.fraction_bits;
  // Towards float, it looks for a NaN only among the bits that it keeps.
  if (kDoubleFormat.IsNan(to == DType::kFloat32 ? x >> shift << shift : x)) return format.infinity() + 1;
  if (magnitude < rebias) return 0;
  return (negative ? format.sign() : 0) |
         std::min(RoundShifted(negative, magnitude - rebias, shift, rounding), format.infinity());
}

bool IsScaled(Conversion conversion) { return conversion.from == DType::kInt32 && conversion.to == DType::kFloat16; }

uint64_t Converted(Conversion conversion, uint64_t x, const Rules& rules) {
  const auto [from, to, rounding] = conversion;
  if (IsScaled(conversion)) return FloatResult(to, Dequantise(x, rules), rules);
  // An e8m0 is the exponent field of a bfloat16, and the vendor's software does no more than move it.
  if (from == DType::kBfloat16 && to == DType::kFloat8E8m0) return x >> 7 & 0xFF;
  if (from == DType::kFloat8E8m0 && to == DType::kBfloat16) return x == 0xFF ? 0x7FC0 : x << 7;
  if (from == DType::kFloat64 && (to == DType::kFloat32 || to == DType::kBfloat16))
    return NarrowDouble(to, x, rounding);

  const Unpacked value = UnpackElement(from, IsFloat(from) && !IsTinyFloat(from) ? FloatOperand(from, x, rules) : x);
  if (!IsFloat(to)) {
    const bool clamp = rules.clamp_casts || (rules.clamp_infinities && value.kind == Unpacked::kInfinite);
    return ToInteger(to, value, rounding, clamp);
  }
  if (IsTinyFloat(to)) return ToTinyFloat(conversion, value, rules);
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
  const DType part = PartOf(type);
  return IsFloat(part) ? Pack(FloatFormatOf(part), unpacked, rounding) : ToInteger(type, unpacked, rounding, true);
}

}  // namespace ascsim::num
