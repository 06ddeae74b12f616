#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "ascsim/device.h"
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

ExitStatus RunImport(const ImportArguments& arguments) {
  const CaseOptions options = CaseOptions::FromEnvironment();
  CheckCaseDestination(arguments.folder);
  const DeviceDump dump = DeviceDump::Find(arguments.dump);
  const std::filesystem::path source = arguments.source.name;
  const bool is_case = is_regular_file(source) || IsGoldenCase(source);
  Case setup = is_case ? LoadCase(source, options)
                       : MakeCaseForDump(Operator::Load(arguments.source, options.compile), arguments.call.Parse(),
                                         dump, options);
  if (ApplyDump(dump, setup) && !is_case && !arguments.blocks) {
    std::cerr << fmt::format(
        "ascsim: warning: the dump's tiling differs from the operator's for {}. A dump does not hold the number of "
        "blocks; if it was not {}, give --blocks or --soc\n",
        setup.soc, setup.blocks);
  }
  setup.blocks = arguments.blocks.value_or(setup.blocks);

  const GoldenCase simulated = RunCase(setup, options);
  std::cerr << Format(simulated.findings);
  const std::optional<GoldenCase> recorded = WithDumpedOutputs(simulated, dump);
  SaveGoldenCase(recorded ? *recorded : simulated, arguments.folder);
  std::cout << fmt::format("wrote {}, with the {}'s outputs\n", arguments.folder.string(),
                           recorded ? "device" : "simulator");
  ExitStatus status = ExitStatus::kSuccess;
  if (recorded) {
    const CaseDiff diff = DiffCases(simulated, *recorded, {.folder = arguments.folder});
    std::cout << FormatReport(diff, WantsColour());
    status = diff.status();
  }
  return Reaches(simulated.findings, Severity::kError) ? ExitStatus::kKernelFault : status;
}

Action DeclareImport(CLI::App& command) {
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
  AddRunFlags(command);
  return [arguments] { return RunImport(*arguments); };
}

const Command kImport("import", "Make a case from a device's dump of inputs, tiling bytes and outputs",
                      "ascsim import ops/add --dump dumps/add_01 -o cases/add_01", DeclareImport);

}  // namespace
}  // namespace ascsim::cli
