// The element types that C++ lacks, and the bits of any element.
#pragma once

#include <type_traits>

#include "ascsim/kernel/rounding.h"

namespace ascsim {

// The bytes of `value`, zero-extended.
template <class T>
uint64_t BitsOf(T value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T) < sizeof(bits) ? sizeof(T) : sizeof(bits));
  return bits;
}

template <class T>
T FromBits(uint64_t bits) {
  std::remove_cv_t<T> value{};
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T) < sizeof(bits) ? sizeof(T) : sizeof(bits));
  return value;
}

namespace num {

template <class T>
inline constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// C++17 cannot read the bits of a constant, and long double has no one layout.
template <class T>
constexpr Unpacked UnpackByScaling(T value) {
  if (__builtin_isnan(value)) return {Unpacked::kNan, false, 0, 0};
  const bool negative = __builtin_copysignl(1, value) < 0;
  if (__builtin_isinf(value)) return {Unpacked::kInfinite, negative, 0, 0};
  T scaled = negative ? -value : value;
  int exponent = 0;
  for (; scaled >= T{0x1p63}; ++exponent) scaled /= 2;
  for (; scaled != 0 && scaled < T{0x1p62}; --exponent) scaled *= 2;
  const auto whole = static_cast<uint64_t>(scaled);
  return {Unpacked::kFinite, negative, exponent, whole | uint64_t{static_cast<T>(whole) != scaled}};
}

constexpr float FloatByScaling(Unpacked value) {
  if (value.kind == Unpacked::kNan) return __builtin_nanf("0x3FFFFF");
  float magnitude = value.kind == Unpacked::kInfinite ? __builtin_inff() : static_cast<float>(value.significand);
  for (int i = 0; i < value.exponent; ++i) magnitude *= 2;
  for (int i = 0; i > value.exponent; --i) magnitude /= 2;
  return value.negative ? -magnitude : magnitude;
}

template <class T>
constexpr Unpacked UnpackNumber(T value) {
  if constexpr (std::is_enum_v<T>) {
    return UnpackNumber(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    if (__builtin_is_constant_evaluated() || sizeof(T) > sizeof(double)) return UnpackByScaling(value);
    return Unpack(sizeof(T) == sizeof(float) ? kFloatFormat : kDoubleFormat, BitsOf(value));
  } else if constexpr (std::is_signed_v<T>) {
    const auto bits = static_cast<uint64_t>(int64_t{value});
    return {Unpacked::kFinite, value < 0, 0, value < 0 ? 0 - bits : bits};
  } else {
    return {Unpacked::kFinite, false, 0, value};
  }
}

}  // namespace num

// The row of a C++ type that is no integer. Each class names its own.
template <class T>
inline constexpr DType kRowOf = DType::kOpaque;
template <>
inline constexpr DType kRowOf<bool> = DType::kBool;
template <>
inline constexpr DType kRowOf<float> = DType::kFloat32;
template <>
inline constexpr DType kRowOf<double> = DType::kFloat64;

// A 16-bit float. Numbers convert to it with one rounding, to nearest even. It converts to float, where its arithmetic
// and comparisons happen: operators of its own would make `h * 2` ambiguous.
template <int kExponentBits>
class ShortFloat {
 public:
  static constexpr num::FloatFormat kFormat = num::FloatFormat::Ieee(kExponentBits, 15 - kExponentBits);

  ShortFloat() = default;

  template <class T, std::enable_if_t<num::kIsNumber<T>, int> = 0>
  constexpr ShortFloat(T value)
      : bits_(static_cast<uint16_t>(num::Pack(kFormat, num::UnpackNumber(value), Rounding::kNearestEven))) {}

  template <int kOtherBits>
  constexpr explicit ShortFloat(ShortFloat<kOtherBits> other) : ShortFloat(static_cast<float>(other)) {}

  static constexpr ShortFloat FromBits(uint16_t bits) {
    ShortFloat value{};
    value.bits_ = bits;
    return value;
  }

  constexpr uint16_t bits() const { return bits_; }

  // Inlined, so that a load through a raw pointer has the kernel's line.
  __attribute__((always_inline)) constexpr operator float() const { return Widen(bits_); }

