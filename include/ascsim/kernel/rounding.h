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

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr int lowest_exponent() const { return 1 - bias() - fraction_bits; }  // Of the smallest subnormal.
  constexpr uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  constexpr uint64_t smallest_normal() const { return uint64_t{1} << fraction_bits; }
  constexpr uint64_t infinity() const { return sign() - smallest_normal(); }
  constexpr uint64_t largest() const { return infinity() - 1; }
  constexpr uint64_t nan() const { return sign() - 1; }
  constexpr uint64_t Magnitude(uint64_t bits) const { return bits & (sign() - 1); }
  constexpr bool IsNan(uint64_t bits) const { return Magnitude(bits) > infinity(); }
};

inline constexpr FloatFormat kHalfFormat{5, 10};
inline constexpr FloatFormat kBfloat16Format{8, 7};
inline constexpr FloatFormat kFloatFormat{8, 23};
inline constexpr FloatFormat kDoubleFormat{11, 52};

// A number of any type. A finite one is significand * 2^exponent.
struct Unpacked {
  enum Kind : uint8_t { kFinite, kInfinite, kNan };

  Kind kind;
  bool negative;
  int exponent;
  uint64_t significand;
};

constexpr Unpacked Unpack(FloatFormat format, uint64_t bits) {
  const bool negative = (bits & format.sign()) != 0;
  const uint64_t magnitude = format.Magnitude(bits);
  if (magnitude >= format.infinity()) {
    return {magnitude == format.infinity() ? Unpacked::kInfinite : Unpacked::kNan, negative, 0, 0};
  }
  const uint64_t binade = magnitude < format.smallest_normal() ? 0 : (magnitude >> format.fraction_bits) - 1;
  return {Unpacked::kFinite, negative, format.lowest_exponent() + static_cast<int>(binade),
          magnitude - (binade << format.fraction_bits)};
}

// Rounds as IEEE 754 does, with subnormals. Every NaN becomes the canonical one.
constexpr uint64_t Pack(FloatFormat format, Unpacked value, Rounding rounding) {
  if (value.kind == Unpacked::kNan) return format.nan();
  const uint64_t sign = value.negative ? format.sign() : 0;
  if (value.kind == Unpacked::kInfinite) return sign | format.infinity();
  if (value.significand == 0) return sign;

  const int leading = value.exponent + 63 - __builtin_clzll(value.significand);
  if (leading > format.bias()) {
    const bool inward = rounding == Rounding::kTrunc || rounding == Rounding::kOdd ||
                        rounding == (value.negative ? Rounding::kCeil : Rounding::kFloor);
    return sign | (inward ? format.largest() : format.infinity());
  }
  const int binade = leading + format.bias() > 1 ? leading + format.bias() - 1 : 0;
  const int shift = format.lowest_exponent() + binade - value.exponent;
  const uint64_t significand =
      shift > 0 ? RoundShifted(value.negative, value.significand, shift, rounding) : value.significand << -shift;
  // The hidden bit, and any carry out of it, add to the exponent field.
  return sign | ((static_cast<uint64_t>(binade) << format.fraction_bits) + significand);
}

}  // namespace ascsim::num
