// The one rounding routine, and the packing of binary floating-point formats around it.
#pragma once

#include "ascsim/kernel/types.h"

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

// Unpack and Pack are always inlined, so that a constant format costs none of the other formats' tests.
[[gnu::always_inline]] constexpr Unpacked Unpack(const FloatFormat& format, uint64_t bits) {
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
