// What the library's calls leave in the mask register, in their sources and past their results, and the calls for which
// the vendor's code gives garbage.
#include "library/side_effects.h"

namespace ascsim::test::side_effects {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using library::SoftMaxPasses;
using testing::Each;

constexpr SoftmaxConfig kDenseStatistics = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr SoftmaxConfig kRowsOf200 = {false, 2, 200};

LocalTensor<uint8_t> Roomy() { return Ub<uint8_t>(73728); }
LocalTensor<float> Floats(size_t count, double value = 1) { return AllOfValue<float>(count, value); }

// Whether copying `count` elements to an output is reported.
template <typename T>
bool LeavesUndefined(size_t count, const std::function<LocalTensor<T>()>& kernel) {
  const std::vector<Diagnostic> found = FindingsOf([&] { Out(kernel(), count); });
  EXPECT_THAT(found, Each(HasCode(Code::kUninitialized)));
  return !found.empty();
}

TEST(MaskAfterTheLibrary, IsThatOfTheDevicesLastStep) {
  const auto arange = [](int32_t count) { return MaskAfter([=] { Arange(Ub<float>(256), 0.0F, 1.0F, count); }); };
  EXPECT_EQ(arange(5), kMaskBefore);
  EXPECT_EQ(arange(40), 0xFFU);
  EXPECT_EQ(arange(100), 0xFFFFFFFFFFU);
  EXPECT_EQ(arange(128), kEveryLane);
  EXPECT_EQ(MaskAfter([] { Sum(Ub<float>(8), Floats(960), Roomy(), {3, 320, 320}); }), 5U);
  EXPECT_EQ(MaskAfter([] { Mean(Ub<float>(8), Floats(960), Roomy(), {3, 320, 320}); }), 3U);
  EXPECT_EQ(MaskAfter([] { Mean(Ub<float>(8), Floats(192), Roomy(), {3, 64, 64}); }), kEveryLane);
  EXPECT_EQ(
      MaskAfter([] { Sort<float, true>(Ub<float>(128), Floats(64), AllOfValue<uint32_t>(64, 0), Ub<float>(128), 2); }),
      kMaskBefore);
  EXPECT_EQ(MaskAfter([] { Extract(Ub<float>(32), Ub<uint32_t>(32), Floats(64), 1); }), 0U);
  EXPECT_EQ(MaskAfter([] {
              PadTiling tiling;
              PadTilingFunc(Dims({3, 8}), Dims({3, 5}), 0, sizeof(float), tiling);
              Pad(Ub<float>(24), Floats(24), {0, 3, 0}, tiling);
            }),
            0xE0U);
  EXPECT_EQ(MaskAfter([] {
              SoftmaxGradFront(Ub<float>(16), Floats(16), Floats(16), Roomy(), {}, {2, 8, 2, 8});
            }),
            0xFFU);
}

TEST(SourcesAfterTheLibrary, SoftmaxFlashV2InBasicBlocksWorksInThem) {
  RunClean([] {
    const auto x = Floats(512, 3);
    const auto sum = Floats(64, 5);
    const auto max = Floats(64, -1000);
    const auto tmp = Roomy();
    SoftmaxFlashV2<float, true, false, true>(Ub<float>(512), Ub<float>(64), Ub<float>(64), x, Ub<float>(64), sum, max,
                                             tmp, {}, {8, 64, 8, 64});
    EXPECT_THAT(Out(x, 512), Each(3));
    EXPECT_THAT(Out(sum, 64), Each(0));
    SoftmaxFlashV2<float, false, false, false>(Ub<float>(512), sum, max, x, Ub<float>(64), sum, max, tmp, {},
                                               {8, 64, 8, 64});
    EXPECT_THAT(Out(x, 512), Each(3));
    SoftmaxFlashV2<float, false, false, true>(Ub<float>(512), sum, max, x, Ub<float>(64), sum, max, tmp, {},
                                              {8, 64, 8, 64});
    EXPECT_THAT(Out(x, 512), Each(0));
  });
}

template <bool kReuse>
LocalTensor<float> SourceOfReduceSum(uint32_t rows) {
  const auto x = Floats(256);
  const uint32_t shape[] = {rows, 64};
  ReduceSum<float, Pattern::Reduce::RA, kReuse>(Ub<float>(64), x, Roomy(), shape, true);
  return x;
}

template <bool kReuse>
LocalTensor<float> SourceOfLayerNorm(bool in_place) {
  LayerNormTiling tiling;
  GetLayerNormNDTilingInfo(Dims({1, 4, 64, 64}), 32768, sizeof(float), kReuse, tiling);
  const auto x = Floats(256);
  LayerNorm<float, kReuse>(in_place ? x : Ub<float>(256), Ub<float>(4), Ub<float>(4), x, Floats(64), Floats(64),
                           Roomy(), 1.0F, tiling);
  return x;
}

TEST(SourcesAfterTheLibrary, AreUndefinedWhereIsReuseSourceIsUsed) {
  EXPECT_TRUE(LeavesUndefined<float>(256, [] { return SourceOfReduceSum<true>(4); }));
  EXPECT_FALSE(LeavesUndefined<float>(256, [] { return SourceOfReduceSum<true>(1); }));
  EXPECT_FALSE(LeavesUndefined<float>(256, [] { return SourceOfReduceSum<false>(4); }));
  EXPECT_TRUE(LeavesUndefined<float>(256, [] { return SourceOfLayerNorm<true>(false); }));
  EXPECT_FALSE(LeavesUndefined<float>(256, [] { return SourceOfLayerNorm<true>(true); }));
  EXPECT_FALSE(LeavesUndefined<float>(256, [] { return SourceOfLayerNorm<false>(false); }));
}

TEST(SourcesAfterTheLibrary, AReductionInPlaceKeepsItsResult) {
  RunClean([] {
    const auto x = Floats(256);
    const uint32_t shape[] = {4, 64};
    ReduceSum<float, Pattern::Reduce::RA, true>(x, x, Roomy(), shape, true);
    EXPECT_THAT(Out(x, 64), Each(4));
  });
}

TEST(PastTheResults, SoftMaxInBasicBlocksWritesEightRowsInEachPass) {
  ExpectOnlyIfFaulty(Code::kOutOfBounds, "writes 224 bytes past a result of 256 bytes", [](bool faulty) {
    SoftMax<float, false, true>(Ub<float>(512), Ub<float>(64), Ub<float>(64), Floats(512), Roomy(),
                                SoftMaxPasses(8, 64, 8, faulty ? 1 : 8), {8, 64, 8, 64});
  });
}

TEST(PastTheResults, ExtractOfHalvesWritesTwiceTheIndices) {
  ExpectOnlyIfFaulty(Code::kOutOfBounds, "writes 128 bytes past a result of 128 bytes", [](bool faulty) {
    Extract(Ub<half>(32), Ub<uint32_t>(faulty ? 32 : 64), AllOfValue<half>(256, 1), 1);
  });
}

TEST(PastTheResults, DigammaComputesAllOfTheLastBlock) {
  RunClean([] {
    const auto y = Floats(16, 9);
    Digamma(y, Floats(16), Roomy(), 5);
    const std::vector<float> results = Out(y, 16);
    EXPECT_THAT(std::span(results).first(8), Each(testing::FloatNear(-0.5772157F, 1e-5F)));  // Euler's constant.
    EXPECT_THAT(std::span(results).last(8), Each(9));
  });
}

TEST(PastTheResults, TheVendorsOwnSizesOfScratchCanBeTooSmall) {
  ExpectOnlyIfFaulty(Code::kBadArgument, "Mean needs a temporary buffer of at least 36 bytes", [](bool faulty) {
    TmpSizes sizes;
    GetMeanMaxMinTmpSize(520, sizeof(float), sizeof(float), false, sizes.most, sizes.least);
    Mean(Ub<float>(8), Floats(520), Ub<uint8_t>(faulty ? sizes.most : 64), {1, 520, 520});
  });
  ExpectOnlyIfFaulty(Code::kBadArgument, "LayerNormGrad needs a temporary buffer of at least 1344 bytes",
                     [](bool faulty) {
                       LayerNormGradTiling tiling;
                       GetLayerNormGradNDTilingInfo(Dims({1, 2, 8, 8}), 384, sizeof(float), false, tiling);
                       LayerNormGrad(Ub<float>(16), Ub<float>(16), Floats(16), Floats(16), Floats(8), Floats(8),
                                     Floats(8), Ub<uint8_t>(faulty ? 384 : 1344), 1.0F, tiling);
                     });
}

TEST(PaddingInTheLibrary, TopKSortsIt) {
  std::vector<float> scores(32, 0);
  std::fill_n(scores.begin(), 20, -1.0F);
  const auto best = Evaluate<int32_t>(4, [&](const auto& indices) {
    TopK<float>(Ub<float>(8), indices, In(scores), {}, {}, Roomy(), 4, {}, {1, 32, 20});
  });
  EXPECT_EQ(best, Iota<int32_t>(4, 20));
}

TEST(PaddingInTheLibrary, EntersTheVarianceOfAGroupOfHalves) {
  // Eight zeros, and eight of padding that are 4 and -4.
  std::vector<half> x(16, half(0));
  for (size_t i = 8; i < 16; ++i) x[i] = half(i % 2 == 0 ? 4.0F : -4.0F);
  GroupNormTiling tiling;
  GetGroupNormNDTilingInfo(Dims({1, 1, 1, 8}), 32768, sizeof(half), false, 1, tiling);
  const auto variance = Evaluate<half>(1, [&](const auto& result) {
    GroupNorm(Ub<half>(16), Ub<half>(1), result, In(x), AllOfValue<half>(1, 1), AllOfValue<half>(1, 0), Roomy(),
              half(1), tiling);
  });
  EXPECT_THAT(Doubles(variance), Each(16));
}

constexpr AscendC::TransDataConfig kToPlanes = {AscendC::DataFormat::NDC1HWC0, AscendC::DataFormat::NCDHW};

TEST(PaddingInTheLibrary, OfPlanesFromTransDataIsUndefined) {
  const auto leaves_undefined = [](int width) {
    return LeavesUndefined<int16_t>(256, [=] {
      const auto layout =
          AscendC::MakeLayout(AscendC::MakeShape(1, 16, 1, 4, width), AscendC::MakeStride(0, 0, 0, 0, 0));
      const auto y = In(std::vector<int16_t>(256));
      AscendC::TransData<kToPlanes>(y, In(Iota<int16_t>(256)),
                                    AscendC::TransDataParams<decltype(layout), decltype(layout)>{layout, layout});
      return y;
    });
  };
  EXPECT_FALSE(leaves_undefined(4));
  EXPECT_TRUE(leaves_undefined(3));
}

TEST(PaddingInTheLibrary, OfNormalizeIsUndefined) {
  const auto normalize = [](uint32_t columns) {
    return LeavesUndefined<float>(8, [=] {
      const auto y = Ub<float>(8);
      Normalize(y, Ub<float>(1), Floats(1), Floats(1), Floats(8), Floats(8), Floats(8), Roomy(), 1.0F, {1, columns, 8});
      return y;
    });
  };
  EXPECT_TRUE(normalize(5));
  EXPECT_FALSE(normalize(8));
}

TEST(PaddingInTheLibrary, OfASoftMaxInNzIsNotComputed) {
  const auto y = Evaluate<half>(16, [](const auto& dst) {
    SoftMax<half, false, false, true>(dst, Ub<half>(16), Ub<half>(16), AllOfValue<half>(16, 3), Roomy(), {},
                                      {1, 16, 1, 4});
  });
  EXPECT_EQ(Doubles(y), Tabulate(16, [](size_t i) { return i < 4 ? 0.25 : 3; }));
}

TEST(SignOfZero, FollowsTheDevicesCopiesAndTrees) {
  const auto is_negative = [](uint32_t columns, const auto& reduce) {
    const uint32_t shape[] = {1, columns};
    return std::signbit(Evaluate<float>(1, [&](const auto& y) { reduce(y, Floats(columns, -0.0), shape); })[0]);
  };
  using Pattern::Reduce::AR;
  EXPECT_FALSE(is_negative(128, [](auto y, auto x, auto shape) { ReduceMax<float, AR>(y, x, Roomy(), shape, true); }));
  EXPECT_TRUE(
      is_negative(128, [](auto y, auto x, auto shape) { ReduceMax<float, AR, true>(y, x, Roomy(), shape, true); }));
  EXPECT_TRUE(is_negative(520, [](auto y, auto x, auto shape) { ReduceSum<float, AR>(y, x, Roomy(), shape, true); }));
}

void ExpectQuirk(const char* text, const std::function<void(bool)>& kernel) {
  ExpectOnlyIfFaulty(Code::kBadArgument, text, kernel);
}

TEST(QuirksOfSoftMax, AreErrors) {
  ExpectQuirk("leaves the result in the source", [](bool faulty) {
    const auto x = Floats(512);
    SoftmaxFlash<float, false, true>(faulty ? Ub<float>(512) : x, Ub<float>(64), Ub<float>(64), x, Ub<float>(64),
                                     Floats(64, 64), Floats(64), Roomy(), SoftMaxPasses(8, 64, 8, 8), true,
                                     {8, 64, 8, 64});
    EXPECT_THAT(Out(x, 512), Each(1.0F / 128));
  });
  ExpectQuirk("computes no softmax", [](bool faulty) {
    const auto call = [](auto is_nz) {
      LogSoftMax<float, false, is_nz>(Ub<float>(512), Ub<float>(64), Ub<float>(64), Floats(512), Roomy(), {},
                                      {8, 64, 8, 64});
    };
    faulty ? call(std::true_type()) : call(std::false_type());
  });
  ExpectQuirk("reduces them 200 apart", [](bool faulty) {
    SoftMax<half, false, false, false, kRowsOf200>(Ub<half>(416), Ub<half>(32), Ub<half>(32), AllOfValue<half>(416, 1),
                                                   Roomy(), SoftMaxPasses(2, 208, 16, faulty ? 2 : 1),
                                                   {2, 208, 2, 200});
  });
  const auto first_dense_step = [](auto statistic, uint32_t rows) {
    const auto sum = Ub<decltype(statistic)>(16);
    const auto max = Ub<decltype(statistic)>(16);
    SoftmaxFlashV2<half, false, false, false, false, kDenseStatistics>(Ub<half>(1024), sum, max,
                                                                       AllOfValue<half>(1024, 1), Ub<half>(16), sum,
                                                                       max, Roomy(), {}, {rows, 128, rows, 128});
  };
  ExpectQuirk("inside its own copy",
              [&](bool faulty) { faulty ? first_dense_step(0.0F, 8) : first_dense_step(half(), 8); });
  ExpectQuirk("has a pass of one row", [&](bool faulty) { first_dense_step(half(), faulty ? 1 : 2); });
  const auto in_blocks = [](uint32_t rows, uint32_t pass) {
    const auto x = Floats(size_t{rows} * 64);
    SoftMax<float, false, true>(x, Ub<float>(size_t{rows} * 8), Ub<float>(size_t{rows} * 8), x, Roomy(),
                                SoftMaxPasses(rows, 64, 8, pass), {rows, 64, rows, 64});
  };
  ExpectQuirk("skips the last 8 of 24 rows", [&](bool faulty) { in_blocks(24, faulty ? 16 : 8); });
  ExpectQuirk("has passes of 256x64", [&](bool faulty) { in_blocks(256, faulty ? 256 : 128); });
  ExpectQuirk("stores the means of only 8", [](bool faulty) {
    const auto x = AllOfValue<half>(8192, 1);
    const auto statistic = [] { return Ub<float>(128); };
    SoftmaxFlashV3<half, float>(x, statistic(), statistic(), statistic(), x, Ub<half>(256), statistic(), statistic(),
                                statistic(), Roomy(), SoftMaxPasses(16, 512, 8, faulty ? 16 : 8), {16, 512, 16, 512});
  });
}

TEST(QuirksOfOtherCalls, AreErrors) {
  ExpectQuirk("loses the last 7 elements", [](bool faulty) {
    const int64_t rows = faulty ? 3 : 8;
    PadTiling tiling;
    PadTilingFunc(Dims({rows, 5}), Dims({rows, 5}), 8192, sizeof(float), tiling);
    Pad(Ub<float>(64), Floats(40), {1, 2, 0}, Roomy(), tiling);
  });
  ExpectQuirk("has 249 rows and isReuseSource", [](bool faulty) {
    const uint32_t shape[] = {faulty ? 249U : 248U, 72};
    ReduceSum<float, Pattern::Reduce::AR, true>(Ub<float>(256), Floats(size_t{249} * 72), Roomy(), shape, true);
  });
  ExpectQuirk("has rows of 5 that are padded to 8", [](bool faulty) {
    LayerNormGradBetaTiling tiling;
    GetLayerNormGradBetaNDTilingInfo(Dims({1, 4, 8, faulty ? 5 : 8}), 8192, sizeof(float), false, tiling);
    LayerNormGradBeta(Ub<float>(8), Ub<float>(8), Floats(32), Floats(32), Roomy(), tiling);
  });
  ExpectQuirk("has S x H = 2048", [](bool faulty) {
    const ge::Shape shape = Dims({8, 1, faulty ? 2048 : 1984});
    BatchNormTiling tiling;
    GetBatchNormNDTilingInfo(shape, shape, 65536, sizeof(float), false, tiling, true);
    const auto x = Floats(16384);
    BatchNorm<float, false, true>(x, Ub<float>(2048), Ub<float>(2048), x, Floats(8), Floats(8), Roomy(), 1.0F, tiling);
  });
  ExpectQuirk("Arange is called in counter mode", [](bool faulty) {
    if (faulty) SetMaskCount();
    Arange(Ub<float>(64), 0.0F, 1.0F, 64);
  });
}

}  // namespace
}  // namespace ascsim::test::side_effects
