// What `timing` costs, with its advice, beside a checked run of the same launch.
#include "ascsim/inspect.h"
#include "rows.h"
#include "support/kernel.h"
#include "support/vendor_kernels.h"

namespace ascsim::bench {
namespace {

using Work = std::function<void(const RunOptions&)>;

void AddTiming(const std::string& name, const std::function<Work()>& make) {
  const auto run = [=](benchmark::State& state) {
    const Work work = make();
    const auto checked = [&] { work({.threads = 1}); };
    const auto timed = [&](bool advice) {
      const Timer timer;
      work({.threads = 1, .observers = {timer.observer()}});
      benchmark::DoNotOptimize(timer.Predict({.advice = advice}));
    };
    checked();
    std::array<double, 3> best = {INFINITY, INFINITY, INFINITY};
    for ([[maybe_unused]] const auto iteration : state) {
      for (int round = 0; round < 3; ++round) {
        best = {std::min(best[0], BestSeconds(1, checked)), std::min(best[1], BestSeconds(1, [&] { timed(false); })),
                std::min(best[2], BestSeconds(1, [&] { timed(true); }))};
      }
    }
    state.counters.insert(
        {{"checked_seconds", best[0]}, {"x_without_advice", best[1] / best[0]}, {"x_checked", best[2] / best[0]}});
  };
  benchmark::RegisterBenchmark(("timing/" + name).c_str(), run)
      ->Iterations(1)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

Work OfCase(const Case& setup) {
  return [=](const RunOptions& run) {
    CaseOptions options = test::TestCaseOptions();
    options.run = run;
    options.ranges = false;
    RunCase(setup, options);
  };
}

// With small tiles, one buffer and a bank conflict, it has the most steps and the most advice for its work.
Work AddOfTiles(uint32_t tile, size_t tiles) {
  const test::Gm<float> x(std::vector<float>(tile * tiles));
  const test::Gm<float> y(x.size());
  return [=](const RunOptions& run) {
    Launch({.blocks = 48, .run = run}, [&] {
      AscendC::TPipe pipe;
      AscendC::TQue<AscendC::TPosition::VECIN, 1> in;
      AscendC::TQue<AscendC::TPosition::VECOUT, 1> out;
      pipe.InitBuffer(in, 1, tile * sizeof(float));
      pipe.InitBuffer(out, 1, tile * sizeof(float));
      for (size_t at = AscendC::GetBlockIdx() * tile; at < x.size(); at += size_t{48} * tile) {
        AscendC::LocalTensor<float> input = in.AllocTensor<float>();
        AscendC::DataCopy(input, x.tensor()[at], tile);
        in.EnQue(input);
        input = in.DeQue<float>();
        AscendC::LocalTensor<float> output = out.AllocTensor<float>();
        AscendC::Adds(output, input, 1.0F, tile);
        AscendC::Add(output, output, input, tile);
        in.FreeTensor(input);
        out.EnQue(output);
        output = out.DeQue<float>();
        AscendC::DataCopy(y.tensor()[at], output, tile);
        out.FreeTensor(output);
      }
    });
  };
}

Work SmallCalls() {
  return [](const RunOptions& run) {
    Launch({.run = run}, [] {
      const AscendC::LocalTensor<float> x = test::Ub<float>(128);
      const AscendC::LocalTensor<float> y = test::Ub<float>(128);
      for (const auto& tensor : {x, y}) AscendC::Duplicate(tensor, 0.0F, 128);
      for (int i = 0; i < 1'000'000; ++i) AscendC::Add(y, y, x, 64);
    });
  };
}

[[maybe_unused]] const bool kHasTimingRows = [] {
  AddTiming("softmax", [] { return OfCase(SoftmaxCase(1)); });
  AddTiming("matmul_half", [] { return OfCase(MatmulCase(DType::kFloat16, {2048, 2048, 2048})); });
  AddTiming("matmul_int8", [] { return OfCase(MatmulCase(DType::kInt8, {2048, 2048, 2048})); });
  AddTiming("tiles_of_32_KiB", [] { return AddOfTiles(8192, 2400); });
  AddTiming("tiles_of_512_bytes", [] { return AddOfTiles(128, 96'000); });
  AddTiming("small_calls", SmallCalls);
  return true;
}();

}  // namespace
}  // namespace ascsim::bench
