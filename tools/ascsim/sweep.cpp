#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <memory>
#include <set>

#include "ascsim/inspect.h"
#include "operator_flags.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

constexpr char kFindingGroup[] = "Finding faults";

struct SweepArguments {
  Sweep sweep;
  std::filesystem::path folder;
  SweepOptions options = {CaseOptions()};
  std::filesystem::path lcov;
  bool allow_refusals = false;
  bool list = false;
};

// A bar on a terminal.
class SweepProgress {
 public:
  SweepProgress() = default;
  ~SweepProgress() { Show(""); }
  SweepProgress(const SweepProgress&) = delete;
  SweepProgress& operator=(const SweepProgress&) = delete;

  void operator()(std::string_view step, size_t done, size_t total) {
    constexpr size_t kWidth = 30;
    const size_t filled = done * kWidth / total;
    // Tilings come by the thousand.
    if (total < 1000 || done % 100 == 0)
      Show(fmt::format("[{:#<{}}{:<{}}] {} {}/{}", "", filled, "", kWidth - filled, step, done, total));
  }

 private:
  void Show(std::string_view bar) const {
    if (on_terminal_) std::cerr << "\r\x1b[K" << bar;
  }

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

// A suite has its own keys for all but these.
void RefuseFlagsBesideSuite(const CLI::App& command) {
  const std::set<std::string> general = {"operator", "-o",    "--jobs", "--sample",
                                         "--seed",   "--soc", "--list", "--allow-refusals"};
  for (const CLI::Option* option : command.parse_order()) {
    if (option->get_group() == "Settings" || option->get_group() == kFindingGroup ||
        general.contains(option->get_name()))
      continue;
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
  if (!arguments.lcov.empty()) CheckReportDestination(arguments.lcov);
  SweepOptions chosen = arguments.options;
  chosen.cases = options;
  chosen.coverage |= !arguments.lcov.empty();
  SweepReport report;
  {
    SweepProgress progress;
    chosen.progress = std::ref(progress);
    report = RunSweeps(sweeps, arguments.folder, chosen);
  }
  std::cout << Format(report) << std::flush;
  if (!arguments.lcov.empty()) SaveReport(arguments.lcov, LcovReport(report.coverage));
  return report.status(arguments.allow_refusals);
}

void AddFindingFlags(CLI::App& command, SweepArguments& arguments) {
  SweepOptions& options = arguments.options;
  const auto count = [&](const char* flag, auto& value, int64_t least, int64_t most, const char* help) {
    return command.add_option(flag, value, fmt::format("{}; {} by default", help, value))
        ->type_name("N")
        ->check(CLI::Range(least, most).description(""));
  };
  CLI::Option* search = command.add_flag("--search", options.search, "Look for calls that reach more, or that fail");
  for (CLI::Option* option : {
           search,
           count("--budget", options.search_budget, 1, 1'000'000, "Launches of each search")->needs(search),
           count("--max-elements", options.max_elements, 1, int64_t{1} << 32, "Of a tensor that the search makes")
               ->needs(search),
           count("--shrink", options.shrink_budget, 0, 1'000'000, "Launches to shrink a failure"),
           command.add_flag("--coverage", options.coverage, "Report the keys, types and lines that no case reached"),
           command.add_option("--lcov", arguments.lcov, "Write the lines' coverage for genhtml")->type_name("FILE"),
       }) {
    option->group(kFindingGroup);
  }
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
          "The values of {NAME}; {dtype}, {length}, {rows} and {shape} have their own")
      ->type_name("NAME=A,B,C")
      ->trigger_on_parse();
  command.add_option("--sample", sweep.sample, "Keep this many cases, chosen by the seed")->type_name("N");
  command.add_option("-j,--jobs", arguments->options.jobs, "Cases that run at a time")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--allow-refusals", arguments->allow_refusals, "Succeed although the operator refuses some calls");
  command.add_flag("--list", arguments->list, "Only print the names of the cases");
  AddFindingFlags(command, *arguments);
  AddOperatorFlags(command, sweep.source);
  AddRunFlags(command, settings);
  return [arguments, &command, &settings] {
    return RunSweep(*arguments, SweepsOf(*arguments, command), CaseOptions::From(settings));
  };
}

const Command kSweep("sweep", "Write many golden cases of an operator, and look for shapes that make it fail",
                     "ascsim sweep dynamic_quant --input x={dtype}:{rows}x{length} -o cases", DeclareSweep);

}  // namespace
}  // namespace ascsim::cli
