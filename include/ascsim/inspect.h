// Running a case again, to look inside it.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "ascsim/case_diff.h"
#include "ascsim/explain.h"
#include "ascsim/precision.h"
#include "ascsim/suite.h"
#include "ascsim/timing.h"
#include "ascsim/trace.h"

namespace ascsim {

// Each call runs the case on the serial schedule, and throws as RunCase does.
class Inspector {
 public:
  explicit Inspector(Case setup, ReplayOptions options = {});
  explicit Inspector(GoldenCase golden, ReplayOptions options = {});

  // A case file, or a golden case's folder.
  static Inspector Load(const std::filesystem::path& file_or_folder, ReplayOptions options = {});

  // `element` is an output's, such as "y[3,17]". Throws Error for a bad name or index, and if nothing wrote it.
  Explanation Explain(std::string_view element, const ExplainOptions& options = {}) const;

  PrecisionProfile ProfilePrecision() const;

  // With the run that it is of, whose findings the caller should show. This one uses as many threads as it may.
  std::pair<Prediction, GoldenCase> Time(const TimingOptions& options = {}) const;

  // With a Tracer's observer, for example.
  GoldenCase Run(const std::vector<std::shared_ptr<Observer>>& observers) const;

 private:
  ReplayOptions OptionsOfRun() const;
  GoldenCase RunWith(const ReplayOptions& options) const;

  const Case& setup() const;

  std::variant<Case, GoldenCase> subject_;
  ReplayOptions options_;
};

// Both throw Error if the file holds anything but an earlier report. Saving replaces that in one step.
void CheckReportDestination(const std::filesystem::path& file);
void SaveReport(const std::filesystem::path& file, std::string_view report);

}  // namespace ascsim
