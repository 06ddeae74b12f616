#include <iostream>
#include <memory>

#include "ascsim/report.h"
#include "operator_flags.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct GoldenArguments {
  OperatorSource source;
  CallText call;
  std::string folder;
};

ExitStatus RunGolden(const GoldenArguments& arguments) {
  const CaseOptions options = CaseOptions::FromEnvironment();
  const OperatorCall call = arguments.call.Parse();
  if (arguments.folder.empty()) {
    return ReportChosenBlocks(Operator::Load(arguments.source, options.compile).MakeCase(call, options), options);
  }
  CheckCaseDestination(arguments.folder);
  const GoldenCase golden = Operator::Load(arguments.source, options.compile).Run(call, options);
  SaveGoldenCase(golden, arguments.folder);
  PrintDiagnostics(golden.findings);
  return Reaches(golden.findings, Severity::kError) ? ExitStatus::kKernelFault : ExitStatus::kSuccess;
}

Action DeclareGolden(CLI::App& command) {
  const auto arguments = std::make_shared<GoldenArguments>();
  command
      .add_option("operator", arguments->source.name, "A built-in operator, or a folder with op_host/ and op_kernel/")
      ->required();
  AddCaseOrBlocksFlags(command, "-o", arguments->folder);
  AddCallFlags(command, arguments->call);
  AddOperatorFlags(command, arguments->source);
  AddRunFlags(command);
  return [arguments] { return RunGolden(*arguments); };
}

const Command kGolden("golden", "Write a golden case for an operator, using its own tiling",
                      "ascsim golden dynamic_quant --input x=float16:8x2048 -o case", DeclareGolden);

}  // namespace
}  // namespace ascsim::cli
