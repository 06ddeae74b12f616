// One pass over the elements that differ, which feeds the verdict, the statistics and the patterns.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ascsim/diff.h"
#include "base/fail.h"
#include "diff/accuracy.h"
#include "diff/judge.h"
#include "diff/patterns.h"
#include "diff/range_summary.h"
#include "diff/scan.h"
#include "tensor/packed_ranges.h"
#include "tensor/parts.h"

namespace ascsim {
namespace diff {
namespace {

std::vector<HistogramBin> EmptyHistogram() {
  constexpr std::array<uint64_t, 10> kUpperEdges = {0, 1, 2, 4, 8, 16, 64, 256, 65536, UINT64_MAX};
  std::vector<HistogramBin> bins;
  bins.reserve(kUpperEdges.size());
  for (const uint64_t edge : kUpperEdges) bins.push_back({bins.empty() ? 0 : bins.back().most_ulps + 1, edge});
  return bins;
}

HeatMap EmptyHeatMap(const Tensor& tensor) {
  constexpr uint64_t kMostRows = 48;
  constexpr uint64_t kMostColumns = 128;
  const auto parts = [](uint64_t size, uint64_t part) { return (size + part - 1) / part; };
  const uint64_t size = tensor.size();
  HeatMap map;
  map.row_length = tensor.shape().empty() ? 1 : tensor.shape().back();
  if (map.row_length == size || map.row_length == 1) {
    map.row_length = std::min(size, std::bit_ceil(static_cast<uint64_t>(std::sqrt(2.0 * static_cast<double>(size)))));
  }
  const uint64_t rows = parts(size, map.row_length);
  map.cell_height = parts(rows, kMostRows);
  map.cell_width = parts(map.row_length, kMostColumns);
  map.columns = parts(map.row_length, map.cell_width);
  map.cells.resize(parts(rows, map.cell_height) * map.columns);
  return map;
}

// NaNs and infinities rank above every finite error.
uint64_t Badness(const Mismatch& mismatch) { return mismatch.ulps.value_or(UINT64_MAX); }

// The mismatches on one side of the tolerance.
struct MismatchSet {
  void Add(const Mismatch& mismatch, const Deviation& deviation, size_t listed) {
    if (first.size() < listed) first.push_back(mismatch);
    if (!worst || Badness(mismatch) > Badness(*worst)) worst = mismatch;
    patterns.Add(mismatch, deviation);
  }

  PatternFinder patterns;
  std::vector<Mismatch> first;
  std::optional<Mismatch> worst;
};

class Comparison {
 public:
  Comparison(const Tensor& expected, const Tensor& actual, const DiffOptions& options)
      : expected_(expected),
        actual_(actual),
        options_(options),
        type_(expected.dtype()),
        rule_(RuleFor(options.rule, type_)),
        coverage_(expected, options.padding, options.undefined),
        scan_(expected, actual),
        modelled_(options.ranges_are_of_actual ? actual : expected) {}

  TensorDiff Run() {
    diff_.dtype = type_;
    diff_.shape = expected_.shape();
    diff_.compared = coverage_.count;
    diff_.padding_bytes = coverage_.padding_bytes;
    diff_.undefined_bytes = coverage_.undefined_bytes;
    diff_.first_undefined = coverage_.first_undefined;
    Collect();
    if (options_.reference) WeighAgainst(*options_.reference);
    if (!diff_.verdict.passed && diff_.different > 0 && !options_.writers.empty()) FindWriters();
    diff_.outcome = DecideOutcome();
    return std::move(diff_);
  }

 private:
  bool UsesRanges() const { return rule_.kind == Rule::Kind::kModel && options_.ranges; }

  // No evidence covers the bits of a NaN.
  bool IsCertain(const Mismatch& mismatch) const {
    return options_.ranges && ReachOf(*options_.ranges, type_, mismatch.position) == nullptr &&
           !(IsNan(type_, mismatch.expected) && IsNan(type_, mismatch.actual));
  }

  void AddRange(Mismatch& mismatch) const {
    if (!options_.ranges) return;
    const num::Interval range = RangeReader(modelled_, options_.ranges->packed).At(mismatch.position);
    if (!range.is_point()) mismatch.range = {range.low, range.high};
    const ReachedBytes* reached = ReachOf(*options_.ranges, type_, mismatch.position);
    mismatch.is_certain_fault = diff_.certain_faults > 0 && IsCertain(mismatch);
    if (reached == nullptr) return;
    for (const uint32_t cause : reached->causes) {
      if (options_.ranges->causes[cause].kind != RangeCause::Kind::kTooWide)
        mismatch.causes.push_back(options_.ranges->causes[cause]);
    }
  }

