// Vectors of one to four numbers, such as uint2 and half2.
#pragma once

#include <type_traits>

#include "ascsim/kernel/more_numbers.h"

// For a call that reads or writes through the kernel's pointer. The access then has the kernel's line.
#define ASCSIM_AT_CALLER __attribute__((always_inline, nodebug)) inline
#ifndef __clang__
#undef ASCSIM_AT_CALLER
#define ASCSIM_AT_CALLER __attribute__((always_inline)) inline
#endif

namespace ascsim {

template <typename T, int kCount>
struct ShortVector;

#define ASCSIM_SHORT_VECTOR(count, room, ...)                              \
  template <typename T>                                                    \
  struct alignas((room) * sizeof(T)) ShortVector<T, count> {               \
    ASCSIM_AT_CALLER T& operator[](int index) { return (&x)[index]; }      \
    ASCSIM_AT_CALLER T operator[](int index) const { return (&x)[index]; } \
    T __VA_ARGS__;                                                         \
  };
ASCSIM_SHORT_VECTOR(1, 1, x)
ASCSIM_SHORT_VECTOR(2, 2, x, y)
ASCSIM_SHORT_VECTOR(3, 4, x, y, z)
ASCSIM_SHORT_VECTOR(4, 4, x, y, z, w)
#undef ASCSIM_SHORT_VECTOR

template <int kExponentBits>
using ShortFloatPair = ShortVector<ShortFloat<kExponentBits>, 2>;

namespace facade {

// The first operand decides the type, and the others convert to it.
template <typename T>
using Like = std::enable_if_t<sizeof(T) != 0, T>;

// Pairs of 16-bit floats have their own operators.
template <typename T, int kCount>
using PlainVector = std::enable_if_t<std::is_arithmetic_v<T>, ShortVector<T, kCount>>;

template <int kCount, typename T>
ASCSIM_AT_CALLER ShortVector<T, kCount> Splat(T value) {
  ShortVector<T, kCount> all;
  for (int i = 0; i < kCount; ++i) all[i] = value;
  return all;
}

}  // namespace facade

// These work on each part. A single number beside a vector stands for all parts.
#define ASCSIM_PART_OPERATOR(symbol)                                                                             \
  template <typename T, int kCount>                                                                              \
  ASCSIM_AT_CALLER facade::PlainVector<T, kCount> operator symbol(ShortVector<T, kCount> a,                      \
                                                                  ShortVector<T, kCount> b) {                    \
    for (int i = 0; i < kCount; ++i) a[i] symbol## = b[i];                                                       \
    return a;                                                                                                    \
  }                                                                                                              \
  template <typename T, int kCount>                                                                              \
  ASCSIM_AT_CALLER facade::PlainVector<T, kCount> operator symbol(ShortVector<T, kCount> a, facade::Like<T> b) { \
    return a symbol facade::Splat<kCount>(b);                                                                    \
  }                                                                                                              \
  template <typename T, int kCount>                                                                              \
  ASCSIM_AT_CALLER facade::PlainVector<T, kCount> operator symbol(facade::Like<T> a, ShortVector<T, kCount> b) { \
    return facade::Splat<kCount>(a) symbol b;                                                                    \
  }                                                                                                              \
  template <typename T, int kCount, typename U>                                                                  \
  ASCSIM_AT_CALLER facade::PlainVector<T, kCount>& operator symbol##=(ShortVector<T, kCount>& a, U b) {          \
    return a = a symbol b;                                                                                       \
  }
ASCSIM_PART_OPERATOR(+)
ASCSIM_PART_OPERATOR(-)
ASCSIM_PART_OPERATOR(*)
ASCSIM_PART_OPERATOR(/)
ASCSIM_PART_OPERATOR(%)
ASCSIM_PART_OPERATOR(&)
ASCSIM_PART_OPERATOR(|)
ASCSIM_PART_OPERATOR(^)
ASCSIM_PART_OPERATOR(<<)
ASCSIM_PART_OPERATOR(>>)
#undef ASCSIM_PART_OPERATOR

template <typename T, int kCount>
ASCSIM_AT_CALLER facade::PlainVector<T, kCount> operator-(ShortVector<T, kCount> a) {
  for (int i = 0; i < kCount; ++i) a[i] = -a[i];
  return a;
}

}  // namespace ascsim

namespace ascsim::facade::builtin {

#define ASCSIM_SHORT_VECTORS(name, T)                                                         \
  using name##1 = ShortVector<T, 1>;                                                          \
  using name##2 = ShortVector<T, 2>;                                                          \
  using name##3 = ShortVector<T, 3>;                                                          \
  using name##4 = ShortVector<T, 4>;                                                          \
  template <typename... None>                                                                 \
  constexpr ShortVector<T, 2 + sizeof...(None)> make_##name##2(T x, T y, None...) {           \
    return {x, y};                                                                            \
  }                                                                                           \
  template <typename... None>                                                                 \
  constexpr ShortVector<T, 3 + sizeof...(None)> make_##name##3(T x, T y, T z, None...) {      \
    return {x, y, z};                                                                         \
  }                                                                                           \
  template <typename... None>                                                                 \
  constexpr ShortVector<T, 4 + sizeof...(None)> make_##name##4(T x, T y, T z, T w, None...) { \
    return {x, y, z, w};                                                                      \
  }
ASCSIM_SHORT_VECTORS(char, signed char)
ASCSIM_SHORT_VECTORS(uchar, unsigned char)
ASCSIM_SHORT_VECTORS(short, short)
ASCSIM_SHORT_VECTORS(ushort, unsigned short)
ASCSIM_SHORT_VECTORS(int, int)
ASCSIM_SHORT_VECTORS(uint, unsigned)
// The manual gives these two 32-bit parts, but the vendor's loads and stores move 64 bits for each.
ASCSIM_SHORT_VECTORS(long, long)
ASCSIM_SHORT_VECTORS(ulong, unsigned long)
ASCSIM_SHORT_VECTORS(longlong, long long)
ASCSIM_SHORT_VECTORS(ulonglong, unsigned long long)
ASCSIM_SHORT_VECTORS(float, float)
#undef ASCSIM_SHORT_VECTORS

using half2 = ShortVector<Half, 2>;
using bfloat16x2_t = ShortVector<Bfloat16, 2>;
using hifloat8x2_t = ShortVector<Hifloat8, 2>;
using float8_e4m3x2_t = ShortVector<Float8E4m3, 2>;
using float8_e5m2x2_t = ShortVector<Float8E5m2, 2>;

template <typename... None>
constexpr half2 make_half2(Half x, Half y, None...) {
  return {x, y};
}
template <typename... None>
constexpr bfloat16x2_t make_bfloat162(Bfloat16 x, Bfloat16 y, None...) {
  return {x, y};
}

}  // namespace ascsim::facade::builtin

using namespace ascsim::facade::builtin;
