// Comparing and selecting, on values of one row.
#pragma once

#include "library/high_level/value.h"

namespace ascsim::library {

// One bit for each element. On a chip with vector registers, it is 1 or 0 in an integer as wide as the element.
struct Condition {
  Value bits;
};

// False where either side is NaN, except that with vector registers NaN is unequal to everything.
Condition Compare(const Value& x, Comparison comparison, double number);
Condition Compare(const Value& x, Comparison comparison, const Value& y);

inline Condition operator<(const Value& x, double c) { return Compare(x, Comparison::kLess, c); }
inline Condition operator>(const Value& x, double c) { return Compare(x, Comparison::kGreater, c); }
inline Condition operator>=(const Value& x, double c) { return Compare(x, Comparison::kGreaterEqual, c); }
inline Condition Equal(const Value& x, double c) { return Compare(x, Comparison::kEqual, c); }
inline Condition Unequal(const Value& x, double c) { return Compare(x, Comparison::kNotEqual, c); }
inline Condition IsFractional(const Value& x) { return Compare(x, Comparison::kNotEqual, Floor(x)); }

Condition operator&(const Condition& a, const Condition& b);
Condition operator|(const Condition& a, const Condition& b);

Value Where(const Condition& condition, const Value& yes, const Value& no);
Value Where(const Condition& condition, const Value& yes, double no);
inline Value Where(const Condition& condition, double yes, const Value& no) {
  return Where(condition, Constant(no, yes), no);
}

}  // namespace ascsim::library
