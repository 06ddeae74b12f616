#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "ascsim/diff.h"
#include "support/errors.h"
#include "support/tensors.h"

namespace ascsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<uint64_t> PositionsOf(const TensorDiff& diff) {
  std::vector<uint64_t> positions;
  positions.reserve(diff.first.size());
  for (const Mismatch& mismatch : diff.first) positions.push_back(mismatch.position);
  return positions;
}

TEST(Diff, CountsAndRanksWhatDiffers) {
  const Tensor expected = test::TensorOfBits(DType::kFloat16, {0x3C00, 0x3C00, 0x4400, 0x0000, 0x7FFF, 0x3C00, 0x3800});
  const Tensor actual = test::TensorOfBits(DType::kFloat16, {0x3C00, 0x3C01, 0x4404, 0x8000, 0x7E00, 0x7C00, 0x3803});
  const TensorDiff diff = DiffTensors(expected, actual, {.rule = ParseRule("ulp:1"), .listed = 2});
  EXPECT_EQ(diff.outcome, Outcome::kDifferent);
  EXPECT_THAT(
      (std::vector{diff.compared, diff.different, diff.beyond, diff.non_finite, diff.nan_payloads, diff.max_ulps}),
      ElementsAre(7, 5, 3, 1, 1, 4));
  EXPECT_EQ(diff.max_abs_error, 0x1p-6);
  EXPECT_EQ(diff.max_rel_error, 0x1p-8);
  EXPECT_THAT(PositionsOf(diff), ElementsAre(2, 5));
  EXPECT_EQ(diff.worst.value_or(Mismatch()).position, 5);
  std::vector<uint64_t> counts;
  counts.reserve(diff.histogram.size());
  for (const HistogramBin& bin : diff.histogram) counts.push_back(bin.count);
  EXPECT_THAT(counts, ElementsAre(1, 1, 0, 2, 0, 0, 0, 0, 0, 0));
}

TEST(Diff, RefusesOtherTypesAndShapesAndAcceptsNothingness) {
  EXPECT_THAT(test::ErrorOf([] {
                DiffTensors({DType::kFloat16, {2}}, {DType::kBfloat16, {2}});
              }),
              HasSubstr("is bfloat16 2, but float16 2"));
  EXPECT_THROW(DiffTensors({DType::kInt8, {2, 3}}, {DType::kInt8, {3, 2}}), Error);
  EXPECT_EQ(DiffTensors({DType::kFloat32, {3, 0}}, {DType::kFloat32, {3, 0}}, {ParseRule("mixed")}).outcome,
            Outcome::kIdentical);
  Tensor scalar(DType::kInt32, {});
  scalar.SetBits(0, 1);
  EXPECT_EQ(DiffTensors({DType::kInt32, {}}, scalar).different, 1);
}

// Large enough for several threads, with a bit flipped on both sides of the edges of chunks and blocks.
TEST(Diff, FindsEverySingleFlippedBit) {
  constexpr uint64_t kMiB = 1 << 20;
  for (const DType type : {DType::kInt4, DType::kFloat64}) {
    const uint64_t per_mib = kMiB * 8 / BitWidth(type);
    const uint64_t size = 65 * per_mib + 3;
    const std::vector<uint64_t> flipped = {0,           per_mib / 4096 - 1, per_mib / 4096, 2 * per_mib - 1,
                                           2 * per_mib, 37 * per_mib + 1,   size - 1};
    Tensor actual(type, {static_cast<int64_t>(size)});
    for (const uint64_t position : flipped) actual.SetBits(position, 1);
    EXPECT_EQ(PositionsOf(DiffTensors({type, actual.shape()}, actual)), flipped);
  }
}

