#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "ascsim/suite.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct RegressArguments {
  std::string folder;
  std::string shard = "1/1";
  std::string source_root;
  bool stored_sources = false;
  bool update = false;
  size_t jobs = 0;
  std::string actual;
  std::string rule;
  std::string bundle;
  ReportFiles reports;
};

bool WasUpdated(const CaseDiff& diff) { return std::ranges::count(diff.notes, kUpdatedNote) > 0; }

void PrintRegressed(const CaseDiff& diff) {
  if (diff.passed()) {
    std::cout << FormatVerdict(diff, WantsColour());
    for (const std::string& note : diff.notes) std::cout << "  " << note << '\n';
  } else {
    std::cout << FormatReport(diff, WantsColour());
  }
  std::cout << std::flush;
  if (!diff.error.empty()) std::cerr << diff.error << (diff.error.ends_with('\n') ? "" : "\n");
}

ExitStatus RunRegress(const RegressArguments& arguments) {
  std::vector<CaseDiff> diffs;
  try {
    RegressOptions options{{CaseOptions::FromEnvironment(), arguments.stored_sources, arguments.source_root},
                           arguments.update,
                           ParseShard(arguments.shard),
                           arguments.jobs,
                           arguments.actual};
    options.bundle = arguments.bundle;
    if (!arguments.rule.empty()) options.choices.rule = ParseRule(arguments.rule);
    diffs = Regress(arguments.folder, options, PrintRegressed);
  } catch (const Error& error) {
    // Otherwise CI would publish the reports of an earlier run.
    diffs = {{.name = arguments.folder, .error = error.what()}};
    WriteReports(diffs, arguments.reports);
    throw;
  }
  WriteReports(diffs, arguments.reports);

  const size_t total = diffs.size();
  const size_t updated = std::erase_if(diffs, WasUpdated);
  const size_t passed = std::ranges::count_if(diffs, &CaseDiff::passed);
  std::cout << fmt::format("{} {}: {} passed, {} failed{}\n", total, total == 1 ? "case" : "cases", passed,
                           diffs.size() - passed, arguments.update ? fmt::format(", {} updated", updated) : "");
  return StatusOf(diffs);
}

Action DeclareRegress(CLI::App& command) {
  const auto arguments = std::make_shared<RegressArguments>();
  RegressArguments& a = *arguments;
  command.add_option("DIR", a.folder, "A golden case, or a folder with cases below it")->required();
  command.add_option("--shard", a.shard, "Run only part I of N, from 1")->type_name("I/N");
  command.add_option("-j,--jobs", a.jobs, "Cases that run at a time (one per CPU)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  CLI::Option* update = command.add_flag("--update", a.update, "Rewrite the cases that changed, and show how");
  CLI::Option* stored =
      command.add_flag("--stored-sources", a.stored_sources, "Run each case's own copy of the sources");
  command.add_option("--source-root", a.source_root, "Where your sources are, if they have moved")
      ->type_name("DIR")
      ->excludes(stored);
  CLI::Option* actual = command.add_option("--actual", a.actual, "Compare with a device's outputs, one folder a case")
                            ->type_name("DIR")
                            ->excludes(update);
  command.add_option("--rule", a.rule, "For those, instead of each case's own")->type_name("RULE")->needs(actual);
  command.add_option("--bundle", a.bundle, "Pack the failing cases, with their sources and outputs")
      ->type_name("FILE.zip")
      ->group("Reports");
  command.add_option("--json", a.reports.json, "Write a JSON report")->type_name("FILE")->group("Reports");
  command.add_option("--junit", a.reports.junit, "Write a JUnit report")->type_name("FILE")->group("Reports");
  command.add_option("--html", a.reports.html, "Write a report as one page")->type_name("FILE")->group("Reports");
  AddRunFlags(command);
  return [arguments] { return RunRegress(*arguments); };
}

const Command kRegress("regress",
                       "Run golden cases again on your edited sources, or compare them with a device's outputs",
                       "ascsim regress cases --shard 1/4 --junit report.xml", DeclareRegress);

}  // namespace
}  // namespace ascsim::cli
