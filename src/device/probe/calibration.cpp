// Checking a fitted model on both sets of probes, and reporting on it.
#include "ascsim/calibration.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "device/probe/observations.h"
#include "diff/deviation.h"
#include "numerics/elements.h"
#include "numerics/interpolation.h"
#include "numerics/measure.h"
#include "numerics/parameters.h"

namespace ascsim {
namespace calibration {
namespace {

// How one behaviour fares under the fitted model.
struct Tally {
  void Miss(ProbeSet set, const Observation& observation, uint64_t position, uint64_t predicted) {
    ++misses[static_cast<size_t>(set)];
    const DType type = observation.results.dtype();
    const uint64_t actual = observation.results.Bits(position);
    const diff::Deviation deviation = diff::Deviate(type, predicted, actual);
    max_ulps = std::max(max_ulps, deviation.ulps);
    non_finite = non_finite || deviation.non_finite;
    if (!example.empty()) return;
    std::vector<std::string> operands;
    operands.reserve(observation.series.operands.size());
    for (const Tensor& operand : observation.series.operands) {
      operands.push_back(FormatBits(operand.dtype(), operand.Bits(position)));
    }
    const std::string subject =
        operands.empty() ? fmt::format(", result {},", position) : fmt::format(" of {}", fmt::join(operands, ", "));
    example = fmt::format("{}{} gave {}, not {}", observation.series.instruction, subject, FormatBits(type, actual),
                          FormatBits(type, predicted));
  }

  std::string DescribeMisses() const {
    const std::string size = non_finite     ? ", some by a NaN or an infinity"
                             : max_ulps > 0 ? fmt::format(", by up to {} ULP", max_ulps)
                                            : "";
    return fmt::format("{} of {} fitted and {} of {} held-out results differ{}; {}", misses[0], results[0], misses[1],
                       results[1], size, example);
  }

  uint64_t results[2] = {};  // By ProbeSet.
  uint64_t misses[2] = {};
  uint64_t max_ulps = 0;
  bool non_finite = false;
  std::string example;
};

using Tallies = std::map<std::string, Tally>;

void CheckModel(const NumericModel& model, const Observations& observations, ProbeSet set, Tallies& tallies) {
  for (const Observation& observation : observations) {
    const Tensor predicted = observation.series.predict(model);
    const DType type = predicted.dtype();
    Tally& own = tallies[std::string(observation.series.behaviour)];
    Tally& nans = IsFloat(type) ? tallies[fmt::format("{} NaN bits", Name(type))] : own;
    for (uint64_t i = 0, count = predicted.size(); i < count; ++i) {
      const uint64_t expected = predicted.Bits(i);
      const uint64_t actual = observation.results.Bits(i);
      Tally& tally = IsNan(type, expected) && IsNan(type, actual) ? nans : own;
      ++tally.results[static_cast<size_t>(set)];
      if (expected != actual) tally.Miss(set, observation, i, expected);
    }
  }
}

std::string ReportSection(std::string_view title, const std::map<std::string, std::string>& lines) {
  std::string text = lines.empty() ? "" : fmt::format("{}\n", title);
  for (const auto& [name, line] : lines) text += fmt::format("  {}: {}\n", name, Printable(line));
  return text;
}

std::map<std::string, std::string> ChangedParameters(const NumericModel& model) {
  std::map<std::string, std::string> changed;
  for (const num::Parameter& parameter : num::Parameters()) {
    if (parameter.get(model) == parameter.get({})) continue;
    changed.emplace(parameter.name, fmt::format("{} (default {})", parameter.get(model), parameter.get({})));
  }
  for (const num::TableParameter& parameter : num::kTableParameters) {
    const HalfTable* table = (model.*parameter.table).get();
    if (table == nullptr) continue;
    const HalfTable usual = parameter.Default(model);
    size_t exceptions = 0;
    for (size_t i = 0; i < usual.size(); ++i) exceptions += usual[i] != (*table)[i] ? 1 : 0;
    changed.emplace(parameter.name, fmt::format("a table, with other results for {} operands", exceptions));
  }
  for (const num::InterpolationParameter& parameter : num::kInterpolations) {
    const Interpolation* table = (model.*parameter.table).get();
    if (table != (NumericModel().*parameter.table).get()) changed.emplace(parameter.name, num::Describe(table));
  }
  return changed;
}

}  // namespace
}  // namespace calibration

Calibration FitProfile(const std::filesystem::path& results) {
  using calibration::ProbeSet;
  if (!is_directory(results / "fitted")) {
    Fail("{} has no folder 'fitted'; give the folder 'results' that the probes' run.sh wrote", results.string());
  }
  Calibration outcome;
  DeviceProfile& profile = outcome.profile;
  const calibration::Observations fitted = ReadObservations(results, ProbeSet::kFitted, outcome);
  if (fitted.empty())
    Fail("no probe has usable results; {}: {}", outcome.lost.begin()->first, outcome.lost.begin()->second);
  profile.numerics = FitModel(fitted, outcome.notes);

  calibration::Tallies tallies;
  CheckModel(profile.numerics, fitted, ProbeSet::kFitted, tallies);
  CheckModel(profile.numerics, ReadObservations(results, ProbeSet::kHeldOut, outcome), ProbeSet::kHeldOut, tallies);
  for (const auto& [behaviour, tally] : tallies) {
    if (!tally.example.empty()) {
      profile.unexplained[behaviour] = tally.DescribeMisses();
      outcome.unprobed.erase(behaviour);
    } else if (!outcome.unprobed.contains(behaviour) && tally.results[0] > 0 && tally.results[1] > 0) {
      profile.measured[behaviour] =
          fmt::format("{} fitted and {} held-out results", tally.results[0], tally.results[1]);
    }
  }
  return outcome;
}

std::string FormatCalibration(const Calibration& outcome) {
  using calibration::ReportSection;
  const DeviceProfile& profile = outcome.profile;
  std::string text =
      fmt::format("{} behaviours measured, {} unexplained and {} not probed, on {}\n", profile.measured.size(),
                  profile.unexplained.size(), outcome.unprobed.size(), Printable(outcome.device));
  text += ReportSection("unexplained by any candidate, and so assumed", profile.unexplained);
  text += ReportSection("probes without usable results", outcome.lost);
  text += ReportSection("parameters that differ from the default", calibration::ChangedParameters(profile.numerics));
  text += ReportSection("measured", profile.measured);
  for (const std::string& note : outcome.notes) text += fmt::format("note: {}\n", note);
  return text;
}

}  // namespace ascsim
