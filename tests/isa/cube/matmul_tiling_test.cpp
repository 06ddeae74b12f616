// The Matmul object's tiling on the host.
#include <fstream>

#include "support/cube.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
namespace host = matmul_tiling;

constexpr auto kHalves = host::DataType::DT_FLOAT16;
constexpr auto kSingles = host::DataType::DT_FLOAT;
constexpr auto kOctets = host::DataType::DT_INT8;

struct Request {
  host::DataType type;
  int32_t m;
  int32_t n;
  int32_t k;
  int32_t cores = 1;
  bool split_k = false;
  bool turn_a = false;
  bool turn_b = false;
  bool bias = false;
  bool sets_shape = true;
  host::CubeFormat format = host::CubeFormat::ND;
  host::ScheduleType schedule = host::ScheduleType::INNER_PRODUCT;
};

host::MultiCoreMatmulTiling SearchFor(const Request& r) {
  host::MultiCoreMatmulTiling search;
  search.SetAType(host::TPosition::GM, r.format, r.type, r.turn_a);
  search.SetBType(host::TPosition::GM, r.format, r.type, r.turn_b);
  search.SetOrgShape(r.m, r.n, r.k);
  if (r.sets_shape) search.SetShape(r.m, r.n, r.k);
  search.SetDim(r.cores);
  search.EnableMultiCoreSplitK(r.split_k);
  search.EnableBias(r.bias);
  search.SetMatmulConfigParams(1, false, r.schedule);
  return search;
}

TCubeTiling Found(host::MultiCoreMatmulTiling search) {
  TCubeTiling tiling;
  EXPECT_EQ(search.GetTiling(tiling), 0);
  return tiling;
}

// In the order of the columns of the vendor's recorded answers.
using Choices = std::array<int32_t, 10>;
Choices ChoicesOf(const TCubeTiling& t) {
  return {t.usedCoreNum, t.singleCoreM, t.singleCoreN,  t.singleCoreK, t.baseM,
          t.baseN,       t.baseK,       t.iterateOrder, t.stepM,       t.stepN};
}

TEST(MatmulTiling, GivesEveryRecordedAnswerOfTheVendors) {
  SKIP_WITHOUT_SHARED();
  std::ifstream table(SharedDir() / "data/matmul_tiling/answers.tsv");
  std::string factors, c;
  std::getline(table, c);
  int rows = 0;
  for (Request r{}; table >> r.cores >> r.split_k >> factors >> c >> r.m >> r.n >> r.k; ++rows) {
    Choices expected;
    for (int32_t& value : expected) table >> value;
    r.type = factors == "i8" ? kOctets : factors == "f16" ? kHalves : kSingles;
    auto search = SearchFor(r);
    search.SetCType(c == "GM" ? host::TPosition::GM : host::TPosition::VECIN, host::CubeFormat::ND,
                    r.type == kOctets ? host::DataType::DT_INT32 : kSingles);
    ASSERT_EQ(ChoicesOf(Found(search)), expected) << "line " << rows + 2;
  }
  EXPECT_EQ(rows, 6048);
}

