// The host's size and tiling functions. The expected figures are those that the vendor publishes for A2 with its
// sources, or are worked out by hand from its formulas.
#include "library/high_level/testing.h"

namespace ascsim::test::sizes {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as tiling code does.
using Two = std::pair<uint32_t, uint32_t>;

// What a function writes to its last two parameters: the most and the least, or the tensors and the extra bytes.
#define LAST_TWO(function, ...)                                     \
  ([&] {                                                            \
    Two found = {77, 77};                                           \
    function(__VA_ARGS__ __VA_OPT__(, ) found.first, found.second); \
    return found;                                                   \
  }())

constexpr uint32_t kSquare = 128 * 128;
ge::Shape Square() { return Dims({128, 128}); }

TEST(Sizes, OfElementwiseCallsAreCopiesOfTheSourceOrOfOneRepeat) {
  struct Row {
    const char* name;
    decltype(&GetAcosMaxMinTmpSize) sizes;
    decltype(&GetAcosTmpBufferFactorSize) factor;
    uint32_t of_half, of_float;
  };
#define COPIES(Name, of_half, of_float) \
  { #Name, Get##Name##MaxMinTmpSize, Get##Name##TmpBufferFactorSize, of_half, of_float }
  const Row rows[] = {COPIES(Acos, 6, 2),  COPIES(Acosh, 2, 1),    COPIES(Asin, 6, 2),    COPIES(Asinh, 3, 3),
                      COPIES(Atan, 12, 5), COPIES(Atanh, 4, 1),    COPIES(Ceil, 2, 1),    COPIES(Cos, 8, 3),
                      COPIES(Cosh, 6, 2),  COPIES(Digamma, 16, 7), COPIES(Erf, 8, 3),     COPIES(Erfc, 16, 7),
                      COPIES(Floor, 2, 0), COPIES(Fmod, 8, 1),     COPIES(Frac, 4, 0),    COPIES(GeGLU, 4, 0),
                      COPIES(Log, 0, 0),   COPIES(Log10, 0, 0),    COPIES(Sigmoid, 1, 1), COPIES(Sign, 3, 3),
                      COPIES(Sin, 8, 3),   COPIES(Sinh, 4, 1),     COPIES(Tan, 10, 4),    COPIES(Tanh, 4, 1),
                      COPIES(Trunc, 2, 1), COPIES(Xor, 1, 1)};
#undef COPIES
  for (const Row& row : rows) {
    for (const uint32_t bytes : {2, 4}) {
      const uint32_t copies = bytes == 2 ? row.of_half : row.of_float;
      EXPECT_EQ(LAST_TWO(row.sizes, Square(), bytes, false), Two(copies * kSquare * bytes, copies * 256)) << row.name;
      EXPECT_EQ(LAST_TWO(row.factor, bytes), Two(copies, 0)) << row.name;
    }
  }
}

struct Figure {
  const char* call;
  Two found;
  Two expected;
};
#define FIGURE(call, ...)                 \
  {                                       \
#call, LAST_TWO call, { __VA_ARGS__ } \
  }
#define BOUNDS(Name, arguments, ...)                                                                       \
  {                                                                                                        \
#Name #arguments, {Get##Name##MaxTmpSize arguments, Get##Name##MinTmpSize arguments }, { __VA_ARGS__ } \
  }

void ExpectFigures(std::initializer_list<Figure> figures) {
  for (const Figure& figure : figures) EXPECT_EQ(figure.found, figure.expected) << figure.call;
}

TEST(Sizes, OfTheOtherElementwiseCalls) {
  const ge::Shape square = Square(), eight = Dims({8}), row = Dims({512}), scalar = Dims({1});
  const auto swiglu = [](const ge::Shape& shape, uint32_t bytes, uint32_t& most, uint32_t& least) {
    GetSwiGLUMaxMinTmpSize(shape, bytes, most, least, false);
  };
  ExpectFigures({FIGURE((GetCosMaxMinTmpSize, square, 4, true), 2 * kSquare * 4, 512),
                 FIGURE((GetDigammaMaxMinTmpSize, eight, 4, true), 1536, 1536),
                 FIGURE((GetLgammaMaxMinTmpSize, square, 4, true), 458752, 1792),
                 FIGURE((GetLgammaMaxMinTmpSize, eight, 2, false), 6656, 6656),
                 FIGURE((GetLgammaTmpBufferFactorSize, 2), 13, 0),
                 FIGURE((GetLgammaTmpBufferFactorSize, 4), 8, 0),
                 FIGURE((GetAxpyMaxMinTmpSize, Dims({256}), 2, false), 2048, 1024),
                 FIGURE((GetAxpyMaxMinTmpSize, row, 4, false), 0, 0),
                 FIGURE((GetAxpyTmpBufferFactorSize, 2), 4, 0),
                 FIGURE((GetAxpyTmpBufferFactorSize, 4), 1, 0),
                 FIGURE((GetClampMaxMinTmpSize, square, 4, false), kSquare, 64),
                 FIGURE((GetClampTmpBufferFactorSize, 2), 1, 0),
                 FIGURE((GetLog2TmpBufferFactorSize, 2), 2, 0),
                 FIGURE((GetLog2TmpBufferFactorSize, 4), 0, 0),
                 FIGURE((GetExpMaxMinTmpSize, square, 4, false), 3 * kSquare * 4, 768),
                 FIGURE((GetExpMaxMinTmpSize, square, 4, true), 2 * kSquare * 4, 512),
                 FIGURE((GetExpMaxMinTmpSize, square, 2, true), 4 * kSquare * 4, 1024),
                 FIGURE((GetExpTmpBufferFactorSize, 2), 8, 0),
                 FIGURE((GetExpTmpBufferFactorSize, 4), 3, 0),
                 FIGURE((GetRoundMaxMinTmpSize, Chip(), square, 2, false), 2 * kSquare, 256),
                 FIGURE((GetRoundMaxMinTmpSize, Chip(), square, 4, false), 0, 0),
                 FIGURE((GetRoundTmpBufferFactorSize, Chip(), 2), 1, 0),
                 FIGURE((GetPowerMaxMinTmpSize, row, row, false, 2, false), 14592, 2048),
                 FIGURE((GetPowerMaxMinTmpSize, row, scalar, true, 4, false), 14336, 1792),
                 FIGURE((GetPowerTmpBufferFactorSize, false, true, false, 4), 5, 256),
                 FIGURE((GetPowerTmpBufferFactorSize, true, true, true, 4), 6, 0),
                 FIGURE((GetReGluMaxMinTmpSize, Dims({8, 128}), 2, false), 12288, 1536),
                 FIGURE((GetReGluMaxMinTmpSize, Dims({8, 128}), 4, false), 256, 256),
                 FIGURE((swiglu, Dims({10, 512}), 2), 61440, 1536),
                 FIGURE((swiglu, square, 4), 0, 0),
                 FIGURE((GetSwiGLUTmpBufferFactorSize, 2), 6, 0),
                 FIGURE((GetSiluTmpSize, row, 4, true), 0, 0),
                 FIGURE((GetSwishTmpSize, row, 4, true), 0, 0),
                 FIGURE((GetGeluMaxMinTmpSize, square, 4), 3 * kSquare * 4, 768),
                 BOUNDS(Gelu, (square, 4), 3 * kSquare * 4, 768),
                 FIGURE((GetArangeMaxMinTmpSize), 0, 0),
                 FIGURE((GetArithProgressionMaxMinTmpSize), 0, 0)});
}

TEST(Sizes, OfFiltersAndQuantisation) {
  using ge::DT_BF16, ge::DT_FLOAT16, ge::DT_INT8;
  const ge::Shape square = Square(), scalar = Dims({1}), wider = Dims({128, 160});
  const ge::Shape weights = Dims({640, 5120}), channels = Dims({1, 5120});
  ExpectFigures(
      {FIGURE((GetDropOutMaxMinTmpSize, Dims({2, 8}), 4, true), 512, 512),
       BOUNDS(DropOut, (square, 4, false), 2 * kSquare * 4, 512),
       FIGURE((GetSelectMaxMinTmpSize, square, scalar, 2, wider, 1, true), 2 * kSquare + 512, 8704),
       BOUNDS(Select, (square, scalar, 2, wider, 1, false), 3 * kSquare + 512, 8704 + kSquare),
       FIGURE((GetSelectWithBytesMaskMaxMinTmpSize, scalar, square, 2, square, 1, false), 2 * kSquare + 512, 8704),
       BOUNDS(SelectWithBytesMask, (Dims({1, 16}), scalar, 2, Dims({1, 32}), 1, false), 1056, 1056),
       FIGURE((GetAscendQuantMaxMinTmpSize, Dims({512}), 2), 1024, 512),
       FIGURE((GetAscendQuantTmpBufferFactorSize), 2, 0),
       FIGURE((GetAscendDequantMaxMinTmpSize, Dims({10, 32}), 2), 1696, 544),
       FIGURE((GetAscendDequantTmpBufferFactorSize, Dims({10, 32})), 1, 104),
       FIGURE((GetAscendDequantTmpBufferFactorSize, Dims({320})), 2, 72),
       FIGURE((GetAscendDequantTmpBufferFactorSize, Dims({10, 32, 3})), 0, 0),
       FIGURE((GetAscendAntiQuantMaxMinTmpSize, weights, channels, false, DT_INT8, DT_FLOAT16), 0, 0),
       FIGURE((GetAscendAntiQuantMaxMinTmpSize, weights, channels, false, DT_INT8, DT_BF16), 204800, 204800),
       BOUNDS(AscendAntiQuant, (weights, scalar, false, DT_INT8, DT_BF16), 640 * 5120 * 4, 1024),
       FIGURE((GetAscendAntiQuantTmpBufferFactorSize, Dims({64, 512}), Dims({64, 1}), true, DT_INT8, DT_BF16), 0,
              20480),
       FIGURE((GetAscendAntiQuantTmpBufferFactorSize, weights, scalar, true, DT_INT8, DT_BF16), 1, 0)});
}

TEST(Sizes, OfTheSoftMaxFamily) {
  const ge::Shape square = Square();
  const auto version3 = [](uint32_t& most, uint32_t& least) {
    GetSoftMaxFlashV3MaxMinTmpSize(Dims({10, 1024}), 2, 4, most, least, false);
  };
  ExpectFigures({BOUNDS(SoftMax, (square, 2, true), 128 * 832, 832),
                 BOUNDS(LogSoftMax, (square, 2, true), 128 * 832, 832),
                 BOUNDS(SoftMaxFlash, (square, 2, true, true), 128 * 1280, 1280),
                 BOUNDS(SoftMaxFlash, (square, 4, false, true), 128 * 800, 800),
                 BOUNDS(SoftMaxFlashV2, (square, 2, 2, true, false), 128 * 896, 896),
                 BOUNDS(SoftMaxFlashV2, (square, 2, 4, false, true), 64 * 800, 8 * 800),
                 BOUNDS(SoftMaxFlashV2, (Dims({8, 1024}), 4, 4, true, true), 4352, 4352),
                 BOUNDS(SoftMaxFlashV2, (Dims({3, 3, 448}), 2, 2, false, false, true), 19584, 19584),
                 FIGURE((version3), 86080, 8608), BOUNDS(SoftMaxGrad, (square, 2, true, true), 128 * 1920, 1920),
                 BOUNDS(SoftMaxGrad, (square, 4, true, true), 128 * 800, 800)});
}

TEST(Sizes, OfNormalisationReductionsAndLayouts) {
  const ge::Shape cube = Dims({128, 128, 128, 128}), rows = Dims({4, 32});
  ExpectFigures({FIGURE((GetLayerNormMaxMinTmpSize, cube, 4, false), (3 * 128 + 2) * kSquare * 4, 1536 + 8 * kSquare),
                 FIGURE((GetLayerNormMaxMinTmpSize, rows, 4, false, true, false), 2336, 288),
                 FIGURE((GetLayerNormGradMaxMinTmpSize, cube, 2, false), 128 * 18 * kSquare, 18 * kSquare),
                 FIGURE((GetLayerNormGradMaxMinTmpSize, cube, 4, true), 128 * 16 * kSquare, 16 * kSquare),
                 FIGURE((GetLayerNormGradBetaMaxMinTmpSize, cube, 2, false), 128 * 16 * kSquare, 2048),
                 FIGURE((GetGroupNormMaxMinTmpSize, Dims({16, 16, 8, 8}), 4, false, 4), 197120, 3584),
                 FIGURE((GetNormalizeMaxMinTmpSize, rows, 4, 4, false, true, false), 2304, 256),
                 FIGURE((GetNormalizeMaxMinTmpSize, rows, 2, 2, false, true, false), 2304, 512),
                 FIGURE((GetWelfordUpdateMaxMinTmpSize, Dims({1, 128}), 2, 4, false, false), 1536, 768),
                 FIGURE((GetWelfordUpdateMaxMinTmpSize, Dims({1, 256}), 4, 4, true, false), 1024, 256),
                 FIGURE((GetWelfordFinalizeMaxMinTmpSize, Dims({72}), 4, false), 1088, 1024),
                 FIGURE((GetMeanMaxMinTmpSize, 8, 2, 4, true), 96, 96),
                 FIGURE((GetMeanTmpBufferFactorSize, 4), 1, 0),
                 FIGURE((GetCumSumMaxMinTmpSize, Dims({32, 16}), 2, true, false), 3072, 1536),
                 FIGURE((GetReduceXorSumMaxMinTmpSize, Square(), 2, false), 98304, 98304),
                 FIGURE((GetReduceXorSumMaxMinTmpSize, Dims({8}), 2, true), 512, 512),
                 FIGURE((GetUnPadMaxMinTmpSize, Chip(), rows, 4), 0, 0),
                 {"Concat and Sort", {GetConcatTmpSize(Chip(), 128, 2), GetSortTmpSize(Chip(), 128, 4)}, {0, 1024}}});
}

TEST(Tilings, OfTheSoftMaxFamilyTakeAsManyRowsAsFit) {
  SoftMaxTiling tiling;
  const auto rows = [&] { return std::exchange(tiling, {}).reduceM; };
  SoftMaxTilingFunc(Square(), 2, 409600, tiling);
  EXPECT_TRUE(IsBasicBlockInSoftMax(tiling));
  EXPECT_EQ(rows(), 64U);
  SoftMaxTilingFunc(Dims({8, 96}), 2, 409600, tiling);
  EXPECT_FALSE(IsBasicBlockInSoftMax(tiling));
  SoftMaxFlashTilingFunc(Square(), 2, 77952, tiling, true);
  EXPECT_EQ(rows(), 32U);
  SoftMaxGradTilingFunc(Square(), 2, 133120, tiling, true);
  EXPECT_EQ(rows(), 64U);
  SoftMaxFlashV2TilingFunc(Square(), 2, 4, 102400, tiling, false);
  EXPECT_EQ(rows(), 120U);
  SoftMaxFlashV2TilingFunc(Square(), 2, 4, 102400, tiling, false, false, true);
  EXPECT_EQ(rows(), 112U);
  SoftMaxFlashV3TilingFunc(Dims({10, 1024}), 2, 4, 76 * 1024, tiling, true, true);
  EXPECT_EQ(rows(), 8U);
}

TEST(Tilings, OfNormalisationCutTheRowsIntoPasses) {
  optiling::RmsNormTiling rms;
  ASSERT_TRUE(GetRmsNormTilingInfo(Dims({14, 1, 56}), Dims({14, 1, 56}), 2080, 4, rms));
  EXPECT_THAT((std::array{rms.get_mainBsLength(), rms.get_mainBshLength(), rms.get_tailBsLength(),
                          rms.get_tailBshLength(), rms.get_loopRound()}),
              testing::ElementsAre(9, 504, 5, 280, 1));
  DeepNormTiling deep;
  ASSERT_TRUE(GetDeepNormTilingInfo(Dims({4, 4, 64}), Dims({4, 4, 64}), 8874, 4, false, true, deep));
  EXPECT_EQ(deep.oneTmpSize, 512U);
  LayerNormTiling misspelt;
  GetLayerNormNDTillingInfo(Dims({2, 8, 64, 60}), 102400, 4, false, misspelt);
  EXPECT_EQ(Two(misspelt.tmpBufSize, misspelt.originalHLength), Two(25600, 60));
}

TEST(Tilings, OfTransposeKeepTheirOlderNames) {
  const ge::Shape shape = Dims({2, 3, 32, 32});
  for (uint32_t layout = 1; layout <= 7; ++layout) {
    const Two sizes = LAST_TWO(GetTransposeMaxMinTmpSize, shape, 2, layout);
    EXPECT_EQ(LAST_TWO(GetConfusionTransposeMaxMinTmpSize, shape, 2, layout), sizes);
    ConfusionTransposeTiling older, newer;
    GetConfusionTransposeTilingInfo(shape, sizes.first, 2, layout, older);
    GetTransposeTilingInfo(shape, sizes.first, 2, layout, newer);
    EXPECT_NE(newer.param0, 0U);
    EXPECT_EQ(std::memcmp(&older, &newer, sizeof(older)), 0);
  }
}

#undef BOUNDS
#undef FIGURE
#undef LAST_TWO

}  // namespace
}  // namespace ascsim::test::sizes
