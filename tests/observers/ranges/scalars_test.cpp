#include <gmock/gmock.h>

#include "ascsim/case_diff.h"
#include "ascsim/generate.h"
#include "support/paths.h"
#include "support/stand_in.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

Case ScalarsCase(int form, uint64_t seed) {
  return {.kernel = {{.files = {SourceDir() / "tests/observers/ranges/kernels/scalars.cpp"}}},
          .blocks = form == 7 ? 2U : 1U,
          .inputs = {{"x", Generate("normal", DType::kFloat32, {16, 64}, seed, "x")}},
          .outputs = {{"y", DType::kFloat32, {16, 64}}},
          .arguments = {Argument::OfTensor("x"), Argument::OfTensor("y"), Argument::OfWorkspace(4096),
                        Argument::OfScalar(std::to_string(form))}};
}

class RangesThroughScalarCode : public testing::TestWithParam<int> {};

TEST_P(RangesThroughScalarCode, HoldTheStandInsAndAreCalledEstimates) {
  for (uint64_t seed = 0; seed < (EnvironmentVariable("ASCSIM_EXHAUSTIVE").empty() ? 2 : 100); ++seed) {
    const Case setup = ScalarsCase(GetParam(), seed);
    const GoldenCase golden = RunCase(setup, TestCaseOptions());
    uint64_t different = 0;
    for (const Bias bias : kBiases) {
      const CaseDiff diff = DiffCaseWithTensors(golden, RunOnStandIn(setup, bias, seed));
      ASSERT_TRUE(diff.passed()) << "seed " << seed << FormatReport(diff);
      const RangeSummary ranges = diff.outputs[0].ranges.value();
      EXPECT_EQ(ranges.estimated, 1024U);
      EXPECT_THAT(ranges.estimated_from,
                  testing::Each(testing::Field(&RangeCause::site, testing::StartsWith("scalars.cpp:"))));
      different += diff.outputs[0].different;
    }
    EXPECT_GT(different, 0U);

    // The estimate is off by under 1%.
    Tensor wrong(DType::kFloat32, {16, 64});
    for (uint64_t i = 0; i < wrong.size(); ++i) {
      const auto value = std::bit_cast<float>(static_cast<uint32_t>(golden.outputs.at("y").Bits(i)));
      wrong.SetBits(i, std::bit_cast<uint32_t>(value * 1.05F));
    }
    const CaseDiff diff = DiffCaseWithTensors(golden, {{"y", wrong}});
    EXPECT_GT(diff.outputs[0].beyond, diff.outputs[0].different / 2);
    EXPECT_EQ(diff.blame, Blame::kPossibleModelError);
  }
}

INSTANTIATE_TEST_SUITE_P(Forms, RangesThroughScalarCode, testing::Range(0, 8));

}  // namespace
}  // namespace ascsim::test
