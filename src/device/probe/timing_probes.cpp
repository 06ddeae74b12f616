// Each probe is a loop whose time depends on one cost above all. That cost is moved until the model gives the time that
// the device took.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ascsim/calibration.h"
#include "base/fail.h"
#include "base/text.h"
#include "device/embedded.h"
#include "device/launch_file.h"
#include "device/probe/kernels/timed_work.h"
#include "device/probe/probe.h"
#include "device/project.h"
#include "device/run_record.h"
#include "observers/timing/timer.h"

namespace ascsim {
namespace calibration {
namespace {

using chips::Cost;

constexpr double kTicksOfAMicrosecond = 50;
constexpr uint64_t kPastL2 = 512 << 20;
constexpr uint32_t kManyBlocks = 40;  // What the smallest chip has.

struct TimingProbe {
  std::string name() const {
    return cost == Cost::kNone ? "held-out" : std::string(chips::CostNames()[static_cast<size_t>(cost) - 1].name);
  }

  // Only the last run is timed, so the time of the probe is that of two runs less that of one.
  Case Setup(uint64_t runs = 2) const {
    Case setup = ProbeCase(type == KernelType::kCube ? "timed_cube.asc" : "timed_vector.asc", {}, DType::kInt64,
                           {blocks, probe::kWordsOfABlock}, {work, waits ? 1U : 0U, bytes, span, rounds, runs});
    setup.kernel.sources.tree.erase("steps.h");
    for (const char* file : {"timed.h", "timed_work.h"})
      setup.kernel.sources.tree[file] = golden::EmbeddedFile(std::string("probe/kernels/") + file);
    setup.arguments.insert(setup.arguments.begin(), Argument::OfWorkspace(span * blocks));
    setup.blocks = blocks;
    return setup;
  }

