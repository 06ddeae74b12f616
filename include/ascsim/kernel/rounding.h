// The one rounding routine, and the packing of binary floating-point formats around it.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim {

// The mode of a Cast instruction is a Rounding, with these flags above it.
inline constexpr uint8_t kCastRounding = 7;
inline constexpr uint8_t kCastSaturates = 8;    // The call's own SatMode::SAT, which CTRL may override.
inline constexpr uint8_t kCastOfRegister = 16;  // Reg::Cast or Reg::Truncate, and not the call on tensors.

}  // namespace ascsim

namespace ascsim::num {

// Rounds magnitude / 2^shift to an integer, for shift > 0. kNone rounds as kNearestEven does.
constexpr uint64_t RoundShifted(bool negative, uint64_t magnitude, int shift, Rounding rounding) {
  constexpr uint64_t kHalfway = uint64_t{1} << 63;
  const uint64_t kept = shift < 64 ? magnitude >> shift : 0;
  const uint64_t lost = shift <= 64 ? magnitude << (64 - shift) : uint64_t{magnitude != 0};
  switch (rounding) {
    case Rounding::kFloor: return kept + (negative && lost != 0);
    case Rounding::kCeil: return kept + (!negative && lost != 0);
    case Rounding::kNearestAway: return kept + (lost >= kHalfway);
    case Rounding::kTrunc: return kept;
    case Rounding::kOdd: return kept | uint64_t{lost != 0};
    default: return kept + (lost > kHalfway - (kept & 1));
  }
}

// A number of any type. A finite one is significand * 2^exponent.
struct Unpacked {
  enum Kind : uint8_t { kFinite, kInfinite, kNan };