// The numbers are what the vendor's library (asc-devkit 9.1.0) answers for an A2.
TEST(MatmulTiling, MakesTheVendorsChoicesInEachKindOfSearch) {
  const auto expect = [](const Request& r, const Choices& choices, const std::array<int32_t, 4>& in_l1) {
    SCOPED_TRACE(testing::Message() << r.m << " x " << r.n << " x " << r.k);
    const TCubeTiling t = Found(SearchFor(r));
    EXPECT_EQ(ChoicesOf(t), choices);
    EXPECT_EQ((std::array{t.stepKa, t.stepKb, t.depthA1, t.depthB1}), in_l1);
  };
  expect({kHalves, 512, 1024, 4096, 24}, {24, 86, 256, 4096, 96, 256, 64, 0, 1, 1}, {16, 1, 32, 2});
  expect({kHalves, 128, 256, 4096, 24}, {8, 16, 256, 4096, 16, 256, 64, 1, 1, 1}, {64, 4, 64, 8});
  expect({kHalves, 1024, 640, 256, 24}, {22, 94, 320, 256, 96, 256, 64, 0, 1, 2}, {4, 4, 4, 8});
  expect({kHalves, 1024, 1024, 1000, 24, true}, {24, 1024, 256, 176, 128, 256, 64, 0, 8, 1}, {3, 3, 24, 3});
  expect({.type = kSingles, .m = 1000, .n = 500, .k = 3000, .turn_a = true},
         {1, 1000, 500, 3000, 256, 128, 32, 0, 1, 1}, {1, 1, 2, 2});
  expect({.type = kOctets, .m = 777, .n = 3000, .k = 5000, .cores = 20, .turn_b = true, .bias = true},
         {19, 784, 159, 5000, 128, 160, 128, 0, 1, 1}, {1, 8, 2, 16});
  expect({.type = kHalves, .m = 4096, .n = 4096, .k = 4096, .cores = 24, .sets_shape = false},
         {24, 1024, 768, 4096, 128, 256, 64, 0, 1, 1}, {4, 4, 8, 8});
  expect({.type = kHalves, .m = 300, .n = 200, .k = 512, .cores = 24, .sets_shape = false},
         {24, 51, 52, 512, 64, 64, 256, 0, 1, 1}, {3, 3, 6, 6});
  expect({.type = kSingles,
          .m = 2000,
          .n = 1000,
          .k = 512,
          .cores = 8,
          .turn_a = true,
          .turn_b = true,
          .format = host::CubeFormat::NZ},
         {8, 2000, 126, 512, 256, 128, 32, 0, 1, 1}, {1, 4, 2, 8});
  expect({.type = kHalves, .m = 384, .n = 2048, .k = 192, .cores = 8, .schedule = host::ScheduleType::N_BUFFER_33},
         {8, 384, 256, 192, 128, 256, 64, 0, 3, 1}, {3, 3, 9, 3});
}

// Its two fractals of C fit one core's L0 with both factors. Only a search for several cores pads the share.
TEST(MatmulTiling, KeepsATinyProductInOneBlockOfOneCore) {
  EXPECT_EQ(ChoicesOf(Found(SearchFor({kHalves, 1, 20, 60}))), (Choices{1, 1, 20, 60, 16, 32, 64, 0, 1, 1}));
  const TCubeTiling t = Found(SearchFor({kHalves, 1, 20, 60, 24}));
  EXPECT_EQ(ChoicesOf(t), (Choices{1, 16, 32, 60, 16, 32, 64, 0, 1, 1}));
  EXPECT_EQ(t.shareL1Size, (16 + 32) * 64 * 2);
}

