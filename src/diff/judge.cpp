#include "diff/judge.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.h"
#include "numerics/elements.h"

namespace ascsim::diff {
namespace {

using Kind = Rule::Kind;

[[noreturn]] void FailWithoutTolerance(DType type) {
  FailWithout(type, "tolerance under this rule; compare it with the rule exact, or give limits of your own");
}

// The vendor sets no limits for float64, which gets those of float32.
constexpr double ByType(DType type, double float16, double bfloat16, double float32) {
  if (type == DType::kFloat16) return float16;
  if (type == DType::kBfloat16) return bfloat16;
  if (type == DType::kFloat32 || type == DType::kFloat64) return float32;
  FailWithoutTolerance(type);
}

constexpr double MereLimit(DType type) { return ByType(type, 0x1p-10, 0x1p-7, 0x1p-13); }
constexpr double TtkCloseLimit(DType type) { return ByType(type, 1e-3, 1e-3, 1e-4); }
constexpr double MixedCap(DType type) { return ByType(type, 0.1, 1, 0.01); }
constexpr double kMixedCapUlps = 32;
constexpr double kMsopstLimit = 0.01;

constexpr double DoubleLimit(Kind kind) {
  return kind == Kind::kDoubleHundredth ? 1e-2 : kind == Kind::kDoubleThousandth ? 1e-3 : 1e-4;
}

bool CountsEveryBit(const Rule& rule) {
  return rule.kind == Kind::kExact || rule.kind == Kind::kBits || rule.kind == Kind::kModel;
}

}  // namespace

Rule RuleFor(const Rule& rule, DType type) {
  if (rule.kind == Kind::kScaled) Fail("rule scaled judges a tensor against its reference, so it is for --accuracy");
  if (CountsEveryBit(rule)) return rule;
  if (type == DType::kBool || type == DType::kOpaque) return {};
  const bool needs_limits = rule.kind == Kind::kMereMare || rule.kind == Kind::kMixed || rule.kind == Kind::kTtkClose ||
                            rule.kind == Kind::kMsprobeAbs || rule.kind == Kind::kMsprobeUlp ||
                            rule.kind == Kind::kSmallValue;
  if (needs_limits && num::IsTinyFloat(type)) FailWithoutTolerance(type);
  return rule.kind == Kind::kTolerance || IsFloat(type) != (rule.kind == Kind::kQuant) ? rule : Rule();
}

double VendorRelativeError(const Deviation& deviation) {
  return deviation.error == 0 ? 0 : deviation.error / (std::abs(deviation.expected) + 1e-7);
}

bool IsSmallValueError(DType type, const Deviation& deviation) {
  if (!IsFloat(type)) type = DType::kFloat32;  // An integer has no limits of its own.
  return std::abs(deviation.expected) < ByType(type, 0x1p-11, 0x1p-8, 0x1p-14) &&
         deviation.error > ByType(type, 0x1p-16, 0x1p-16, 0x1p-30);
}

Verdict JudgeByReference(const Rule& rule, const Accuracy& expected, const Accuracy& actual) {
  if (actual.non_finite > 0) {
    return {FormatRule(rule), false,
            fmt::format("{} differ from the reference by a NaN or an infinity", actual.non_finite)};
  }
  if (rule.kind == Kind::kSmallValue) {
    return {FormatRule(rule), actual.small_value_errors <= 2 * expected.small_value_errors,
            fmt::format("{} small values are wrong, against {} in the expected tensor (limit twice as many)",
                        actual.small_value_errors, expected.small_value_errors)};
  }
  const double max_limit = rule.kind == Kind::kRatioL0 ? 10 : rule.kind == Kind::kRatioL1 ? 5 : 2;
  const double mean_limit = rule.kind == Kind::kRatioL0 ? 2 : rule.kind == Kind::kRatioL1 ? 1.5 : 1.2;
  const auto ratio = [&](double Accuracy::*error) { return actual.*error == 0 ? 0 : actual.*error / expected.*error; };
  const double mare = ratio(&Accuracy::mare);
  const double mere = ratio(&Accuracy::mere);
  const double rmse = ratio(&Accuracy::rmse);
  return {
      FormatRule(rule), mare <= max_limit && mere <= mean_limit && rmse <= mean_limit,
      fmt::format("errors as multiples of the expected tensor's: MARE {:.3g} (limit {}), MERE {:.3g} and RMSE {:.3g} "
                  "(limit {})",
                  mare, max_limit, mere, rmse, mean_limit)};
}

bool Judge::Add(const Deviation& deviation) {
  const bool beyond = deviation.non_finite || IsBeyond(deviation);
  non_finite_ += deviation.non_finite;
  beyond_ += beyond;
  return beyond;
}

bool Judge::IsBeyond(const Deviation& deviation) {
  if (CountsEveryBit(rule_)) return !deviation.same;
  const double error = deviation.error;
  const double size = std::abs(deviation.expected);
  if (error == 0) return false;
  switch (rule_.kind) {
    case Kind::kTolerance: {
      const bool by_ulps = rule_.ulps != 0 || (rule_.rtol == 0 && rule_.atol == 0);
      return !(by_ulps && deviation.ulps <= rule_.ulps) && error > rule_.atol + rule_.rtol * size;
    }
    case Kind::kDoubleHundredth:
    case Kind::kDoubleThousandth:
    case Kind::kDoubleTenThousandth: return error >= DoubleLimit(rule_.kind) * size;
    case Kind::kMereMare: {
      const double relative = VendorRelativeError(deviation);
      sum_ += relative;
      max_ = std::max(max_, relative);
      return relative >= 10 * MereLimit(type_);
    }
    case Kind::kMixed: {
      const bool gross = error > MixedCap(type_) && error > kMixedCapUlps * UlpAt(type_, size);
      gross_ += gross;
      return gross || error > ByType(type_, 0x1p-9, 0x1p-6, 0x1p-16) + ByType(type_, 0x1p-9, 0x1p-6, 0x1p-10) * size;
    }
    case Kind::kTtkClose: return error > 1e-8 + TtkCloseLimit(type_) * size;
    case Kind::kQuant: return error > 1;
    case Kind::kMsprobeAbs:
      if (size <= ByType(type_, 0x1p-10, 0x1p-10, 0x1p-20)) return error > ByType(type_, 0x1p-16, 1e-16, 0x1p-30);
      return error > ByType(type_, 0x1p-10, 0x1p-8, 0x1p-20) * size;
    case Kind::kMsprobeUlp: {
      const double ulps = error / UlpAt(type_, size == 0 ? 1 : size);
      sum_ += ulps;
      return ulps > ByType(type_, 1, 1, 32);
    }
    case Kind::kMsopst: {
      const double scale = std::max({size, std::abs(deviation.actual), 0x1p-14 / kMsopstLimit}) + 1e-9;
      const double measure = error < kMsopstLimit ? error : error / scale;
      gross_ += measure >= 0.1;
      return measure > kMsopstLimit;
    }
    default: return false;
  }
}

void Judge::AddToNorms(const Deviation& deviation) {
  if (!std::isfinite(deviation.expected) || !std::isfinite(deviation.actual)) return;
  const long double expected = deviation.expected;
  const long double actual = deviation.actual;
  dot_ += expected * actual;
  expected_norm_ += expected * expected;
  actual_norm_ += actual * actual;
}

Verdict Judge::Decide(uint64_t total) const {
  Verdict verdict = DecideFinite(total);
  if (non_finite_ > 0 && verdict.passed) {
    verdict.passed = false;
    verdict.detail = fmt::format("{} differ by a NaN or an infinity, which no rule allows", non_finite_);
  }
  return verdict;
}

Verdict Judge::DecideFinite(uint64_t total) const {
  const double elements = static_cast<double>(std::max<uint64_t>(total, 1));
  const double share = static_cast<double>(beyond_) / elements;
  const double mean = sum_ / elements;
  const std::string name = FormatRule(rule_);
  const auto shares = [&](double limit) {
    return fmt::format("{:.3g}% beyond the tolerance (limit {:.3g}%)", 100 * share, 100 * limit);
  };
  switch (rule_.kind) {
    case Kind::kTolerance: return {name, share <= rule_.share, rule_.share > 0 ? shares(rule_.share) : ""};
    case Kind::kDoubleHundredth:
    case Kind::kDoubleThousandth:
    case Kind::kDoubleTenThousandth: return {name, share < DoubleLimit(rule_.kind), shares(DoubleLimit(rule_.kind))};
    case Kind::kMereMare:
      return {name, mean < MereLimit(type_) && beyond_ == 0,
              fmt::format("MERE {:.3g} (limit {:.3g}), MARE {:.3g} (limit {:.3g})", mean, MereLimit(type_), max_,
                          10 * MereLimit(type_))};
    case Kind::kMixed:
      return {name, share <= 0.01 && gross_ == 0,
              fmt::format("{}, {} past both {} and {} ULP", shares(0.01), gross_, MixedCap(type_), kMixedCapUlps)};
    case Kind::kTtkClose: return {name, share <= TtkCloseLimit(type_), shares(TtkCloseLimit(type_))};
    case Kind::kCosine: {
      const long double norms = std::sqrt(expected_norm_) * std::sqrt(actual_norm_);
      const auto cosine = static_cast<double>(norms > 0 ? dot_ / norms : expected_norm_ == actual_norm_);
      return {name, cosine >= 0.99, fmt::format("cosine {:.6f} (at least 0.99)", cosine)};
    }
    case Kind::kMsprobeUlp:
      if (BitWidth(type_) == 16) return {name, share < 0.001, shares(0.001)};
      return {name, mean < 64 || share < 0.05, fmt::format("mean {:.3g} ULP (limit 64), or {}", mean, shares(0.05))};
    case Kind::kMsopst:
      return {name, share <= 0.05 && gross_ == 0, fmt::format("{}, {} at 0.1 or more", shares(0.05), gross_)};
    case Kind::kQuant:
    case Kind::kMsprobeAbs: return {name, beyond_ == 0, shares(0)};
    default: return {name, beyond_ == 0, ""};
  }
}

}  // namespace ascsim::diff
