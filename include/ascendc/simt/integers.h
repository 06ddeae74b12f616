// SIMT's calls on integers and on bits.
#pragma once

#include "ascsim/kernel/numbers.h"

namespace ascsim::facade {

template <typename T>
constexpr T ReversedBits(T x) {
  uint64_t bits = __builtin_bswap64(x);
  bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return static_cast<T>(bits >> (64 - 8 * sizeof(T)));
}

// An integer of 32 or 64 bits. A narrower one is promoted first.
template <typename T>
using UnsignedWord = std::make_unsigned_t<decltype(+T())>;

}  // namespace ascsim::facade

namespace ascsim::facade::builtin {

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names.
template <typename T>
constexpr UnsignedWord<T> __brev(T x) {
  return ReversedBits<UnsignedWord<T>>(x);
}
template <typename T>
constexpr int __popc(T x) {
  return __builtin_popcountll(static_cast<UnsignedWord<T>>(x));
}
template <typename T>
constexpr int __ffs(T x) {
  return x == 0 ? 0 : __builtin_ctzll(static_cast<UnsignedWord<T>>(x)) + 1;
}
template <typename T>
constexpr int __clz(T x) {
  constexpr int kBits = 8 * sizeof(UnsignedWord<T>);
  return x == 0 ? kBits : __builtin_clzll(static_cast<UnsignedWord<T>>(x)) + kBits - 64;
}

constexpr unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  const uint64_t bytes = uint64_t{y} << 32 | x;
  uint64_t result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
  return static_cast<unsigned>(result);
}

constexpr long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
constexpr unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
constexpr int __mulhi(int x, int y) { return static_cast<int>(int64_t{x} * y >> 32); }
constexpr unsigned __umulhi(unsigned x, unsigned y) { return static_cast<unsigned>(uint64_t{x} * y >> 32); }
constexpr long long __mul64hi(long long x, long long y) { return static_cast<long long>(__int128_t{x} * y >> 64); }
constexpr unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(__uint128_t{x} * y >> 64);
}
constexpr unsigned __umul24(unsigned x, unsigned y) {
  return static_cast<unsigned>(uint64_t{x & 0xFFFFFF} * (y & 0xFFFFFF));
}

// Bit 23 is taken to be the sign.
constexpr int __mul24(int x, int y) {
  return static_cast<int>(int64_t{((x & 0xFFFFFF) ^ 0x800000) - 0x800000} * (((y & 0xFFFFFF) ^ 0x800000) - 0x800000));
}

constexpr int __hadd(int x, int y) { return static_cast<int>((int64_t{x} + y) >> 1); }
constexpr int __rhadd(int x, int y) { return static_cast<int>((int64_t{x} + y + 1) >> 1); }
constexpr unsigned __uhadd(unsigned x, unsigned y) { return static_cast<unsigned>((int64_t{x} + y) >> 1); }
constexpr unsigned __urhadd(unsigned x, unsigned y) { return static_cast<unsigned>((int64_t{x} + y + 1) >> 1); }
constexpr unsigned __sad(int x, int y, unsigned z) {
  return static_cast<unsigned>((x < y ? int64_t{y} - x : int64_t{x} - y) + z);
}
constexpr unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return static_cast<unsigned>(int64_t{x < y ? y - x : x - y} + z);
}
// NOLINTEND(bugprone-reserved-identifier)

#define ASCSIM_EXTREMES(prefix, T)             \
  template <typename... None>                  \
  constexpr T prefix##max(T x, T y, None...) { \
    return x < y ? y : x;                      \
  }                                            \
  template <typename... None>                  \
  constexpr T prefix##min(T x, T y, None...) { \
    return y < x ? y : x;                      \
  }
ASCSIM_EXTREMES(u, unsigned)
ASCSIM_EXTREMES(ll, long long)
ASCSIM_EXTREMES(ull, unsigned long long)
#undef ASCSIM_EXTREMES

template <typename... None>
constexpr long labs(long x, None...) {
  return x < 0 ? -x : x;
}
template <typename... None>
constexpr long long llabs(long long x, None...) {
  return x < 0 ? -x : x;
}

}  // namespace ascsim::facade::builtin
