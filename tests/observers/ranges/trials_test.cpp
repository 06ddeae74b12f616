// Whole kernels against stand-in devices. ASCSIM_EXHAUSTIVE=1 gives the figures of docs/internals/testing.md.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "ascsim/case_diff.h"
#include "diff/scan.h"
#include "numerics/measure.h"
#include "numerics/ops.h"
#include "support/range_trials.h"
#include "support/stand_in.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

using Outputs = std::map<std::string, Tensor>;

const bool kIsLong = !EnvironmentVariable("ASCSIM_EXHAUSTIVE").empty();

bool IsOnTheCube(const RangeTrial& trial) { return trial.name == "split_k" || trial.name == "attention"; }

// The usual tolerance of a simulator that knows no ranges: floats within 4 or 32 ULP of their own or the median
// magnitude, and integers equal.
bool PassesFixedTolerance(const Outputs& golden, const Outputs& device) {
  for (const auto& [name, expected] : golden) {
    const DType type = expected.dtype();
    const double typical = diff::TypicalMagnitude(expected, {expected, {}, {}});
    for (uint64_t i = 0, size = expected.size(); i < size; ++i) {
      const double value = num::ToDouble(type, expected.Bits(i));
      const double ulps = !IsFloat(type) ? 0 : BitWidth(type) == 16 ? 4 : 32;
      const double error = std::abs(num::ToDouble(type, device.at(name).Bits(i)) - value);
      if (!(error <= ulps * UlpAt(type, std::max(std::abs(value), typical)))) return false;
    }
  }
  return true;
}

// How many of some device runs each rule fails.
struct Failures {
  void Add(const GoldenCase& golden, const Outputs& device) {
    ++runs;
    model += DiffCaseWithTensors(golden, device).passed() ? 0 : 1;
    if (!kIsLong) return;
    fixed += PassesFixedTolerance(golden.outputs, device) ? 0 : 1;
    mixed += DiffCaseWithTensors(golden, device, {{.rule = ParseRule("mixed")}}).passed() ? 0 : 1;
    mere_mare += DiffCaseWithTensors(golden, device, {{.rule = ParseRule("mere-mare")}}).passed() ? 0 : 1;
  }

  void Print(std::string_view what) const {
    if (kIsLong)
      fmt::print("{}: of {} runs, model fails {}, fixed {}, mixed {}, mere-mare {}\n", what, runs, model, fixed, mixed,
                 mere_mare);
  }

  int runs = 0;
  int model = 0;
  int fixed = 0;
  int mixed = 0;
  int mere_mare = 0;
};

class RangesOf : public testing::TestWithParam<RangeTrial> {};

TEST_P(RangesOf, HoldEveryStandInDevice) {
  const RangeTrial& trial = GetParam();
  const uint32_t tiles = !kIsLong ? 1 : IsOnTheCube(trial) ? 2 : 64;
  Failures failures;
  uint64_t elements = 0;
  uint64_t different = 0;
  for (uint64_t seed = 0; seed < (kIsLong ? 20 : 1); ++seed) {
    const Case setup = trial.make(tiles, seed, Fault::kNone);
    const GoldenCase golden = RunCase(setup, TestCaseOptions());
    ASSERT_THAT(golden.findings, testing::IsEmpty()) << Format(golden.findings);
    for (const Bias bias : kBiases) {
      const Outputs device = RunOnStandIn(setup, bias, seed);
      const CaseDiff diff = DiffCaseWithTensors(golden, device);
      EXPECT_TRUE(diff.passed()) << FormatReport(diff);
      if (kIsLong && seed == 0 && bias == Bias::kRandom) fmt::print("{}", FormatReport(diff));
      if (kIsLong) failures.Add(golden, device);
      for (const TensorDiff& output : diff.outputs) {
        elements += output.compared;
        different += output.different;
      }
    }
  }
  failures.Print(fmt::format("{}, {} elements of which {} differ", trial.name, elements, different));
  // The last rounding of these two hides a device in all but a few elements.
  if (kIsLong || (trial.name != "rms_norm" && trial.name != "silu_to_int8")) {
    EXPECT_GT(different, 0U);
  }
}

TEST_P(RangesOf, CatchPlantedFaults) {
  const RangeTrial& trial = GetParam();
  const uint32_t tiles = kIsLong && !IsOnTheCube(trial) ? 8 : 1;
  Failures failures;
  for (uint64_t seed = 0; seed < (kIsLong ? 9 : 1); ++seed) {
    const Bias bias = kBiases[2 - seed % 3];
    const GoldenCase golden = RunCase(trial.make(tiles, seed, Fault::kNone), TestCaseOptions());
    const Outputs right = RunOnStandIn(golden.setup, bias, seed);
    for (const Fault fault : kFaults) {
      if (trial.name == "split_k" && fault != Fault::kDroppedTail) continue;
      const Outputs wrong = RunOnStandIn(trial.make(tiles, seed, fault), bias, seed);
      const auto is_unchanged = [&](const auto& output) {
        return DiffTensors(right.at(output.first), output.second).passed();
      };
      if (std::ranges::all_of(wrong, is_unchanged)) continue;
      const int caught = failures.model;
      failures.Add(golden, wrong);
      if (failures.model == caught) fmt::print("missed fault {} with seed {}\n", static_cast<int>(fault), seed);
    }
  }
  failures.Print(trial.name);
  EXPECT_GT(failures.runs, 0);
  EXPECT_EQ(failures.model, failures.runs);
}

INSTANTIATE_TEST_SUITE_P(Trials, RangesOf, testing::ValuesIn(RangeTrials()),
                         [](const auto& info) { return info.param.name; });

TEST(RangeWidths, AreFewUlpsAtTheMedian) {
  const std::map<std::string, uint64_t> limits = {{"softmax", 8}, {"attention", 2}};
  for (const RangeTrial& trial : RangeTrials()) {
    if (!limits.contains(trial.name)) continue;
    const GoldenCase golden = RunCase(trial.make(2, 0, Fault::kNone), TestCaseOptions());
    const RangeSummary ranges = DiffCaseWithTensors(golden, golden.outputs).outputs[0].ranges.value();
    EXPECT_THAT(ranges.median_ulps, testing::AllOf(testing::Gt(0U), testing::Le(limits.at(trial.name)))) << trial.name;
    EXPECT_EQ(ranges.too_wide + ranges.estimated, 0U) << trial.name;
  }
}

}  // namespace
}  // namespace ascsim::test
