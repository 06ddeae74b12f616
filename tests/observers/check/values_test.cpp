// Undefined bytes, and operands that overlap.
#include "observers/check/outputs.h"
#include "observers/check/twins.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using Writer = std::function<void(const Gm<float>& y)>;

// With the review of the output that a golden case gets.
LaunchResult RunForOutput(size_t count, const Writer& kernel, std::vector<ByteRange>* undefined = nullptr,
                          const std::vector<ByteRange>& padding = {}) {
  const Gm<float> y(count);
  const LaunchConfig config = Blocks(1);
  LaunchResult result = Launch(config, [&] { kernel(y); });
  check::OutputReview review(config.run);
  const std::vector<ByteRange> ranges = review.OfOutput(y.buffer(), padding);
  if (undefined != nullptr) *undefined = ranges;
  result.diagnostics.insert(result.diagnostics.end(), review.diagnostics().begin(), review.diagnostics().end());
  return result;
}

// As ranges of elements.
std::vector<std::pair<uint64_t, uint64_t>> UndefinedOf(size_t count, const Writer& kernel) {
  std::vector<ByteRange> ranges;
  EXPECT_THAT(RunForOutput(count, kernel, &ranges).diagnostics, ::testing::Each(HasCode(Code::kUninitialized)));
  std::vector<std::pair<uint64_t, uint64_t>> elements;
  elements.reserve(ranges.size());
  for (const ByteRange range : ranges) elements.emplace_back(range.begin / 4, (range.end + 3) / 4);
  return elements;
}

// A tile of which only the first elements are written.
LocalTensor<float> Partly(int32_t written, int32_t count, float value = 1) {
  const auto tile = Ub<float>(count);
  Duplicate(tile, value, written);
  return tile;
}

TEST(Undefined, RepeatCountWraps) {
  constexpr int32_t kTile = 300 * 64;
  ExpectOnlyWhenFaulty(
      Code::kUninitialized, Severity::kError, "undefined values in bytes [11264, 76800) of 'y'", [](bool fixed) {
        return RunForOutput(kTile, [&](const Gm<float>& y) {
          const auto tile = Ub<float>(kTile);
          fixed ? Duplicate(tile, 1.0F, kTile) : Duplicate(tile, 1.0F, 64, static_cast<uint8_t>(kTile / 64), 1, 8);
          NOTED(Muls(tile, tile, 2.0F, kTile));
          BLAMED(Store(y, tile));
        });
      });
}

TEST(Undefined, TailOfLengthZero) {
  ExpectOnlyWhenFaulty(Code::kUninitialized, Severity::kError, "bytes [768, 1024) of 'y' are never written",
                       [](bool fixed) {
                         return RunForOutput(256, [&](const Gm<float>& y) {
                           const auto tile = Partly(64, 64);
                           PipeBarrier<PIPE_ALL>();
                           for (uint32_t i = 0; i < 4; ++i)
                             BLAMED(DataCopy(y.tensor()[64 * i], tile, i < 3 || fixed ? 64 : 256 % 64));
                         });
                       });
}

TEST(Undefined, WorkspaceAndTilingSwapped) {
  const Gm<uint32_t> workspace(64, "workspace");
  const Gm<uint32_t> tiling(std::vector<uint32_t>{1, 2}, "tiling");
  ExpectOnlyWhenFaulty(Code::kUninitialized, kWarning, "[0, 8) of 'workspace', which nothing has written", Blocks(2),
                       [&](bool fixed) {
                         uint32_t fields[2];
                         BLAMED(LoadTiling(fields, (fixed ? tiling : workspace).address(), 8, Site::Here()));
                       });
}

TEST(Undefined, AScalarReadNamesTheOrigin) {
  ExpectOnlyWhenFaulty(Code::kUninitialized, kWarning, "hold an undefined value", Blocks(1), [](bool fixed) {
    const auto sum = Ub<float>(8);
    const auto tile = Partly(60, 64);
    NOTED(Abs(tile, tile, 64));
    WholeReduceSum(sum, tile, fixed ? 60 : 64, 1, 1, 1, 8);
    BLAMED(sum.GetValue(0));
  });
}

TEST(Undefined, SizeOfATensorThatWasGivenNone) {
  const Gm<float> x(8);
  ExpectOnlyWhenFaulty(Code::kUninitialized, kWarning, "no size", Blocks(1), [&](bool fixed) {
    GlobalTensor<float> tensor = fixed ? x.tensor() : GlobalTensor<float>();
    tensor.SetGlobalBuffer(x.tensor().GetPhyAddr());
    BLAMED(tensor.GetSize());
  });
}

TEST(Undefined, ReferencesReadOrWrite) {
  ExpectOnlyWhenFaulty(Code::kUninitialized, kWarning, "nothing has written", Blocks(1), [](bool fixed) {
    const auto tile = Ub<float>(8);
    tile(0) = 1;
    const float value = BLAMED(tile(fixed ? 0 : 1));
    tile(2) = value * 2;
  });
}

