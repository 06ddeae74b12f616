// What the vendor's formulas for SIMT are written with. A product that feeds a sum is a MulAdd, and a quotient is a
// Divide, unless it is exact.
#pragma once

#include <bit>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "ascsim/kernel/simt_math.h"
#include "library/simt/estimates.h"
#include "numerics/nearest.h"

namespace ascsim::simt::math {

inline constexpr float kInf = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kSmallestNormal = std::numeric_limits<float>::min();
inline constexpr float kPi = 3.141592654F;
inline constexpr uint32_t kSignBit = 0x80000000;
inline constexpr uint32_t kExponentField = 0x7F800000;
inline constexpr uint32_t kFractionField = 0x007FFFFF;

inline uint32_t WordOf(float x) { return std::bit_cast<uint32_t>(x); }
inline float FloatOf(uint32_t word) { return std::bit_cast<float>(word); }

// Sets the sign if `other` has it, and never clears it.
inline float OrSignOf(float x, float other) { return FloatOf(WordOf(x) | (WordOf(other) & kSignBit)); }

inline float Fused(float x, float y, float z) { return num::NearestMultiplyAdd(x, y, z); }
inline float Inverse(float x) { return Divide(1, x); }

// The highest power comes first.
using Terms = std::initializer_list<float>;

inline float Polynomial(float x, Terms terms) {
  float sum = *terms.begin();
  for (const float* term = terms.begin() + 1; term != terms.end(); ++term) sum = Fused(sum, x, *term);
  return sum;
}

// A polynomial in x * x, where the vendor does not ask for fused steps.
inline float EvenSeries(float x, Terms terms) {
  float sum = *terms.begin();
  for (const float* term = terms.begin() + 1; term != terms.end(); ++term) sum = MulAdd(sum, x * x, *term);
  return sum;
}

// For |x| up to pi / 4.
inline float SinOfSmall(float x) {
  return Fused(Polynomial(x * x, {2.86567956e-6F, -1.98559923e-4F, 8.33338592e-3F, -1.66666672e-1F}),
               Fused(x, x * x, 0), x);
}
inline float CosOfSmall(float x) {
  return Polynomial(x * x, {2.44677067e-5F, -1.38877297e-3F, 4.16666567e-2F, -0.5F, 1});
}

}  // namespace ascsim::simt::math
