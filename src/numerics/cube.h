// The scalar definition of the Cube's arithmetic. Values travel as their bits.
#pragma once

#include <span>

#include "numerics/ops.h"

namespace ascsim::num {

// Whether float factors are first rounded to HF32, and how.
enum class Hf32 : uint8_t { kOff, kNearestEven, kOtherMode };

constexpr DType AccumulatorOf(DType factor) { return IsFloat(factor) ? DType::kFloat32 : DType::kInt32; }

const Accumulation& AccumulationOf(DType factor, Hf32 hf32, const NumericModel& model);

// Whether each block's sum, with the accumulator, is only rounded to nearest even.
constexpr bool OnlyRounds(const Accumulation& how) {
  return how.sum_bits == 0 && how.rounding == Rounding::kNearestEven && !how.accumulator_joins_last;
}

uint32_t RoundToHf32(uint32_t bits, Hf32 hf32, const NumericModel& model);

// initial + x[0] * y[0] + x[1] * y[1] + ..., where `initial` and the result are accumulators.
uint64_t DotProduct(DType factor, Hf32 hf32, uint64_t initial, std::span<const uint64_t> x, std::span<const uint64_t> y,
                    const Rules& rules);

// What Fixpipe does to an accumulator on its way out.
struct Narrowing {
  DType from;
  DType to;
  bool relu;

  // Whether it takes a quantisation word.
  constexpr bool scaled() const { return BitWidth(to) == 8 || (from == DType::kInt32 && to == DType::kFloat16); }
};

uint64_t Narrow(Narrowing narrowing, uint64_t x, uint64_t word, const Rules& rules);

}  // namespace ascsim::num
