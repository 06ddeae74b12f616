#include <memory>

#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct RunArguments {
  std::string input;
  std::string output;
  std::optional<uint64_t> seed;
  std::optional<bool> auto_sync;
  std::string soc;
  std::string kernel_type;
  std::string rule;
  std::string accuracy;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  std::vector<std::string> references;
};

void ApplyOverrides(const RunArguments& arguments, Case& setup) {
  if (!arguments.soc.empty()) setup.soc = arguments.soc;
  if (!arguments.kernel_type.empty()) setup.kernel_type = ParseKernelType(arguments.kernel_type);
  if (!arguments.rule.empty()) setup.rule = arguments.rule;
  setup.auto_sync = arguments.auto_sync.value_or(setup.auto_sync);
  if (!arguments.accuracy.empty()) setup.accuracy = arguments.accuracy;
  if (setup.op && setup.op->call) {
    if (arguments.auto_sync) setup.op->call->auto_sync = arguments.auto_sync;
    if (!arguments.kernel_type.empty()) setup.op->call->kernel_type = setup.kernel_type;
  }
  Sources& sources = setup.kernel.sources;
  sources.include_dirs.insert(sources.include_dirs.end(), arguments.include_dirs.begin(), arguments.include_dirs.end());
  sources.defines.insert(sources.defines.end(), arguments.defines.begin(), arguments.defines.end());
  for (const std::string& reference : arguments.references) {
    const size_t equals = reference.find('=');
    if (equals == std::string::npos) throw Error("--reference takes OUTPUT=FILE, not '" + reference + "'");
    setup.GiveReference(reference.substr(0, equals), LoadTensor(reference.substr(equals + 1)));
  }
}

GoldenCase RunGivenCase(const RunArguments& arguments, const CaseOptions& options) {
  if (!std::filesystem::is_directory(arguments.input)) {
    Case setup = LoadCaseFile(arguments.input, options, arguments.seed);
    ApplyOverrides(arguments, setup);
    return RunCase(setup, options);
  }
  if (arguments.seed || !arguments.include_dirs.empty()) {
    throw Error("--seed and -I need a case file: a golden case brings its inputs and its sources");
  }
  GoldenCase stored = LoadGoldenCase(arguments.input);
  stored.outputs.clear();  // Their memory is needed for the new ones.
  ApplyOverrides(arguments, stored.setup);
  return Replay(stored, {.run = options, .stored_sources = true});
}

ExitStatus TryChosenBlocks(const RunArguments& arguments, const CaseOptions& options) {
  Case setup =
      arguments.seed ? LoadCaseFile(arguments.input, options, arguments.seed) : LoadCase(arguments.input, options);
  ApplyOverrides(arguments, setup);
  return ReportChosenBlocks(setup, options);
}

ExitStatus RunAndSave(const RunArguments& arguments, const CaseOptions& options) {
  CheckCaseDestination(arguments.output);
  return SaveAndJudge(RunGivenCase(arguments, options), arguments.output, options);
}

Action DeclareRun(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<RunArguments>();
  RunArguments& a = *arguments;
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
  };
  command.add_option("CASE", a.input, "A case file, or a golden case to run again from its stored sources")->required();
  AddCaseOrBlocksFlags(command, settings, "-o,--output", a.output);
  add("--seed", a.seed, "N", "Instead of the case file's")
      ->check(CLI::Validator(CLI::NonNegativeNumber).description(""));
  add("--soc", a.soc, "NAME", "The chip, instead of the case's");
  add("--auto-sync", a.auto_sync, "on|off", "Whether the vendor's compiler adds events, instead of the case's setting");
  add("--kernel-type", a.kernel_type, "TYPE", "vector, cube, mix-1-1 or mix-1-2, whatever the source declares");
  add("-I", a.include_dirs, "DIR", "One more include folder");
  add("-D", a.defines, "NAME[=VALUE]", "One more macro");
  add("--rule", a.rule, "RULE", "What the case asks of a device's outputs");
  add("--reference", a.references, "OUTPUT=FILE", "A higher-precision result, to check against and to store");
  add("--accuracy", a.accuracy, "RULE|off", "The rule against the references");
  AddRunFlags(command, settings);
  return [arguments, &settings] {
    return (arguments->output.empty() ? TryChosenBlocks : RunAndSave)(*arguments, CaseOptions::From(settings));
  };
}

const Command kRun("run", "Run a case file, and write a golden case", "ascsim run add.json -o cases/add", DeclareRun);

}  // namespace
}  // namespace ascsim::cli