  constexpr ShortFloat operator+() const { return *this; }
  constexpr ShortFloat operator-() const { return FromBits(bits_ ^ 0x8000); }

  template <class T>
  constexpr ShortFloat& operator+=(T other) {
    return *this = *this + other;
  }
  template <class T>
  constexpr ShortFloat& operator-=(T other) {
    return *this = *this - other;
  }
  template <class T>
  constexpr ShortFloat& operator*=(T other) {
    return *this = *this * other;
  }
  template <class T>
  constexpr ShortFloat& operator/=(T other) {
    return *this = *this / other;
  }

  constexpr ShortFloat& operator++() { return *this += 1; }
  constexpr ShortFloat& operator--() { return *this -= 1; }
  constexpr ShortFloat operator++(int) {
    const ShortFloat before = *this;
    ++*this;
    return before;
  }
  constexpr ShortFloat operator--(int) {
    const ShortFloat before = *this;
    --*this;
    return before;
  }

  // On a device the type is built in, and so can be volatile. Templates keep the class trivial.
  template <class T, std::enable_if_t<std::is_same_v<T, ShortFloat>, int> = 0>
  __attribute__((always_inline)) ShortFloat(const volatile T& other) : bits_(other.bits_) {}
  __attribute__((always_inline)) operator float() const volatile { return Widen(bits_); }
  // NOLINTBEGIN(misc-unconventional-assign-operator): g++ warns of a volatile result that nothing reads.
  template <class = void>
  __attribute__((always_inline)) void operator=(ShortFloat other) volatile {
    bits_ = other.bits_;
  }
  // NOLINTEND(misc-unconventional-assign-operator)
  template <class T>
  __attribute__((always_inline)) void operator+=(T other) volatile {
    *this = ShortFloat(*this) + other;
  }
  template <class T>
  __attribute__((always_inline)) void operator-=(T other) volatile {
    *this = ShortFloat(*this) - other;
  }
  template <class T>
  __attribute__((always_inline)) void operator*=(T other) volatile {
    *this = ShortFloat(*this) * other;
  }
  template <class T>
  __attribute__((always_inline)) void operator/=(T other) volatile {
    *this = ShortFloat(*this) / other;
  }

 private:
  static constexpr float Widen(uint16_t bits) {
    const num::Unpacked value = num::Unpack(kFormat, bits);
    if (__builtin_is_constant_evaluated()) return num::FloatByScaling(value);
    return ascsim::FromBits<float>(num::Pack(num::kFloatFormat, value, Rounding::kNone));
  }

  uint16_t bits_;
};

using Half = ShortFloat<5>;
using Bfloat16 = ShortFloat<8>;
template <>
inline constexpr DType kRowOf<Half> = DType::kFloat16;
template <>
inline constexpr DType kRowOf<Bfloat16> = DType::kBfloat16;

// One signed 4-bit value, in the low nibble of a byte. Tensors pack two to a byte. Integers wrap into it.
class Int4 {
 public:
  Int4() = default;

  template <class T, std::enable_if_t<num::kIsNumber<T>, int> = 0>
  constexpr Int4(T value) : bits_(static_cast<uint8_t>(static_cast<int64_t>(value) & 0xF)) {}

  static constexpr Int4 FromBits(uint16_t bits) { return bits; }
  constexpr uint8_t bits() const { return bits_ & 0xF; }
  constexpr operator int() const { return (bits() ^ 8) - 8; }

 private:
  uint8_t bits_;
};

template <>
inline constexpr DType kRowOf<Int4> = DType::kInt4;

namespace num {

template <class T>
constexpr DType DTypeOfUnqualified() {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    for (size_t row = 0; row < kDTypeCount; ++row) {
      const TypeInfo& info = TypeInfo::kTable[row];
      if (info.kind == (std::is_signed_v<T> ? TypeInfo::kSigned : TypeInfo::kUnsigned) && info.bits == 8 * sizeof(T)) {
        return static_cast<DType>(row);
      }
    }
  }
  return kRowOf<T>;
}

}  // namespace num

template <class T>
inline constexpr DType kDTypeOf = num::DTypeOfUnqualified<std::remove_cv_t<T>>();

template <class T>
inline constexpr bool kIsPacked = BitWidth(kDTypeOf<T>) < 8;

}  // namespace ascsim