TEST(Diff, PaddingAndUndefinedBytesAgreeWithAByteMap) {
  std::mt19937 random(3);
  constexpr uint64_t kCount = 24;
  const Tensor expected(DType::kInt32, {kCount});
  const Tensor actual = test::TensorOfBits(DType::kInt32, std::vector<uint64_t>(kCount, 1));
  for (int round = 0; round < 500; ++round) {
    DiffOptions options{.listed = kCount};
    std::string bytes(4 * kCount, '.');
    for (const auto& [ranges, mark] : {std::pair(&options.undefined, 'u'), std::pair(&options.padding, 'p')}) {
      for (unsigned left = random() % 5; left > 0; --left) {
        const uint64_t begin = random() % 100;
        ranges->push_back({begin, begin + random() % 30});
        for (uint64_t i = begin; i < std::min<uint64_t>(ranges->back().end, bytes.size()); ++i) bytes[i] = mark;
      }
    }
    std::vector<uint64_t> compared;
    for (uint64_t i = 0; i < kCount; ++i) {
      const std::string element = bytes.substr(4 * i, 4);
      if (element != "pppp" && element.find('u') == std::string::npos) compared.push_back(i);
    }
    const TensorDiff diff = DiffTensors(expected, actual, options);
    ASSERT_EQ(PositionsOf(diff), compared) << bytes;
    ASSERT_EQ(diff.padding_bytes, std::ranges::count(bytes, 'p'));
    ASSERT_EQ(diff.undefined_bytes, std::ranges::count(bytes, 'u'));
    ASSERT_EQ(DiffTensors(expected, expected, options).passed(), diff.undefined_bytes == 0);
  }
}

TEST(Diff, TheHeatMapPutsAMismatchInItsCell) {
  Tensor actual(DType::kInt16, {2, 48, 1280});
  actual.SetBits(95 * 1280 + 25, 300);
  const HeatMap map = DiffTensors({DType::kInt16, actual.shape()}, actual).heat_map;
  ASSERT_THAT((std::vector<uint64_t>{map.cell_height, map.cell_width, map.columns, map.cells.size()}),
              ElementsAre(2, 10, 128, 48 * 128));
  EXPECT_EQ(map.cells[47 * 128 + 2].max_ulps, 300);
  EXPECT_EQ(std::ranges::count(map.cells, 0, &HeatMap::Cell::different), 48 * 128 - 1);
}

TEST(Accuracy, MeasuresFractionsOfAUlp) {
  const Tensor reference = test::TensorOfValues(DType::kFloat64, {1 + 0x1p-12, -4 - 0x3p-10, 0x1p-25, 2});
  const Accuracy accuracy = MeasureAccuracy(test::TensorOfValues(DType::kFloat16, {1, -4, 0, 2}), reference);
  EXPECT_EQ(accuracy.max_ulps, 0.75);
  EXPECT_EQ(accuracy.worst_position, 1);
  EXPECT_EQ(accuracy.mean_ulps, (0.25 + 0.75 + 0.5) / 4);
  EXPECT_EQ(accuracy.bias_ulps, (-0.25 + 0.75 - 0.5) / 4);
  EXPECT_EQ(accuracy.magnitude_bias_ulps, -accuracy.mean_ulps);
  EXPECT_TRUE(accuracy.passed());
}

TEST(Accuracy, InfinityIsRightOnlyWhereTheReferenceOverflows) {
  const auto wrong = [](double value, double reference) {
    return MeasureAccuracy(test::TensorOfValues(DType::kFloat16, {value}),
                           test::TensorOfValues(DType::kFloat32, {reference}))
        .non_finite;
  };
  EXPECT_EQ(wrong(INFINITY, 65520), 0);
  EXPECT_EQ(wrong(INFINITY, 65519), 1);
  EXPECT_EQ(wrong(-INFINITY, 1e9), 1);
  EXPECT_EQ(wrong(NAN, NAN), 0);
  EXPECT_EQ(wrong(1, NAN), 1);
}

TEST(Accuracy, IntegersMayRoundAFloatReferenceButMustEqualAnIntegerOne) {
  const Tensor codes = test::TensorOfValues(DType::kInt8, {3, -4});
  EXPECT_TRUE(MeasureAccuracy(codes, test::TensorOfValues(DType::kFloat64, {3.6, -4})).passed());
  EXPECT_FALSE(MeasureAccuracy(codes, test::TensorOfValues(DType::kFloat64, {4.1, -4})).passed());
  EXPECT_TRUE(MeasureAccuracy(codes, test::TensorOfValues(DType::kInt64, {3, -4})).passed());
  EXPECT_FALSE(MeasureAccuracy(codes, test::TensorOfValues(DType::kInt64, {4, -4})).passed());
  EXPECT_TRUE(
      MeasureAccuracy(codes, test::TensorOfValues(DType::kInt64, {4, -4}), ParseAccuracyCheck("quant")).passed());
}

