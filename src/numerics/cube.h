// The scalar definition of the Cube's arithmetic. Values travel as their bits.
#pragma once

#include <array>
#include <span>

#include "numerics/ops.h"

namespace ascsim::num {

// Whether float factors are first rounded to HF32, and how.
enum class Hf32 : uint8_t { kOff, kNearestEven, kOtherMode };

constexpr DType AccumulatorOf(DType factor) { return IsFloat(factor) ? DType::kFloat32 : DType::kInt32; }

// The floats of 8 and 4 bits.
constexpr bool IsNarrowFloat(DType type) { return IsFloat(type) && BitWidth(type) <= 8; }

// The value of each code of a narrow float. Float holds them all exactly.
const std::array<float, 256>& NarrowValues(DType narrow);

// In an MX product, this many values along k share a scale.
inline constexpr uint32_t kScaledGroup = 32;

const Accumulation& AccumulationOf(DType factor, Hf32 hf32, const NumericModel& model);

// Whether each block's sum, with the accumulator, is only rounded to nearest even.
constexpr bool OnlyRounds(const Accumulation& how) {
  return how.sum_bits == 0 && how.rounding == Rounding::kNearestEven && !how.accumulator_joins_last;
}

uint32_t RoundToHf32(uint32_t bits, Hf32 hf32, const NumericModel& model);

// initial + x[0] * y[0] + x[1] * y[1] + ..., where `initial` and the result are accumulators.
uint64_t DotProduct(DType factor, Hf32 hf32, uint64_t initial, std::span<const uint64_t> x, std::span<const uint64_t> y,
                    const Rules& rules);

// A row or a column of narrow floats. It may have no scales.
struct NarrowLine {
  DType type;
  std::span<const uint64_t> values;
  std::span<const uint64_t> scales;
};

uint64_t NarrowDotProduct(uint64_t initial, const NarrowLine& x, const NarrowLine& y, const Rules& rules);

// What Fixpipe does to an accumulator on its way out.
struct Narrowing {
  DType from;
  DType to;
  bool relu;
  bool always_scales = false;                  // Also where a plain cast or copy exists.
  Rounding rounding = Rounding::kNearestEven;  // To a float.

  // Whether it takes a quantisation word.
  constexpr bool scaled() const { return always_scales || BitWidth(to) == 8 || (from == DType::kInt32 && IsFloat(to)); }
};

uint64_t Narrow(Narrowing narrowing, uint64_t x, uint64_t word, const Rules& rules);

}  // namespace ascsim::num