  // Calls visit(mismatch, deviation, beyond) for each element that differs, and returns the NaNs that were let match.
  template <class Visit>
  uint64_t Walk(Judge& judge, Visit visit) const {
    uint64_t nan_payloads = 0;
    std::optional<RangeReader> ranges;
    if (UsesRanges()) ranges.emplace(modelled_, options_.ranges->packed);
    scan_.ForEach(coverage_, [&](uint64_t position, uint64_t expected, uint64_t actual) {
      Deviation deviation = Deviate(type_, expected, actual);
      if (deviation.same && rule_.kind != Rule::Kind::kBits) {
        ++nan_payloads;
        return;
      }
      deviation.same = false;
      const auto ulps = deviation.non_finite ? std::nullopt : std::optional(deviation.ulps);
      const bool is_in_range = ranges && ranges->Holds(position, options_.ranges_are_of_actual ? expected : actual);
      visit(Mismatch{position, expected, actual, ulps}, deviation, !is_in_range && judge.Add(deviation));
    });
    return nan_payloads;
  }

  void Collect() {
    const Tensor* initial = options_.initial ? &*options_.initial : nullptr;
    MismatchSet within{PatternFinder(expected_, actual_, initial)};
    MismatchSet outside = within;
    Judge judge(rule_, type_);
    diff_.nan_payloads = Walk(judge, [&](const Mismatch& mismatch, const Deviation& deviation, bool beyond) {
      Count(mismatch, deviation, beyond);
      (beyond ? outside : within).Add(mismatch, deviation, options_.listed);
    });
    if (judge.NeedsNorms() && diff_.different > 0) {
      for (const PositionRange& range : coverage_.ranges) {
        for (uint64_t i = range.begin; i < range.end; ++i)
          judge.AddToNorms(Deviate(type_, expected_.Bits(i), actual_.Bits(i)));
      }
    }
    diff_.verdict = judge.Decide(coverage_.count);
    const MismatchSet& described = diff_.beyond > 0 ? outside : within;
    diff_.first = described.first;
    diff_.worst = described.worst;
    diff_.patterns = described.patterns.Find();
    if (diff_.verdict.passed) diff_.certain_faults = 0;
    for (Mismatch& mismatch : diff_.first) AddRange(mismatch);
    if (diff_.worst) AddRange(*diff_.worst);
    if (UsesRanges()) diff_.ranges = SummariseRanges(modelled_, *options_.ranges, coverage_);
  }

  void Count(const Mismatch& mismatch, const Deviation& deviation, bool beyond) {
    if (diff_.different++ == 0) {
      diff_.histogram = EmptyHistogram();
      diff_.heat_map = EmptyHeatMap(expected_);
    }
    diff_.beyond += beyond;
    diff_.certain_faults += beyond && IsCertain(mismatch);
    HeatMap& map = diff_.heat_map;
    const uint64_t row = mismatch.position / map.row_length;
    const uint64_t column = mismatch.position % map.row_length;
    HeatMap::Cell& cell = map.cells[row / map.cell_height * map.columns + column / map.cell_width];
    ++cell.different;
    cell.beyond += beyond;
    cell.max_ulps = std::max(cell.max_ulps, Badness(mismatch));
    if (deviation.non_finite) {
      ++diff_.non_finite;
      return;
    }
    ++std::ranges::find_if(diff_.histogram, [&](const HistogramBin& bin) {
        return deviation.ulps <= bin.most_ulps;
      })->count;
    diff_.max_ulps = std::max(diff_.max_ulps, deviation.ulps);
    diff_.max_abs_error = std::max(diff_.max_abs_error, deviation.error);
    if (deviation.error != 0 && deviation.expected != 0) {
      diff_.max_rel_error = std::max(diff_.max_rel_error, deviation.error / std::abs(deviation.expected));
    }
  }

  void WeighAgainst(const Tensor& reference) {
    AccuracyCheck check = options_.accuracy;
    // Such a rule is itself the statement of how accurate the actual tensor must be.
    if (NeedsReference(rule_) && !check.rule) check.decides = false;
    const Accuracy expected = MeasureCovered(expected_, reference, check, coverage_);
    const Accuracy actual = diff_.different == 0 ? expected : MeasureCovered(actual_, reference, check, coverage_);
    if (NeedsReference(rule_)) diff_.verdict = JudgeByReference(rule_, expected, actual);
    diff_.expected_accuracy = expected;
    diff_.actual_accuracy = actual;
  }

