// The observer of a launch, and the prediction that comes from its recording.
#include "observers/timing/timer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/names.h"
#include "machine/core.h"
#include "observers/timing/advice.h"
#include "observers/timing/recorder.h"
#include "observers/trace/words.h"

namespace ascsim {
namespace timing {
namespace {

// Beyond this many, a timeline keeps to the slowest block, and then to its start.
constexpr size_t kMostSlices = 200'000;

class LaunchRecorder final : public Observer {
 public:
  void OnStart(Machine& machine) override {
    recording = std::make_unique<Recording>();
    recording->soc = machine.config().soc;
    recording->resident_blocks = machine.resident_blocks();
    for (const CoreIdentity& core : machine.cores())
      recording->cores.push_back({core, machine.NameOf(recording->cores.size())});
    for (const auto& allocation : machine.gm().allocations())
      recording->allocations.emplace_back(allocation->name(), allocation->size());
  }

  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<Recorder>(core, *recording); }

  void OnFinish(Machine& machine) override {
    recording->is_complete =
        machine.config().run.only_blocks.empty() &&
        std::ranges::all_of(machine.ends(), [](const CoreEnd& end) { return end.kind == CoreEnd::Kind::kReturned; });
  }

  std::unique_ptr<Recording> recording;
};

struct Metric {
  CoreKind kind;
  Pipe pipe;  // kAll is the core's whole time.
  const char* name;
};

constexpr Metric kMetrics[] = {
    {CoreKind::kCube, Pipe::kAll, "aicore_time"},          {CoreKind::kCube, Pipe::kMatrix, "aic_mac_time"},
    {CoreKind::kCube, Pipe::kScalar, "aic_scalar_time"},   {CoreKind::kCube, Pipe::kMte1, "aic_mte1_time"},
    {CoreKind::kCube, Pipe::kMte2, "aic_mte2_time"},       {CoreKind::kCube, Pipe::kFixpipe, "aic_fixpipe_time"},
    {CoreKind::kVector, Pipe::kAll, "aiv_time"},           {CoreKind::kVector, Pipe::kVector, "aiv_vec_time"},
    {CoreKind::kVector, Pipe::kScalar, "aiv_scalar_time"}, {CoreKind::kVector, Pipe::kMte2, "aiv_mte2_time"},
    {CoreKind::kVector, Pipe::kMte3, "aiv_mte3_time"}};

class Predictor {
 public:
  Predictor(const Recording& recording, const TimingOptions& options)
      : recording_(recording),
        request_{.costs = CostValuesOf(recording.soc, options), .warm = options.warm_l2, .follows_path = true},
        outcome_(Replay(recording, request_)) {}

  Prediction Predict(const TimingOptions& options) {
    const chips::Accuracy& accuracy = chips::CostsOf(recording_.soc).accuracy;
    prediction_ = {.soc = recording_.soc.name,
                   .warm_l2 = options.warm_l2,
                   .has_device_costs = options.costs != nullptr,
                   .duration = Microseconds(recording_, request_.costs, outcome_.end),
                   .median_error = accuracy.median,
                   .ninth_decile_error = accuracy.ninth_decile,
                   .resident_blocks = recording_.resident_blocks,
                   .read_bytes = outcome_.read_bytes,
                   .written_bytes = outcome_.written_bytes,
                   .l2_bytes = static_cast<uint64_t>(outcome_.l2_bytes),
                   .hbm_read_bytes = static_cast<uint64_t>(outcome_.hbm_read_bytes),
                   .hbm_written_bytes = static_cast<uint64_t>(outcome_.hbm_written_bytes),
                   .buffers = recording_.buffers};
    std::ranges::sort(prediction_.buffers, {}, [](const MappedBuffer& buffer) {
      return std::tie(buffer.memory, buffer.offset, buffer.bytes, buffer.where.line, buffer.where.file);
    });
    AddCores();
    AddBounds();
    const std::vector<uint32_t> places = AddLines();
    if (options.advice) prediction_.advice = Advise(recording_, request_, outcome_);
    if (options.timeline) AddTimeline(places);
    if (recording_.polls_at) {
      prediction_.notes.push_back(
          fmt::format("{} reads the same bytes of GM again and again. If it polls for another core, its time is not "
                      "modelled, and the prediction does not hold",
                      trace::ShortLine(*recording_.polls_at)));
    }
    return std::move(prediction_);
  }

