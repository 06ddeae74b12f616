// The one verdict on a case: its errors, which rule applies to its outputs, and what the evidence says of a difference.
#include <algorithm>
#include <set>

#include "ascsim/case_diff.h"
#include "base/fail.h"
#include "base/text.h"
#include "case/acceptance.h"
#include "case/actual_files.h"
#include "case/case_rules.h"
#include "case/corrections.h"
#include "diff/selection.h"

namespace ascsim {
namespace {

std::vector<std::string> OutputNamesOf(const GoldenCase& golden) {
  std::vector<std::string> names;
  names.reserve(golden.setup.outputs.size());
  for (const CaseOutput& output : golden.setup.outputs) names.push_back(output.name);
  return names;
}

class CaseComparison {
 public:
  // `other` is the case that holds the actual outputs, or null if they are a device's.
  CaseComparison(const GoldenCase& golden, const GoldenCase* other, const CaseDiffOptions& options)
      : golden_(golden), other_(other), options_(options), selection_(OutputNamesOf(golden), options.choices) {
    const bool other_simulated = other != nullptr && !other->origin.device;
    both_simulated_ = !golden.origin.device && other_simulated;
    model_ = !golden.origin.device ? &golden : other_simulated ? other : nullptr;
    diff_.name = options.folder.empty() ? "case" : options.folder.string();
    if (!golden.origin.device) diff_.case_folder = options.folder;
    if (both_simulated_) {
      if (options.choices.rule || !options.choices.output_rules.empty()) {
        diff_.notes.emplace_back("the chosen rule was not used: simulator against simulator always compares bits");
      }
    } else if (model_ != nullptr) {
      ReadEvidence(*model_);
    }
    if (!golden.setup.rule.empty()) {
      usual_rule_ = ParseRule(golden.setup.rule);
    } else if (!diff_.assumed.empty()) {
      usual_rule_ = {Rule::Kind::kModel};
    }
    const std::vector<golden::NamedError> errors = golden::ErrorsOf(golden, options.accept);
    const auto undefined_errors = [&](bool accepted) {
      return std::ranges::count_if(errors, [&](const golden::NamedError& error) {
        return error.accepted == accepted && golden::IsAboutUndefinedOutput(*error.finding);
      });
    };
    accepts_undefined_ = undefined_errors(true) > 0 && undefined_errors(false) == 0;
  }

  const std::vector<std::string>& names() const { return selection_.names(); }

  void Note(std::string text) { diff_.notes.push_back(std::move(text)); }

  // Takes the references and the writers from this run, and not from the golden case.
  void DescribeBy(const GoldenCase& run) { described_ = &run; }

  // Fails the case for each error of this run that is not accepted.
  void CountErrorsOf(const GoldenCase& run) {
    if (!run.checked) Note("the checks were off, so faults of the kernel were not looked for");
    for (const golden::NamedError& error : golden::ErrorsOf(run, options_.accept)) {
      if (error.accepted) {
        Note("accepted " + error.identity.name);
      } else if (std::ranges::count(error_names_, error.identity.name) == 0) {
        error_names_.push_back(error.identity.name);
        errors_.push_back(*error.finding);
      }
    }
  }

  void Compare(const std::string& name, const Tensor& actual, std::string source) {
    const Tensor& expected = golden_.outputs.at(name);
    if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
      return Refuse(name, other_ != nullptr ? Outcome::kDifferent : Outcome::kUnreadable,
                    fmt::format("output {} is {} {}, but the case has {} {}", name, Name(actual.dtype()),
                                FormatShape(actual.shape()), Name(expected.dtype()), FormatShape(expected.shape())));
    }
    TensorDiff& output = diff_.outputs.emplace_back(DiffTensors(expected, actual, OptionsFor(name, expected)));
    // One such output is no fault. Finish fails a case that has no other.
    if (output.compared == 0 && output.outcome == Outcome::kInaccurate) {
      output.outcome = Outcome::kIdentical;
      output.expected_accuracy = output.actual_accuracy = std::nullopt;
    }
    output.name = name;
    output.source = std::move(source);
  }

  void CompareAll(const std::map<std::string, Tensor>& actual) {
    for (const std::string& name : names()) {
      if (const auto found = actual.find(name); found != actual.end()) {
        Compare(name, found->second, "");
      } else {
        Refuse(name, Outcome::kMissing, "the other side has no output of this name");
      }
    }
    for (const auto& [name, tensor] : actual) {
      if (golden_.outputs.contains(name) || !options_.choices.only.empty()) continue;
      Refuse(name, Outcome::kMissing, "the golden case has no output of this name");
    }
  }

  void Refuse(const std::string& name, Outcome outcome, std::string problem) {
    diff_.outputs.push_back({.name = name, .outcome = outcome, .problem = std::move(problem)});
  }

