// A tensor against a higher-precision reference.
#include "diff/accuracy.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "diff/judge.h"
#include "diff/scaled_judge.h"
#include "numerics/elements.h"
#include "tensor/parts.h"

namespace ascsim {
namespace diff {
namespace {

std::vector<Rule> StandardsFor(DType type) {
  using enum Rule::Kind;
  if (type == DType::kBool) return {};
  if (!IsFloat(type)) return {{kExact}, {kQuant}};
  if (num::IsTinyFloat(type)) return {{kCosine}};  // The others have no limits for these.
  // The vendor pairs two of its three "double" levels with each width.
  const bool narrow = BitWidth(type) == 16;
  return {{kMixed},
          {kMereMare},
          {narrow ? kDoubleHundredth : kDoubleThousandth},
          {narrow ? kDoubleThousandth : kDoubleTenThousandth},
          {kTtkClose},
          {kCosine},
          {kMsprobeAbs},
          {kMsprobeUlp},
          {kMsopst}};
}

Rule DecidingRule(const AccuracyCheck& check, DType type, DType reference_type) {
  using enum Rule::Kind;
  // An integer has to be rounded only if its reference is a float.
  const bool is_rounded = IsFloat(type) || (IsFloat(reference_type) && type != DType::kBool && type != DType::kOpaque);
  const Rule usual{is_rounded ? kScaled : kExact};
  if (!check.rule || check.rule->kind == kScaled) return usual;
  if (NeedsReference(*check.rule)) {
    Fail("rule {} weighs two tensors against a reference, and cannot judge the accuracy of one",
         FormatRule(*check.rule));
  }
  return RuleFor(*check.rule, type).kind == check.rule->kind ? *check.rule : usual;
}

// Sums in the fields that become means.
void Accumulate(DType type, uint64_t position, const Deviation& deviation, Accuracy& sums) {
  if (deviation.non_finite && sums.non_finite++ == 0) sums.worst_position = position;
  if (deviation.error == 0) return;
  const double ulps = deviation.error / UlpAt(type, deviation.expected);
  if (ulps > sums.max_ulps && sums.non_finite == 0) sums.worst_position = position;
  sums.max_ulps = std::max(sums.max_ulps, ulps);
  sums.mean_ulps += ulps;
  sums.bias_ulps += deviation.actual > deviation.expected ? ulps : -ulps;
  sums.magnitude_bias_ulps += std::abs(deviation.actual) > std::abs(deviation.expected) ? ulps : -ulps;
  sums.max_abs_error = std::max(sums.max_abs_error, deviation.error);
  sums.rmse += deviation.error * deviation.error;
  const double relative = VendorRelativeError(deviation);
  sums.mere += relative;
  sums.mare = std::max(sums.mare, relative);
  sums.small_value_errors += !num::IsTinyFloat(type) && IsSmallValueError(type, deviation);
}

}  // namespace

Accuracy MeasureCovered(const Tensor& tensor, const Tensor& reference, const AccuracyCheck& check,
                        const Coverage& coverage) {
  if (tensor.shape() != reference.shape()) {
    Fail("the reference has shape {}, not {}", FormatShape(reference.shape()), FormatShape(tensor.shape()));
  }
  if (IsComplex(reference.dtype())) Fail("the reference is complex, and the tensor is {}", Name(tensor.dtype()));
  const DType type = tensor.dtype();
  std::vector<Judge> judges;
  for (const Rule& standard : StandardsFor(type)) judges.emplace_back(standard, type);
  const Rule rule = check.decides ? DecidingRule(check, type, reference.dtype()) : Rule();
  if (rule.kind == Rule::Kind::kModel)
    Fail("rule model is for a device against a case; against a reference, use scaled");
  std::optional<ScaledJudge> scaled;
  if (rule.kind == Rule::Kind::kScaled) {
    scaled.emplace(type, tensor.shape(), TypicalMagnitude(reference, coverage));
  } else if (check.decides) {
    judges.emplace_back(rule, type);
  }

  Accuracy accuracy;
  for (const PositionRange& range : coverage.ranges) {
    for (uint64_t i = range.begin; i < range.end; ++i) {
      const Deviation deviation = DeviateFromReference(reference.dtype(), reference.Bits(i), type, tensor.Bits(i));
      Accumulate(type, i, deviation, accuracy);
      if (scaled) scaled->Add(i, deviation);
      for (Judge& judge : judges) {
        judge.Add(deviation);
        if (judge.NeedsNorms()) judge.AddToNorms(deviation);
      }
    }
  }
  const auto count = static_cast<double>(std::max<uint64_t>(coverage.count, 1));
  for (double* sum :
       {&accuracy.mean_ulps, &accuracy.bias_ulps, &accuracy.magnitude_bias_ulps, &accuracy.rmse, &accuracy.mere}) {
    *sum /= count;
  }
  accuracy.rmse = std::sqrt(accuracy.rmse);
  for (const Judge& judge : judges) accuracy.standards.push_back(judge.Decide(coverage.count));
  if (scaled) {
    accuracy.verdict = scaled->Decide();
  } else if (check.decides) {
    accuracy.verdict = accuracy.standards.back();
    accuracy.standards.pop_back();
  }
  if (check.decides && coverage.count == 0 && tensor.size() > 0) {
    accuracy.verdict = {FormatRule(rule), false, "no element was compared, as all are padding or undefined"};
  }
  return accuracy;
}

}  // namespace diff

Accuracy MeasureAccuracy(const Tensor& tensor, const Tensor& reference, const AccuracyCheck& check) {
  const Tensor parts = PartsOf(tensor);
  return diff::MeasureCovered(parts, PartsOf(reference), check, diff::Coverage(parts, {}, {}));
}

}  // namespace ascsim
