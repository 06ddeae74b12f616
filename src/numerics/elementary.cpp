#include "numerics/elementary.h"

#include <array>
#include <bit>

#include "numerics/elements.h"

namespace ascsim::num {
namespace {

// Wide fixed-point values have this many fraction bits.
constexpr int kPoint = 96;
constexpr Int128 kLn2 = Int128{0xB17217F7} << 64 | 0xD1CF79ABC9E3B398;

constexpr Unpacked kNanValue{Unpacked::kNan, false, 0, 0};
constexpr Unpacked SignedInfinity(bool negative) { return {Unpacked::kInfinite, negative, 0, 0}; }
constexpr Unpacked SignedZero(bool negative) { return {Unpacked::kFinite, negative, 0, 0}; }
constexpr bool IsZero(Unpacked x) { return x.kind == Unpacked::kFinite && x.significand == 0; }

// The same nonzero value with a significand in [2^23, 2^24).
constexpr Unpacked Normalised(Unpacked x) {
  const int shift = std::countl_zero(x.significand) - 40;
  return {x.kind, x.negative, x.exponent - shift, x.significand << shift};
}

constexpr uint64_t HighProduct(uint64_t a, uint64_t b) { return static_cast<uint64_t>(Uint128{a} * b >> 64); }

// 2^63 / n!, highest power first.
constexpr auto kExpSeries = [] {
  std::array<uint64_t, 20> terms{};
  terms.back() = uint64_t{1} << 63;
  for (size_t n = 1; n < terms.size(); ++n) terms[terms.size() - 1 - n] = terms[terms.size() - n] / n;
  return terms;
}();

// 2^64 / 27, 2^64 / 25, ... 2^64 / 3.
constexpr auto kAtanhSeries = [] {
  std::array<uint64_t, 13> terms{};
  for (size_t n = 0; n < terms.size(); ++n) terms[n] = ~uint64_t{0} / (27 - 2 * n);
  return terms;
}();

// Entry i is 256 / sqrt(c), rounded, where c is (i + 128.5) / 512 in the first half and (i + 0.5) / 256 in the second.
constexpr auto kRsqrtCells = [] {
  std::array<uint16_t, 256> cells{};
  uint64_t root = 512;
  for (uint64_t i = 0; i < cells.size(); ++i) {
    const uint64_t c_times_1024 = i < 128 ? 2 * i + 257 : 4 * i + 2;
    while ((2 * root - 1) * (2 * root - 1) * c_times_1024 > uint64_t{1} << 28) --root;
    cells[i] = root;
  }
  return cells;
}();

}  // namespace

// e^x = 2^k * e^r, with r in [0, ln 2).
Unpacked Exp(Unpacked x) {
  constexpr Unpacked kOne{Unpacked::kFinite, false, 0, 1};
  if (x.kind == Unpacked::kNan) return x;
  if (IsZero(x)) return kOne;
  if (x.kind == Unpacked::kFinite) x = Normalised(x);
  const int leading = x.exponent + 23;
  if (x.kind == Unpacked::kInfinite || leading >= 7) return x.negative ? SignedZero(false) : SignedInfinity(false);
  if (leading < -30) return kOne;

  const Int128 magnitude = Int128{x.significand} << (kPoint + x.exponent);
  const int quotient = static_cast<int>(magnitude / kLn2);
  const int k = x.negative ? -quotient - 1 : quotient;
  const auto r = static_cast<uint64_t>(((x.negative ? -magnitude : magnitude) - k * kLn2) >> (kPoint - 64));
  uint64_t sum = 0;
  for (const uint64_t term : kExpSeries) sum = HighProduct(sum, r) + term;
  return {Unpacked::kFinite, false, k - 63, sum | 1};
}

// ln(2^k * m) = k ln 2 + 2 atanh(s), with m in [sqrt(1/2), sqrt(2)) and s = (m - 1) / (m + 1).
Unpacked Ln(Unpacked x) {
  if (IsZero(x)) return SignedInfinity(true);
  if (x.negative) return kNanValue;
  if (x.kind != Unpacked::kFinite) return x;

  x = Normalised(x);
  const uint64_t m = x.significand;
  const bool below_one = m * m > uint64_t{1} << 47;
  const int point = below_one ? 24 : 23;
  const uint64_t one = uint64_t{1} << point;
  const Int128 s = (Int128{below_one ? one - m : m - one} << kPoint) / (m + one);
  const auto narrow_s = static_cast<uint64_t>(s >> (kPoint - 64));
  const uint64_t square = HighProduct(narrow_s, narrow_s);
  uint64_t excess = 0;  // atanh(s) / s - 1
  for (const uint64_t term : kAtanhSeries) excess = HighProduct(excess + term, square);
  const Int128 atanh = s + ((s >> 26) * excess >> 38);
  const Int128 sum = (x.exponent + point) * kLn2 + 2 * (below_one ? -atanh : atanh);
  if (sum == 0) return SignedZero(false);

  const Int128 magnitude = sum < 0 ? -sum : sum;
  const int shift = 64 - std::countl_zero(static_cast<uint64_t>(magnitude >> 64));
  return {Unpacked::kFinite, sum < 0, shift - kPoint, static_cast<uint64_t>(magnitude >> shift) | 1};
}

Unpacked ReciprocalEstimate(Unpacked x) {
  if (x.kind == Unpacked::kNan) return x;
  if (x.kind == Unpacked::kInfinite) return SignedZero(x.negative);
  if (IsZero(x)) return SignedInfinity(x.negative);
  x = Normalised(x);
  const uint64_t middle = x.significand >> 14 | 1;  // In units of 2^(exponent + 14).
  return {Unpacked::kFinite, x.negative, -x.exponent - 32, ((uint64_t{1} << 19) / middle + 1) / 2};
}

Unpacked RsqrtEstimate(Unpacked x) {
  if (IsZero(x)) return SignedInfinity(x.negative);
  if (x.negative || x.kind == Unpacked::kNan) return kNanValue;
  if (x.kind == Unpacked::kInfinite) return SignedZero(false);
  x = Normalised(x);
  // x is 2^power times a value in [1/2, 1); an odd power moves that value to [1/4, 1/2).
  const int power = x.exponent + 24;
  const int odd = power & 1;
  return {Unpacked::kFinite, false, -(power + odd) / 2 - 8, kRsqrtCells[(x.significand >> 16) - 128 * odd]};
}

}  // namespace ascsim::num
