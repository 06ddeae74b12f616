#include "diff/deviation.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numerics/interval.h"

namespace ascsim::diff {
namespace {

// Numbers the type's values in order, so that neighbours are one apart.
num::Int128 RankOf(DType type, uint64_t bits) {
  if (!IsFloat(type)) return num::IntegerValue(type, bits);
  const num::FloatFormat format = FloatFormatOf(type);
  if (format.is_tapered()) return num::PlaceOf(type, bits);
  const num::Int128 magnitude = format.Magnitude(bits);
  return (bits & format.sign()) != 0 ? -magnitude : magnitude;
}

uint64_t StepsBetween(num::Int128 from, num::Int128 to) {
  return static_cast<uint64_t>(std::min<num::Int128>(from > to ? from - to : to - from, UINT64_MAX));
}

Deviation BetweenValues(double expected, double actual) {
  Deviation deviation{expected, actual};
  if (std::isfinite(expected) && std::isfinite(actual)) {
    deviation.error = std::abs(actual - expected);
  } else {
    deviation.same = expected == actual || (std::isnan(expected) && std::isnan(actual));
    deviation.non_finite = !deviation.same;
  }
  return deviation;
}

// Doubles cannot tell large integers apart, so the error comes from the integers.
Deviation BetweenIntegers(num::Int128 expected, num::Int128 actual) {
  const uint64_t steps = StepsBetween(expected, actual);
  return {
      static_cast<double>(expected), static_cast<double>(actual), static_cast<double>(steps), steps, false, steps == 0};
}

}  // namespace

Deviation Deviate(DType type, uint64_t expected, uint64_t actual) {
  if (!IsFloat(type)) return BetweenIntegers(RankOf(type, expected), RankOf(type, actual));
  Deviation deviation = BetweenValues(num::ToDouble(type, expected), num::ToDouble(type, actual));
  if (deviation.error != 0) deviation.ulps = StepsBetween(RankOf(type, expected), RankOf(type, actual));
  deviation.same = deviation.same || expected == actual;
  return deviation;
}

Deviation DeviateFromReference(DType reference_type, uint64_t reference, DType type, uint64_t actual) {
  if (!IsFloat(type) && !IsFloat(reference_type)) {
    return BetweenIntegers(RankOf(reference_type, reference), RankOf(type, actual));
  }
  const double exact = num::ToDouble(reference_type, reference);
  const double value = num::ToDouble(type, actual);
  const uint64_t rounded = num::FromDouble(type, exact);
  // Infinity is the right answer for a reference beyond the type's range.
  Deviation deviation = BetweenValues(std::isinf(value) && rounded == actual ? value : exact, value);
  if (deviation.error != 0) deviation.ulps = StepsBetween(RankOf(type, rounded), RankOf(type, actual));
  deviation.same = !deviation.non_finite && deviation.ulps == 0;
  return deviation;
}

}  // namespace ascsim::diff
