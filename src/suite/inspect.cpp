#include "ascsim/inspect.h"

#include "base/fail.h"
#include "base/report_file.h"
#include "case/precision_effects.h"
#include "observers/trace/element.h"
#include "observers/trace/explainer.h"
#include "observers/trace/steps.h"
#include "observers/trace/words.h"

namespace ascsim {
namespace golden {
namespace {

std::vector<TensorLayout> LayoutsOf(const Case& setup) {
  std::vector<TensorLayout> tensors;
  tensors.reserve(setup.inputs.size() + setup.outputs.size());
  for (const CaseInput& input : setup.inputs)
    tensors.push_back({input.name, input.tensor.dtype(), input.tensor.shape()});
  for (const CaseOutput& output : setup.outputs)
    tensors.push_back({output.name, output.dtype, output.shape, output.in_place});
  return tensors;
}

void NoteStoredValue(const GoldenCase& golden, std::string_view element, Explanation& explanation) {
  const trace::ElementName name = trace::ElementName::Parse(element);
  const auto output = golden.outputs.find(name.tensor);
  if (output == golden.outputs.end()) return;
  const TypedBits stored = {output->second.dtype(), output->second.Bits(name.PositionIn(output->second.shape()))};
  if (stored.bits == explanation.steps[0].value.bits) return;
  explanation.notes.push_back(
      fmt::format("the case holds {} instead{}", trace::Describe(stored),
                  golden.origin.device ? ", which a device wrote" : ", from other sources or settings"));
}

}  // namespace
}  // namespace golden

Inspector::Inspector(Case setup, ReplayOptions options) : subject_(std::move(setup)), options_(std::move(options)) {}
Inspector::Inspector(GoldenCase golden, ReplayOptions options)
    : subject_(std::move(golden)), options_(std::move(options)) {}

Inspector Inspector::Load(const std::filesystem::path& file_or_folder, ReplayOptions options) {
  if (is_directory(file_or_folder)) return Inspector(LoadGoldenCase(file_or_folder), std::move(options));
  Case setup = LoadCaseFile(file_or_folder, options.run);
  return Inspector(std::move(setup), std::move(options));
}

const Case& Inspector::setup() const {
  const auto* golden = std::get_if<GoldenCase>(&subject_);
  return golden != nullptr ? golden->setup : std::get<Case>(subject_);
}

ReplayOptions Inspector::OptionsOfRun() const {
  ReplayOptions options = options_;
  options.run.ranges = false;
  options.run.run.threads = 1;
  if (const auto* golden = std::get_if<GoldenCase>(&subject_)) {
    // A case that does not say where its sources are, as in a bundle, can only be asked about its own.
    const std::optional<OperatorRecord>& op = golden->setup.op;
    const bool names_folder = op && op->call && !op->call->folder.empty();
    options.stored_sources |= golden->source_root.empty() && !names_folder && options.source_root.empty();
  }
  return options;
}

GoldenCase Inspector::Run(const std::vector<std::shared_ptr<Observer>>& observers) const {
  ReplayOptions options = OptionsOfRun();
  RunOptions& run = options.run.run;
  run.observers.insert(run.observers.begin(), observers.begin(), observers.end());
  return RunWith(options);
}

GoldenCase Inspector::RunWith(const ReplayOptions& options) const {
  const auto* golden = std::get_if<GoldenCase>(&subject_);
  return golden != nullptr ? Replay(*golden, options) : RunCase(setup(), options.run);
}

std::pair<Prediction, GoldenCase> Inspector::Time(const TimingOptions& timing) const {
  const Timer timer;
  ReplayOptions options = OptionsOfRun();
  options.run.run.threads = options_.run.run.threads;
  options.run.run.observers.push_back(timer.observer());
  GoldenCase ran = RunWith(options);
  Prediction prediction = timer.Predict(timing);
  prediction.kernel = ran.setup.op ? ran.setup.op->name : ran.setup.kernel.entry;
  if (const auto& files = ran.setup.kernel.sources.files; prediction.kernel.empty() && !files.empty())
    prediction.kernel = files[0].filename();
  return {std::move(prediction), std::move(ran)};
}

Explanation Inspector::Explain(std::string_view element, const ExplainOptions& options) const {
  const auto explainer = trace::Explainer::ForElement(element, golden::LayoutsOf(setup()), options);
  const std::vector<Diagnostic> findings = Run({explainer}).findings;
  Explanation explanation = explainer->TakeExplanation();
  explanation.encoding = options_.run.compile.encoding;
  if (const auto* golden = std::get_if<GoldenCase>(&subject_)) golden::NoteStoredValue(*golden, element, explanation);
  for (const Diagnostic& finding : findings) {
    explanation.notes.push_back(
        fmt::format("{}: {} [{}]", trace::ShortLine(finding.where), finding.text, Name(finding.code)));
  }
  return explanation;
}

PrecisionProfile Inspector::ProfilePrecision() const {
  const PrecisionProfiler profiler;
  const GoldenCase ran = Run({profiler.observer()});
  PrecisionProfile profile = profiler.Profile();
  const ReplayOptions options = OptionsOfRun();
  const auto* golden = std::get_if<GoldenCase>(&subject_);
  golden::RankByEffect(profile, golden != nullptr ? TodaysCase(*golden, options) : setup(), ran, options.run);
  return profile;
}

void CheckReportDestination(const std::filesystem::path& file) { CheckReportFile(file); }

void SaveReport(const std::filesystem::path& file, std::string_view report) { WriteReportFile(file, report); }

}  // namespace ascsim
