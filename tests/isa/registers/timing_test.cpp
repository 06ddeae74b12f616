// The predicted time of vector functions.
#include "isa/registers/testing.h"
#include "observers/timing/testing.h"

namespace ascsim::test {
namespace {

TEST(TimedVectorFunction, SharesItsArithmeticBetweenTwoUnits) {
  LaunchConfig config = On950();
  const auto kernel = [] {
    const AscendC::LocalTensor<float> values = At(0, 640);
    AscendC::Duplicate(values, 1.0F, 640);
    auto* ub = reinterpret_cast<float*>(values.GetPhyAddr());
    __VEC_SCOPE__ {
      Reg::RegTensor<float> x;
      Reg::MaskReg all = Reg::CreateMask<float>();
      for (int64_t i = 0; i < 10; ++i) {
        Reg::LoadAlign(x, ub + 64 * i);
        Reg::Exp(x, x, all);
        Reg::Adds(x, x, 1, all);
        Reg::StoreAlign(ub + 64 * i, x, all);
      }
    }
  };
  for (const bool check : {true, false}) {
    config.run.check = check;
    EXPECT_THAT(Cycles(Predict(config, RoundCosts({{"vector-head", 30}}, config.soc), kernel)),
                Takes(30 + 10 + 30 + 10 * (4 + 1) / 2.0));
  }
}

// A store of eight blocks takes two cycles, and one more for each further block in a bank group.
TEST(TimedVectorFunction, StallsOnAStrideThatStaysInOneBankGroup) {
  const auto cycles = [](uint32_t stride) {
    return Cycles(Predict(On950(), RoundCosts({}, On950().soc), [&] {
      auto* ub = reinterpret_cast<float*>(At(0, 4096).GetPhyAddr());
      __VEC_SCOPE__ {
        Reg::RegTensor<float> x;
        Reg::MaskReg all = Reg::CreateMask<float>();
        Reg::Duplicate(x, 1.0F);
        for (int64_t i = 0; i < 10; ++i)
          Reg::StoreAlign<float, Reg::DataCopyMode::DATA_BLOCK_COPY>(ub + 8 * i, x, stride, all);
      }
    }));
  };
  EXPECT_THAT(cycles(17), Takes(20));
  EXPECT_THAT(cycles(16), Takes(90));
}

}  // namespace
}  // namespace ascsim::test
