// What one operation lost, measured against exact arithmetic on the same operands.
#pragma once

#include <optional>

#include "ascsim/explain.h"
#include "isa/plan.h"
#include "numerics/listener.h"

namespace ascsim::trace {

struct Assessment {
  LossSet losses;
  std::optional<double> error;  // The result minus the exact value, if both are finite.
  int cancelled_bits = 0;
};

// A NaN or an infinity that comes in as the instruction's `scalar` was made where we cannot see, so it is new here.
Assessment Assess(const num::Operation& operation, isa::ScalarOperand scalar = {});

// In units of the last place at the exact value.
double InUlps(num::Operation::Value result, double error);

// The operation on real numbers, as closely as double allows. Nothing for one that cannot lose anything.
std::optional<double> ExactResult(const num::Operation& operation, const std::array<double, 3>& operands);

std::array<double, 3> OperandValues(const num::Operation& operation);

// The operation for a report.
InnerOperation Summarise(const num::Operation& operation, const Assessment& assessment);

}  // namespace ascsim::trace
