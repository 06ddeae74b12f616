#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "ascsim/evidence.h"
#include "ascsim/kernel/types.h"

namespace ascsim {

// The result of a half operation for every operand, indexed by the operand's bits, in Inf/NaN mode.
using HalfTable = std::array<uint16_t, 65536>;

// How the Cube adds products along k: a block at a time, in ascending order, with one rounding to float for each.
struct Accumulation {
  uint32_t block = 16;  // Products in a block, from 1 up.
  // 0: the terms are added in order in binary64. From 1 to 47: each is first cut, towards zero, to this many bits from
  // the leading bit of the largest, which makes their sum exact.
  uint32_t sum_bits = 0;
  Rounding rounding = Rounding::kNearestEven;
  // Off, the accumulator is the block's first term. On, the products are summed and rounded before it is added.
  bool accumulator_joins_last = false;
};

// A float function as a table of quadratics. A device profile holds one in full.
struct Interpolation;

// The tables that reproduce recorded device output.
std::shared_ptr<const Interpolation> RecordedDivTable();
std::shared_ptr<const Interpolation> RecordedExpTable();

// The parameters of a chip's arithmetic that its documents leave open. A fitted profile can override them.
struct NumericModel {
  // The bits of every NaN result.
  uint16_t half_nan = 0x7FFF;
  uint16_t bfloat16_nan = 0x7FFF;
  uint32_t float_nan = 0x7FFFFFFF;

  // Subnormal operands and rounded results of arithmetic and casts become a zero of their sign.
  bool flush_half_subnormals = false;
  bool flush_float_subnormals = false;  // And bfloat16, which has the same range.

  // A cast of a value past the last binade gives infinity even where the rounding points towards zero.
  bool casts_overflow_to_infinity = false;

  // A cast from float to float that rounds a negative value to zero gives -0.
  bool integral_zero_keeps_sign = false;

  // Multiply-add instructions round once, where by default they round the product too.
  bool fused_half_multiply_add = false;
  bool fused_float_multiply_add = false;

  // NE holds where an operand is NaN, as in IEEE 754. By default, every comparison with NaN is false.
  bool nan_is_unequal = false;

  // Floating-point Mmad, by the type of its factors.
  Accumulation half_mmad;
  Accumulation bfloat16_mmad;
  Accumulation float_mmad = {4};
  Accumulation hf32_mmad = {8};
  uint32_t hf32_fraction_bits = 11;                       // From 1 to 22.
  Rounding hf32_other_rounding = Rounding::kNearestAway;  // The mode that is not ties-to-even.

  // Each replaces the default definition where it is set.
  std::shared_ptr<const HalfTable> half_exp;
  std::shared_ptr<const HalfTable> half_ln;
  std::shared_ptr<const HalfTable> half_sqrt;
  std::shared_ptr<const HalfTable> half_rsqrt;
  std::shared_ptr<const HalfTable> half_reciprocal;

  // Without a table, the function is correctly rounded.
  std::shared_ptr<const Interpolation> float_div = RecordedDivTable();
  std::shared_ptr<const Interpolation> float_exp = RecordedExpTable();
  std::shared_ptr<const Interpolation> float_ln;
  std::shared_ptr<const Interpolation> float_sqrt;

  // What a device profile found out about behaviours. Null without a profile.
  std::shared_ptr<const EvidenceRecord> labels;

  Evidence LabelOf(const Behaviour& behaviour) const {
    if (labels == nullptr) return behaviour.label;
    const auto found = labels->find(std::string(behaviour.name));
    return found == labels->end() ? behaviour.label : found->second;
  }
};

}  // namespace ascsim