// Whole numbers make the sums exact in any order, so a split of k has the same bits.
TEST(MatmulTiling, ServesAKernelThatClipsItsShareAndNotOneThatTrustsIt) {
  const auto run = [](const Request& r, bool clips) {
    const auto whole_numbers = [](size_t count, size_t period) {
      std::vector<half> values(count);
      for (size_t i = 0; i < count; ++i) values[i] = static_cast<half>(static_cast<float>(i % period) - 3);
      return values;
    };
    const auto a = whole_numbers(r.m * r.k, 7), b = whole_numbers(r.k * r.n, 11);
    const Gm<half> a_gm(a), b_gm(b);
    const Gm<float> c(std::vector<float>(r.m * r.n));
    const TCubeTiling t = Found(SearchFor(r));
    const LaunchResult result = Launch(Blocks(t.usedCoreNum, KernelType::kCube), [&] {
      const int32_t down = CeilDiv(t.M, t.singleCoreM), along = CeilDiv(t.N, t.singleCoreN);
      const auto block = static_cast<int32_t>(GetBlockIdx());
      const int32_t m = block % down * t.singleCoreM, n = block / down % along * t.singleCoreN,
                    k = block / down / along * t.singleCoreK;
      if (k >= t.Ka) return;
      TPipe pipe;
      Matmul<Matrix<half>, Matrix<half>, Matrix<float>> object;
      REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &t);
      if (clips) {
        object.SetTail(std::min(t.singleCoreM, t.M - m), std::min(t.singleCoreN, t.N - n),
                       std::min(t.singleCoreK, t.Ka - k));
      }
      object.SetTensorA(a_gm.tensor()[m * t.Ka + k]);
      object.SetTensorB(b_gm.tensor()[k * t.N + n]);
      object.IterateAll(c.tensor()[m * t.N + n], r.split_k ? 1 : 0);
      object.End();
    });
    if (clips) {
      const ProductShape shape = {static_cast<uint32_t>(r.m), static_cast<uint32_t>(r.n), static_cast<uint32_t>(r.k)};
      EXPECT_EQ(Bits(c.values()), Bits(ExpectedProduct(a, b, shape)));
    }
    return result.diagnostics;
  };
  for (const Request& r :
       {Request{kHalves, 1, 20, 60, 24}, Request{kHalves, 100, 530, 40, 6}, Request{kHalves, 20, 40, 1100, 8, true},
        Request{.type = kHalves, .m = 150, .n = 100, .k = 50, .cores = 24, .sets_shape = false}}) {
    SCOPED_TRACE(r.m);
    EXPECT_THAT(run(r, true), testing::IsEmpty());
    EXPECT_THAT(run(r, false), testing::Contains(HasCode(Code::kOutOfBounds)));
  }
}

TEST(MatmulTiling, CoversHugeProducts) {
  constexpr int32_t kHuge = 1 << 30;
  for (const bool sets_shape : {false, true}) {
    const TCubeTiling t =
        Found(SearchFor({.type = kSingles, .m = kHuge, .n = kHuge, .k = kHuge, .cores = 48, .sets_shape = sets_shape}));
    EXPECT_EQ(t.usedCoreNum, 48);
    EXPECT_GE(int64_t{t.singleCoreM} * t.singleCoreN, int64_t{kHuge} * kHuge / 48);
  }
}

// The limits are those of the vendor's page on TCubeTiling.
TEST(MatmulTiling, IsLegalAndCoversTheProduct) {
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
    const std::array shape{size(), size(), size()};
    search.SetShape(shape[0], shape[1], shape[2]);
    search.SetDim(cores);
    search.EnableBias(true);
    search.EnableMultiCoreSplitK(trial % 7 == 0);
    TCubeTiling t;
    ASSERT_EQ(search.GetTiling(t), 0);
    const auto parts = [](int32_t whole, int32_t part) { return (whole + part - 1) / part; };
    EXPECT_GE(t.usedCoreNum, parts(t.M, t.singleCoreM) * parts(t.N, t.singleCoreN) * parts(t.Ka, t.singleCoreK));
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_TRUE(trial % 7 == 0 || t.singleCoreK == t.Ka);
    EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % (256 / bits), 0);
    EXPECT_LE(std::max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * bits / 8, 64 << 10);
    EXPECT_LE(t.baseM * t.baseN * t.dbL0C * 4, 128 << 10);
    EXPECT_LE(t.baseN * 4, 1 << 10);
  }
}