 private:
  double Time(double cycles) const { return cycles / request_.costs[Cost::kClock]; }
  CoreKind KindOf(size_t core) const { return recording_.cores[core].identity.kind; }

  template <typename Value>
  double SumOver(CoreKind kind, Value&& value) const {
    double sum = 0;
    for (size_t core = 0; core < outcome_.cores.size(); ++core) sum += KindOf(core) == kind ? value(core) : 0;
    return sum;
  }

  double CountOf(CoreKind kind) const {
    return SumOver(kind, [](size_t) { return 1; });
  }

  double CyclesOf(size_t core, Pipe pipe) const {
    const CoreTimes& times = outcome_.cores[core];
    return pipe == Pipe::kAll ? times.end - times.start : times.busy[static_cast<size_t>(pipe)];
  }

  void AddCores() {
    for (size_t core = 0; core < outcome_.cores.size(); ++core) {
      const RecordedCore& recorded = recording_.cores[core];
      prediction_.cores.push_back(
          {recorded.name, KindOf(core), recorded.identity.block, Time(CyclesOf(core, Pipe::kAll))});
      prediction_.cube_operations += recorded.cube_operations;
      prediction_.vector_operations += recorded.vector_operations;
    }
    for (const Metric& metric : kMetrics) {
      const double sum = SumOver(metric.kind, [&](size_t core) { return CyclesOf(core, metric.pipe); });
      if (const double cores = CountOf(metric.kind); cores > 0)
        prediction_.metrics.emplace_back(metric.name, Time(sum / cores));
    }
  }

  void AddBounds() {
    const auto arithmetic = [&](CoreKind kind, uint32_t cores) {
      return Time(SumOver(kind, [&](size_t core) { return outcome_.cores[core].arithmetic; }) / cores);
    };
    const auto longer = [](const TimeBound& a, const TimeBound& b) { return a.time < b.time; };
    const Cost source = request_.warm && outcome_.hbm_read_bytes == 0 ? Cost::kL2Rate : Cost::kHbmRate;
    const auto time_of = [&](double bytes, Cost rate) { return bytes / request_.costs[rate] / 1e6; };
    // What fits in L2 need not be written back before the launch ends.
    const double kept = std::min<double>(outcome_.distinct_written_bytes, request_.costs[Cost::kL2Size] * (1 << 20));
    const double least_bytes =
        outcome_.distinct_read_bytes + outcome_.distinct_written_bytes - (source == Cost::kHbmRate ? kept : 0);
    prediction_.roofline =
        std::max({{source == Cost::kL2Rate ? "L2" : "HBM", time_of(least_bytes, source)},
                  {"the Cube", arithmetic(CoreKind::kCube, recording_.soc.cube_cores)},
                  TimeBound{"the vector unit", arithmetic(CoreKind::kVector, recording_.soc.vector_cores)}},
                 longer);

    // A pipe also counts as busy while it waits for a full link, so such a link comes first.
    constexpr double kFull = 0.8;
    const auto [hbm, l2] = SharedCycles(request_.costs, outcome_);
    TimeBound& bottleneck = prediction_.bottleneck =
        std::max(TimeBound{"HBM", Time(hbm)}, TimeBound{"L2", Time(l2)}, longer);
    if (bottleneck.time >= kFull * Time(outcome_.end)) return;
    const double waves =
        std::ceil(static_cast<double>(recording_.cores[0].identity.blocks) / recording_.resident_blocks);
    for (const Metric& metric : kMetrics) {
      for (size_t core = 0; metric.pipe != Pipe::kAll && core < outcome_.cores.size(); ++core) {
        const double start = metric.pipe == Pipe::kScalar ? request_.costs[Cost::kCoreStart] : 0;
        const double time = (Time(CyclesOf(core, metric.pipe)) - start) * waves;
        if (KindOf(core) != metric.kind || time <= bottleneck.time) continue;
        bottleneck = {fmt::format("PIPE_{} of the {} cores", Name(metric.pipe),
                                  metric.kind == CoreKind::kCube ? "cube" : "vector"),
                      std::min(time, Time(outcome_.end))};
      }
    }
  }

