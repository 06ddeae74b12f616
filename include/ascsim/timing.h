// Predicting a launch's time on the device. docs/guide/timing.md says how far to trust it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/launch.h"

namespace ascsim {

// Costs that replace a chip's own, such as those that `ascsim probe fit` has measured.
struct DeviceCosts {
  uint32_t architecture = 0;
  std::map<std::string, std::string> device;
  std::map<std::string, double> values;  // By the names that FormatCosts lists.
};

// Both throw Error, naming the place, for a file that holds anything else.
DeviceCosts LoadCosts(const std::filesystem::path& file);
void SaveCosts(const DeviceCosts& costs, const std::filesystem::path& file);

struct TimingOptions {
  // Throws Error for a bad value.
  static TimingOptions From(const Settings& settings);

  bool warm_l2 = false;  // L2 starts with what the same launch leaves in it, and not empty.
  std::shared_ptr<const DeviceCosts> costs;
  bool advice = true;
  bool timeline = false;
};

// Each cost with its value, its unit and its source.
std::string FormatCosts(const Soc& soc, const TimingOptions& options);

// All times are in microseconds, and all are predictions.

struct CoreTime {
  std::string name;
  CoreKind kind = CoreKind::kVector;
  uint32_t block = 0;
  double time = 0;
};

// What one source line does on one pipe.
struct LineTime {
  SourceLine where;
  std::string call;
  std::string pipe;
  uint64_t count = 0;   // On all cores.
  double critical = 0;  // Its part of the critical path. These add up to the time in the cores.
  double busy = 0;      // The mean of the cores that have its pipe, with the scalar pipe's time to issue it.
  double waited = 0;    // Of a wait: how long it held its pipe up on the critical path.
};

// The least time that one resource allows.
struct TimeBound {
  std::string resource;
  double time = 0;
};

struct Advice {
  std::string code;  // Such as "double-buffer".
  std::string text;
  std::vector<SourceLine> lines;
  double duration = 0;  // With this change alone.
};

struct MappedBuffer {
  bool operator==(const MappedBuffer&) const = default;

  std::string memory;
  uint32_t offset = 0;
  uint32_t bytes = 0;
  uint32_t capacity = 0;  // Of the memory.
  SourceLine where;
};

// A pipe of `cores[core]` is busy with `lines[line]`.
struct Slice {
  uint32_t core;
  uint32_t line;
  Pipe pipe;
  double start;
  double end;
};

struct Prediction {
  std::string soc;
  std::string kernel;
  bool warm_l2 = false;
  bool has_device_costs = false;
  double duration = 0;
  double median_error = 0;  // As shares, on published runs of kernels that the costs were not fitted to.
  double ninth_decile_error = 0;

  std::vector<std::pair<std::string, double>> metrics;  // Means over the cores, under the profiler's names.
  std::vector<CoreTime> cores;
  uint32_t resident_blocks = 0;

  uint64_t read_bytes = 0;  // As the kernel asks for them.
  uint64_t written_bytes = 0;
  uint64_t l2_bytes = 0;  // In whole requests.
  uint64_t hbm_read_bytes = 0;
  uint64_t hbm_written_bytes = 0;

  double cube_operations = 0;
  double vector_operations = 0;
  TimeBound roofline;    // With the arithmetic spread over all cores, and each byte read or written once.
  TimeBound bottleneck;  // The resource that this kernel keeps busiest.

  std::vector<LineTime> lines;  // The costliest first.
  std::vector<Advice> advice;   // The largest gain first.
  std::vector<MappedBuffer> buffers;
  std::vector<Slice> timeline;
  std::vector<std::string> notes;
};

// Times the last launch that its observer has watched.
class Timer {
 public:
  Timer();

  const std::shared_ptr<Observer>& observer() const { return observer_; }

  // Throws Error if that launch did not run to its end, or did what the model does not cover.
  Prediction Predict(const TimingOptions& options = {}) const;

 private:
  std::shared_ptr<Observer> observer_;
};

std::string Format(const Prediction& prediction, size_t most_lines = 10);
std::string FormatJson(const Prediction& prediction);
// These two need the timeline. The first is in the trace event format, which Perfetto opens.
std::string FormatTimeline(const Prediction& prediction);
std::string FormatHtml(const Prediction& prediction);

}  // namespace ascsim