TEST(MatmulTiling, ReportsItsGridAndThenKeepsItsBaseBlock) {
  auto search = SearchFor({kHalves, 512, 1024, 4096, 24});
  EXPECT_EQ(search.GetBaseM(), -1);
  TCubeTiling tiling;
  ASSERT_EQ(search.GetTiling(tiling), 0);
  std::array<int32_t, 3> got{};
  search.GetSingleShape(got[0], got[1], got[2]);
  EXPECT_THAT(got, ElementsAre(86, 256, 4096));
  search.GetCoreNum(got[0], got[1], got[2]);
  EXPECT_THAT(got, ElementsAre(24, 6, 4));
  EXPECT_THAT((std::array{search.GetBaseM(), search.GetBaseN(), search.GetBaseK()}), ElementsAre(96, 256, 64));
  search.SetShape(4096, 4096, 4096);
  search.SetMatmulConfigParams(1, false, {}, host::MatrixTraverse::FIRSTN);
  ASSERT_EQ(search.GetTiling(tiling), 0);
  EXPECT_THAT((std::array{tiling.baseM, tiling.baseN, tiling.iterateOrder}), ElementsAre(96, 256, 1));
}

// A buffer of A has 128 x 64 x 4 halves and one of B twice that: 192 KiB of the 256 KiB in each half of L1.
TEST(MatmulTiling, DealsBuffersToTheHalvesOfL1OnlyIfTheyFit) {
  const auto fits = [](const Request& r, int32_t kind) {
    auto search = SearchFor(r);
    search.SetMatmulConfigParams(kind);
    TCubeTiling tiling;
    EXPECT_EQ(search.GetTiling(tiling), 0);
    return search.EnableL1BankConflictOptimise();
  };
  const Request large{.type = kHalves, .m = 4096, .n = 4096, .k = 4096, .cores = 24, .sets_shape = false};
  EXPECT_TRUE(fits(large, 1));
  EXPECT_FALSE(fits(large, 0));
  EXPECT_FALSE(fits({kHalves, 1024, 1024, 1000, 24, true}, 1));  // A alone has 384 KiB in one buffer.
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
  search.SetShape(1000, 600, 300);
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
              ElementsAre(8, 250, 600, 32, 64, 1));
  EXPECT_EQ(search.SetBufferSpace(1 << 20, 4096), -1);
  EXPECT_EQ(search.GetTiling(saved), 0);
  EXPECT_EQ(search.SetBufferSpace(-1, 4096), 0);
  EXPECT_EQ(search.GetTiling(saved), -1);
}

TEST(MatmulTiling, KeepsAnOriginalSizeOfZero) {
  matmul_tiling::MatmulApiTiling search;
  EXPECT_EQ(search.SetOrgShape(1, 0, 128), 0);
  search.SetShape(1, 64, 128);
  TCubeTiling t;
  ASSERT_EQ(search.GetTiling(t), 0);
  EXPECT_THAT((std::array{t.M, t.N, t.Ka, t.singleCoreN}), ElementsAre(1, 0, 128, 64));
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

TEST(MatmulTiling, IsTheSameAfterTheSettersThatTheVendorsSearchDoesNotRead) {
  auto search = SearchFor({kSingles, 300, 200, 100, 8});
  const auto words = [&] { return std::bit_cast<std::array<int32_t, sizeof(TCubeTiling) / 4>>(Found(search)); };
  const auto before = words();
  EXPECT_THAT((std::array{search.SetMadType(host::MatrixMadType::HF32), search.SetSplitRange(16, 16, 16),
                          search.SetDoubleBuffer(false, false, false, false), search.SetSingleRange(32, 32, 32),
                          search.SetAlignSplit(128, 128, 128), search.SetFixSplit(-1, -1, 16)}),
              testing::Each(0));
  EXPECT_EQ(words(), before);
}

TEST(MatmulTiling, GivesItsBufferSizesUnderEverySpelling) {
  const auto expect = [](auto& tiling, auto... spellings) {
    for (const auto get : {spellings...}) {
      matmul_tiling::SysTilingTempBufSize sizes;
      EXPECT_EQ(get(tiling, sizes), 0);
      EXPECT_THAT((std::array{sizes.ubSize, sizes.l1Size, sizes.l0cSize}), ElementsAre(1, 2, 3));
      sizes.l1Size = 9;
      get(tiling, sizes);
      EXPECT_EQ(sizes.l1Size, 9);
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
