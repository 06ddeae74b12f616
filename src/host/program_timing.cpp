#include "host/program_timing.h"

#include <atomic>
#include <cstdio>

#include "ascsim/timing.h"
#include "base/fail.h"
#include "base/report_file.h"
#include "observers/trace/environment.h"

namespace ascsim::program {

LaunchResult LaunchAndTime(LaunchConfig config, const std::function<void()>& kernel, std::string_view name) {
  const Settings settings = Settings::FromEnvironment();
  const std::filesystem::path folder = settings.Text("timing-dir");
  if (!settings.Is("timing") && folder.empty()) return trace::LaunchInProgram(std::move(config), kernel);
  TimingOptions options = TimingOptions::From(settings);
  options.timeline = !folder.empty();
  const Timer timer;
  config.run.observers.push_back(timer.observer());
  LaunchResult result = trace::LaunchInProgram(std::move(config), kernel);
  static std::atomic<uint64_t> launches = 0;
  const uint64_t number = ++launches;
  if (!result.completed()) return result;

  // The launch itself has succeeded, and the program goes on with its results.
  std::string report;
  try {
    Prediction prediction = timer.Predict(options);
    prediction.kernel = name;
    report = Format(prediction);
    if (!folder.empty()) {
      create_directories(folder);
      WriteReportFile(folder / fmt::format("launch{}.json", number), FormatJson(prediction));
      WriteReportFile(folder / fmt::format("launch{}.timeline.json", number), FormatTimeline(prediction));
      WriteReportFile(folder / fmt::format("launch{}.html", number), FormatHtml(prediction));
    }
  } catch (const std::exception& error) {
    report += fmt::format("ascsim: error: {}\n", error.what());
  }
  std::fflush(stdout);
  fmt::print(stderr, "ascsim: launch {}:\n{}", number, report);
  return result;
}

}  // namespace ascsim::program
