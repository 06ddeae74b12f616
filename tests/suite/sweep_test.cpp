#include "base/files.h"
#include "operator/fixtures.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> ExpandedNames(const Sweep& sweep) {
  std::vector<std::string> names;
  for (const SweepCase& one : Expand(sweep, Operator::Load(sweep.source))) names.push_back(one.name);
  return names;
}

TEST(Sweep, ExpandsTypesAndAwkwardShapes) {
  EXPECT_THAT(ExpandedNames({AffineSource(), {{"x={dtype}:2x{length}"}}}),
              ElementsAre("dtype-float16_length-1", "dtype-float16_length-15", "dtype-float16_length-17",
                          "dtype-float16_length-251", "dtype-float16_length-4099", "dtype-float16_length-98307",
                          "dtype-float32_length-1", "dtype-float32_length-7", "dtype-float32_length-9",
                          "dtype-float32_length-251", "dtype-float32_length-4099", "dtype-float32_length-49155"));
  EXPECT_THAT(ExpandedNames({AffineSource(), {{"x={dtype}:{rows}x8"}, {"y=float32"}}}),
              ElementsAre("dtype-float32_rows-1", "dtype-float32_rows-7", "dtype-float32_rows-53"));

  Sweep sweep{AffineSource(), {{"x=float32:2x2:{fill}"}}};
  sweep.Vary("fill=uniform:0,1;uniform:0/1");
  sweep.Vary("seed=4");
  EXPECT_THAT(ExpandedNames(sweep), ElementsAre("fill-uniform+0+1_seed-4", "fill-uniform+0+1_seed-4~2"));
}

TEST(Sweep, SamplesBySeed) {
  Sweep sweep{AffineSource(), {{"x={dtype}:{rows}x{length}"}}};
  const std::vector<std::string> all = ExpandedNames(sweep);
  sweep.sample = 5;
  const std::vector<std::string> sample = ExpandedNames(sweep);
  EXPECT_THAT(sample, testing::AllOf(testing::SizeIs(5), testing::IsSubsetOf(all)));
  EXPECT_EQ(ExpandedNames(sweep), sample);
  sweep.call.seed = 1;
  EXPECT_NE(ExpandedNames(sweep), sample);
}

TEST(Sweep, RefusesBadDescriptions) {
  const std::vector<std::string> many(400, "1");
  const std::pair<Sweep, const char*> refusals[] = {
      {{AffineSource(), {{"x=float32:{n}x2"}}}, "{n} has no values"},
      {{AffineSource(), {{"x=float32:{nx2"}}}, "with no '}'"},
      {{AffineSource(), {{"x=float32:2x2"}}, {{"n", {"1"}}}}, "n is not used"},
      {{AffineSource(), {{"x={dtype}:2x2"}, {"y=int8"}}}, "accepts none of the sweep's types"},
      {{AffineSource(), {{"x=float32:{a}x{b}"}}, {{"a", many}, {"b", many}}}, "more than 100000 cases"},
  };
  for (const auto& refusal : refusals)
    EXPECT_THAT(RefusalOf([&] { ExpandedNames(refusal.first); }), HasSubstr(refusal.second));
}

TEST(Sweep, RunsASuiteInParallelAndGoesOnAfterARefusal) {
  const ScratchDir scratch;
  std::filesystem::create_directory_symlink(AffineSource().name, scratch / "op");
  WriteFile(scratch / "suite.json", R"({"sweeps": [{
    "operator": "op",
    "inputs": {"x": "float32:3x{n}:values:1", "bias": "float32:{n}:values:0.5"},
    "attributes": {"scale": "{scale}"},
    "vary": {"n": [7, 9000], "scale": [3, -0.25]}
  }]})");
  std::vector<size_t> counts;
  const auto count = [&](std::string_view, size_t done, size_t total) { counts.push_back(10 * total + done); };
  const auto results =
      RunSweeps(LoadSweepSuite(scratch / "suite.json"), scratch / "out", {CaseOptions::FromEnvironment(), 3, count})
          .cases;
  EXPECT_THAT(counts, ElementsAre(41, 42, 43, 44));
  ASSERT_EQ(results.size(), 4U);
  EXPECT_EQ(results[1].status, ExitStatus::kSuccess) << results[1].report;
  EXPECT_EQ(ElementsOf<float>(LoadGoldenCase(scratch / "out/affine/n-7_scale-3").outputs.at("y")),
            std::vector(21, 3.5F));
  EXPECT_EQ(ElementsOf<float>(LoadGoldenCase(results[1].folder).outputs.at("y")), std::vector(21, 0.25F));
  EXPECT_EQ(results[2].status, ExitStatus::kBadInput);
  EXPECT_THAT(results[2].report, HasSubstr("rows hold at most 8192"));
  EXPECT_FALSE(exists(results[2].folder));

  WriteFile(scratch / "suite.json", R"({"sweeps": [{"operator": "op", "input": {}}]})");
  EXPECT_THAT(RefusalOf([&] { LoadSweepSuite(scratch / "suite.json"); }), HasSubstr("inputs"));
}

}  // namespace
}  // namespace ascsim::test
