// The host's libm is used here, but only to measure: no bit of a result depends on it.
#include "observers/trace/loss.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "numerics/elements.h"
#include "numerics/measure.h"

namespace ascsim {
namespace trace {
namespace {

using num::Int128;
using num::Operation;

struct LossSpelling {
  std::string_view name;
  std::string_view word;  // For --trap.
};

constexpr std::array<LossSpelling, kLossCount> kLossSpellings = {{{"nan", "nan"},
                                                                  {"infinite", "inf"},
                                                                  {"overflowed", "overflow"},
                                                                  {"saturated", "saturate"},
                                                                  {"flushed", "flush"},
                                                                  {"absorbed", "absorb"},
                                                                  {"cancelled", "cancel"},
                                                                  {"rounded", "round"}}};

// A cast or a fused step has none of a function's traits.
const num::Function& FunctionIn(const Operation& operation) {
  static constexpr num::Function kNone;
  return operation.function != nullptr ? *operation.function : kNone;
}

Int128 WholeValue(Operation::Value value) { return num::IntegerValue(value.type, value.bits); }

// The two terms of a sum, the larger first.
std::optional<std::pair<double, double>> TermsOf(const Operation& operation, const std::array<double, 3>& x) {
  const auto ordered = [](double a, double b) { return std::abs(a) < std::abs(b) ? std::pair(b, a) : std::pair(a, b); };
  if (const int8_t sign = FunctionIn(operation).sign_of_y; sign != 0) return ordered(x[0], sign * x[1]);
  if (operation.kind == Operation::Kind::kAccumulate) return ordered(x[0], x[1]);
  if (operation.kind == Operation::Kind::kMultiplyAdd) return ordered(x[0] * x[1], x[2]);
  return std::nullopt;
}

// A whole number that the result's type may not hold.
Assessment AssessRange(Operation::Value result, Int128 exact) {
  Assessment found{.error = static_cast<double>(WholeValue(result) - exact)};
  if (*found.error == 0) return found;
  const bool clamped = num::IntegerBits(result.type, exact, true) == result.bits;
  found.losses.Add(clamped ? Loss::kSaturated : Loss::kOverflowed);
  return found;
}

Assessment AssessIntegers(const Operation& operation) {
  const Int128 x = WholeValue(operation.operands[0]);
  const Int128 y = WholeValue(operation.operands[1]);
  Int128 exact = WholeValue(operation.result);
  if (operation.kind == Operation::Kind::kConvert) exact = x;
  if (operation.kind == Operation::Kind::kAccumulate) exact = x + y;
  if (const auto exact_integer = FunctionIn(operation).exact_integer) exact = exact_integer(x, y);
  return AssessRange(operation.result, exact);
}

Assessment AssessCastToInteger(const Operation& operation, double x) {
  Assessment found;
  if (std::isnan(x)) {
    found.losses.Add(Loss::kSaturated);
    return found;
  }
  const Int128 whole = std::abs(x) >= 0x1p62
                           ? static_cast<Int128>(std::clamp(x, -0x1p100, 0x1p100))
                           : WholeValue({DType::kInt64, num::FromDouble(DType::kInt64, x, operation.rounding)});
  found.losses = AssessRange(operation.result, whole).losses;
  if (std::isinf(x)) return found;
  found.error = static_cast<double>(WholeValue(operation.result)) - x;
  if (found.losses.empty() && *found.error != 0) found.losses.Add(Loss::kRounded);
  return found;
}

// Whether the exact result of finite operands is itself infinite.
bool IsPole(const Operation& operation, const std::array<double, 3>& x) {
  const num::Function& function = FunctionIn(operation);
  return function.has_pole && x[function.operands - 1] == 0;
}

Assessment AssessNonFinite(const Operation& operation, std::array<double, 3> x, double result,
                           isa::ScalarOperand scalar) {
  const bool all_finite = std::ranges::all_of(x, [](double value) { return std::isfinite(value); });
  const bool is_pole = IsPole(operation, x);
  const auto* given = std::ranges::find_if(operation.operands, [&](Operation::Value operand) {
    return operand.type == scalar.type && operand.bits == scalar.bits;
  });
  if (given != operation.operands.end()) x[given - operation.operands.begin()] = 0;

  Assessment found;
  if (std::isnan(result)) {
    if (std::ranges::none_of(x, [](double value) { return std::isnan(value); })) found.losses.Add(Loss::kNan);
  } else if (std::ranges::all_of(x, [](double value) { return std::isfinite(value); })) {
    found.losses.Add(Loss::kInfinite);
    if (all_finite && !is_pole) found.losses.Add(Loss::kOverflowed);
  }
  return found;
}

Assessment AssessFloat(const Operation& operation, const std::array<double, 3>& x, isa::ScalarOperand scalar) {
  const DType type = operation.result.type;
  const double result = num::ToDouble(type, operation.result.bits);
  if (!std::isfinite(result)) return AssessNonFinite(operation, x, result, scalar);
  const double exact = ExactResult(operation, x).value_or(result);
  Assessment found;
  if (!std::isfinite(exact)) {
    found.losses.Add(Loss::kSaturated);
    return found;
  }

  // Double may hold neither a sum of distant terms nor an int64, but it does hold these differences.
  const auto terms = TermsOf(operation, x);
  const bool from_int64 = operation.operands[0].type == DType::kInt64;
  const double error = terms ? (result - terms->first) - terms->second
                       : from_int64
                           ? static_cast<double>(static_cast<Int128>(result) - WholeValue(operation.operands[0]))
                           : result - exact;
  found.error = error;
  const num::FloatFormat format = FloatFormatOf(type);
  const bool is_largest = format.Magnitude(operation.result.bits) == format.largest();
  if (is_largest && std::abs(exact) - std::abs(result) >= UlpAt(type, result) / 2) {
    found.losses.Add(Loss::kSaturated);
    return found;
  }
  const bool underflows = FunctionIn(operation).never_zero && std::isfinite(x[0]) && result == 0;
  if (error != 0 || underflows) found.losses.Add(Loss::kRounded);
  if (result == 0 && (error != 0 || underflows)) found.losses.Add(Loss::kFlushed);
  if (terms && terms->second != 0 && exact != 0) {
    if (result == terms->first) found.losses.Add(Loss::kAbsorbed);
    found.cancelled_bits = std::max(std::ilogb(terms->first) - std::ilogb(exact), 0);
    if (2 * found.cancelled_bits > format.fraction_bits + 1) found.losses.Add(Loss::kCancelled);
  }
  return found;
}

}  // namespace

std::array<double, 3> OperandValues(const Operation& operation) {
  std::array<double, 3> values{};
  for (size_t i = 0; i < values.size() && operation.operands[i].type != DType::kOpaque; ++i) {
    values[i] = num::ToDouble(operation.operands[i].type, operation.operands[i].bits);
  }
  return values;
}

std::optional<double> ExactResult(const Operation& operation, const std::array<double, 3>& x) {
  if (const auto terms = TermsOf(operation, x)) return terms->first + terms->second;
  if (operation.kind == Operation::Kind::kConvert) {
    // From a float type to itself, rounding to a whole number is the very purpose.
    if (operation.operands[0].type == operation.result.type) return std::nullopt;
    return operation.operands[1].type == DType::kOpaque ? x[0] : x[0] * x[1];
  }
  const auto exact = FunctionIn(operation).exact;
  return exact != nullptr ? std::optional(exact(x[0], x[1])) : std::nullopt;
}

Assessment Assess(const Operation& operation, isa::ScalarOperand scalar) {
  if (IsFloat(operation.result.type)) return AssessFloat(operation, OperandValues(operation), scalar);
  if (IsFloat(operation.operands[0].type)) return AssessCastToInteger(operation, OperandValues(operation)[0]);
  return AssessIntegers(operation);
}

double InUlps(Operation::Value result, double error) {
  return error == 0 ? 0 : error / UlpAt(result.type, num::ToDouble(result.type, result.bits) - error);
}

InnerOperation Summarise(const Operation& operation, const Assessment& assessment) {
  InnerOperation inner{.name = std::string(operation.name()),
                       .result = {operation.result.type, operation.result.bits},
                       .losses = assessment.losses};
  for (const Operation::Value operand : operation.operands) {
    if (operand.type != DType::kOpaque)
      inner.operands.push_back({operand.type, operand.bits & num::AllBits(operand.type)});
  }
  if (assessment.error) inner.error_ulps = InUlps(operation.result, *assessment.error);
  return inner;
}

}  // namespace trace

std::string_view Name(Loss loss) { return trace::kLossSpellings[static_cast<size_t>(loss)].name; }

LossSet LossSet::Parse(std::string_view list) {
  LossSet losses;
  for (;;) {
    const std::string_view word = list.substr(0, list.find(','));
    const auto* found = std::ranges::find_if(trace::kLossSpellings, [&](const trace::LossSpelling& known) {
      return word == known.name || word == known.word;
    });
    if (found == trace::kLossSpellings.end()) {
      std::vector<std::string> words;
      words.reserve(kLossCount);
      for (const trace::LossSpelling& known : trace::kLossSpellings) words.emplace_back(known.word);
      Fail("cannot trap '{}'; choose among {}", Printable(word), ListNames(words));
    }
    losses.Add(static_cast<Loss>(found - trace::kLossSpellings.begin()));
    if (word.size() == list.size()) return losses;
    list.remove_prefix(word.size() + 1);
  }
}

std::vector<std::string_view> LossSet::Names() const {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < kLossCount; ++i) {
    if (bits_[i]) names.push_back(Name(static_cast<Loss>(i)));
  }
  return names;
}

}  // namespace ascsim
