// Fitting a profile to a device. docs/guide/calibration.md describes the probes.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ascsim/compile.h"
#include "ascsim/profile.h"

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

}  // namespace ascsim