TEST(Undefined, StalePaddingMattersOnlyInAnOutput) {
  const Gm<float> x(Iota<float>(13));
  ExpectOnlyWhenFaulty(Code::kUninitialized, Severity::kError, "bytes [52, 64) of 'y'", [&](bool fixed) {
    return RunForOutput(fixed ? 13 : 16, [&](const Gm<float>& y) {
      const auto tile = Ub<float>(16);
      NOTED(DataCopyPad(tile, x.tensor(), DataCopyExtParams(1, 52, 0, 0, 0),
                        DataCopyPadExtParams<float>(false, 0, 3, 0)));
      PipeBarrier<PIPE_ALL>();
      Exp(tile, tile, 16);
      BLAMED(Store(y, tile));
    });
  });
}

TEST(Undefined, DeclaredPaddingIsMarkedButNotReported) {
  std::vector<ByteRange> undefined;
  const Writer kernel = [](const Gm<float>& y) { Store(y, Partly(10, 16)); };
  EXPECT_THAT(RunForOutput(16, kernel, &undefined, {{40, 64}}).diagnostics, IsEmpty());
  EXPECT_THAT(undefined, ElementsAre(ByteRange{40, 64}));
  EXPECT_THAT(RunForOutput(16, kernel, nullptr, {{44, 64}}).diagnostics, ElementsAre(HasCode(Code::kUninitialized)));
}

TEST(Undefined, FollowsLanesThroughCastsAndStrides) {
  EXPECT_THAT(UndefinedOf(128,
                          [](const Gm<float>& y) {
                            const auto narrow = Ub<half>(128);
                            const auto result = Partly(128, 128);
                            Cast(narrow, Partly(100, 128), RoundMode::CAST_RINT, 128);
                            Cast(result, narrow, RoundMode::CAST_NONE, 112);
                            Store(y, result);
                          }),
              ElementsAre(std::pair(100, 112)));
  // Every second block of the source: lane 12 is element 20, the first that is unwritten.
  EXPECT_THAT(UndefinedOf(64,
                          [](const Gm<float>& y) {
                            const auto result = Partly(64, 64);
                            Abs(result, Partly(20, 128), 30, 1, {1, 2, 8, 16});
                            Store(y, result);
                          }),
              ElementsAre(std::pair(12, 30)));
}

TEST(Undefined, ADefinedZeroCancelsAnInteger) {
  EXPECT_THAT(UndefinedOf(64,
                          [](const Gm<float>& y) {
                            const auto weights = Partly(64, 64, 0.0F).ReinterpretCast<int32_t>();
                            const auto tile = Partly(8, 64).ReinterpretCast<int32_t>();
                            Duplicate(weights, 2, 24);
                            Mul(tile, tile, weights, 64);
                            Muls(tile[16], tile[16], 0, 4);
                            Store(y, tile.ReinterpretCast<float>());
                          }),
              ElementsAre(std::pair(8, 16), std::pair(20, 24)));
}

TEST(Undefined, OnlyAnIntegerMinusItselfIsDefined) {
  EXPECT_THAT(UndefinedOf(64,
                          [](const Gm<float>& y) {
                            const auto tile = Partly(8, 64);
                            const auto whole = tile.ReinterpretCast<int32_t>();
                            Sub(whole, whole, whole, 32);
                            Sub(tile[32], tile[32], tile[32], 16);
                            Sub(whole[48], whole[48], whole[32], 16);
                            Store(y, tile);
                          }),
              ElementsAre(std::pair(32, 64)));
}

TEST(Undefined, AFloatSurvivesAProductWithZero) {
  using Floats = const LocalTensor<float>&;
  const std::function<void(Floats, Floats)> products[] = {
      [](Floats zeros, Floats stale) { Muls(zeros, stale, 0.0F, 64); },
      [](Floats zeros, Floats stale) { Mul(zeros, zeros, stale, 64); },
      [](Floats zeros, Floats stale) { Axpy(zeros, stale, 0.0F, 64); },
      [](Floats zeros, Floats stale) { MulAddDst(zeros, stale, Partly(64, 64, 0.0F), 64); },
      [](Floats zeros, Floats stale) { FusedMulAdd(zeros, stale, Partly(64, 64), 64); }};
  for (const auto& product : products) {
    EXPECT_THAT(UndefinedOf(64,
                            [&](const Gm<float>& y) {
                              const auto zeros = Partly(64, 64, 0.0F);
                              product(zeros, Partly(8, 64));
                              Store(y, zeros);
                            }),
                ElementsAre(std::pair(8, 64)));
  }
}