  // A second walk, which only a failure pays for.
  void FindWriters() {
    WriterTally tally(options_.writers, type_);
    Judge judge(rule_, type_);
    Walk(judge, [&](const Mismatch& mismatch, const Deviation&, bool beyond) {
      if (beyond || diff_.beyond == 0) tally.Add(mismatch.position);
    });
    diff_.writers = tally.Counts();
    if (const std::optional<Pattern> one_core = tally.OneCore()) {
      std::erase_if(diff_.patterns, [](const Pattern& pattern) { return pattern.name == "one-range"; });
      diff_.patterns.insert(diff_.patterns.begin(), *one_core);
    }
  }

  Outcome DecideOutcome() const {
    if (!diff_.verdict.passed) return Outcome::kDifferent;
    if (diff_.undefined_bytes > 0) return Outcome::kUndefined;
    for (const auto* accuracy : {&diff_.expected_accuracy, &diff_.actual_accuracy}) {
      if (*accuracy && !(*accuracy)->passed()) return Outcome::kInaccurate;
    }
    return diff_.different + diff_.nan_payloads > 0 ? Outcome::kAccepted : Outcome::kIdentical;
  }

  const Tensor& expected_;
  const Tensor& actual_;
  const DiffOptions& options_;
  DType type_;
  Rule rule_;
  Coverage coverage_;
  DifferenceScan scan_;
  const Tensor& modelled_;  // The one that the ranges are about.
  TensorDiff diff_;
};

}  // namespace
}  // namespace diff

TensorDiff DiffTensors(const Tensor& expected, const Tensor& actual, const DiffOptions& options) {
  const auto require_like_expected = [&](const Tensor& tensor, std::string_view role) {
    if (tensor.dtype() == expected.dtype() && tensor.shape() == expected.shape()) return;
    Fail("the {} tensor is {} {}, but {} {} is expected", role, Name(tensor.dtype()), FormatShape(tensor.shape()),
         Name(expected.dtype()), FormatShape(expected.shape()));
  };
  require_like_expected(actual, "actual");
  if (options.initial) require_like_expected(*options.initial, "initial");
  if (IsComplex(expected.dtype())) {
    DiffOptions of_parts = options;
    if (options.initial) of_parts.initial = PartsOf(*options.initial);
    if (options.reference) of_parts.reference = PartsOf(*options.reference);
    TensorDiff diff = DiffTensors(PartsOf(expected), PartsOf(actual), of_parts);
    diff.is_of_parts = true;
    return diff;
  }
  if (options.rule.kind == Rule::Kind::kModel && !options.ranges)
    Fail("rule model needs the ranges that a golden case holds; for two tensors, give a tolerance such as ulp:4");
  if (diff::NeedsReference(diff::RuleFor(options.rule, expected.dtype())) && !options.reference) {
    Fail("rule {} weighs both tensors against a higher-precision reference, and there is none",
         FormatRule(options.rule));
  }
  return diff::Comparison(expected, actual, options).Run();
}

ExitStatus CaseDiff::status() const {
  if (!error.empty()) return error_status;
  if (updated) return ExitStatus::kSuccess;
  if (outputs.empty() || std::ranges::count(outputs, Outcome::kUnreadable, &TensorDiff::outcome) > 0)
    return ExitStatus::kBadInput;
  return std::ranges::all_of(outputs, &TensorDiff::passed) ? ExitStatus::kSuccess : ExitStatus::kDiffers;
}

void RequireComparedElements(CaseDiff& diff) {
  const auto is_void = [](const TensorDiff& output) { return output.passed() && output.compared == 0; };
  if (!diff.error.empty() || !std::ranges::all_of(diff.outputs, is_void)) return;
  diff.error = diff.outputs.empty() ? "nothing was compared: there is no output"
                                    : "nothing was compared: every output is empty or padding";
}

ExitStatus StatusOf(std::span<const CaseDiff> cases) {
  ExitStatus status = cases.empty() ? ExitStatus::kBadInput : ExitStatus::kSuccess;
  for (const CaseDiff& diff : cases) status = std::max(status, diff.status());
  return status;
}

}  // namespace ascsim
