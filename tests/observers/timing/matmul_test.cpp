// Mmad, and the loads and products that stand for a Matmul object.
#include "observers/timing/testing.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

// Four tiles of 64 by 64, each with four base blocks of 64 along k. A block of one factor has 8 KiB, in 64 rows.
class TimedMatmul : public testing::Test {
 protected:
  static constexpr ProductShape kWhole = {128, 128, 256};

  template <const MatmulConfig& kConfig, typename Body>
  Prediction Run(KernelType type, const CostList& costs, Body&& body) {
    return Predict(Blocks(1, type), RoundCosts(costs), [&] {
      AscendC::TPipe pipe;
      AscendC::Matmul<Matrix<half>, Matrix<half>, Matrix<float>, Matrix<float>, kConfig> object;
      REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling_);
      object.SetTensorA(a_.tensor());
      object.SetTensorB(b_.tensor());
      body(object);
    });
  }

  template <const MatmulConfig& kConfig = CFG_NORM>
  Prediction Multiply(KernelType type = KernelType::kCube, const CostList& costs = {}) {
    return Run<kConfig>(type, costs, [&](auto& object) { object.IterateAll(c_[AscendC::GetSubBlockIdx()].tensor()); });
  }

  TCubeTiling tiling_ = PlainTiling(kWhole, {64, 64, 64});
  const Gm<half> a_{RandomValues<half>(size_t{128} * 256, 1)};
  const Gm<half> b_{RandomValues<half>(size_t{256} * 128, 2)};
  const Gm<float> c_[2] = {Gm<float>(size_t{128} * 128), Gm<float>(size_t{128} * 128)};
};

TEST_F(TimedMatmul, LoadsEachBaseBlockForEachTileAndChangesNoBit) {
  const Prediction prediction = Multiply();
  EXPECT_EQ(prediction.read_bytes, 4 * 4 * 2 * 8192U);
  EXPECT_EQ(prediction.written_bytes, 128 * 128 * 4U);
  EXPECT_EQ(prediction.cube_operations, 2 * 128 * 128 * 256);
  EXPECT_THAT(Cycles(prediction, "aic_mac_time"), Takes(8 * 8 * 16));
  EXPECT_THAT(Cycles(prediction, "aic_mte1_time"), Takes(16 * 2 * 8192 / 64));
  EXPECT_THAT(Cycles(prediction, "aic_mte2_time"), Takes(16 * 2 * 64 * 8));
  // With one buffer in L1, its loads and those into L0 take turns. The last product and its Fixpipe start together.
  EXPECT_THAT(Cycles(prediction), Takes(16 * (1024 + 256) + 64 * 8));
  EXPECT_EQ(Bits(c_[0].values()), Bits(ExpectedProduct(a_.values(), b_.values(), kWhole)));
  EXPECT_EQ(prediction.advice.at(0).code, "idle-cores");
  EXPECT_EQ(std::ranges::count(prediction.advice, "double-buffer", &Advice::code), 1);
}

TEST_F(TimedMatmul, KeepsWhatFitsInL1AndLoadsLongRowsWithMdl) {
  tiling_.depthB1 = 4;
  EXPECT_EQ(Multiply().read_bytes, (4 + 2) * 4 * 8192U);
  tiling_.depthA1 = tiling_.stepKa = 4;
  // A row of A is one request now, and not four. Rows of B have 128 bytes, and those of C 256.
  EXPECT_EQ(Multiply<CFG_MDL>().l2_bytes, (4 * 64 + 2 * 256 + 4 * 64) * 512U);
}

TEST_F(TimedMatmul, OfTwoVectorCoresTakeTurnsOnTheirCubeCore) {
  const double alone = Cycles(Multiply());
  EXPECT_THAT(Cycles(Multiply(KernelType::kMix1To1, {{"matmul-message", 100}})), Takes(alone + 200));
  const Prediction both = Multiply(KernelType::kMix1To2);
  EXPECT_THAT(Cycles(both, "aic_mac_time"), Takes(2 * 8 * 8 * 16));
  EXPECT_THAT(Cycles(both), Takes(2 * alone - 64 * 8));
}

TEST_F(TimedMatmul, RunsBesideAVectorCoreThatDoesNotWait) {
  const auto cycles = [&](bool waits_first) {
    return Cycles(Run<CFG_NORM>(KernelType::kMix1To1, {{"vector-head", 5000}}, [&](auto& object) {
      object.template IterateAll<false>(c_[0].tensor(), 0, false, true);
      if (waits_first) object.WaitIterateAll();
      AscendC::Duplicate(At(0, 64), 1.0F, 64);
      if (!waits_first) object.WaitIterateAll();
    }));
  };
  EXPECT_THAT(cycles(true) - cycles(false), Takes(5001));
}

TEST(TimedMmad, CoversAsMuchOfKInACycleAsItsTypeAllows) {
  const auto cycles = []<typename T, typename Sum>(T, Sum) {
    const auto kernel = [] {
      const AscendC::LocalTensor<T> a(AscendC::TPosition::A2, 0, 32 * 64);
      const AscendC::LocalTensor<T> b(AscendC::TPosition::B2, 0, 64 * 48);
      const AscendC::LocalTensor<Sum> c(AscendC::TPosition::CO1, 0, 32 * 48);
      for (int i = 0; i < 2; ++i) AscendC::Mmad(c, a, b, AscendC::MmadParams(20, 48, 64, 0, false, true));
    };
    return Cycles(Predict(Unchecked(Blocks(1, KernelType::kCube)), RoundCosts({{"mmad-latency", 50}}), kernel));
  };
  EXPECT_THAT(cycles(half(), float()), Takes(2 * 2 * 3 * 64 / 16 + 50));
  EXPECT_THAT(cycles(int8_t(), int32_t()), Takes(2 * 2 * 3 * 64 / 32 + 50));
  EXPECT_THAT(cycles(float(), float()), Takes(2 * 2 * 3 * 64 / 4 + 50));
}

}  // namespace
}  // namespace ascsim::test