  Cost cost;  // None for the one that only checks the others.
  KernelType type;
  probe::Work work;
  bool waits;  // For each round, so that its latency counts.
  uint64_t bytes;
  uint64_t span;
  uint64_t rounds;
  uint32_t blocks = 1;
};

constexpr KernelType kOnCube = KernelType::kCube;
constexpr KernelType kOnVector = KernelType::kVector;
constexpr uint64_t kLong = probe::kLongestCopy;

// None depends much on a cost that comes after it.
constexpr TimingProbe kTimingProbes[] = {
    {Cost::kClock, kOnCube, probe::kCompute, false, 32, 32, 400},
    {Cost::kMmadLatency, kOnCube, probe::kCompute, true, 32, 32, 400},
    {Cost::kVectorHead, kOnVector, probe::kCompute, false, 2048, 2048, 4096},
    {Cost::kScalarAccess, kOnVector, probe::kElements, false, 32, 1024, 4096},
    {Cost::kQueueCall, kOnVector, probe::kQueue, false, 32, 32, 4096},
    {Cost::kUbHit, kOnVector, probe::kLoad, false, kLong, 16 * kLong, 512},
    {Cost::kL1Hit, kOnCube, probe::kLoad, false, kLong, 16 * kLong, 512},
    {Cost::kUbWrite, kOnVector, probe::kStore, false, kLong, 16 * kLong, 512},
    {Cost::kFixpipeWrite, kOnCube, probe::kStore, false, kLong, 16 * kLong, 512},
    {Cost::kCopyHead, kOnVector, probe::kLoad, false, 128, kLong, 4096},
    {Cost::kHitLatency, kOnVector, probe::kLoad, true, 4096, 16 * kLong, 1024},
    {Cost::kWriteLatency, kOnVector, probe::kStore, true, 4096, 16 * kLong, 1024},
    {Cost::kUbMiss, kOnVector, probe::kLoad, false, kLong, kPastL2, kPastL2 / kLong},
    {Cost::kL1Miss, kOnCube, probe::kLoad, false, kLong, kPastL2, kPastL2 / kLong},
    {Cost::kMissLatency, kOnVector, probe::kLoad, true, 16384, kPastL2, kPastL2 / 16384},
    {Cost::kL2Rate, kOnVector, probe::kLoad, false, kLong, 16 * kLong, 512, kManyBlocks},
    {Cost::kHbmRate, kOnVector, probe::kLoad, false, kLong, 256 * kLong, 256, kManyBlocks},
    {Cost::kWriteBack, kOnVector, probe::kStore, false, kLong, 256 * kLong, 256, kManyBlocks},
    {Cost::kNone, kOnVector, probe::kLoadAddStore, true, 16384, 32 * kLong, 128, kManyBlocks},
};

std::string PathOf(const TimingProbe& probe) { return "timing/" + probe.name(); }

// The mean of the blocks in microseconds, in the median run.
double ReadTime(const TimingProbe& probe, const golden::RunRecord& record) {
  const Case setup = probe.Setup();
  if (record.fingerprint != golden::LaunchFingerprint({setup, probe.type}))
    Fail("it was exported by an ascsim with other probes; export them again");
  std::vector<double> times;
  for (const golden::RunRecord::Run& run : record.runs) {
    if (!run.trouble.empty()) Fail("the run {}; see {}", run.trouble, (run.folder / "log.txt").string());
    const Tensor ticks = LoadTensor(run.folder / "results.bin", {DType::kInt64, setup.outputs[0].shape});
    double sum = 0;
    for (uint64_t block = 0; block < probe.blocks; ++block)
      sum += static_cast<double>(ticks.Bits(block * probe::kWordsOfABlock));
    times.push_back(sum / probe.blocks / kTicksOfAMicrosecond);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

class MeasuredProbe {
 public:
  MeasuredProbe(const TimingProbe& probe, double time, CaseOptions options) : probe(probe), time(time) {
    options.ranges = options.run.check = false;
    for (size_t i = 0; i < timers_.size(); ++i) {
      options.run.observers = {timers_[i].observer()};
      RunCase(probe.Setup(i + 1), options);
    }
  }

  double Predict(const chips::CostValues& costs) const {
    const auto mean = [&](const Timer& timer) {
      const std::vector<timing::CoreTimes> cores = timing::Replay(timing::RecordingOf(timer), {costs}).cores;
      return std::accumulate(cores.begin(), cores.end(), 0.0,
                             [](double sum, const auto& core) { return sum + core.end; }) /
             probe.blocks;
    };
    return (mean(timers_[1]) - mean(timers_[0])) / costs[Cost::kClock];
  }

  // Returns false, and leaves the cost, if no value within a factor of 8 of `usual` gives the time.
  bool Fit(chips::CostValues& costs, double usual) const {
    chips::CostValues trial = costs;
    const auto is_slower = [&](double value) {
      trial[probe.cost] = value;
      return Predict(trial) > time;
    };
    double low = usual / 8;
    double high = usual * 8;
    const bool low_is_slower = is_slower(low);
    if (is_slower(high) == low_is_slower) return false;
    while (high > 1.001 * low) {
      const double middle = std::sqrt(low * high);
      (is_slower(middle) == low_is_slower ? low : high) = middle;
    }
    costs[probe.cost] = std::stod(fmt::format("{:.4g}", std::sqrt(low * high)));
    return true;
  }

  TimingProbe probe;
  double time;

 private:
  std::array<Timer, 2> timers_;
};

}  // namespace
}  // namespace calibration

size_t ExportTimingProbes(const std::filesystem::path& destination, const CompileOptions& options) {
  golden::ProjectWriter writer(destination, options);
  for (const calibration::TimingProbe& probe : calibration::kTimingProbes) {
    const Case setup = probe.Setup();
    Tensor unknown(DType::kInt64, setup.outputs[0].shape);
    std::fill_n(unknown.data(), unknown.byte_size(), 0);
    writer.Add(PathOf(probe), {setup, probe.type, {{"results", unknown}}});
  }
  writer.Commit();
  return std::size(calibration::kTimingProbes);
}

bool HasTimingResults(const std::filesystem::path& results) { return is_directory(results / "timing"); }

CostCalibration FitCosts(const std::filesystem::path& results, const CaseOptions& options) {
  using calibration::Cost;
  const chips::CostValues usual = chips::CostValuesOf(FindSoc());
  chips::CostValues costs = usual;
  CostCalibration outcome = {{FindSoc().architecture->number}};
  for (const calibration::TimingProbe& probe : calibration::kTimingProbes) {
    const std::filesystem::path folder = results / PathOf(probe);
    double time = 0;
    try {
      const std::optional<golden::RunRecord> record = golden::RunRecord::Read(folder);
      if (!record) Fail("there is no {}", (folder / "run.txt").string());
      time = ReadTime(probe, *record);
      if (outcome.device.empty())
        std::tie(outcome.costs.device, outcome.device) = std::pair(record->device, record->DescribeDevice());
      if (outcome.costs.device != record->device) Fail("it ran on {}, unlike the others", record->DescribeDevice());
    } catch (const Error& error) {
      outcome.lost[probe.name()] = error.what();
      continue;
    }
    const calibration::MeasuredProbe measured(probe, time, options);
    if (probe.cost == Cost::kNone) {
      outcome.held_out = {time, measured.Predict(costs)};
    } else if (measured.Fit(costs, usual[probe.cost])) {
      outcome.costs.values[probe.name()] = costs[probe.cost];
    } else {
      outcome.lost[probe.name()] =
          fmt::format("it took {:.1f} us, which no value of this cost gives; the usual one gives {:.1f} us", time,
                      measured.Predict(costs));
    }
  }
  if (outcome.costs.values.empty())
    Fail("no probe has usable results; {}: {}", outcome.lost.begin()->first, outcome.lost.begin()->second);
  return outcome;
}

std::string FormatCalibration(const CostCalibration& outcome) {
  const chips::CostValues usual = chips::CostValuesOf(FindSoc());
  std::string text = fmt::format("{} costs fitted, on {}\n", outcome.costs.values.size(), Printable(outcome.device));
  for (const chips::CostName& cost : chips::CostNames()) {
    if (const auto fitted = outcome.costs.values.find(std::string(cost.name)); fitted != outcome.costs.values.end())
      text += fmt::format("  {}: {} {} (default {})\n", cost.name, fitted->second, cost.unit, usual[cost.cost]);
  }
  if (!outcome.lost.empty()) text += "probes without usable results, whose costs keep their defaults\n";
  for (const auto& [name, reason] : outcome.lost) text += fmt::format("  {}: {}\n", name, Printable(reason));
  if (outcome.held_out) {
    text += fmt::format("the held-out probe took {:.1f} us, and is predicted to take {:.1f} us\n",
                        outcome.held_out->first, outcome.held_out->second);
  }
  return text;
}

}  // namespace ascsim