  Kind kind;
  bool negative;
  int exponent;
  uint64_t significand;
};

// hifloat8 spends fewer bits on the fraction the further the exponent is from 0. After the sign, a prefix gives the
// exponent's width. The exponent is a sign and a magnitude whose leading 1 is not stored.
constexpr int TaperedExponentBits(int exponent) {
  return exponent == 0 ? 0 : 32 - __builtin_clz(exponent < 0 ? -exponent : exponent);
}

// Below 2^-15 there are only powers of two.
constexpr int TaperedFractionBits(int exponent) {
  const int width = TaperedExponentBits(exponent);
  return width < 3 ? 3 : width < 5 ? 5 - width : 0;
}

constexpr Unpacked UnpackTapered(uint64_t bits) {
  const bool negative = (bits & 0x80) != 0;
  const int code = static_cast<int>(bits & 0x7F);
  if (code == 0) return {negative ? Unpacked::kNan : Unpacked::kFinite, false, -22, 0};
  if (code == 0x6F) return {Unpacked::kInfinite, negative, 0, 0};
  if (code < 8) return {Unpacked::kFinite, negative, code - 23, 1};
  const int width = code >= 0x20 ? code / 0x20 + 1 : code / 0x10;
  const int fraction_bits = width < 3 ? 3 : 5 - width;
  const int lead = (1 << width) >> 1;
  const int field = (code >> fraction_bits) & ((1 << width) - 1);
  const int exponent = field >= lead ? -field : field + lead;
  const int hidden = 1 << fraction_bits;
  return {Unpacked::kFinite, negative, exponent - fraction_bits, static_cast<uint64_t>(hidden + code % hidden)};
}

// The format's nearest rounding takes a tie away from zero, so that is what kNearestEven does too. It has no -0.
constexpr uint64_t PackTapered(Unpacked value, Rounding rounding) {
  const uint64_t sign = value.negative ? 0x80 : 0;
  if (value.kind != Unpacked::kFinite) return value.kind == Unpacked::kNan ? 0x80 : sign | 0x6F;
  if (value.significand == 0) return 0;
  const bool is_directed = rounding == Rounding::kFloor || rounding == Rounding::kCeil || rounding == Rounding::kTrunc;
  const int leading = value.exponent + 63 - __builtin_clzll(value.significand);
  const int last = leading < -22 ? -22 : leading - TaperedFractionBits(leading);
  const uint64_t kept = last > value.exponent ? RoundShifted(value.negative, value.significand, last - value.exponent,
                                                             is_directed ? rounding : Rounding::kNearestAway)
                                              : value.significand << (value.exponent - last);
  if (kept == 0) return 0;
  const int top = 63 - __builtin_clzll(kept);
  const int exponent = last + top;
  const auto fraction = static_cast<int>(kept - (uint64_t{1} << top));  // 0 after a carry.
  if (exponent > 15 || (exponent == 15 && fraction != 0)) {
    const bool inward = is_directed && rounding != (value.negative ? Rounding::kFloor : Rounding::kCeil);
    return sign | (inward ? 0x6E : 0x6F);
  }
  if (exponent < -15) return sign | static_cast<uint64_t>(exponent + 23);
  const int width = TaperedExponentBits(exponent);
  const int prefix = width < 2 ? 8 << width : (width - 1) * 0x20;
  const int field = exponent <= 0 ? -exponent : exponent - (1 << width) / 2;
  return sign | static_cast<uint64_t>(prefix | field << TaperedFractionBits(exponent) | fraction);
}

// Unpack and Pack are always inlined, so that a constant format costs none of the other formats' tests.
[[gnu::always_inline]] constexpr Unpacked Unpack(const FloatFormat& format, uint64_t bits) {
  if (format.is_tapered()) return UnpackTapered(bits);
  const bool negative = (bits & format.sign()) != 0;
  if (!format.IsFinite(bits)) return {format.IsNan(bits) ? Unpacked::kNan : Unpacked::kInfinite, negative, 0, 0};
  const uint64_t magnitude = format.Magnitude(bits);
  const uint64_t field = magnitude >> format.fraction_bits;
  if (field == 0 && format.has_zero) return {Unpacked::kFinite, negative, format.lowest_exponent(), magnitude};
  return {Unpacked::kFinite, negative, static_cast<int>(field) - format.bias - format.fraction_bits,
          magnitude - ((field - 1) << format.fraction_bits)};
}

// Rounds as IEEE 754 does, with subnormals. Every NaN becomes the canonical one. Where the format lacks a result:
//   an infinity becomes NaN, or else the largest number of that sign;
//   a negative number becomes NaN, and NaN becomes the bits 0;
//   zero, and what is below the smallest number, becomes that number.
[[gnu::always_inline]] constexpr uint64_t Pack(const FloatFormat& format, Unpacked value, Rounding rounding) {
  if (format.is_tapered()) return PackTapered(value, rounding);
  const bool is_zero = value.kind == Unpacked::kFinite && value.significand == 0;
  const uint64_t sign = format.sign() & (0 - uint64_t{value.negative});
  if (is_zero) return sign;
  if (value.kind == Unpacked::kNan || (!format.has_sign && value.negative)) {
    return format.has_nan() ? format.magnitude_mask() : 0;
  }

  if (value.kind == Unpacked::kFinite) {
    int field = value.exponent + 63 - __builtin_clzll(value.significand) + format.bias;
    if (field < 1) {
      if (!format.has_zero && field < 0) return sign;
      field = int{format.has_zero};
    }
    if (field >> format.exponent_bits == 0) {
      const int shift = field - format.bias - format.fraction_bits - value.exponent;
      const uint64_t significand =
          shift > 0 ? RoundShifted(value.negative, value.significand, shift, rounding) : value.significand << -shift;
      // The hidden bit, and any carry out of it, add to the exponent field.
      const uint64_t magnitude = (static_cast<uint64_t>(field - 1) << format.fraction_bits) + significand;
      if (magnitude <= format.largest()) return sign | magnitude;
    }
    const bool inward = rounding == Rounding::kTrunc || rounding == Rounding::kOdd ||
                        rounding == (value.negative ? Rounding::kCeil : Rounding::kFloor);
    if (inward) return sign | format.largest();
  }
  if (format.specials == Specials::kNan) return format.magnitude_mask();
  return sign | (format.largest() + format.has_infinity());
}

}  // namespace ascsim::num
