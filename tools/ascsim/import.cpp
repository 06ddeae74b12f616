#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "ascsim/device.h"
#include "ascsim/report.h"
#include "operator_flags.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct ImportArguments {
  OperatorSource source;
  CallText call;
  std::filesystem::path dump;
  std::filesystem::path folder;
  std::optional<uint32_t> blocks;
};

ExitStatus RunImport(const ImportArguments& arguments, const CaseOptions& options) {
  CheckCaseDestination(arguments.folder);
  const DeviceDump dump = DeviceDump::Find(arguments.dump);
  const std::filesystem::path source = arguments.source.name;
  const bool is_case = is_regular_file(source) || IsGoldenCase(source);
  Case setup = IsGoldenCase(source)      ? TodaysCase(LoadGoldenCase(source), {options})
               : is_regular_file(source) ? LoadCaseFile(source, options)
                                         : MakeCaseForDump(Operator::Load(arguments.source, options.compile),
                                                           arguments.call.Parse(), dump, options);
  if (ApplyDump(dump, setup, arguments.blocks) && !is_case && !arguments.blocks) {
    std::cerr << fmt::format(
        "ascsim: warning: the dump's tiling differs from the operator's for {}. A dump does not hold the number of "
        "blocks; if it was not {}, give --blocks or --soc\n",
        setup.soc, setup.blocks);
  }

  const GoldenCase simulated = RunCase(setup, options);
  PrintDiagnostics(simulated.findings, options.run.json_diagnostics);
  const std::optional<GoldenCase> recorded = WithDumpedOutputs(simulated, dump);
  SaveGoldenCase(recorded ? *recorded : simulated, arguments.folder);
  std::cout << fmt::format("wrote {}, with the {}'s outputs\n", arguments.folder.string(),
                           recorded ? "device" : "simulator");
  const CaseDiffOptions judging{.folder = arguments.folder};
  const CaseDiff verdict = recorded ? DiffCases(simulated, *recorded, judging) : Judge(simulated, judging);
  if (recorded || !verdict.passed()) std::cout << FormatReport(verdict, WantsColour());
  return verdict.status();
}

Action DeclareImport(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<ImportArguments>();
  ImportArguments& a = *arguments;
  command.add_option("KERNEL", a.source.name, "An operator as for `golden`, or a case as for `run`")->required();
  command.add_option("--dump", a.dump, "The dump's folder and the test case's name")->type_name("DIR/NAME")->required();
  command.add_option("-o", a.folder, "The golden case to write")->type_name("DIR")->required();
  command.add_option("--blocks", a.blocks, "As launched on the device")
      ->type_name("N")
      ->check(CLI::Range(1, 65535).description(""));
  AddCallFlags(command, a.call);
  AddOperatorFlags(command, a.source);
  AddRunFlags(command, settings);
  return [arguments, &settings] { return RunImport(*arguments, CaseOptions::From(settings)); };
}

const Command kImport("import", "Make a case from a device's dump of inputs, tiling bytes and outputs",
                      "ascsim import ops/add --dump dumps/add_01 -o cases/add_01", DeclareImport);

}  // namespace
}  // namespace ascsim::cli
