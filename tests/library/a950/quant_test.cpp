// Quantisation and padding, on numbers for which every step is exact.
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.

TEST(QuantisationOn950, RoundsToEvenAndSaturates) {
  const auto y = ResultsOn950<int8_t>(5, [](const LocalTensor<int8_t>& dst) {
    AscendQuant(dst, In<float>({1, 3, -7, 1000, -1000}), 0.5F, 2.0F, 5);
  });
  EXPECT_THAT(y, testing::ElementsAre(2, 4, -2, 127, -128));
}

// Each of these types holds the whole numbers up to 8.
TEST(QuantisationOn950, AntiQuantUndoesQuant) {
  ForEachType<int8_t, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t>([]<typename Byte>(Byte) {
    std::vector<half> x(64), scales(32), inverses(32);
    for (size_t i = 0; i < x.size(); ++i) {
      const float scale = i % 2 == 0 ? 4 : 0.5F;
      scales[i % 32] = half(scale);
      inverses[i % 32] = half(1 / scale);
      x[i] = half(static_cast<float>(i % 7) / scale);
    }
    const auto y = ResultsOn950<half>(64, [&](const LocalTensor<half>& dst) {
      const auto bytes = Ub<Byte>(64);
      AscendQuant(bytes, In(x), In(scales), half(-3.0F), 32, 64);
      AscendAntiQuant<Byte, half, false>(dst, bytes, In(std::vector<half>(32, half(3.0F))), In(inverses), 2,
                                         {1, 32, 1, 32});
    });
    EXPECT_TRUE(Near(y, Doubles(x), 0));
  });
}

TEST(QuantisationOn950, DequantRoundsTiesAwayAndIgnoresItsCount) {
  const auto y = ResultsOn950<float>(16, [](const LocalTensor<float>& dst) {
    AscendDequant(dst, In(std::vector<int32_t>(16, (1 << 24) + 1)), In(Iota<float>(8)), 3U);
  });
  EXPECT_TRUE(
      Near(y, Tabulate(16, [](size_t i) { return static_cast<float>(0x1p24 + 2) * static_cast<float>(i % 8); }), 0));
}

TEST(PadOn950, UnPadUndoesIt) {
  const auto x = Iota<float>(15, 1);
  const auto padded = ResultsOn950<float>(24, [&](const LocalTensor<float>& dst) {
    Pad(dst, In(x), {1, 2, -1}, {3, 5, 5});
  });
  EXPECT_TRUE(Near(
      padded, Tabulate(24, [&](size_t i) { return i % 8 >= 1 && i % 8 <= 5 ? x[i / 8 * 5 + i % 8 - 1] : -1; }), 0));
  const auto y = ResultsOn950<float>(18, [&](const LocalTensor<float>& dst) {
    UnPad(dst, In(padded), {0, 2}, {3, 8});
  });
  EXPECT_TRUE(Near(y, Cropped(padded, 8, 6), 0));
}

TEST(PadOn950, ReachesOnlyTheLastRegisterOfARow) {
  const auto findings = [](uint16_t padding) {
    return FindingsOn950([&] { Pad(Ub<float>(72), In(Iota<float>(72)), {0, padding, 0}, {1, 72, 72U - padding}); });
  };
  EXPECT_THAT(findings(8), testing::IsEmpty());
  EXPECT_THAT(findings(9), testing::ElementsAre(HasCode(Code::kBadArgument)));
}

}  // namespace
}  // namespace ascsim::test
