#include <iostream>
#include <memory>

#include "ascsim/inspect.h"
#include "ascsim/report.h"
#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct TimingArguments {
  std::string input;
  std::string listed_chip;
  bool stored_sources = false;
  std::filesystem::path source_root;
  size_t most_lines = 10;
  bool no_advice = false;
  std::string json;
  std::string timeline;
  std::string html;
};

ExitStatus RunTiming(const TimingArguments& a, const Settings& settings) {
  TimingOptions options = TimingOptions::From(settings);
  if (!a.listed_chip.empty()) {
    std::cout << FormatCosts(FindSoc(a.listed_chip), options);
    return ExitStatus::kSuccess;
  }
  const std::pair<const std::string&, std::string (*)(const Prediction&)> files[] = {
      {a.json, FormatJson}, {a.timeline, FormatTimeline}, {a.html, FormatHtml}};
  for (const auto& [file, format] : files) CheckReportDestination(file);
  options.advice = !a.no_advice;
  options.timeline = !a.timeline.empty() || !a.html.empty();
  const Inspector inspector = Inspector::Load(a.input, {CaseOptions::From(settings), a.stored_sources, a.source_root});
  const auto [prediction, ran] = inspector.Time(options);
  std::cout << Format(prediction, a.most_lines) << std::flush;
  for (const auto& [file, format] : files) {
    if (!file.empty()) SaveReport(file, format(prediction));
  }
  // A kernel that lacks an event is faster than the right one would be.
  PrintDiagnostics(ran.findings, settings.Text("diagnostics") == "json");
  return Judge(ran).status() == ExitStatus::kKernelFault ? ExitStatus::kKernelFault : ExitStatus::kSuccess;
}

Action DeclareTiming(CLI::App& command, Settings& settings) {
  const auto a = std::make_shared<TimingArguments>();
  CLI::App& subject = *command.add_option_group("Subject")->require_option(1);
  subject.add_option("CASE", a->input, "A golden case, or a case file");
  subject.add_option("--list-costs", a->listed_chip, "List this chip's costs, with their sources")->type_name("SOC");
  command.add_option("--lines", a->most_lines, "How many lines and waits to show; 10 by default")
      ->type_name("N")
      ->check(CLI::Range(int64_t{0}, INT64_MAX).description(""));
  command.add_flag("--no-advice", a->no_advice, "Try no changes, which saves time");
  command.add_option("--json", a->json, "Write the whole prediction as JSON")->type_name("FILE")->group("Reports");
  command.add_option("--timeline", a->timeline, "Write a timeline that Perfetto opens")
      ->type_name("FILE.json")
      ->group("Reports");
  command.add_option("--html", a->html, "Write one page with the timeline and the buffers")
      ->type_name("FILE")
      ->group("Reports");
  AddSourceFlags(command, a->stored_sources, a->source_root);
  AddTimingFlags(command, settings);
  AddRunFlags(command, settings);
  return [a, &settings] { return RunTiming(*a, settings); };
}

const Command kTiming("timing", "Predict a case's time on the device, and show where it goes",
                      "ascsim timing cases/quant --html quant.html", DeclareTiming);

}  // namespace
}  // namespace ascsim::cli
