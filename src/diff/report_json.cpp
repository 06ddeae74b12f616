// The report for programs. Fields may be added; none is renamed or removed.
#include <nlohmann/json.hpp>

#include "ascsim/diff.h"
#include "ascsim/version.h"
#include "diff/wording.h"

namespace ascsim {
namespace diff {
namespace {

using Json = nlohmann::ordered_json;

Json IndexJson(const Shape& shape, uint64_t position) { return Json::parse(FormatIndex(shape, position)); }

Json VerdictJson(const Verdict& verdict) {
  return {{"rule", verdict.rule}, {"passed", verdict.passed}, {"detail", verdict.detail}};
}

template <class Item, class Convert>
Json ListJson(const Item& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json CauseJson(const RangeCause& cause) {
  return {{"site", cause.site}, {"instruction", cause.instruction}, {"behaviour", cause.behaviour}};
}

// Values are strings, as JSON has no NaN and its readers round large integers.
Json MismatchJson(const TensorDiff& diff, const Mismatch& mismatch) {
  return {{"index", IndexJson(diff.shape, mismatch.position)},
          {"position", mismatch.position},
          {"expected", FormatValue(diff.dtype, mismatch.expected)},
          {"actual", FormatValue(diff.dtype, mismatch.actual)},
          {"expected_bits", FormatBits(diff.dtype, mismatch.expected)},
          {"actual_bits", FormatBits(diff.dtype, mismatch.actual)},
          {"ulps", mismatch.ulps ? Json(*mismatch.ulps) : Json()},
          {"range", mismatch.range ? Json::array({FormatValue(diff.dtype, mismatch.range->first),
                                                  FormatValue(diff.dtype, mismatch.range->second)})
                                   : Json()},
          {"causes", ListJson(mismatch.causes, CauseJson)},
          {"certain_fault", mismatch.is_certain_fault}};
}

Json RangeSummaryJson(const RangeSummary& ranges) {
  return {{"exact", ranges.exact},
          {"median_ulps", ranges.median_ulps},
          {"most_ulps", ranges.most_ulps},
          {"too_wide", ranges.too_wide},
          {"too_wide_from", ListJson(ranges.too_wide_from, CauseJson)},
          {"estimated", ranges.estimated},
          {"estimated_from", ListJson(ranges.estimated_from, CauseJson)}};
}

Json AccuracyJson(const Accuracy& accuracy, const Shape& shape) {
  return {{"verdict", accuracy.verdict ? VerdictJson(*accuracy.verdict) : Json()},
          {"max_ulps", accuracy.max_ulps},
          {"mean_ulps", accuracy.mean_ulps},
          {"bias_ulps", accuracy.bias_ulps},
          {"magnitude_bias_ulps", accuracy.magnitude_bias_ulps},
          {"max_abs_error", accuracy.max_abs_error},
          {"rmse", accuracy.rmse},
          {"mere", accuracy.mere},
          {"mare", accuracy.mare},
          {"small_value_errors", accuracy.small_value_errors},
          {"non_finite", accuracy.non_finite},
          {"worst_index", IndexJson(shape, accuracy.worst_position)},
          {"standards", ListJson(accuracy.standards, VerdictJson)}};
}

Json OutputJson(const CaseDiff& owner, const TensorDiff& diff) {
  Json json = {{"name", diff.name},
               {"passed", diff.passed()},
               {"outcome", Name(diff.outcome)},
               {"summary", Headline(diff)},
               {"source", diff.source}};
  if (!diff.problem.empty()) {
    json["problem"] = diff.problem;
    return json;
  }
  if (diff.is_of_parts) json["complex_parts"] = true;
  json.update(Json{{"dtype", Name(diff.dtype)},
                   {"shape", diff.shape},
                   {"verdict", VerdictJson(diff.verdict)},
                   {"compared", diff.compared},
                   {"different", diff.different},
                   {"beyond", diff.beyond},
                   {"non_finite", diff.non_finite},
                   {"certain_faults", diff.certain_faults},
                   {"nan_payloads", diff.nan_payloads},
                   {"padding_bytes", diff.padding_bytes},
                   {"undefined_bytes", diff.undefined_bytes},
                   {"max_ulps", diff.max_ulps},
                   {"max_abs_error", diff.max_abs_error},
                   {"max_rel_error", diff.max_rel_error}});
  if (diff.ranges) json["ranges"] = RangeSummaryJson(*diff.ranges);
  json["histogram"] = ListJson(diff.histogram, [](const HistogramBin& bin) {
    return Json{{"least_ulps", bin.least_ulps}, {"most_ulps", bin.most_ulps}, {"count", bin.count}};
  });
  json["first"] = ListJson(diff.first, [&](const Mismatch& mismatch) { return MismatchJson(diff, mismatch); });
  json["worst"] = diff.worst ? MismatchJson(diff, *diff.worst) : Json();
  json["patterns"] = ListJson(diff.patterns, [](const Pattern& pattern) {
    return Json{{"name", pattern.name}, {"text", pattern.text}};
  });
  json["writers"] = ListJson(diff.writers, [](const WriterCount& writer) {
    return Json{{"core", writer.core}, {"site", writer.site}, {"count", writer.count}};
  });
  if (diff.expected_accuracy && diff.actual_accuracy) {
    json["accuracy"] = {{"expected", AccuracyJson(*diff.expected_accuracy, diff.shape)},
                        {"actual", AccuracyJson(*diff.actual_accuracy, diff.shape)}};
  }
  if (const std::string command = ExplainCommand(owner, diff); !command.empty()) json["explain"] = command;
  return json;
}

Json CaseJson(const CaseDiff& diff) {
  Json json = {{"name", diff.name},         {"passed", diff.passed()},   {"status", static_cast<int>(diff.status())},
               {"summary", Headline(diff)}, {"blame", Name(diff.blame)}, {"assumed", diff.assumed},
               {"notes", diff.notes}};
  if (!diff.error.empty()) json["error"] = diff.error;
  if (diff.updated) json["updated"] = true;
  json["outputs"] = ListJson(diff.outputs, [&](const TensorDiff& output) { return OutputJson(diff, output); });
  return json;
}

}  // namespace
}  // namespace diff

std::string JsonReport(std::span<const CaseDiff> cases) {
  const diff::Json report = {{"format", 1},
                             {"ascsim", Version()},
                             {"passed", StatusOf(cases) == ExitStatus::kSuccess},
                             {"cases", diff::ListJson(cases, diff::CaseJson)}};
  return report.dump(2, ' ', false, diff::Json::error_handler_t::replace) + '\n';
}

}  // namespace ascsim
