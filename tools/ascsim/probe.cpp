#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "ascsim/calibration.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct ProbeArguments {
  std::string results;
  std::string output;
  bool timing = false;
};

ExitStatus RunProbeExport(const ProbeArguments& arguments, const Settings& settings) {
  const size_t count =
      (arguments.timing ? ExportTimingProbes : ExportProbes)(arguments.output, CompileOptions::From(settings));
  std::cout << fmt::format("exported {} probes to {}\n", count, arguments.output)
            << "Run its run.sh on the NPU machine, and give the folder results to `ascsim probe fit`.\n";
  return ExitStatus::kSuccess;
}

ExitStatus RunProbeFit(const ProbeArguments& arguments, const Settings& settings) {
  if (HasTimingResults(arguments.results)) {
    const CostCalibration calibration = FitCosts(arguments.results, CaseOptions::From(settings));
    SaveCosts(calibration.costs, arguments.output);
    std::cout << FormatCalibration(calibration) << "wrote " << arguments.output << '\n';
    return calibration.lost.empty() ? ExitStatus::kSuccess : ExitStatus::kDiffers;
  }
  const Calibration calibration = FitProfile(arguments.results);
  SaveProfile(calibration.profile, arguments.output);
  std::cout << FormatCalibration(calibration) << "wrote " << arguments.output << '\n';
  return calibration.explains_all() ? ExitStatus::kSuccess : ExitStatus::kDiffers;
}

Action DeclareProbe(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<ProbeArguments>();
  command.require_subcommand(1);
  CLI::App* write = command.add_subcommand("export", "Write the probes as a project for the NPU machine");
  write->add_option("-o,--output", arguments->output, "The folder to write")->type_name("DIR")->required();
  write->add_flag("--timing", arguments->timing, "Probes of the device's speed, and not of its arithmetic");
  AddCompilerFlags(*write, settings);
  CLI::App* fit = command.add_subcommand("fit", "Fit a profile or costs to the probes' results, and check them");
  fit->add_option("RESULTS", arguments->results, "The folder that the project's run.sh wrote")->required();
  fit->add_option("-o,--output", arguments->output, "The profile or the costs to write")->type_name("FILE")->required();
  return [arguments, fit, &settings] {
    return fit->parsed() ? RunProbeFit(*arguments, settings) : RunProbeExport(*arguments, settings);
  };
}

const Command kProbe("probe", "Find out a device's arithmetic, for --profile, or its speed, for --costs",
                     "ascsim probe export -o probes && sh probes/run.sh && ascsim probe fit probes/results -o npu.json",
                     DeclareProbe);

}  // namespace
}  // namespace ascsim::cli