  CaseDiff Finish() {
    if (!errors_.empty()) {
      diff_.error = fmt::format("the kernel is at fault: {}\n{}", fmt::join(error_names_, ", "), Format(errors_));
      diff_.error_status = ExitStatus::kKernelFault;
      Note("fix each error, or accept it by its name, as in --accept " + ShellWord(error_names_.front()));
    }
    // That a kernel ran, and gave outputs with no element, is a result. Files with no element show nothing.
    const auto is_empty = [](const auto& output) { return output.second.size() == 0; };
    const bool ran = other_ != nullptr || options_.is_known_to_have_run;
    if (!ran || golden_.outputs.empty() || !std::ranges::all_of(golden_.outputs, is_empty))
      RequireComparedElements(diff_);
    if (model_ != nullptr && std::ranges::count(diff_.outputs, Outcome::kDifferent, &TensorDiff::outcome) > 0)
      Attribute();
    if (model_ != nullptr) AttributeToCorrections();
    return std::move(diff_);
  }

 private:
  void Attribute() {
    const bool is_certain =
        std::ranges::any_of(diff_.outputs, [](const TensorDiff& x) { return x.certain_faults > 0; });
    diff_.blame = both_simulated_                       ? Blame::kChanged
                  : is_certain || diff_.assumed.empty() ? Blame::kCertainFault
                                                        : Blame::kPossibleModelError;
    if (diff_.blame != Blame::kPossibleModelError) return;
    if (model_->ranges.empty()) {
      Note(
          "the case holds no ranges, so it cannot allow for assumed behaviour; to add them, run `ascsim regress "
          "--update` on it");
    }
    for (const TensorDiff& output : diff_.outputs) {
      if (output.outcome == Outcome::kDifferent && std::ranges::any_of(output.patterns, IsAboutPlaces)) {
        Note(fmt::format("the pattern in {} points to addressing or synchronisation rather than to arithmetic",
                         output.name));
      }
    }
  }

  // A correction may change the outputs, or bring a finding that the case does not record.
  void AttributeToCorrections() {
    const bool differs = diff_.blame != Blame::kNone;
    const bool has_new_error = both_simulated_ && !errors_.empty() && other_->findings.size() > golden_.findings.size();
    const auto corrections = golden::CorrectionsBetween(*model_, both_simulated_ ? other_ : nullptr);
    if (corrections.empty() || !(differs || has_new_error)) return;
    golden::NoteCorrections(corrections, diff_);
    if (!differs) return;
    for (TensorDiff& output : diff_.outputs) {
      output.certain_faults = 0;
      for (Mismatch& mismatch : output.first) mismatch.is_certain_fault = false;
      if (output.worst) output.worst->is_certain_fault = false;
    }
    if (both_simulated_ && !golden::DifferOnlyBy(corrections, golden_.setup, other_->setup)) {
      Note("the sources or the launch changed too; `ascsim regress --stored-sources` shows the correction alone");
      return;
    }
    // Against a device, assumed behaviour still leaves a difference open.
    if (diff_.blame != Blame::kPossibleModelError) diff_.blame = Blame::kCorrected;
    Note("to upgrade the case, run `ascsim regress --update` on it");
  }

  static bool IsAboutPlaces(const Pattern& pattern) {
    return pattern.name != "bias" && pattern.name != "saturation" && pattern.name != "flushed";
  }

  void ReadEvidence(const GoldenCase& simulated) {
    std::set<std::string> assumed;
    for (const EvidenceRecord* record : {&simulated.evidence, &simulated.setup.evidence}) {
      for (const auto& [behaviour, label] : *record) {
        if (label == Evidence::kAssumed) assumed.insert(behaviour);
      }
    }
    diff_.assumed.assign(assumed.begin(), assumed.end());
  }

  // Nothing if it is not known what a device may give.
  std::optional<OutputRanges> RangesOf(const std::string& name) const {
    if (model_ == nullptr || both_simulated_) return std::nullopt;
    if (diff_.assumed.empty()) return OutputRanges();
    const auto found = model_->ranges.find(name);
    return found != model_->ranges.end() ? std::optional(found->second) : std::nullopt;
  }

