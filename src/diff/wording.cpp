#include "diff/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "numerics/elements.h"

namespace ascsim {

std::string_view Name(Outcome outcome) {
  constexpr std::array kNames = {"identical", "accepted", "inaccurate", "undefined",
                                 "different", "missing",  "unreadable"};
  return kNames.at(static_cast<size_t>(outcome));
}

std::string_view Name(Blame blame) {
  constexpr std::array kNames = {"none", "possible-model-error", "certain-fault", "changed", "model-corrected"};
  return kNames.at(static_cast<size_t>(blame));
}

namespace diff {
namespace {

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Differences(const TensorDiff& diff) {
  std::string counts = fmt::format("{} of {} differ{}", diff.different, Counted(diff.compared, "element"),
                                   diff.different == 1 ? "s" : "");
  if (diff.non_finite > 0) return fmt::format("{}, {} by a NaN or an infinity", counts, diff.non_finite);
  if (diff.different == 0) return counts;
  if (diff.max_ulps == 0) return counts + ", in the sign of a zero or the bits of a NaN";
  return fmt::format("{}, by {}{}{}", counts, diff.max_ulps == 1 ? "" : "up to ", diff.max_ulps,
                     IsFloat(diff.dtype) ? " ULP" : "");
}

std::string Evidence(const CaseDiff& diff) {
  const std::string assumed = fmt::format("{}", fmt::join(diff.assumed, ", "));
  switch (diff.blame) {
    case Blame::kPossibleModelError: {
      const auto leaves_range = [](const TensorDiff& output) { return output.ranges && output.beyond > 0; };
      if (std::ranges::none_of(diff.outputs, leaves_range))
        return "possible model error: the case relies on assumed behaviour: " + assumed;
      return "a fault, unless the device goes beyond what is assumed of: " + assumed;
    }
    case Blame::kCertainFault:
      return assumed.empty() ? "certain fault: the case relies only on documented or measured behaviour"
                             : "certain fault: elements fail that no assumed behaviour reaches";
    case Blame::kChanged: return "the simulator wrote both sides, so the sources, the inputs or the simulator changed";
    case Blame::kCorrected:
      return "a correction of ascsim's model changes this case, so the kernel need not be at fault";
    case Blame::kNone: break;
  }
  return assumed.empty() ? "" : "the case relies on assumed behaviour: " + assumed;
}

std::string WritersOf(const TensorDiff& diff) {
  constexpr size_t kMostWriters = 4;
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(diff.writers.size(), kMostWriters); ++i) {
    const WriterCount& writer = diff.writers[i];
    parts.push_back(fmt::format("{} on {} ({})", writer.site, writer.core, Counted(writer.count, "element")));
  }
  if (diff.writers.size() > kMostWriters)
    parts.push_back(fmt::format("and {} more", diff.writers.size() - kMostWriters));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string ListCauses(const std::vector<RangeCause>& causes) {
  constexpr size_t kMostCauses = 6;
  std::vector<std::string> parts;
  for (const RangeCause& cause : causes) {
    if (std::ranges::count(parts, Describe(cause)) == 0) parts.push_back(Describe(cause));
  }
  if (parts.size() > kMostCauses) {
    parts[kMostCauses] = fmt::format("and {} more", parts.size() - kMostCauses);
    parts.resize(kMostCauses + 1);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

// The end of a headline.
std::string TooWide(std::span<const TensorDiff> outputs) {
  uint64_t count = 0;
  std::vector<RangeCause> lines;
  for (const TensorDiff& output : outputs) {
    if (!output.ranges) continue;
    count += output.ranges->too_wide;
    lines.insert(lines.end(), output.ranges->too_wide_from.begin(), output.ranges->too_wide_from.end());
  }
  if (count == 0) return "";
  return fmt::format("; {} not tested, as {} too wide from {}", Counted(count, "element"),
                     count == 1 ? "its range is" : "their ranges are", ListCauses(lines));
}

std::string RangesOf(const TensorDiff& diff, const RangeSummary& ranges) {
  std::string exact = fmt::format("{} of {} exact", ranges.exact, diff.compared);
  if (ranges.exact == diff.compared) return exact;
  const char* unit = IsFloat(diff.dtype) ? " ULP" : "";
  return fmt::format("{}; the rest are {}{} wide at the median, and at most {}{}", exact, ranges.median_ulps, unit,
                     ranges.most_ulps, unit);
}

std::string RangeOf(DType type, const Mismatch& mismatch) {
  if (!mismatch.range) return "one value";
  if (IsNan(type, mismatch.range->first)) return "any value";
  return fmt::format("{} to {}", FormatValue(type, mismatch.range->first), FormatValue(type, mismatch.range->second));
}

std::string WithDetail(std::string_view head, const Verdict& verdict) {
  return verdict.detail.empty() ? std::string(head) : fmt::format("{}: {}", head, verdict.detail);
}

std::string Judged(const Verdict& verdict) { return WithDetail(verdict.passed ? "pass" : "FAIL", verdict); }

std::vector<std::string> AccuracyColumn(std::string title, const Accuracy& accuracy, const Shape& shape,
                                        bool in_detail) {
  const std::string worst = " at " + FormatIndex(shape, accuracy.worst_position);
  std::vector<std::string> column = {
      std::move(title),
      accuracy.verdict ? fmt::format("{} ({})", accuracy.passed() ? "pass" : "FAIL", accuracy.verdict->rule)
                       : "not judged",
      fmt::format("{:.3f} ULP{}", accuracy.max_ulps, accuracy.non_finite == 0 && accuracy.max_ulps > 0 ? worst : ""),
      fmt::format("{:.3f} ULP", accuracy.mean_ulps),
      fmt::format("{:+.3f} ULP, in magnitude {:+.3f}", accuracy.bias_ulps, accuracy.magnitude_bias_ulps),
      fmt::format("{:.3g}, RMSE {:.3g}", accuracy.max_abs_error, accuracy.rmse),
      accuracy.non_finite == 0 ? "0" : fmt::format("{}, the first{}", accuracy.non_finite, worst)};
  for (const Verdict& standard : accuracy.standards) {
    column.push_back(in_detail ? Judged(standard) : standard.passed ? "pass" : "FAIL");
  }
  return column;
}

std::string OutcomeOf(const TensorDiff& diff) {
  switch (diff.outcome) {
    case Outcome::kIdentical: return fmt::format("identical, 0 of {} differ", Counted(diff.compared, "element"));
    case Outcome::kAccepted:
      if (diff.different == 0) return fmt::format("equal but for the bits of {}", Counted(diff.nan_payloads, "NaN"));
      return fmt::format("{}, within rule {}", Differences(diff), diff.verdict.rule);
    case Outcome::kInaccurate:
      if (diff.expected_accuracy && !diff.expected_accuracy->passed())
        return "the golden fails against its own reference";
      return "too far from the reference";
    case Outcome::kUndefined: return fmt::format("the golden has {}", Counted(diff.undefined_bytes, "undefined byte"));
    case Outcome::kDifferent:
      if (!diff.problem.empty()) return "not the same tensor";
      return fmt::format("{} (rule {})", Differences(diff), diff.verdict.rule);
    case Outcome::kMissing: return "missing";
    case Outcome::kUnreadable: break;
  }
  return "unreadable";
}

std::string OutcomeOf(const CaseDiff& diff) {
  if (diff.outputs.empty()) return "no outputs";
  const TensorDiff& worst = *std::ranges::max_element(diff.outputs, {}, &TensorDiff::outcome);
  const size_t total = diff.outputs.size();
  if (total == 1 && diff.name.ends_with(worst.name)) return OutcomeOf(worst);
  if (total > 1 && worst.outcome == Outcome::kIdentical) return fmt::format("all {} outputs are identical", total);
  std::string headline = fmt::format("{}: {}", worst.name, OutcomeOf(worst));
  if (total == 1) return headline;
  const auto passing = static_cast<size_t>(std::ranges::count_if(diff.outputs, &TensorDiff::passed));
  return fmt::format("{}; {} of {} outputs pass", headline, passing, total);
}

}  // namespace

std::string_view StatusWord(const CaseDiff& diff) {
  return diff.passed() ? "PASS" : diff.status() == ExitStatus::kDiffers ? "FAIL" : "ERROR";
}

std::string_view StatusWord(const TensorDiff& diff) {
  return diff.passed() ? "PASS" : diff.outcome == Outcome::kUnreadable ? "ERROR" : "FAIL";
}

std::string Headline(const TensorDiff& diff) { return OutcomeOf(diff) + TooWide({&diff, 1}); }

std::string Headline(const CaseDiff& diff) {
  if (!diff.error.empty()) return diff.error.substr(0, diff.error.find('\n'));
  return OutcomeOf(diff) + TooWide(diff.outputs);
}

std::vector<Fact> FactsOf(const CaseDiff& diff) {
  std::vector<Fact> facts;
  if (const std::string evidence = Evidence(diff); !evidence.empty()) facts.push_back({"evidence", evidence});
  if (diff.updated) facts.push_back({"updated", "the case now holds the new results"});
  for (const std::string& note : diff.notes) facts.push_back({"note", note});
  return facts;
}

std::vector<Fact> FactsOf(const TensorDiff& diff) {
  if (!diff.problem.empty()) return {{"cause", diff.problem}};
  std::vector<Fact> facts;
  const auto add = [&](bool applies, const char* label, std::string text) {
    if (applies) facts.push_back({label, std::move(text)});
  };
  add(true, "tensor",
      fmt::format("{} {}{}{}", Name(diff.dtype), FormatShape(diff.shape),
                  diff.is_of_parts ? ", the real and imaginary parts of complex numbers" : "",
                  diff.source.empty() ? "" : ", from " + diff.source));
  add(true, "rule", WithDetail(diff.verdict.rule, diff.verdict));
  if (diff.ranges) {
    add(true, "ranges", RangesOf(diff, *diff.ranges));
    add(diff.ranges->estimated > 0, "estimated",
        fmt::format("the ranges of up to {} are estimates, from {}", Counted(diff.ranges->estimated, "element"),
                    ListCauses(diff.ranges->estimated_from)));
  }
  if (diff.different > 0) {
    const double percent = 100.0 * static_cast<double>(diff.different) / static_cast<double>(diff.compared);
    const bool tolerant = diff.verdict.rule != "exact" && diff.verdict.rule != "bits";
    add(true, "different",
        fmt::format("{} ({:.3g}%){}", diff.different, percent,
                    tolerant ? fmt::format(", of which {} {}", diff.beyond,
                                           diff.ranges ? "out of range" : "beyond the tolerance")
                             : ""));
  }
  add(diff.ranges && diff.certain_faults > 0, "certain",
      Counted(diff.certain_faults, "fault") + ", in elements that no assumed behaviour reaches");
  add(diff.max_ulps > 0, "largest",
      fmt::format("{} ULP, absolute {:.6g}, relative {:.3g}", diff.max_ulps, diff.max_abs_error, diff.max_rel_error));
  if (diff.worst) {
    add(diff.different > 1, "worst",
        fmt::format("{} is {}, not {}", FormatIndex(diff.shape, diff.worst->position),
                    FormatValue(diff.dtype, diff.worst->actual), FormatValue(diff.dtype, diff.worst->expected)));
    add(!diff.passed() && !diff.worst->causes.empty(), "its range",
        fmt::format("{}, {} {}", RangeOf(diff.dtype, *diff.worst),
                    diff.worst->range ? "widened by" : "although it follows", ListCauses(diff.worst->causes)));
  }
  for (const Pattern& pattern : diff.patterns) add(true, "pattern", pattern.text);
  add(!diff.writers.empty(), "written by", WritersOf(diff));
  add(diff.nan_payloads > 0, "NaNs",
      fmt::format("{} with other bits, which only the rule bits counts", diff.nan_payloads));
  add(diff.padding_bytes > 0, "padding", Counted(diff.padding_bytes, "byte") + ", not compared");
  add(diff.undefined_bytes > 0, "undefined",
      fmt::format("{} of the golden, from {}; make the kernel define them, or declare them as padding",
                  Counted(diff.undefined_bytes, "byte"), FormatIndex(diff.shape, diff.first_undefined)));
  const auto add_inaccuracy = [&](const std::optional<Accuracy>& accuracy, std::string_view subject) {
    if (!accuracy || !accuracy->verdict) return;
    add(!accuracy->passed(), "accuracy",
        WithDetail(fmt::format("{} under rule {}", subject, accuracy->verdict->rule), *accuracy->verdict));
  };
  add_inaccuracy(diff.expected_accuracy, "the golden fails against its own reference");
  if (diff.different > 0) add_inaccuracy(diff.actual_accuracy, "the actual tensor fails against the reference");
  return facts;
}

Table MismatchTable(const TensorDiff& diff) {
  if (diff.first.empty()) return {};
  Table table = {{"index", "expected", "bits", "actual", "bits", "ULP"}};
  if (diff.ranges) table.back().insert(table.back().end(), {"range", ""});
  for (const Mismatch& mismatch : diff.first) {
    table.push_back({FormatIndex(diff.shape, mismatch.position), FormatValue(diff.dtype, mismatch.expected),
                     FormatBits(diff.dtype, mismatch.expected), FormatValue(diff.dtype, mismatch.actual),
                     FormatBits(diff.dtype, mismatch.actual), mismatch.ulps ? std::to_string(*mismatch.ulps) : "-"});
    if (diff.ranges)
      table.back().insert(table.back().end(),
                          {RangeOf(diff.dtype, mismatch), mismatch.is_certain_fault ? "certain fault" : ""});
  }
  return table;
}

Table AccuracyTable(const TensorDiff& diff) {
  if (!diff.expected_accuracy || !diff.actual_accuracy) return {};
  const bool same = diff.different == 0;
  Table columns = {{"", "verdict", "largest error", "mean error", "bias", "absolute error", "NaN or infinity"}};
  for (const Verdict& standard : diff.actual_accuracy->standards) columns.front().push_back(standard.rule);
  if (!same) columns.push_back(AccuracyColumn("expected", *diff.expected_accuracy, diff.shape, false));
  columns.push_back(AccuracyColumn(same ? "expected and actual" : "actual", *diff.actual_accuracy, diff.shape, true));
  Table table(columns.front().size());
  for (const std::vector<std::string>& column : columns) {
    for (size_t row = 0; row < table.size(); ++row) table[row].push_back(column.at(row));
  }
  return table;
}

std::vector<Bar> BarsOf(const TensorDiff& diff) {
  std::vector<Bar> bars;
  for (const HistogramBin& bin : diff.histogram) {
    if (bars.empty() && bin.count == 0) continue;
    bars.push_back({bin.least_ulps == bin.most_ulps ? std::to_string(bin.least_ulps)
                    : bin.most_ulps == UINT64_MAX   ? fmt::format("over {}", bin.least_ulps - 1)
                                                    : fmt::format("{} to {}", bin.least_ulps, bin.most_ulps),
                    bin.count});
  }
  while (!bars.empty() && bars.back().count == 0) bars.pop_back();
  if (diff.non_finite > 0) bars.push_back({"NaN or Inf", diff.non_finite});
  return bars;
}

std::string ExplainCommand(const CaseDiff& diff, const TensorDiff& output) {
  if (diff.case_folder.empty() || output.passed()) return {};
  uint64_t position = output.first_undefined;
  if (output.outcome == Outcome::kDifferent && output.worst) {
    position = output.worst->position;
  } else if (output.outcome == Outcome::kInaccurate && output.expected_accuracy && output.actual_accuracy) {
    position = (output.expected_accuracy->passed() ? output.actual_accuracy : output.expected_accuracy)->worst_position;
  } else if (output.outcome != Outcome::kUndefined) {
    return {};
  }
  const Shape shape(output.shape.begin(), output.shape.end() - (output.is_of_parts ? 1 : 0));
  return fmt::format("ascsim explain {} {}", ShellWord(diff.case_folder.native()),
                     ShellWord(output.name + FormatIndex(shape, output.is_of_parts ? position / 2 : position)));
}

std::string PrintableLines(std::string_view text) {
  std::string lines;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines += Printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return lines + Printable(text);
}

std::string EscapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char c : PrintableLines(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

}  // namespace diff
}  // namespace ascsim
