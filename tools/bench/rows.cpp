#include "rows.h"

#include <malloc.h>

#include <fstream>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "ascsim/simd.h"
#include "base/fail.h"
#include "case/placed_case.h"
#include "support/paths.h"
#include "support/vendor_kernels.h"

namespace ascsim::bench {
namespace {

double MemcpySeconds(const Case& setup) {
  double seconds = 0;
  for (const CaseInput& input : setup.inputs) {
    Tensor copy(input.tensor.dtype(), input.tensor.shape());
    seconds += BestSeconds(7, [&] { std::memcpy(copy.data(), input.tensor.data(), copy.byte_size()); });
  }
  return seconds;
}

void TimeLaunch(benchmark::State& state, const Case& setup) {
  CaseOptions options = test::TestCaseOptions();
  options.profile = ChosenProfile(Settings::FromEnvironment());
  options.run.check = state.range(0) != 0;
  options.run.threads = state.range(1);
  const golden::BuiltCase built = golden::BuildCase(setup, options);
  const golden::PlacedCase placed(built.golden.setup, built.kernel);
  // This first launch also touches the memory.
  if (const LaunchResult result = placed.Launch(built.config); !result.completed())
    throw KernelFault(result.diagnostics);
  double best = std::numeric_limits<double>::infinity();
  for ([[maybe_unused]] const auto iteration : state) {
    best = std::min(best, BestSeconds(1, [&] { placed.Launch(built.config); }));
  }
  const double copy = MemcpySeconds(setup);
  state.counters.insert({{"seconds", best}, {"memcpy_seconds", copy}, {"x_memcpy", best / copy}});
}

// The variants of a row run one after another, and share their inputs.
const Case& CaseOf(const char* name, const std::function<Case(int64_t)>& make) {
  static std::pair<const char*, Case> last;
  if (last.first != name) {
    const char* scale = std::getenv("ASCSIM_BENCH_SCALE");
    last = {};
    last = {name, make(scale != nullptr ? std::stoll(scale) : 1)};
  }
  return last.second;
}

[[maybe_unused]] const bool kNamesTargets = [] {
  benchmark::AddCustomContext("simd_target", SimdTarget());
  benchmark::AddCustomContext("simd_targets", fmt::format("{}", fmt::join(SimdTargets(), " ")));
  return true;
}();

}  // namespace

bool AddRow(const char* name, std::function<Case(int64_t scale)> make) {
  const auto run = [name, make = std::move(make)](benchmark::State& state) { TimeLaunch(state, CaseOf(name, make)); };
  benchmark::RegisterBenchmark(name, run)
      ->ArgNames({"checks", "cores"})
      ->ArgsProduct({{0, 1}, {1, 2}})
      ->Iterations(7)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
  return true;
}

bool HasVendorKernels() { return std::filesystem::is_directory(test::SharedDir()); }

LaunchConfig OneThread(const benchmark::State& state, uint32_t blocks) {
  return {.blocks = blocks, .run = {.threads = 1, .check = state.range(0) != 0}};
}

void LaunchCleanly(const LaunchConfig& config, const std::function<void()>& kernel) {
  const LaunchResult result = Launch(config, kernel);
  if (!result.diagnostics.empty()) throw KernelFault(result.diagnostics);
}

void ReportEach(benchmark::State& state, int calls, const std::function<void()>& work) {
  for ([[maybe_unused]] const auto iteration : state) state.counters["seconds"] = BestSeconds(15, work) / calls;
}

double PeakMebibytes(const std::function<void()>& work) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
  work();
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes / 1024;
}

double BestSeconds(int calls, const std::function<void()>& work) {
  std::chrono::duration<double> best = std::chrono::duration<double>::max();
  for (int call = 0; call < calls; ++call) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

}  // namespace ascsim::bench
