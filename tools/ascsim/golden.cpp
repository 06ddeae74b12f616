#include <memory>

#include "operator_flags.h"
#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct GoldenArguments {
  OperatorSource source;
  CallText call;
  std::string folder;
};

ExitStatus RunGolden(const GoldenArguments& arguments, const CaseOptions& options) {
  const OperatorCall call = arguments.call.Parse();
  if (arguments.folder.empty()) {
    return ReportChosenBlocks(Operator::Load(arguments.source, options.compile).MakeCase(call, options), options);
  }
  CheckCaseDestination(arguments.folder);
  return SaveAndJudge(Operator::Load(arguments.source, options.compile).Run(call, options), arguments.folder, options);
}

Action DeclareGolden(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<GoldenArguments>();
  command
      .add_option("operator", arguments->source.name, "A built-in operator, or a folder with op_host/ and op_kernel/")
      ->required();
  AddCaseOrBlocksFlags(command, settings, "-o", arguments->folder);
  AddCallFlags(command, arguments->call);
  AddOperatorFlags(command, arguments->source);
  AddRunFlags(command, settings);
  return [arguments, &settings] { return RunGolden(*arguments, CaseOptions::From(settings)); };
}

const Command kGolden("golden", "Write a golden case for an operator, using its own tiling",
                      "ascsim golden dynamic_quant --input x=float16:8x2048 -o case", DeclareGolden);

}  // namespace
}  // namespace ascsim::cli
