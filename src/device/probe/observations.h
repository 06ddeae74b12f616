// What a device gave for the probes.
#pragma once

#include <filesystem>

#include "ascsim/calibration.h"
#include "device/probe/probe.h"

namespace ascsim::calibration {

struct Observation {
  std::string probe;
  Series series;
  Tensor results;
};

using Observations = std::vector<Observation>;

// Those of the probes that ran well. The others, and the device, are noted in `calibration`.
Observations ReadObservations(const std::filesystem::path& results, ProbeSet set, Calibration& calibration);

// Of one probe, or of all. Any NaN matches any NaN, as their bits are a question of their own.
uint64_t CountMisses(const Observations& observations, const NumericModel& model, std::string_view probe = {});

// Gives each parameter the candidate that explains most. Where several explain all, a note says so.
NumericModel FitModel(const Observations& observations, std::vector<std::string>& notes);
void FitInterpolations(const Observations& observations, NumericModel& model, std::vector<std::string>& notes);
void FitMmad(const Observations& observations, NumericModel& model, std::vector<std::string>& notes);

}  // namespace ascsim::calibration
