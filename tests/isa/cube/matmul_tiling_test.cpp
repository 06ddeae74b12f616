// The Matmul object's tiling on the host.
#include "support/cube.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

// The limits are those of the vendor's page on TCubeTiling.
TEST(MatmulTiling, IsLegalAndCoversTheProduct) {
  namespace host = matmul_tiling;
  constexpr std::pair<host::DataType, int> kTypes[] = {{host::DataType::DT_INT4, 4},
                                                       {host::DataType::DT_INT8, 8},
                                                       {host::DataType::DT_BF16, 16},
                                                       {host::DataType::DT_FLOAT, 32}};
  std::mt19937 random(1);
  const auto size = [&] { return static_cast<int32_t>(1 + random() % (4 << random() % 12)); };
  for (int trial = 0; trial < 400; ++trial) {
    const auto [type, bits] = kTypes[trial % 4];
    const int32_t cores = 1 + trial % 48;
    host::MultiCoreMatmulTiling search;
    search.SetAType(host::TPosition::GM, host::CubeFormat::ND, type, trial % 3 == 0);
    search.SetBType(host::TPosition::GM, host::CubeFormat::ND, type, trial % 5 == 0);
    search.SetOrgShape(size(), size(), size());
    search.SetDim(cores);
    search.EnableBias(true);
    search.EnableMultiCoreSplitK(trial % 7 == 0);
    TCubeTiling t;
    ASSERT_EQ(search.GetTiling(t), 0);
    const auto parts = [](int32_t whole, int32_t part) { return (whole + part - 1) / part; };
    EXPECT_EQ(t.usedCoreNum, parts(t.M, t.singleCoreM) * parts(t.N, t.singleCoreN) * parts(t.Ka, t.singleCoreK));
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_TRUE(trial % 7 == 0 || t.singleCoreK == t.Ka);
    EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % std::max(16, 256 / bits), 0);
    EXPECT_LE(std::max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * bits / 8, 64 << 10);
    EXPECT_LE(t.baseM * t.baseN * t.dbL0C * 4, 128 << 10);
    EXPECT_LE(t.baseN * 4, 1 << 10);
  }
}

TEST(MatmulTiling, PrefersWholeRowsOrForUbEvenSharesOneTileWide) {
  namespace host = matmul_tiling;
  const auto share = [](host::TPosition c, int32_t m, int32_t n, int32_t cores) {
    host::MultiCoreMatmulTiling search;
    search.SetCType(c, host::CubeFormat::ND, host::DataType::DT_FLOAT);
    search.SetOrgShape(m, n, 128);
    search.SetDim(cores);
    TCubeTiling tiling;
    search.GetTiling(tiling);
    return std::pair(tiling.singleCoreM, tiling.singleCoreN);
  };
  EXPECT_EQ(share(host::TPosition::GM, 512, 512, 2), std::pair(256, 512));
  EXPECT_EQ(share(host::TPosition::VECIN, 512, 512, 2), std::pair(512, 256));
  EXPECT_EQ(share(host::TPosition::VECIN, 640, 1024, 48), std::pair(128, 128));
}

TEST(MatmulTiling, ReportsSharesThatKeepToTheirRangeAndUnit) {
  matmul_tiling::MultiCoreMatmulTiling search;
  search.SetOrgShape(400, 64, 512);
  search.SetDim(8);
  search.SetAlignSplit(50, -1, 256);
  search.SetSingleRange(100, -1, -1, 100, 64);
  search.SetSplitK(true);
  search.SetFixSplit(32, 64, 16);
  TCubeTiling tiling;
  ASSERT_EQ(search.GetTiling(tiling), 0);
  std::array<int32_t, 3> got{};
  search.GetSingleShape(got[0], got[1], got[2]);
  EXPECT_THAT(got, ElementsAre(100, 64, 256));
  search.GetCoreNum(got[0], got[1], got[2]);
  EXPECT_THAT(got, ElementsAre(8, 4, 1));
  EXPECT_THAT((std::array{search.GetBaseM(), search.GetBaseN(), search.GetBaseK()}), ElementsAre(32, 64, 16));
  matmul_tiling::SysTilingTempBufSize sizes;
  MultiCoreMatmulGetTmpBufSizeV2(tiling, sizes);
  EXPECT_EQ(sizes.l0cSize, 32 * 64 * 4);
  search.SetMatmulConfigParams(1, false, {}, matmul_tiling::MatrixTraverse::FIRSTN);
  search.GetTiling(tiling);
  EXPECT_EQ(tiling.iterateOrder, 1);
}