TEST(Undefined, SpreadsAlongTheRowsAndColumnsOfAProduct) {
  // Of A, the second half of row 5 is unwritten. B has zeros there, except in columns 2 and 3.
  const Gm<float> a(16 * 16);
  GlobalBuffer(a.buffer()).MarkDefined({0, 4 * (5 * 16 + 8)});
  GlobalBuffer(a.buffer()).MarkDefined({4 * 6 * 16, 4 * 16 * 16});
  std::vector<float> weights(16 * 16);
  std::fill_n(weights.begin(), 8 * 16, 1.0F);
  weights[9 * 16 + 2] = weights[15 * 16 + 3] = 2;
  const Gm<float> b(weights);
  const Gm<float> c(16 * 16);
  const LaunchConfig config = Blocks(1, KernelType::kMix1To1);
  Launch(config, [&] { MultiplyByObject(c.tensor(), a.tensor(), b.tensor(), {16, 16, 16}); });
  EXPECT_THAT(check::OutputReview(config.run).OfOutput(c.buffer()),
              ElementsAre(ByteRange{4 * (5 * 16 + 2), 4 * (5 * 16 + 4)}));
}

TEST(Undefined, AMaskWithAStaleTailSelectsDefinedValues) {
  EXPECT_THAT(UndefinedOf(13,
                          [](const Gm<float>& y) {
                            const auto tile = Partly(13, 64);
                            const auto mask = Ub<uint8_t>(32);
                            CompareScalar(mask, tile, 0.0F, CMPMODE::GT, 64);
                            Not(mask.ReinterpretCast<uint16_t>(), mask.ReinterpretCast<uint16_t>(), 16);
                            Select(tile, mask, tile, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
                            Store(y, tile);
                          }),
              IsEmpty());
}

TEST(Undefined, TravelsThroughGmAndIsOverwritten) {
  const Gm<float> workspace(64);
  EXPECT_THAT(UndefinedOf(64,
                          [&](const Gm<float>& y) {
                            Store(workspace, Partly(8, 64));
                            Store(y, Load(workspace));
                            const auto ones = Partly(8, 8);
                            PipeBarrier<PIPE_ALL>();
                            DataCopy(y.tensor()[16], ones, 8);
                          }),
              ElementsAre(std::pair(8, 16), std::pair(24, 64)));
}

TEST(Undefined, AnAtomicAddNeedsAStartingValue) {
  EXPECT_THAT(UndefinedOf(16,
                          [](const Gm<float>& y) {
                            const auto ones = Partly(16, 16);
                            PipeBarrier<PIPE_ALL>();
                            DataCopy(y.tensor(), ones, 8);
                            SetAtomicAdd<float>();
                            Store(y, ones);
                            SetAtomicNone();
                          }),
              ElementsAre(std::pair(8, 16)));
}

TEST(Undefined, RawPointersCountAsWrites) {
  EXPECT_THAT(UndefinedOf(16,
                          [](const Gm<float>& y) {
                            // Its top byte is the poison.
                            std::fill_n(reinterpret_cast<float*>(y.address()), 10, 0x1p23F);
                          }),
              ElementsAre(std::pair(10, 16)));
}

TEST(Overlap, WideningInPlaceIsAnErrorAndNarrowingIsLegal) {
  ExpectOnlyWhenFaulty(Code::kOverlap, Severity::kError, "byte 128 of UB", Blocks(1), [](bool fixed) {
    const auto wide = Partly(256, 256);
    if (fixed) return Cast(wide.ReinterpretCast<half>(), wide, RoundMode::CAST_RINT, 256);
    BLAMED(Cast(wide, wide.ReinterpretCast<half>(), RoundMode::CAST_NONE, 256));
  });
}

TEST(Overlap, ResultsMayTrailTheirSourcesButNotLeadThem) {
  ExpectOnlyWhenFaulty(Code::kOverlap, Severity::kError, "later repeat", Blocks(1), [](bool fixed) {
    const auto tile = Partly(512, 512);
    Abs(tile[8], tile, 64);  // One repeat reads all before it writes.
    BLAMED(Abs(tile[fixed ? 0 : 8], tile[fixed ? 8 : 0], 256));
  });
}

TEST(Overlap, AReductionThatRunsIntoItsResultsSpoilsOnlyTheSumsOfThoseBytes) {
  // The first repeat writes block 8, which the second reads for its first sum.
  const Writer reduce = [](const Gm<float>& y) {
    const auto tile = Partly(128, 128);
    BlockReduceSum(tile[64], tile, 2, 64, 1, 1, 8);
    Store(y, tile[64]);
  };
  std::vector<ByteRange> undefined;
  RunForOutput(16, reduce, &undefined);
  ASSERT_EQ(undefined.size(), 1);
  EXPECT_EQ(std::pair(undefined[0].begin, undefined[0].end), (std::pair<uint64_t, uint64_t>(32, 36)));
  const auto findings = RunForOutput(8, reduce).diagnostics;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].code, Code::kOverlap);
  EXPECT_EQ(findings[0].severity, Severity::kWarning);
}

TEST(Overlap, OnlyTheSecondSourceMayAccumulate) {
  ExpectOnlyWhenFaulty(Code::kOverlap, kWarning, "swap the sources", Blocks(1), [](bool fixed) {
    const auto tile = Partly(512, 512);
    if (fixed) return Max(tile, tile[64], tile, 64, 7, {1, 1, 1, 0, 8, 0});
    BLAMED(Max(tile, tile, tile[64], 64, 7, {1, 1, 1, 0, 0, 8}));
  });
}

}  // namespace
}  // namespace ascsim::test
