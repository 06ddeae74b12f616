// Running the case files of TTK, ATK and msopst. Their expected values come from Python, so the scripts in cases/ read
// them, and call `ascsim golden` and `ascsim diff` for each row.
#include <algorithm>
#include <sstream>

#include "base/fail.h"
#include "base/files.h"
#include "base/json_file.h"
#include "harness/causes.h"
#include "harness/runners.h"
#include "harness/scratch.h"
#include "harness/transcript.h"

namespace ascsim::harness {
namespace {

std::vector<std::string> OperatorArguments(const OperatorSource& source) {
  std::vector<std::string> words = {source.name, "--soc=" + source.soc};
  const auto add = [&](const char* flag, const auto& values) {
    for (const auto& value : values) words.insert(words.end(), {flag, value});
  };
  add("-I", source.include_dirs);
  add("-D", source.defines);
  add("--source", source.host_sources);
  add("--library", source.libraries);
  if (!source.type.empty()) words.push_back("--type=" + source.type);
  if (source.assume_soc) words.emplace_back("--assume-soc");
  if (!source.kernel_file.empty()) words.push_back("--kernel=" + source.kernel_file.string());
  if (source.auto_sync) words.emplace_back(*source.auto_sync ? "--auto-sync=on" : "--auto-sync=off");
  if (source.kernel_type) words.push_back(fmt::format("--kernel-type={}", Name(*source.kernel_type)));
  return words;
}

std::vector<std::string> NamesOf(const std::vector<OperatorParameter>& parameters) {
  std::vector<std::string> names;
  std::ranges::transform(parameters, std::back_inserter(names), &OperatorParameter::name);
  return names;
}

Json JobOf(OperatorUnderTest& op, const TestFile& test) {
  const OperatorInfo& info = op.Loaded().info;
  const TestOptions& options = op.options();
  Json attributes = Json::object();
  for (const OperatorAttribute& attribute : info.attributes) attributes[attribute.name] = attribute.type;
  std::vector<OperatorParameter> lists = info.outputs;
  std::erase_if(lists, [](const auto& output) { return output.presence != OperatorParameter::Presence::kList; });
  std::vector<std::string> soc_names = op.Folder().soc().earlier_families;
  soc_names.push_back(op.Folder().soc().family);
  return {{"file", test.file},
          {"ascsim", options.ascsim},
          {"operator_arguments", OperatorArguments(op.Source())},
          {"folder", op.path()},
          {"type", info.type},
          {"soc", info.soc},
          {"soc_family", op.Folder().soc().family},
          {"soc_names", soc_names},
          {"assume_soc", options.source.assume_soc},
          {"inputs", NamesOf(info.inputs)},
          {"outputs", NamesOf(info.outputs)},
          {"list_outputs", NamesOf(lists)},
          {"attributes", attributes},
          {"has_hand_written_api", op.HasHandWrittenApi()},
          {"most_cases", options.cases_per_file},
          {"most_bytes", CaseOptions::From(options.settings).max_bytes},
          {"seconds", options.timeout_seconds}};
}

}  // namespace

std::vector<TestResult> RunCaseFile(OperatorUnderTest& op, const TestFile& test) {
  const std::optional<std::filesystem::path> python = compile::FindProgram(op.options().python);
  if (!python) throw CannotRun(TestCause::kMissingPackage, "there is no program " + op.options().python);
  const Scratch scratch(op, "build");
  WriteFile(scratch.folder() / "job.json", JobOf(op, test).dump());
  const std::filesystem::path results_file = scratch.folder() / "results.jsonl";
  WriteFile(results_file, "");
  const std::filesystem::path script = BuiltinOperatorsDir().parent_path() / "cases/run_cases.py";
  // The script keeps the limit on time for each row.
  const ProgramRun run =
      scratch.Run({"env", "PATH=" + EnvironmentVariable("PATH"), *python, script, "job.json", results_file}, 0);

  std::vector<TestResult> results;
  std::istringstream lines(ReadFile(results_file));
  for (std::string line; std::getline(lines, line);) {
    const Json row = Json::parse(line);
    results.push_back({row["name"], ParseTestCause(row["cause"].get<std::string>()), row["reason"],
                       Shortened(row["output"].get<std::string>())});
  }
  if (run.status != 0 || results.empty()) results.push_back(Judge({.text = run.output}, run.status));
  return results;
}

}  // namespace ascsim::harness
