#include "suite/bench.h"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "ascsim/case_diff.h"
#include "ascsim/generate.h"
#include "ascsim/report.h"
#include "base/fail.h"
#include "base/text.h"
#include "case/acceptance.h"
#include "case/placed_case.h"
#include "compile/coverage_hooks.h"
#include "host/op/guard.h"
#include "numerics/ops.h"
#include "operator/binding.h"

namespace ascsim::sweeps {
namespace {

constexpr size_t kMostWords = 256;

constexpr size_t kCostOfTimeLimit = 100;

// Without the numbers, which differ from call to call. Those of lines stay.
std::string Gist(std::string_view message) {
  std::string gist;
  for (size_t at = 0; at < message.size();) {
    const size_t end = std::min(message.find_first_not_of("0123456789", at), message.size());
    const bool is_in_word = at > 0 && message[at - 1] != 'x' &&
                            (message[at - 1] == ':' || std::isalpha(static_cast<unsigned char>(message[at - 1])) != 0);
    gist += end == at ? message.substr(at, 1) : is_in_word ? message.substr(at, end - at) : "N";
    at = std::max(end, at + 1);
  }
  return gist;
}

Outcome OutcomeOfError(const std::string& message, bool is_refusal) {
  Outcome outcome{{{}, ExitStatus::kBadInput, false, message + "\n", is_refusal}};

  std::string text = Gist(is_refusal ? message : message.substr(0, message.find('\n')));
  if (text.ends_with(':')) text.pop_back();
  outcome.causes = {{text, std::nullopt, outcome.result.report}};
  return outcome;
}

std::string SubjectOf(const Diagnostic& finding) {
  const std::string file = std::filesystem::path(finding.where.file).filename();
  return std::string(Name(finding.code)) + (file.empty() ? "" : fmt::format(" at {}:{}", file, finding.where.line));
}

void AddErrors(std::vector<const Diagnostic*> errors, uint64_t key, Outcome& outcome) {
  // A hole in an output follows from another error more often than it leads to one.
  std::stable_partition(errors.begin(), errors.end(),
                        [](const Diagnostic* error) { return !golden::IsAboutUndefinedOutput(*error); });
  for (const Diagnostic* error : errors) {
    // Whatever made a hole in an output, it is found at the line that copies out.
    const bool is_vague = error->where.file.empty() || golden::IsAboutUndefinedOutput(*error);
    outcome.causes.push_back({SubjectOf(*error), is_vague ? std::optional(key) : std::nullopt, Format(*error)});
  }
}

// Such as " from add.cpp:31".
std::string WriterOf(const GoldenCase& golden, const TensorDiff& output, uint64_t position) {
  if (!golden.writers.contains(output.name)) return "";
  const uint64_t byte = position * BitWidth(output.dtype) / 8;
  for (const WrittenRange& range : golden.writers.at(output.name)) {
    if (range.bytes.begin <= byte && byte < range.bytes.end) return " from " + range.site;
  }
  return "";
}

// An element that nothing wrote has no history, so the last one before it stands in.
std::string ElementToExplain(const GoldenCase& golden, const TensorDiff& output, uint64_t position) {
  if (output.is_of_parts) return "";
  if (output.undefined_bytes > 0 && WriterOf(golden, output, position).empty()) {
    if (position == 0) return "";
    --position;
  }
  return output.name + FormatIndex(output.shape, position);
}

std::string DescribeMiss(const GoldenCase& golden, const TensorDiff& output, uint64_t position) {
  if (!output.actual_accuracy || !output.actual_accuracy->verdict) return "";
  const Verdict& verdict = output.actual_accuracy->verdict.value();
  std::string text = fmt::format("rule {}: {}\n", verdict.rule, verdict.detail);
  if (output.is_of_parts) return text;
  const auto value_in = [&](const Tensor& tensor) { return num::ToDouble(tensor.dtype(), tensor.Bits(position)); };
  return text + fmt::format("{}{} is {:.7g}, and its reference is {:.7g}\n", output.name,
                            FormatIndex(output.shape, position), value_in(golden.outputs.at(output.name)),
                            value_in(golden.setup.references.at(output.name)));
}

Outcome OutcomeOfRun(const GoldenCase& golden) {
  CaseDiff verdict = Judge(golden);
  verdict.name.clear();
  Outcome outcome{{{}, verdict.status(), false, Format(golden.findings)}};
  for (const Diagnostic& finding : golden.findings) {
    if (finding.severity == Severity::kWarning) outcome.warnings.emplace_back(SubjectOf(finding), Format(finding));
  }
  if (verdict.passed()) return outcome;
  outcome.result.report += verdict.error.empty() ? FormatReport(verdict) : FormatVerdict(verdict);

  std::vector<const Diagnostic*> errors;
  for (const golden::NamedError& error : golden::ErrorsOf(golden, {})) {
    if (!error.accepted) errors.push_back(error.finding);
  }
  const uint64_t key = golden.setup.tiling_key;
  AddErrors(errors, key, outcome);
  for (const TensorDiff& output : verdict.outputs) {
    if (output.passed() || !output.problem.empty()) continue;
    const uint64_t position = output.undefined_bytes > 0 || !output.actual_accuracy
                                  ? output.first_undefined
                                  : output.actual_accuracy->worst_position;
    if (outcome.element.empty()) outcome.element = ElementToExplain(golden, output, position);
    if (!errors.empty()) continue;
    outcome.causes.push_back({"wrong values in " + output.name + WriterOf(golden, output, position), key,
                              FormatVerdict(verdict) + DescribeMiss(golden, output, position)});
  }
  if (outcome.causes.empty()) outcome.causes = OutcomeOfError(verdict.error, false).causes;
  return outcome;
}

Outcome OutcomeOfFault(const KernelFault& fault, uint64_t key) {
  Outcome outcome{{{}, ExitStatus::kKernelFault, false, Format(fault.diagnostics())}};
  std::vector<const Diagnostic*> errors;
  for (const Diagnostic& finding : fault.diagnostics()) {
    if (finding.severity != Severity::kWarning) errors.push_back(&finding);
  }
  AddErrors(errors, key, outcome);
  if (outcome.causes.empty()) outcome.causes = {{"a fault", key, outcome.result.report}};
  return outcome;
}

GoldenCase CaseOfFault(const Case& setup, const KernelFault& fault, const CaseOptions& options) {
  GoldenCase golden = golden::BuildCase(setup, options).golden;
  golden.findings = fault.diagnostics();
  for (const CaseOutput& output : setup.outputs) {
    const Tensor& tensor = golden.outputs[output.name] = Tensor(output.dtype, output.shape);
    if (tensor.byte_size() > 0) golden.undefined[output.name] = {{0, tensor.byte_size()}};
  }
  return golden;
}

// Generating an input that the host code does not read would cost far more than the tiling. Throws Error if the
// generator does not fit the tensor.
void SkipContents(TensorSpec& spec, const OperatorInfo& info) {
  if (!spec.dtype || !spec.shape || !spec.file.empty()) return;
  const uint64_t enough = spec.generator == "patterns" ? 1 << 16 : 16 + spec.generator.size();
  const uint64_t count = ElementCount(*spec.shape);
  if (!spec.generator.empty())
    Generate(spec.generator, *spec.dtype, {static_cast<int64_t>(std::min(count, enough))}, 0, spec.name);
  const auto input = std::ranges::find(info.inputs, spec.name, &OperatorParameter::name);
  if (count <= enough || input == info.inputs.end() || input->read_by_host) return;
  spec.generator.clear();
  spec.tensor = Tensor(*spec.dtype, *spec.shape);
}

void Describe(const operators::LoadedOperator& loaded, const operators::Binding& binding, uint64_t max_elements,
              const CaseOptions& options, Probe& probe) {
  const operators::Signature& signature = loaded.signature;
  probe.types = signature.Describe({binding.combination()}, std::vector(signature.parameters.size(), true))[0];
  for (const std::vector<operators::BoundTensor>& members : binding.tensors()) {
    for (const operators::BoundTensor& tensor : members) {
      const uint64_t count = ElementCount(tensor.spec.shape.value());
      if (count > max_elements) return;
      if (probe.element_bits == 0) probe.element_bits = BitWidth(tensor.spec.dtype.value());
      probe.elements += count;
    }
  }
  const operators::Tiling tiling = binding.RunTiling();
  if (tiling.workspace_bytes > options.max_bytes - binding.TensorBytes()) return;
  probe.kind = Probe::Kind::kTaken;
  probe.key = tiling.key;
  probe.blocks = tiling.blocks;
  for (size_t i = 0; i < std::min(tiling.bytes.size() / sizeof(int32_t), kMostWords); ++i) {
    int32_t word = 0;
    std::memcpy(&word, &tiling.bytes[i * sizeof(word)], sizeof(word));
    probe.words.push_back(word);
  }
}

}  // namespace

std::string Outcome::ReportOf(const Cause& cause) const {
  std::set<std::string> others;
  for (const Cause& other : causes) others.insert(other.text);
  others.erase(cause.text);
  const std::string& report = std::ranges::find(causes, cause)->report;
  return others.empty() ? report : report + "also: " + ListNames({others.begin(), others.end()}) + "\n";
}

Bench::Bench(const OperatorSource& source, const SweepOptions& options)
    : source_(source),
      options_(options.cases),
      op_(Operator::Load(source, options_.compile)),
      max_host_steps_(options.max_host_steps) {
  if (!options_.compile.loaded) options_.compile.loaded = MakeLoadedImages();
  if (options.search) source_.defines.emplace_back(compile::kHostCoverageMacro);
}

const operators::LoadedOperator& Bench::host() const {
  const std::lock_guard lock(mutex_);
  if (hosts_.empty()) hosts_.emplace_back(source_, options_.compile);
  return hosts_.back();
}

// As in Operator::MakeCase. Returns whether there is now a later build than `without`.
bool Bench::LoadFunction(const std::string& symbol, const operators::LoadedOperator& without) const {
  const std::lock_guard lock(mutex_);
  if (&without == &hosts_.back() && std::ranges::count(called_, symbol) == 0) {
    called_.push_back(symbol);
    try {
      hosts_.emplace_back(source_, options_.compile, called_);
    } catch (const CompileError&) {
      return false;
    }
  }
  return &without != &hosts_.back();
}

void Bench::ThrowIfCancelled() const {
  if (options_.run.cancel != nullptr && *options_.run.cancel) Fail("the sweep was cancelled");
}

Probe Bench::Tile(const Point& point, uint64_t max_elements) const {
  if (!point.is_valid() || point.largest_tensor() > max_elements) return {};
  CallText call;
  try {
    call = point.Call();
  } catch (const Error&) {
    return {};  // A formula has no result.
  }
  return Tile(call, max_elements);
}

Probe Bench::Tile(const CallText& text, uint64_t max_elements) const {
  ThrowIfCancelled();
  const operators::LoadedOperator& loaded = host();
  Probe probe;
  OperatorCall call;
  try {
    call = text.Parse();
    for (TensorSpec& spec : call.inputs) SkipContents(spec, loaded.info);
  } catch (const Error&) {
    return probe;
  }
  std::set<std::string> watched;
  for (const OperatorAttribute& attribute : loaded.info.attributes) {
    if (attribute.type != "string" && attribute.type != "float") continue;
    const auto given = call.attributes.find(attribute.name);
    watched.insert(given != call.attributes.end() ? given->second : attribute.default_value.value_or(""));
  }
  CaseOptions unlimited = options_;
  unlimited.max_bytes = INT64_MAX;
  try {
    const operators::LoadedOperator fresh = loaded.Afresh();
    RecordHostCode(watched, max_host_steps_, probe.record, [&] {
      const operators::Binding binding(fresh, call, unlimited);
      if (binding.TensorBytes() <= options_.max_bytes) Describe(fresh, binding, max_elements, options_, probe);
    });
  } catch (const CallRefused&) {
    probe.kind = Probe::Kind::kRefused;
  } catch (const Error& error) {
    if (const std::string symbol = op::TakeTrappedSymbol(); !symbol.empty() && LoadFunction(symbol, loaded))
      return Tile(text, max_elements);
    probe.kind = Probe::Kind::kBroken;
    probe.error = error.what();
  }
  return probe;
}

Outcome Bench::Run(const Point& point, const Probe& probe, Purpose purpose) const {
  // Only the host code with the hooks can be stopped.
  if (probe.is_endless()) {
    Outcome outcome = OutcomeOfError(probe.error, false);
    outcome.cost = kCostOfTimeLimit;
    return outcome;
  }
  return Run(point.Call(), purpose);
}

Outcome Bench::Run(const CallText& call, Purpose purpose, const std::filesystem::path& folder) const {
  ThrowIfCancelled();
  Outcome outcome;
  try {
    outcome = Launch(op_.MakeCase(call.Parse(), options_), purpose, folder);
  } catch (const std::exception& error) {
    ThrowIfCancelled();
    outcome = OutcomeOfError(std::string(MessageOf(error)), dynamic_cast<const CallRefused*>(&error) != nullptr);
  }
  outcome.result.folder = folder;
  return outcome;
}

GoldenCase Bench::RunOnce(const Case& setup, const CaseOptions& options) const {
  const Sources& sources = setup.kernel.sources;
  const std::string kernel = fmt::format("{} {} {}", setup.kernel.entry, sources.defines.size(), sources.prelude);
  std::unique_lock lock(mutex_);
  if (const auto known = compile_errors_.find(kernel); known != compile_errors_.end())
    std::rethrow_exception(known->second);
  lock.unlock();
  try {
    return RunCase(setup, options);
  } catch (const CompileError&) {
    lock.lock();
    compile_errors_[kernel] = std::current_exception();
    throw;
  }
}

Outcome Bench::Launch(Case setup, Purpose purpose, const std::filesystem::path& folder) const {
  const bool writes = purpose == Purpose::kCase || purpose == Purpose::kFailingCase;
  CaseOptions options = options_;
  options.ranges &= writes;
  const KernelRecorder recorder;
  if (purpose == Purpose::kRecord) {
    setup.kernel.sources.defines.emplace_back(compile::kCoverageMacro);
    options.run.threads = 1;
    options.run.observers.push_back(recorder.observer());
  }
  Outcome outcome;
  try {
    const GoldenCase golden = RunOnce(setup, options);
    if (writes) SaveGoldenCase(golden, folder);
    outcome = OutcomeOfRun(golden);
    outcome.result.written = writes;
  } catch (const KernelFault& fault) {
    outcome = OutcomeOfFault(fault, setup.tiling_key);
    if (outcome.result.report.find("this core was stopped") != std::string::npos) outcome.cost = kCostOfTimeLimit;
    outcome.result.written = purpose == Purpose::kFailingCase;
    if (outcome.result.written) SaveGoldenCase(CaseOfFault(setup, fault, options), folder);
  }
  outcome.record = recorder.Result();
  return outcome;
}

}  // namespace ascsim::sweeps
