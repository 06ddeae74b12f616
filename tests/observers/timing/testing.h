// Timing small kernels under round costs, so that each expected time can be worked out by hand.
#pragma once

#include "ascsim/timing.h"
#include "chips/costs.h"
#include "support/kernel.h"

namespace ascsim::test {

using CostList = std::map<std::string, double>;

// A cycle is a nanosecond. Nothing takes time but the arithmetic, and bytes at 64 a cycle for each core.
inline TimingOptions RoundCosts(const CostList& others = {}, const Soc& soc = FindSoc()) {
  DeviceCosts costs = {soc.architecture->number};
  for (const chips::CostName& cost : chips::CostNames()) {
    costs.values[std::string(cost.name)] = cost.unit == "bytes/cycle" ? 64 : cost.unit == "TB/s" ? 1e6 : 0;
  }
  costs.values["clock"] = 1000;
  costs.values["l2-size"] = 64;
  costs.values["least-request"] = 512;
  for (const auto& [name, value] : others) costs.values.at(name) = value;
  return {.costs = std::make_shared<DeviceCosts>(costs)};
}

inline Prediction Predict(LaunchConfig config, const TimingOptions& options, const std::function<void()>& kernel) {
  const Timer timer;
  config.run.observers.push_back(timer.observer());
  EXPECT_THAT(Launch(config, kernel).diagnostics, testing::IsEmpty());
  return timer.Predict(options);
}

inline double Cycles(const Prediction& prediction) { return 1000 * prediction.duration; }

inline double Cycles(const Prediction& prediction, const std::string& metric) {
  const std::map<std::string, double> metrics(prediction.metrics.begin(), prediction.metrics.end());
  return 1000 * metrics.at(metric);
}

// The model adds doubles, and the endless links above take a little time.
MATCHER_P(Takes, cycles, "") { return std::abs(arg - cycles) < 0.5; }

inline AscendC::LocalTensor<float> At(uint32_t offset, uint32_t count, ASCSIM_SITE) {
  return {AscendC::TPosition::VECCALC, offset, count, site};
}

// Each tile is loaded, gets `passes` of Adds, and is stored.
struct Stream {
  void operator()() const {
    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> in;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, buffers, tile * sizeof(float));
    pipe.InitBuffer(out, buffers, tile * sizeof(float));
    AscendC::GlobalTensor<float> source = x.tensor();
    if (bypasses) source.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    for (size_t at = AscendC::GetBlockIdx() * tile; at < x.size(); at += AscendC::GetBlockNum() * tile) {
      AscendC::LocalTensor<float> input = in.AllocTensor<float>();
      AscendC::DataCopy(input, source[at], tile);
      in.EnQue(input);
      input = in.DeQue<float>();
      AscendC::LocalTensor<float> output = out.AllocTensor<float>();
      for (int pass = 0; pass < passes; ++pass) AscendC::Adds(output, input, 1.0F, tile);
      in.FreeTensor(input);
      out.EnQue(output);
      output = out.DeQue<float>();
      AscendC::DataCopy(y.tensor()[at], output, tile);
      out.FreeTensor(output);
      if (ends_in_barrier) AscendC::PipeBarrier<PIPE_ALL>();
    }
  }

  const Gm<float>& x;
  const Gm<float>& y;
  uint32_t tile = 1024;
  uint8_t buffers = 1;
  int passes = 1;
  bool bypasses = false;
  bool ends_in_barrier = false;
};

inline Gm<float> Zeros(size_t count) { return Gm<float>(std::vector<float>(count)); }

}  // namespace ascsim::test