TEST(MatmulTiling, IsAConstantFromItsBytesWithTheVendorsRoundingHelpers) {
  static constexpr uint8_t kBytes[sizeof(TCubeTiling)] = {1, 0, 0, 0, 2, 1};
  constexpr auto kTiling = convert_from_bytes<TCubeTiling>(kBytes);
  EXPECT_THAT((std::array{kTiling.usedCoreNum, kTiling.M}), ElementsAre(1, 258));
  EXPECT_EQ(CeilDiv(kTiling.M, 16), 17);
  EXPECT_EQ(CeilAlign(70001, 16), 70016);
}

TEST(MatmulTiling, KeepsWhatIsFixedOrFails) {
  matmul_tiling::MultiCoreMatmulTiling search;
  optiling::TCubeTiling saved;
  EXPECT_EQ(search.GetTiling(saved), -1);
  search.SetOrgShape(1000, 600, 300);
  search.SetDim(8);
  search.SetSingleShape(250, -1, -1);
  EXPECT_EQ(search.SetFixSplit(24), -1);
  search.SetFixSplit(32, 64);
  search.SetTraverse(matmul_tiling::MatrixTraverse::FIRSTN);
  ASSERT_EQ(search.GetTiling(saved), 0);
  TCubeTiling t;
  ASSERT_EQ(saved.GetDataSize(), 200U);
  saved.SaveToBuffer(&t, sizeof(t));
  EXPECT_THAT((std::array{t.usedCoreNum, t.singleCoreM, t.singleCoreN, t.baseM, t.baseN, t.iterateOrder}),
              ElementsAre(8, 250, 320, 32, 64, 1));
  search.SetBufferSpace(-1, 4096);
  EXPECT_EQ(search.GetTiling(saved), -1);
}

TEST(MatmulTiling, RecordsEachBatchLayoutInItsOwnFields) {
  matmul_tiling::BatchMatmulTiling search;
  search.SetOrgShape(32, 48, 64);
  EXPECT_EQ(search.SetALayout(2, 32, 0, 1, 64), -1);
  EXPECT_THAT((std::array{search.SetALayout(2, 32, 3, 4, 64), search.SetBLayout(5, 48, 6, 7, 64),
                          search.SetCLayout(8, 32, 9, 10, 48)}),
              ElementsAre(0, 0, 0));
  TCubeTiling t;
  ASSERT_EQ(search.GetTiling(t), 0);
  EXPECT_THAT((std::array{t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}),
              ElementsAre(2, 32, 3, 4, 64));
  EXPECT_THAT((std::array{t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD}),
              ElementsAre(5, 48, 6, 7, 64));
  EXPECT_THAT((std::array{t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2}),
              ElementsAre(8, 32, 9, 10, 48));
}

TEST(MatmulTiling, IsTheSameAfterTheSettersThatOnlyTuneADevice) {
  namespace host = matmul_tiling;
  host::MatmulApiTiling search;
  search.SetOrgShape(300, 200, 100);
  const auto words = [&] {
    TCubeTiling tiling;
    EXPECT_EQ(search.GetTiling(tiling), 0);
    return std::bit_cast<std::array<int32_t, sizeof(tiling) / 4>>(tiling);
  };
  const auto before = words();
  EXPECT_THAT((std::array{search.SetBiasType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT),
                          search.SetDequantType(host::DequantType::TENSOR), search.SetSparse(true),
                          search.SetMadType(host::MatrixMadType::HF32), search.SetSplitRange(16, 16, 16),
                          search.SetDoubleBuffer(false, false, false, false)}),
              testing::Each(0));
  EXPECT_EQ(search.SetMadType(host::MatrixMadType::MXMODE), -1);
  EXPECT_FALSE(search.EnableL1BankConflictOptimise());
  EXPECT_EQ(words(), before);
}

TEST(MatmulTiling, GivesItsBufferSizesUnderEverySpelling) {
  const auto expect = [](auto& tiling, auto... spellings) {
    for (const auto get : {spellings...}) {
      matmul_tiling::SysTilingTempBufSize sizes;
      EXPECT_EQ(get(tiling, sizes), 0);
      EXPECT_THAT((std::array{sizes.ubSize, sizes.l1Size, sizes.l0cSize}), ElementsAre(1, 2, 3));
    }
  };
  optiling::TCubeTiling saved;
  saved.set_shareUbSize(1);
  saved.set_shareL1Size(2);
  saved.set_shareL0CSize(3);
  expect(saved, MatmulGetTmpBufSize, MultiCoreMatmulGetTmpBufSize, BatchMatmulGetTmpBufSize);
  TCubeTiling plain;
  saved.SaveToBuffer(&plain, sizeof(plain));
  expect(plain, MatmulGetTmpBufSizeV2, MultiCoreMatmulGetTmpBufSizeV2, BatchMatmulGetTmpBufSizeV2);
}

}  // namespace
}  // namespace ascsim::test
