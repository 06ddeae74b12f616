// Integer rounding for tiling code. A divisor of zero does not trap.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "util/opbase_export.h"

namespace Ops::Base {

// Rounds towards zero, despite its name.
template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T divisor) {
  if (divisor == 0) return value;
  return value / divisor + (value % divisor != 0 && (value > 0) == (divisor > 0) ? 1 : 0);
}

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit) {
  // Too large a result saturates.
  const T count = CeilDiv(value, unit);
  return unit > 0 && count > std::numeric_limits<T>::max() / unit ? std::numeric_limits<T>::max() : count * unit;
}

template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
  return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

// The largest power of two that is at most `value`, and 1 for 0.
constexpr uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzll(value | 1)); }

// MurmurHash3 for a length that is a multiple of 4. For other lengths the last step takes the first bytes again.
uint32_t MurmurHash(const void* data, uint32_t bytes, uint32_t seed = 271828);

struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;      // The length of each piece but the last.
  int64_t splitTailFactor = 0;  // The length of the last.
};

// Into at most `parts` pieces. False unless both numbers are positive.
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result);
// Into pieces of `factor`. With only one piece, splitFactor is 0.
bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result);

}  // namespace Ops::Base
