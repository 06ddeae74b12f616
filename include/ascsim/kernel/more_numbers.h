// The element types that only some chips have: floats of 8 and 4 bits, pairs of int4, and complex numbers.
#pragma once

#include "ascsim/kernel/numbers.h"

namespace ascsim {

// A float of 8 or 4 bits. Numbers convert to it with one rounding, to nearest, and it converts to float. A byte holds
// two floats of 4 bits. The low one is then the value, and the high one is only carried along.
template <DType kType>
class TinyFloat {
 public:
  static constexpr num::FloatFormat kFormat = InfoOf(kType).format;

  TinyFloat() = default;

  template <class T, std::enable_if_t<num::kIsNumber<T>, int> = 0>
  constexpr TinyFloat(T value)
      : byte_(static_cast<uint8_t>(num::Pack(kFormat, num::UnpackNumber(value), Rounding::kNearestEven))) {}

  template <int kExponentBits>
  constexpr explicit TinyFloat(ShortFloat<kExponentBits> value) : TinyFloat(static_cast<float>(value)) {}

  static constexpr TinyFloat FromBits(uint16_t bits) {
    TinyFloat value{};
    value.byte_ = static_cast<uint8_t>(bits);
    return value;
  }

  constexpr uint8_t bits() const { return byte_ & ((1 << BitWidth(kType)) - 1); }

  // Inlined, so that a load through a raw pointer has the kernel's line.
  __attribute__((always_inline)) constexpr operator float() const { return Widen(byte_); }

  template <int kExponentBits>
  constexpr explicit operator ShortFloat<kExponentBits>() const {
    return Widen(byte_);
  }

  // As for ShortFloat.
  template <class T, std::enable_if_t<std::is_same_v<T, TinyFloat>, int> = 0>
  __attribute__((always_inline)) TinyFloat(const volatile T& other) : byte_(other.byte_) {}
  __attribute__((always_inline)) operator float() const volatile { return Widen(byte_); }
  // NOLINTBEGIN(misc-unconventional-assign-operator)
  template <class = void>
  __attribute__((always_inline)) void operator=(TinyFloat other) volatile {
    byte_ = other.byte_;
  }
  // NOLINTEND(misc-unconventional-assign-operator)

 private:
  static constexpr float Widen(uint8_t byte) {
    const num::Unpacked value = num::Unpack(kFormat, byte);
    if (__builtin_is_constant_evaluated()) return num::FloatByScaling(value);
    return ascsim::FromBits<float>(num::Pack(num::kFloatFormat, value, Rounding::kNone));
  }

  uint8_t byte_;
};

template <DType kType>
inline constexpr DType kRowOf<TinyFloat<kType>> = kType;

using Float8E4m3 = TinyFloat<DType::kFloat8E4m3>;
using Float8E5m2 = TinyFloat<DType::kFloat8E5m2>;
using Hifloat8 = TinyFloat<DType::kHifloat8>;
using Float8E8m0 = TinyFloat<DType::kFloat8E8m0>;
using Float4E2m1 = TinyFloat<DType::kFloat4E2m1>;
using Float4E1m2 = TinyFloat<DType::kFloat4E1m2>;

// Two int4 values. Instructions see them one by one, but a tensor of this type counts bytes.
struct Int4Pair {
  uint8_t data;
};

template <>
inline constexpr DType kRowOf<Int4Pair> = DType::kInt4;
template <>
inline constexpr bool kIsPacked<Int4Pair> = false;

template <class T>
struct Complex {
  using EleType = T;

  constexpr Complex() = default;
  constexpr Complex(T real, T imag) : real(real), imag(imag) {}

  template <class U, std::enable_if_t<std::is_constructible_v<T, U>, int> = 0>
  constexpr Complex(U real) : real(static_cast<T>(real)) {}

  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real = 0;
  T imag = 0;
};

using Complex32 = Complex<Half>;
using Complex64 = Complex<float>;
template <>
inline constexpr DType kRowOf<Complex32> = DType::kComplex32;
template <>
inline constexpr DType kRowOf<Complex64> = DType::kComplex64;

}  // namespace ascsim