  // Returns the place of each line of the recording.
  std::vector<uint32_t> AddLines() {
    std::vector<LineTime> lines;
    for (size_t i = 0; i < recording_.lines.size(); ++i) {
      const Line& line = recording_.lines[i];
      const LineTimes& times = outcome_.lines[i];
      const PathShare& share = outcome_.path[i];
      lines.push_back({line.where, line.name, std::string(Name(line.pipe)), times.count, Time(share.work + share.issue),
                       Time(times.busy + times.issue) / std::max(times.cores, 1U), Time(share.idle)});
    }
    std::vector<uint32_t> order(lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t i) {
      const LineTime& line = lines[i];
      return std::tuple_cat(std::tuple(-line.critical, -line.busy),
                            std::tie(line.where.file, line.where.line, line.call, line.pipe));
    });
    std::vector<uint32_t> places(lines.size());
    for (const uint32_t i : order) {
      places[i] = prediction_.lines.size();
      if (lines[i].count > 0 || lines[i].busy > 0) prediction_.lines.push_back(std::move(lines[i]));
    }
    return places;
  }

  void AddTimeline(const std::vector<uint32_t>& places) {
    const auto slowest = std::ranges::max_element(outcome_.cores, {}, &CoreTimes::end) - outcome_.cores.begin();
    const uint32_t block = recording_.cores[slowest].identity.block;
    const bool has_all = outcome_.slices <= kMostSlices;
    std::vector<Slice>& slices = prediction_.timeline;
    double cut = outcome_.end;
    Request request = request_;
    request.follows_path = false;
    request.on_slice = [&](uint32_t core, Pipe pipe, uint32_t line, double start, double end) {
      if (!has_all && recording_.cores[core].identity.block != block) return;
      if (slices.size() == kMostSlices) cut = std::min(cut, start);
      if (slices.size() < kMostSlices) slices.push_back({core, places[line], pipe, Time(start), Time(end)});
    };
    Replay(recording_, request);
    std::erase_if(slices, [&](const Slice& slice) { return slice.start >= Time(cut); });
    if (!has_all && recording_.cores[0].identity.blocks > 1)
      prediction_.notes.push_back(fmt::format("the timeline has only block {}, which ends last", block));
    if (cut < outcome_.end) prediction_.notes.push_back(fmt::format("the timeline stops at {:.1f} us", Time(cut)));
  }

  const Recording& recording_;
  const Request request_;
  const Outcome outcome_;
  Prediction prediction_;
};

}  // namespace

const Recording& RecordingOf(const Timer& timer) {
  const Recording* recording = static_cast<const LaunchRecorder&>(*timer.observer()).recording.get();
  if (recording == nullptr || !recording->is_complete)
    Fail("timing needs a launch in which every block ran to its end");
  if (recording->threads_at) Fail("{}: timing does not model SIMT threads", trace::ShortLine(*recording->threads_at));
  return *recording;
}

}  // namespace timing

Timer::Timer() : observer_(std::make_shared<timing::LaunchRecorder>()) {}

Prediction Timer::Predict(const TimingOptions& options) const {
  return timing::Predictor(timing::RecordingOf(*this), options).Predict(options);
}

}  // namespace ascsim
