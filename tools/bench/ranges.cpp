// What the ranges of a case cost, and what `precision` does, beside a plain run of the case.
#include "ascsim/inspect.h"
#include "rows.h"
#include "support/range_trials.h"
#include "support/vendor_kernels.h"

namespace ascsim::bench {
namespace {

CaseOptions OnOneThread(bool ranges) {
  CaseOptions options = test::TestCaseOptions();
  options.run.threads = 1;
  options.ranges = ranges;
  return options;
}

void Beside(benchmark::State& state, const Case& setup, const std::function<void()>& work) {
  const auto plain = [&] { RunCase(setup, OnOneThread(false)); };
  plain();
  double plain_seconds = INFINITY;
  double seconds = INFINITY;
  for ([[maybe_unused]] const auto iteration : state) {
    for (int round = 0; round < 3; ++round) {
      plain_seconds = std::min(plain_seconds, BestSeconds(1, plain));
      seconds = std::min(seconds, BestSeconds(1, work));
    }
  }
  state.counters.insert({{"plain_seconds", plain_seconds},
                         {"x_plain", seconds / plain_seconds},
                         {"x_memory", PeakMebibytes(work) / PeakMebibytes(plain)}});
}

void Register(const std::string& name, std::function<void(benchmark::State&)> run) {
  benchmark::RegisterBenchmark(name.c_str(), std::move(run))
      ->Iterations(1)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

void AddRanges(const std::string& name, const std::function<Case()>& make) {
  Register("ranges/" + name, [=](benchmark::State& state) {
    const Case setup = make();
    Beside(state, setup, [&] { RunCase(setup, OnOneThread(true)); });
  });
}

[[maybe_unused]] const bool kHasRangeRows = [] {
  for (const test::RangeTrial& trial : test::RangeTrials()) {
    const uint32_t tiles = trial.name == "attention" || trial.name == "split_k" || trial.name == "top_k" ? 256 : 4096;
    AddRanges(trial.name, [=] { return trial.make(tiles, 0, test::Fault::kNone); });
  }
  AddRanges("softmax_with_scalars", [] { return SoftmaxCase(1); });
  AddRanges("matmul_half", [] { return MatmulCase(DType::kFloat16, {2048, 2048, 2048}); });
  AddRanges("nothing_assumed", [] { return MatmulCase(DType::kInt8, {2048, 2048, 2048}); });
  Register("precision", [](benchmark::State& state) {
    const Case setup = MatmulCase(DType::kFloat16, {256, 256, 1024});
    const Inspector inspector(setup, {OnOneThread(false)});
    Beside(state, setup, [&] { inspector.ProfilePrecision(); });
  });
  return true;
}();

}  // namespace
}  // namespace ascsim::bench
