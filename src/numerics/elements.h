// Reading and writing one element of any type, and the chip's treatment of floating-point operands and results.
#pragma once

#include <algorithm>
#include <cstring>

#include "ascsim/kernel/rounding.h"
#include "numerics/ops.h"

namespace ascsim::num {

using Int128 = __int128_t;
using Uint128 = __uint128_t;

constexpr uint64_t AllBits(DType type) { return ~uint64_t{0} >> (64 - BitWidth(type)); }

// The floats of 8 and 4 bits, which hold quantised values and on which nothing computes.
constexpr bool IsTinyFloat(DType type) { return IsFloat(type) && BitWidth(type) <= 8; }

constexpr Int128 IntegerValue(DType type, uint64_t bits) {
  const uint64_t sign = IsSignedInteger(type) ? AllBits(type) / 2 + 1 : 0;
  return Int128{(bits & AllBits(type)) ^ sign} - sign;
}

// Clamps `value` to the type's range, or keeps its low bits.
constexpr uint64_t IntegerBits(DType type, Int128 value, bool clamp) {
  const Int128 highest = AllBits(type) >> (IsSignedInteger(type) ? 1 : 0);
  const Int128 lowest = highest - AllBits(type);
  if (clamp) value = value < lowest ? lowest : value > highest ? highest : value;
  return static_cast<uint64_t>(value) & AllBits(type);
}

// The even element of a packed pair is the low nibble.
inline uint64_t LoadElement(DType type, const void* data, size_t index) {
  const auto* at = static_cast<const uint8_t*>(data) + index * BitWidth(type) / 8;
  if (BitWidth(type) < 8) return *at >> (index % 2 * 4) & 0xF;
  uint64_t bits = 0;
  std::memcpy(&bits, at, BitWidth(type) / 8);
  return bits;
}

inline void StoreElement(DType type, void* data, size_t index, uint64_t bits) {
  auto* at = static_cast<uint8_t*>(data) + index * BitWidth(type) / 8;
  if (BitWidth(type) < 8) bits = index % 2 == 0 ? (*at & 0xF0) | (bits & 0xF) : (*at & 0xF) | bits << 4;
  std::memcpy(at, &bits, ByteSize(type, 1));
}

constexpr bool Saturates(DType type, const Rules& rules) {
  return rules.saturate_floats && (type == DType::kFloat16 || type == DType::kBfloat16);
}

// The float that lies `steps` further up. Integers, zeros, infinities and NaNs stay, and the others keep their sign.
constexpr uint64_t Leant(DType type, uint64_t bits, int64_t steps) {
  if (steps == 0 || !IsFloat(type)) return bits;
  const FloatFormat format = FloatFormatOf(type);
  const auto magnitude = static_cast<int64_t>(format.Magnitude(bits));
  if (magnitude == 0 || !format.IsFinite(bits)) return bits;
  const uint64_t sign = bits & format.sign();
  return sign |
         std::clamp<int64_t>(magnitude + (sign != 0 ? -steps : steps), 0, static_cast<int64_t>(format.largest()));
}

// A scaled value is rounded to float before and after its product, and this many steps of it cover both roundings.
inline constexpr int kLeanOfScaled = 2;

// A floating-point operand as the chip reads it: a subnormal may be flushed.
uint64_t FloatOperand(DType type, uint64_t bits, const Rules& rules);

// A rounded result as the chip writes it: flushed, saturated, or with the chip's NaN.
uint64_t FloatResult(DType type, uint64_t bits, const Rules& rules);

// The model's table for a half operation, or null.
const HalfTable* TableOf(UnaryOp op, DType type, const NumericModel& model);

}  // namespace ascsim::num
