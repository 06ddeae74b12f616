// The 16-bit floats of host code: of tilings, and of programs that prepare and check their data.
// They are not `half` and `bfloat16_t`: they start as zero, show their bits, and round each result of their arithmetic.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>

#include "ascsim/kernel/numbers.h"

namespace ascsim::facade {

// Only two operands of the same type come here. Any other pair is computed as floats.
template <class Self>
struct RoundedArithmetic {
  template <class T>
  using IfSelf = std::enable_if_t<std::is_same_v<T, Self>, Self>;

  template <class T>
  friend IfSelf<T> operator+(T x, T y) {
    return static_cast<float>(x) + static_cast<float>(y);
  }
  template <class T>
  friend IfSelf<T> operator-(T x, T y) {
    return static_cast<float>(x) - static_cast<float>(y);
  }
  template <class T>
  friend IfSelf<T> operator*(T x, T y) {
    return static_cast<float>(x) * static_cast<float>(y);
  }
  template <class T>
  friend IfSelf<T> operator/(T x, T y) {
    return static_cast<float>(x) / static_cast<float>(y);
  }
  friend Self& operator+=(Self& x, Self y) { return x = x + y; }
  friend Self& operator-=(Self& x, Self y) { return x = x - y; }
  friend Self& operator*=(Self& x, Self y) { return x = x * y; }
  friend Self& operator/=(Self& x, Self y) { return x = x / y; }
};

template <class T>
using IfNumber = std::enable_if_t<std::is_convertible_v<T, double>, int>;

struct fp16_t : RoundedArithmetic<fp16_t> {
  fp16_t() = default;
  // As in the vendor's class, a uint16_t gives the bits here, and the value in an assignment.
  constexpr fp16_t(uint16_t bits) : val(bits) {}
  template <class T, IfNumber<T> = 0>
  fp16_t(T number) : val(ascsim::Half(static_cast<double>(number)).bits()) {}

  template <class T, IfNumber<T> = 0>
  fp16_t& operator=(T number) {
    return *this = fp16_t(static_cast<double>(number));
  }

  operator float() const { return ascsim::Half::FromBits(val); }
  float toFloat() const { return *this; }
  double toDouble() const { return toFloat(); }

  uint16_t val = 0;
};

struct bfloat16 : RoundedArithmetic<bfloat16> {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
  template <class T, IfNumber<T> = 0>
  bfloat16(T number) : value(ascsim::Bfloat16(static_cast<float>(number)).bits()) {}

  operator float() const { return ascsim::Bfloat16::FromBits(value); }

  uint16_t value = 0;
};

}  // namespace ascsim::facade

namespace Ops::Base {

using ascsim::facade::bfloat16;
using ascsim::facade::fp16_t;

}  // namespace Ops::Base
