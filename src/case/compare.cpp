// A golden case against other outputs: which rule applies, and what the evidence says about a difference.
#include <algorithm>
#include <set>

#include "ascsim/case_diff.h"
#include "base/fail.h"
#include "diff/selection.h"
#include "case/compare_files.h"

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
      : golden_(golden), options_(options), selection_(OutputNamesOf(golden), options.choices) {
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
  }

  const std::vector<std::string>& names() const { return selection_.names(); }

  void Note(std::string text) { diff_.notes.push_back(std::move(text)); }

  void Compare(const std::string& name, const Tensor& actual, std::string source) {
    const Tensor& expected = golden_.outputs.at(name);
    if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
      return Refuse(name, Outcome::kUnreadable,
                    fmt::format("output {} is {} {}, but the case has {} {}", name, Name(actual.dtype()),
                                FormatShape(actual.shape()), Name(expected.dtype()), FormatShape(expected.shape())));
    }
    TensorDiff& output = diff_.outputs.emplace_back(DiffTensors(expected, actual, OptionsFor(name, expected)));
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
  }

  void Refuse(const std::string& name, Outcome outcome, std::string problem) {
    diff_.outputs.push_back({.name = name, .outcome = outcome, .problem = std::move(problem)});
  }

  CaseDiff Finish() {
    if (model_ == nullptr || std::ranges::count(diff_.outputs, Outcome::kDifferent, &TensorDiff::outcome) == 0)
      return diff_;
    diff_.blame = both_simulated_         ? Blame::kChanged
                  : diff_.assumed.empty() ? Blame::kCertainFault
                                          : Blame::kPossibleModelError;
    if (diff_.blame != Blame::kPossibleModelError) return diff_;
    for (const TensorDiff& output : diff_.outputs) {
      if (output.outcome != Outcome::kDifferent) continue;
      if (std::ranges::any_of(output.patterns, IsAboutPlaces)) {
        Note(fmt::format("the pattern in {} points to addressing or synchronisation rather than to arithmetic",
                         output.name));
      } else if (!IsFloat(output.dtype) && output.max_ulps == 1 && output.verdict.rule == "exact") {
        Note(fmt::format("integers get no tolerance unasked; --rule {}=quant allows a difference of one", output.name));
      }
    }
    return diff_;
  }

 private:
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
    std::set<std::string_view> errors;
    for (const Diagnostic& finding : simulated.findings) {
      if (finding.severity != Severity::kWarning) errors.insert(Name(finding.code));
    }
    if (!errors.empty()) {
      Note(fmt::format("the simulator found errors in the kernel ({}), so a device need not reproduce it",
                       fmt::join(errors, ", ")));
    }
  }

  DiffOptions OptionsFor(const std::string& name, const Tensor& expected) {
    const Case& setup = golden_.setup;
    const CaseOutput& output = *std::ranges::find(setup.outputs, name, &CaseOutput::name);
    DiffOptions options = selection_.OptionsFor(name, expected, usual_rule_);
    if (both_simulated_) options.rule = {Rule::Kind::kBits};
    if (!options.reference && setup.references.contains(name)) options.reference = setup.references.at(name);
    options.padding = output.padding;
    if (golden_.undefined.contains(name)) options.undefined = golden_.undefined.at(name);
    const auto before = std::ranges::find(setup.inputs, output.in_place, &CaseInput::name);
    if (before != setup.inputs.end() && before->tensor.dtype() == expected.dtype() &&
        before->tensor.shape() == expected.shape()) {
      options.initial = before->tensor;
    }
    if (options_.writers) options.writers = [this, &name] { return WritersOf(name); };
    return options;
  }

  // The verdict must not depend on a replay, which may need a compiler.
  std::vector<WrittenRange> WritersOf(const std::string& name) {
    try {
      return options_.writers(golden_, name);
    } catch (const std::runtime_error& error) {
      const std::string_view reason = error.what();
      Note(fmt::format("cannot tell who wrote {}, as the case does not replay: {}", name,
                       reason.substr(0, reason.find('\n'))));
      return {};
    }
  }

  const GoldenCase& golden_;
  const CaseDiffOptions& options_;
  diff::Selection selection_;
  const GoldenCase* model_ = nullptr;  // The side that a simulator wrote, if any.
  bool both_simulated_ = false;
  Rule usual_rule_;
  CaseDiff diff_;
};

bool SameInput(const CaseInput& input, const Case& setup) {
  const auto other = std::ranges::find(setup.inputs, input.name, &CaseInput::name);
  if (other == setup.inputs.end() || other->tensor.byte_size() != input.tensor.byte_size()) return false;
  return std::equal(input.tensor.data(), input.tensor.data() + input.tensor.byte_size(), other->tensor.data());
}

}  // namespace

CaseDiff DiffCaseWithFiles(const GoldenCase& golden, const std::filesystem::path& actual,
                           const CaseDiffOptions& options) {
  for (const auto& [name, file] : options.files) diff::RequireOutput(OutputNamesOf(golden), name);
  CaseComparison comparison(golden, nullptr, options);
  const ActualFiles files(actual, options.files, comparison.names(), golden.outputs.size() == 1);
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
  comparison.CompareAll(actual);
  return comparison.Finish();
}

CaseDiff DiffCases(const GoldenCase& golden, const GoldenCase& actual, const CaseDiffOptions& options) {
  CaseComparison comparison(golden, &actual, options);
  for (const CaseInput& input : golden.setup.inputs) {
    if (!SameInput(input, actual.setup)) {
      comparison.Note(fmt::format("the two cases do not have the same input {}", input.name));
    }
  }
  comparison.CompareAll(actual.outputs);
  return comparison.Finish();
}

}  // namespace ascsim