  DiffOptions OptionsFor(const std::string& name, const Tensor& expected) {
    const Case& setup = golden_.setup;
    const CaseOutput& output = *std::ranges::find(setup.outputs, name, &CaseOutput::name);
    DiffOptions options = selection_.OptionsFor(name, expected, usual_rule_);
    if (both_simulated_) options.rule = {Rule::Kind::kBits};
    options.ranges = RangesOf(name);
    options.ranges_are_of_actual = model_ != &golden_;
    if (options.rule.kind == Rule::Kind::kModel && !options.ranges) options.rule = {};
    const Case& described = described_->setup;
    if (!options.reference && described.references.contains(name)) options.reference = described.references.at(name);
    const bool is_accuracy_chosen = !options.accuracy.decides || options.accuracy.rule;
    if (!is_accuracy_chosen && !setup.accuracy.empty()) options.accuracy = ParseAccuracyCheck(setup.accuracy);
    options.padding = golden::PaddingOf(output, golden_);
    if (golden_.undefined.contains(name)) {
      std::ranges::copy(golden_.undefined.at(name),
                        std::back_inserter(accepts_undefined_ ? options.padding : options.undefined));
    }
    const auto before = std::ranges::find(setup.inputs, output.in_place, &CaseInput::name);
    if (before != setup.inputs.end() && before->tensor.dtype() == expected.dtype() &&
        before->tensor.shape() == expected.shape()) {
      options.initial = before->tensor;
    }
    if (described_->writers.contains(name)) options.writers = described_->writers.at(name);
    return options;
  }

  const GoldenCase& golden_;
  const GoldenCase* other_;
  const GoldenCase* described_ = &golden_;
  const CaseDiffOptions& options_;
  diff::Selection selection_;
  const GoldenCase* model_ = nullptr;  // The side that a simulator wrote, if any.
  bool both_simulated_ = false;
  bool accepts_undefined_ = false;
  Rule usual_rule_;
  std::vector<std::string> error_names_;
  std::vector<Diagnostic> errors_;
  CaseDiff diff_;
};

bool SameInput(const CaseInput& input, const Case& setup) {
  const auto other = std::ranges::find(setup.inputs, input.name, &CaseInput::name);
  if (other == setup.inputs.end() || other->tensor.byte_size() != input.tensor.byte_size()) return false;
  return std::equal(input.tensor.data(), input.tensor.data() + input.tensor.byte_size(), other->tensor.data());
}

}  // namespace

CaseDiff Judge(const GoldenCase& golden, const CaseDiffOptions& options) {
  return JudgeReplay(golden, golden, options);
}

CaseDiff JudgeReplay(const GoldenCase& stored, const GoldenCase& replayed, const CaseDiffOptions& options) {
  CaseComparison comparison(stored, &replayed, options);
  comparison.DescribeBy(replayed);
  comparison.CountErrorsOf(replayed);
  // Only a run with the checks on shows that an error is gone.
  if (!replayed.checked && stored.checked) comparison.CountErrorsOf(stored);
  comparison.CompareAll(replayed.outputs);
  return comparison.Finish();
}

CaseDiff DiffCaseWithFiles(const GoldenCase& golden, const std::filesystem::path& actual,
                           const CaseDiffOptions& options) {
  for (const auto& [name, file] : options.files) diff::RequireOutput(OutputNamesOf(golden), name);
  CaseComparison comparison(golden, nullptr, options);
  comparison.CountErrorsOf(golden);
  const ActualFiles files(golden, actual, options, comparison.names());
  for (const std::string& name : comparison.names()) {
    const Tensor& expected = golden.outputs.at(name);
    std::optional<ActualFile> found;
    Tensor tensor;
    try {
      found = files.Find(name);
      if (found)
        tensor = LoadTensor(found->file, {expected.dtype(), expected.shape(), options.choices.layout, found->member});
    } catch (const Error& error) {
      comparison.Refuse(name, Outcome::kUnreadable, error.what());
      continue;
    }
    if (found) {
      comparison.Compare(name, tensor, found->Spelling());
    } else {
      comparison.Refuse(name, Outcome::kMissing, files.ExplainAbsence(name));
    }
  }
  return comparison.Finish();
}

CaseDiff DiffCaseWithTensors(const GoldenCase& golden, const std::map<std::string, Tensor>& actual,
                             const CaseDiffOptions& options) {
  for (const auto& [name, tensor] : actual) diff::RequireOutput(OutputNamesOf(golden), name);
  CaseComparison comparison(golden, nullptr, options);
  comparison.CountErrorsOf(golden);
  comparison.CompareAll(actual);
  return comparison.Finish();
}

CaseDiff DiffCases(const GoldenCase& golden, const GoldenCase& actual, const CaseDiffOptions& options) {
  CaseComparison comparison(golden, &actual, options);
  comparison.CountErrorsOf(golden);
  comparison.CountErrorsOf(actual);
  for (const CaseInput& input : golden.setup.inputs) {
    if (!SameInput(input, actual.setup)) {
      comparison.Note(fmt::format("the two cases do not have the same input {}", input.name));
    }
  }
  comparison.CompareAll(actual.outputs);
  return comparison.Finish();
}

}  // namespace ascsim
