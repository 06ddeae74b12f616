// Fitting a profile to a device. docs/guide/calibration.md describes the probes.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ascsim/golden_case.h"
#include "ascsim/timing.h"

namespace ascsim {

// Writes the probes as a project, like ExportCases. Returns their number.
size_t ExportProbes(const std::filesystem::path& destination,
                    const CompileOptions& options = CompileOptions::FromEnvironment());

struct Calibration {
  DeviceProfile profile;
  std::string device;                       // In words.
  std::map<std::string, std::string> lost;  // By probe: why it has no usable results.
  std::set<std::string> unprobed;           // The behaviours that keep their labels because of that.
  std::vector<std::string> notes;

  bool explains_all() const { return profile.unexplained.empty() && lost.empty(); }
};

// `results` is the folder that the project's runner wrote. Needs no compiler. Throws Error if nothing there is usable.
Calibration FitProfile(const std::filesystem::path& results);

std::string FormatCalibration(const Calibration& outcome);

// The same three steps for the costs of timing.

size_t ExportTimingProbes(const std::filesystem::path& destination,
                          const CompileOptions& options = CompileOptions::FromEnvironment());

struct CostCalibration {
  DeviceCosts costs;
  std::string device;
  std::map<std::string, std::string> lost;
  // The measured and the predicted time of a probe that nothing was fitted to.
  std::optional<std::pair<double, double>> held_out;
};

bool HasTimingResults(const std::filesystem::path& results);

// It compiles and runs the probes. Throws Error if nothing there is usable.
CostCalibration FitCosts(const std::filesystem::path& results,
                         const CaseOptions& options = CaseOptions::FromEnvironment());

std::string FormatCalibration(const CostCalibration& outcome);

}  // namespace ascsim
