// The fields of NumericModel by name, for profiles.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "numerics/ops.h"

namespace ascsim::num {

struct Parameter {
  std::string_view name;
  std::string_view meaning;
  std::string (*get)(const NumericModel& model);
  void (*set)(NumericModel& model, std::string_view text);  // Throws Error for a value outside the family.
};

std::span<const Parameter> Parameters();

// Throws Error if there is none of that name.
const Parameter& FindParameter(std::string_view name);

struct TableParameter {
  std::string_view name;
  UnaryOp op;
  std::shared_ptr<const HalfTable> NumericModel::*table;

  // What the operation gives under the model's other parameters.
  HalfTable Default(NumericModel model) const;
};

inline constexpr TableParameter kTableParameters[] = {
    {"half_exp", UnaryOp::kExp, &NumericModel::half_exp},
    {"half_ln", UnaryOp::kLn, &NumericModel::half_ln},
    {"half_sqrt", UnaryOp::kSqrt, &NumericModel::half_sqrt},
    {"half_rsqrt", UnaryOp::kRsqrt, &NumericModel::half_rsqrt},
    {"half_reciprocal", UnaryOp::kReciprocal, &NumericModel::half_reciprocal}};

// Such as "CAST_RINT". Throws Error for other text, and for "CAST_NONE".
Rounding ParseRoundingName(std::string_view text);

// Such as "0x7E00". Throws Error for other text, or bits that the type does not have.
uint64_t ParseHexBits(std::string_view text, DType type);

}  // namespace ascsim::num
