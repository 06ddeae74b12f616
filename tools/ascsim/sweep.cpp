#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <memory>
#include <set>

#include "operator_flags.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct SweepArguments {
  Sweep sweep;
  std::filesystem::path folder;
  uint32_t jobs = 0;
  bool allow_refusals = false;
  bool list = false;
};

// A bar on a terminal, with each case's report above it. A report that repeats is shown once.
class SweepProgress {
 public:
  void operator()(const SweepResult& result, size_t done, size_t total) {
    constexpr size_t kWidth = 30;
    if (on_terminal_) std::cerr << "\r\x1b[K";
    if (!result.report.empty()) {
      const bool is_new = shown_.insert(result.report).second;
      std::cerr << result.folder.string() << (result.written ? ":" : ": not written:")
                << (is_new ? "\n" + result.report : " as above\n");
    }
    const size_t filled = done * kWidth / total;
    if (on_terminal_ && done < total)
      std::cerr << fmt::format("[{:#<{}}{:<{}}] {}/{}", "", filled, "", kWidth - filled, done, total);
  }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::set<std::string> shown_;
};

// A suite has its own keys for all but these.
void RefuseFlagsBesideSuite(const CLI::App& command) {
  const std::set<std::string> general = {"operator", "-o",    "--jobs", "--sample",
                                         "--seed",   "--soc", "--list", "--allow-refusals"};
  for (const CLI::Option* option : command.parse_order()) {
    if (option->get_group() == "Settings" || general.contains(option->get_name())) continue;
    throw Error("a suite file describes its own calls, so it takes no " + option->get_name());
  }
}

std::vector<Sweep> SweepsOf(const SweepArguments& arguments, const CLI::App& command) {
  const Sweep& sweep = arguments.sweep;
  if (!CLI::detail::to_lower(sweep.source.name).ends_with(".json")) return {sweep};
  RefuseFlagsBesideSuite(command);
  std::vector<Sweep> sweeps = LoadSweepSuite(sweep.source.name);
  for (Sweep& each : sweeps) {
    if (sweep.sample != 0) each.sample = sweep.sample;
    if (sweep.call.seed != 0) each.call.seed = sweep.call.seed;
    if (!sweep.source.soc.empty()) each.source.soc = sweep.source.soc;
  }
  return sweeps;
}

ExitStatus RunSweep(const SweepArguments& arguments, const std::vector<Sweep>& sweeps, const CaseOptions& options) {
  if (arguments.list) {
    for (const Sweep& sweep : sweeps) {
      for (const SweepCase& one : Expand(sweep, Operator::Load(sweep.source, options.compile)))
        std::cout << one.name << '\n';
    }
    return ExitStatus::kSuccess;
  }
  if (arguments.folder.empty()) throw Error("-o is required");
  const std::vector<SweepResult> results =
      RunSweeps(sweeps, arguments.folder, {options, arguments.jobs, SweepProgress()});
  const auto written = std::ranges::count(results, true, &SweepResult::written);
  const auto faulty = std::ranges::count(results, ExitStatus::kKernelFault, &SweepResult::status);
  const auto refused = std::ranges::count(results, true, &SweepResult::refused);
  const auto inaccurate = std::ranges::count(results, ExitStatus::kDiffers, &SweepResult::status);
  const auto broken = std::ranges::count(results, ExitStatus::kBadInput, &SweepResult::status) - refused;
  std::cout << fmt::format("wrote {} of {} cases to {}; {} refused, {} with the kernel at fault{}{}\n", written,
                           results.size(), arguments.folder.string(), refused, faulty,
                           inaccurate > 0 ? fmt::format(", {} with wrong outputs", inaccurate) : "",
                           broken > 0 ? fmt::format(", {} with another error", broken) : "");
  ExitStatus status = ExitStatus::kSuccess;
  for (const SweepResult& result : results) {
    if (!result.refused || !arguments.allow_refusals || written == 0) status = std::max(status, result.status);
  }
  return status;
}

Action DeclareSweep(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<SweepArguments>();
  Sweep& sweep = arguments->sweep;
  command.add_option("operator", sweep.source.name, "A built-in operator, a folder, or a suite's .json file")
      ->required();
  command.add_option("-o", arguments->folder, "The folder for the cases")->type_name("DIR");
  AddCallFlags(command, sweep.call);
  command
      .add_option_function<std::string>(
          "--vary", [&sweep](const std::string& text) { sweep.Vary(text); },
          "The values of {NAME}; {dtype}, {length} and {rows} have their own")
      ->type_name("NAME=A,B,C")
      ->trigger_on_parse();
  command.add_option("--sample", sweep.sample, "Keep this many cases, chosen by the seed")->type_name("N");
  command.add_option("-j,--jobs", arguments->jobs, "Cases that run at a time")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--allow-refusals", arguments->allow_refusals, "Succeed although the operator refuses some calls");
  command.add_flag("--list", arguments->list, "Only print the names of the cases");
  AddOperatorFlags(command, sweep.source);
  AddRunFlags(command, settings);
  return [arguments, &command, &settings] {
    return RunSweep(*arguments, SweepsOf(*arguments, command), CaseOptions::From(settings));
  };
}

const Command kSweep("sweep", "Write many golden cases of an operator: types, attributes and awkward shapes",
                     "ascsim sweep dynamic_quant --input x={dtype}:{rows}x{length} -o cases", DeclareSweep);

}  // namespace
}  // namespace ascsim::cli
