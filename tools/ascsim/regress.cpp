#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct RegressArguments {
  std::string folder;
  std::string shard = "1/1";
  std::filesystem::path source_root;
  bool stored_sources = false;
  bool update = false;
  size_t jobs = 0;
  std::string actual;
  std::string rule;
  std::string bundle;
  std::optional<std::string> max_slowdown;
  ReportFiles reports;
};

ExitStatus RunRegress(const RegressArguments& arguments, const Settings& settings) {
  const std::vector<CaseDiff> diffs = WithReports(arguments.folder, arguments.reports, [&] {
    RegressOptions options{{CaseOptions::From(settings), arguments.stored_sources, arguments.source_root},
                           arguments.update,
                           ParseShard(arguments.shard),
                           arguments.jobs,
                           arguments.actual};
    options.bundle = arguments.bundle;
    if (arguments.max_slowdown) {
      options.max_slowdown = ParseSlowdown(*arguments.max_slowdown);
      options.timing = TimingOptions::From(settings);
    }
    if (!arguments.rule.empty()) options.choices.rule = ParseRule(arguments.rule);
    return Regress(arguments.folder, options, [](const CaseDiff& diff) {
      PrintVerdict(diff);
      if (!diff.error.empty()) RepeatAsError(diff.error);
    });
  });
  const size_t updated = std::ranges::count(diffs, true, &CaseDiff::updated);
  const size_t passed = std::ranges::count_if(diffs, &CaseDiff::passed);
  std::cout << fmt::format("{} {}: {} passed, {} failed{}\n", diffs.size(), diffs.size() == 1 ? "case" : "cases",
                           passed - updated, diffs.size() - passed,
                           arguments.update ? fmt::format(", {} updated", updated) : "");
  return StatusOf(diffs);
}

Action DeclareRegress(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<RegressArguments>();
  RegressArguments& a = *arguments;
  command.add_option("DIR", a.folder, "A golden case, or a folder with cases below it")->required();
  command.add_option("--shard", a.shard, "Run only part I of N, from 1")->type_name("I/N");
  command.add_option("-j,--jobs", a.jobs, "Cases that run at a time (one per CPU)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  CLI::Option* update = command.add_flag("--update", a.update, "Rewrite the cases that changed, and show how");
  AddSourceFlags(command, a.stored_sources, a.source_root);
  // An unset variable of a script must not turn the comparison with a device into a replay.
  CLI::Option* actual = command.add_option("--actual", a.actual, "Compare with a device's outputs, one folder a case")
                            ->check([](const std::string& folder) { return folder.empty() ? "it is empty" : ""; })
                            ->type_name("DIR")
                            ->excludes(update);
  command.add_option("--rule", a.rule, "For those, instead of each case's own")->type_name("RULE")->needs(actual);
  command
      .add_option("--max-slowdown", a.max_slowdown, "Fail a case whose predicted time has grown by more, such as 5%")
      ->type_name("SHARE");
  command.add_option("--bundle", a.bundle, "Pack the failing cases, with their sources and outputs")
      ->type_name("FILE.zip")
      ->group("Reports");
  AddReportFlags(command, a.reports);
  AddTimingFlags(command, settings);
  AddRunFlags(command, settings);
  return [arguments, &settings] { return RunRegress(*arguments, settings); };
}

const Command kRegress("regress",
                       "Run golden cases again on your edited sources, or compare them with a device's outputs",
                       "ascsim regress cases --shard 1/4 --junit report.xml", DeclareRegress);

}  // namespace
}  // namespace ascsim::cli