TEST(Accuracy, AWrongGoldenFailsAlthoughItIsReproduced) {
  const Tensor golden = test::TensorOfValues(DType::kFloat32, {1, 2});
  DiffOptions options{.reference = test::TensorOfValues(DType::kFloat64, {1, 2.5})};
  EXPECT_THAT(FormatReport(DiffTensors(golden, golden, options)),
              StartsWith("FAIL the golden fails against its own reference\n"));
  options.accuracy = ParseAccuracyCheck("rtol:0.2");
  EXPECT_EQ(DiffTensors(golden, golden, options).outcome, Outcome::kIdentical);
  options.accuracy = ParseAccuracyCheck("off");
  EXPECT_THAT(FormatReport(DiffTensors(golden, golden, options)), AllOf(StartsWith("PASS"), HasSubstr("not judged")));
  options.reference = Tensor(DType::kFloat64, {3});
  EXPECT_THROW(DiffTensors(golden, golden, options), Error);
}

TEST(Report, ShowsTheVerdictFirstAndColourOnlyOnRequest) {
  CaseDiff diff{.name = "my case", .case_folder = "my case"};
  Tensor expected(DType::kFloat16, {2, 3});
  Tensor actual(DType::kFloat16, {2, 3});
  expected.SetBits(4, 0x2E66);
  actual.SetBits(4, 0x2E68);
  diff.outputs = {DiffTensors(expected, actual)};
  diff.outputs[0].name = "y";
  EXPECT_EQ(FormatReport(diff), R"(FAIL my case: y: 1 of 6 elements differs, by up to 2 ULP (rule exact)
  tensor      float16 2x3
  rule        exact
  different   1 (16.7%)
  largest     2 ULP, absolute 0.00012207, relative 0.00122
  ULP histogram
    2  1  ########################################
  first mismatches
    index  expected  bits    actual  bits    ULP
    [1,1]  0.1       0x2E66  0.1001  0x2E68  2
  next        ascsim explain 'my case' 'y[1,1]'
)");
  EXPECT_THAT(FormatReport(diff, true), StartsWith("\x1b[1;31mFAIL\x1b[0m my case"));
}

TEST(Report, HoldsSeveralCasesWithTheWorstStatus) {
  const Tensor zero(DType::kInt8, {1});
  const std::vector<CaseDiff> cases = {
      {"good", {DiffTensors(zero, zero), DiffTensors(zero, zero)}},
      {"absent", {{.name = "y", .outcome = Outcome::kMissing, .problem = "no file"}}},
      {.name = "broken", .error = "k.h:3: error: a < b\nhelp: \x1b", .error_status = ExitStatus::kKernelFault}};
  EXPECT_EQ(StatusOf({cases.data(), 1}), ExitStatus::kSuccess);
  EXPECT_EQ(StatusOf({cases.data(), 2}), ExitStatus::kDiffers);
  EXPECT_EQ(StatusOf(cases), ExitStatus::kKernelFault);
  EXPECT_EQ(FormatReport(cases[2]), "ERROR broken: k.h:3: error: a < b\nhelp: \\x1b\n");
  EXPECT_THAT(JUnitReport(cases), AllOf(HasSubstr(R"(<testsuites name="ascsim" tests="4" failures="1" errors="1">)"),
                                        HasSubstr(R"(<error message="k.h:3: error: a &lt; b">)")));
  EXPECT_THAT(JsonReport(cases), AllOf(HasSubstr(R"("status": 3)"), HasSubstr(R"("outcome": "missing")")));
  const std::string page = HtmlReport(cases);
  EXPECT_THAT(page, HasSubstr("1 of 3 comparisons passed"));
  EXPECT_LT(page.find("<b>broken</b>"), page.find("<b>good</b>")) << "failures come first";
}

}  // namespace
}  // namespace ascsim
