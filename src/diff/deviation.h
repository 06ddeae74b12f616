// How far one element is from another.
#pragma once

#include <cstdint>

#include "numerics/measure.h"

namespace ascsim::diff {

struct Deviation {
  double expected = 0;
  double actual = 0;
  double error = 0;         // Absolute. Zero for two NaNs, and where `non_finite`.
  uint64_t ulps = 0;        // Steps between the two in the actual's type, where the two zeros are one value.
  bool non_finite = false;  // A NaN or an infinity stands against something else.
  bool same = false;        // As the rule "exact" sees it.
};

// Between two elements of one type.
Deviation Deviate(DType type, uint64_t expected, uint64_t actual);

// From a reference of any type. `ulps` and `same` compare with the reference as rounded to `type`.
Deviation DeviateFromReference(DType reference_type, uint64_t reference, DType type, uint64_t actual);

}  // namespace ascsim::diff
