// Each function is worked out in double. If that is too near a tie to decide, it is worked out again in pairs of them.
#include "numerics/nearest.h"

#include <array>
#include <cmath>
#include <limits>
#include <type_traits>

namespace ascsim::num {
namespace {

// high + low, with about 104 bits.
struct DoublePair {
  constexpr DoublePair(double first = 0, double second = 0) : high(first), low(second) {}

  static constexpr DoublePair ExactSum(double a, double b) {
    const double sum = a + b;
    const double of_b = sum - a;
    return {sum, (a - (sum - of_b)) + (b - of_b)};
  }

  // Dekker's product, from halves of 26 bits.
  static constexpr DoublePair ExactProduct(double a, double b) {
    const auto upper = [](double x) { return x * 134217729.0 - (x * 134217729.0 - x); };
    const double a1 = upper(a), a0 = a - a1, b1 = upper(b), b0 = b - b1;
    return {a * b, (a1 * b1 - a * b) + a1 * b0 + a0 * b1 + a0 * b0};
  }

  friend constexpr DoublePair operator+(DoublePair a, DoublePair b) {
    const DoublePair sum = ExactSum(a.high, b.high);
    return ExactSum(sum.high, sum.low + (a.low + b.low));
  }
  friend constexpr DoublePair operator*(DoublePair a, DoublePair b) {
    const DoublePair product = ExactProduct(a.high, b.high);
    return ExactSum(product.high, product.low + (a.high * b.low + a.low * b.high));
  }
  friend constexpr DoublePair operator/(DoublePair a, double b) {
    const double first = a.high / b;
    return ExactSum(first, (a + ExactProduct(first, -b)).high / b);
  }

  explicit constexpr operator double() const { return high; }

  double high;
  double low;
};

template <typename T>
constexpr bool kIsPair = std::is_same_v<T, DoublePair>;

template <typename T>
constexpr T kLogOfTwo = static_cast<T>(DoublePair(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56));

// 1 / n!
template <typename T>
constexpr auto kExpTerms = [] {
  std::array<T, kIsPair<T> ? 24 : 12> terms{1.0};
  for (size_t n = 1; n < terms.size(); ++n) terms[n] = terms[n - 1] / static_cast<double>(n);
  return terms;
}();

// 2 / (2n + 1)
template <typename T>
constexpr auto kLogTerms = [] {
  std::array<T, kIsPair<T> ? 22 : 10> terms{};
  for (size_t n = 0; n < terms.size(); ++n) terms[n] = T{2.0} / static_cast<double>(2 * n + 1);
  return terms;
}();

// The even and the odd powers are summed side by side, which halves the wait.
template <typename T, size_t kCount>
T PowerSeries(const std::array<T, kCount>& terms, T x) {
  const T square = x * x;
  T even = terms[kCount - 2], odd = terms[kCount - 1];
  for (size_t n = kCount - 2; n != 0; n -= 2) {
    even = even * square + terms[n - 2];
    odd = odd * square + terms[n - 1];
  }
  return even + odd * x;
}

// e^x = 2^k * e^r, with |r| at most ln(2) / 2.
template <typename T>
T ExpBySeries(T x) {
  constexpr double kRounder = 0x1.8p52;
  const double k = (static_cast<double>(x) * 1.4426950408889634 + kRounder) - kRounder;
  const auto scale = std::bit_cast<double>(static_cast<uint64_t>(static_cast<int64_t>(k) + 1023) << 52);
  return PowerSeries(kExpTerms<T>, x + kLogOfTwo<T> * -k) * scale;
}

// ln(2^k * m) = k ln 2 + 2 atanh((m - 1) / (m + 1)), with m in [sqrt(1/2), sqrt(2)).
template <typename T>
T LnBySeries(float x) {
  const auto bits = std::bit_cast<int64_t>(double{x});
  const int64_t k = (bits - std::bit_cast<int64_t>(0.7071067811865476)) >> 52;
  const auto m = std::bit_cast<double>(bits - k * (int64_t{1} << 52));
  const T s = T{m - 1} / (m + 1);
  return kLogOfTwo<T> * static_cast<double>(k) + s * PowerSeries(kLogTerms<T>, s * s);
}

// `precise` gives the same value as a pair. Its error is below 2^-92, and what lies that near a tie is taken to be one.
template <typename Precise>
float Decided(double rough, Precise precise) {
  constexpr double kRoughError = 0x1p-42;
  const auto inner = static_cast<float>(rough * (1 - kRoughError));
  const auto outer = static_cast<float>(rough * (1 + kRoughError));
  if (inner == outer) return inner;
  const double tie = (inner + (std::isinf(outer) ? 0x1p128 : double{outer})) / 2;
  const double excess = static_cast<double>(precise() + -tie) / tie;
  return excess > 0x1p-92 ? outer : excess < -0x1p-92 ? inner : static_cast<float>(tie);
}

constexpr float kInfiniteFloat = std::numeric_limits<float>::infinity();
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

// Past this, e^x is zero or infinite in float.
constexpr double kWidestExponent = 110;

float PowerOfMagnitude(float x, float y) {
  if (x == 1) return 1;
  const float extreme = (x > 1) == (y > 0) ? kInfiniteFloat : 0;
  if (x == 0 || std::isinf(x)) return extreme;
  const double exponent = LnBySeries<double>(x) * y;
  if (std::abs(exponent) > kWidestExponent) return extreme;
  return Decided(ExpBySeries(exponent), [&] { return ExpBySeries(LnBySeries<DoublePair>(x) * double{y}); });
}

}  // namespace

float NearestExp(float x) {
  if (std::isnan(x)) return x;
  if (std::abs(x) > kWidestExponent) return x > 0 ? kInfiniteFloat : 0;
  return Decided(ExpBySeries<double>(x), [&] { return ExpBySeries(DoublePair(x)); });
}

float NearestLn(float x) {
  if (x == 0) return -kInfiniteFloat;
  if (!(x > 0)) return kNotANumber;
  if (std::isinf(x)) return x;
  return Decided(LnBySeries<double>(x), [&] { return LnBySeries<DoublePair>(x); });
}

float NearestPow(float x, float y) {
  if (x == 1 || y == 0) return 1;
  if (std::isnan(x) || std::isnan(y)) return kNotANumber;
  const bool is_huge = std::abs(y) >= 0x1p24F;  // And so even.
  const int32_t whole = is_huge ? 0 : static_cast<int32_t>(y);
  const bool is_whole = is_huge || static_cast<float>(whole) == y;
  if (x < 0 && !std::isinf(x) && !is_whole) return kNotANumber;
  const float magnitude = PowerOfMagnitude(std::abs(x), y);
  return std::signbit(x) && is_whole && whole % 2 != 0 ? -magnitude : magnitude;
}

}  // namespace ascsim::num
