// Integer arithmetic that reports an overflow.
#pragma once

#include <cstdint>
#include <limits>

namespace ge {

// Each is true if the exact result does not fit.
template <typename Left, typename Right, typename Result>
bool AddOverflow(Left a, Right b, Result& result) {
  return __builtin_add_overflow(a, b, &result);
}

template <typename Left, typename Right, typename Result>
bool MulOverflow(Left a, Right b, Result& result) {
  return __builtin_mul_overflow(a, b, &result);
}

template <typename T>
struct IntegerChecker {
  // Whether a T can hold the value.
  template <typename Value>
  static bool Compat(Value value) {
    T held;
    return !AddOverflow(value, 0, held);
  }
};

}  // namespace ge
