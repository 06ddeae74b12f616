// The calls whose results can be worked out by hand.
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.
using testing::ElementsAre;

constexpr float kInfinite = std::numeric_limits<float>::infinity();

// As text, since a vector of bool has no elements to point to.
std::string TruthsOf(size_t count, const std::function<void(const LocalTensor<bool>&)>& call) {
  const auto bytes = ResultsOn950<uint8_t>(count, [&](const auto& dst) { call(dst.template ReinterpretCast<bool>()); });
  std::string text;
  for (const uint8_t byte : bytes) text += static_cast<char>('0' + byte);
  return text;
}

TEST(ExactCallsOf950, ClassifyFloats) {
  const std::vector<float> x = {0, 1e-40F, -3e38F, kInfinite, -kInfinite, NAN};
  EXPECT_EQ(TruthsOf(6, [&](const auto& dst) { IsNan(dst, In(x), 6); }), "000001");
  EXPECT_EQ(TruthsOf(6, [&](const auto& dst) { IsInf(dst, In(x), 6); }), "000110");
  EXPECT_EQ(TruthsOf(6, [&](const auto& dst) { IsFinite(dst, In(x), 6); }), "111000");
  EXPECT_THAT(ResultsOn950<float>(6, [&](const auto& dst) { IsInf(dst, In(x), 6); }), ElementsAre(0, 0, 0, 1, 1, 0));
}

TEST(ExactCallsOf950, TakeAllButZeroForTrue) {
  const std::vector<float> x = {0, -0.0F, NAN, 1e-40F};
  const std::vector<float> y = {0, 2, 0, -1};
  EXPECT_EQ(TruthsOf(4, [&](const auto& dst) { LogicalNot(dst, In(x), 4); }), "1100");
  EXPECT_EQ(TruthsOf(4, [&](const auto& dst) { LogicalAnd(dst, In(x), In(y), 4); }), "0001");
  EXPECT_EQ(TruthsOf(4, [&](const auto& dst) { LogicalOr(dst, In(x), In(y), 4); }), "0111");
  EXPECT_EQ(TruthsOf(4, [&](const auto& dst) { LogicalXor(dst, In(x), In(y), 4); }), "0110");
  EXPECT_EQ(TruthsOf(4, [&](const auto& dst) { LogicalAnds(dst, 5.0F, In(y), 4); }), "0101");
  EXPECT_EQ(TruthsOf(4, [&](const auto& dst) { LogicalOrs(dst, In(x), In(y), 4); }), "0011");
}

TEST(ExactCallsOf950, WorkOnAllBitsOfALong) {
  constexpr int64_t kHigh = int64_t{1} << 60;
  const std::vector<int64_t> x = {kHigh + 0b1100};
  const std::vector<int64_t> y = {kHigh + 0b1010};
  const auto one = [](const std::function<void(const LocalTensor<int64_t>&)>& call) {
    return ResultsOn950<int64_t>(1, call).at(0);
  };
  EXPECT_EQ(one([&](const auto& dst) { BitwiseAnd(dst, In(x), In(y), 1); }), kHigh + 0b1000);
  EXPECT_EQ(one([&](const auto& dst) { BitwiseOr(dst, In(x), In(y), 1); }), kHigh + 0b1110);
  EXPECT_EQ(one([&](const auto& dst) { BitwiseXor(dst, In(x), In(y), 1); }), 0b0110);
  EXPECT_EQ(one([&](const auto& dst) { BitwiseNot(dst, In(x), 1); }), -kHigh - 13);
  EXPECT_EQ(one([&](const auto& dst) { Clamp(dst, In(x), kHigh, kHigh + 1, 1); }), kHigh + 1);
  EXPECT_EQ(ResultsOn950<int64_t>(100, [&](const auto& dst) { Arange(dst, kHigh + 1, int64_t{3}, 100); }).at(99),
            kHigh + 298);
}

TEST(ExactCallsOf950, RaiseIntegersWithWrapping) {
  const std::vector<int8_t> bases = {3, 3, -2, 0, 1, -1, -1, 2};
  const std::vector<int8_t> exponents = {4, 5, 7, 0, -3, -3, -4, -1};
  EXPECT_THAT(ResultsOn950<int8_t>(8, [&](const auto& dst) { Power(dst, In(bases), In(exponents), 8); }),
              ElementsAre(81, 243 - 256, -128, 1, 1, -1, 1, 0));
}

TEST(ExactCallsOf950, ChooseByAMask) {
  const std::vector<float> x = Iota<float>(8, 1);
  std::vector<uint8_t> mask = {0, 1, 2};
  mask.resize(32);
  EXPECT_THAT(
      ResultsOn950<float>(4, [&](const auto& dst) { Where(dst, In(x), 9.0F, In(mask).ReinterpretCast<bool>(), 4); }),
      ElementsAre(9, 2, 3, 9));
  EXPECT_THAT(
      ResultsOn950<float>(
          4, [&](const auto& dst) { Select(dst, In(x), 9.0F, In(mask), Ub<uint8_t>(32), SelectShape(1, 8, 32)); }),
      ElementsAre(1, 9, 9, 4));
}

TEST(ExactCallsOf950, BroadcastAlongSeveralAxes) {
  const uint32_t from[] = {1, 2, 1};
  const uint32_t to[] = {2, 2, 3};
  EXPECT_THAT(ResultsOn950<int32_t>(12,
                                    [&](const auto& dst) {
                                      BroadcastTiling tiling;
                                      GetBroadcastTilingInfo<int32_t>(3, to, from, false, tiling);
                                      Broadcast(dst, In(Iota<int32_t>(2, 7)), to, from, &tiling);
                                    }),
              ElementsAre(7, 7, 7, 8, 8, 8, 7, 7, 7, 8, 8, 8));
}

TEST(ExactCallsOf950, ReduceRowsThatHaveNoPadding) {
  using Pattern::Reduce::AR;
  using Pattern::Reduce::RA;
  const uint32_t shape[] = {2, 3};
  const auto x = [] { return In(Iota<float>(6, 1)); };
  EXPECT_THAT(ResultsOn950<float>(2, [&](const auto& dst) { ReduceSum<float, AR>(dst, x(), shape, true); }),
              ElementsAre(6, 15));
  EXPECT_THAT(ResultsOn950<float>(3, [&](const auto& dst) { ReduceMean<float, RA>(dst, x(), shape, true); }),
              ElementsAre(2.5, 3.5, 4.5));
  EXPECT_THAT(ResultsOn950<float>(2, [&](const auto& dst) { ReduceMax<float, AR>(dst, x(), shape, true); }),
              ElementsAre(3, 6));
  EXPECT_THAT(ResultsOn950<float>(3, [&](const auto& dst) { ReduceMin<float, RA>(dst, x(), shape, true); }),
              ElementsAre(1, 2, 3));
}

TEST(ExactCallsOf950, ReduceWholeBlocks) {
  using Pattern::Reduce::AR;
  const uint32_t shape[] = {2, 8};
  const std::vector<float> flags = {1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0};
  const auto of_rows = [](const std::function<void(const LocalTensor<float>&)>& call) {
    return ResultsOn950<float>(2, call);
  };
  EXPECT_THAT(of_rows([&](const auto& dst) { ReduceProd<float, AR>(dst, In(Iota<float>(16, -8)), shape, true); }),
              ElementsAre(40320, 0));
  EXPECT_THAT(of_rows([&](const auto& dst) { ReduceAny<float, AR>(dst, In(flags), shape, true); }), ElementsAre(1, 1));
  EXPECT_THAT(of_rows([&](const auto& dst) { ReduceAll<float, AR>(dst, In(flags), shape, true); }), ElementsAre(1, 0));
  EXPECT_THAT(of_rows([&](const auto& dst) { Sum(dst, In(flags), SumParams{2, 8, 5}); }), ElementsAre(5, 1));
  EXPECT_THAT(of_rows([&](const auto& dst) { Mean(dst, In(flags), MeanParams{2, 8, 4}); }), ElementsAre(1, 0.25));
  const std::vector<int16_t> x = {12, 1};
  const std::vector<int16_t> y = {10, 2};
  EXPECT_THAT(ResultsOn950<int16_t>(2, [&](const auto& dst) { Xor(dst, In(x), In(y), 2); }), ElementsAre(6, 3));
  EXPECT_THAT(ResultsOn950<int16_t>(1, [&](const auto& dst) { ReduceXorSum(dst, In(x), In(y), 2); }), ElementsAre(9));
}

constexpr CumSumConfig kByDoubling = {true, false, false, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

// 2^24 + 1 rounds back to 2^24, but 2^24 + (1 + 1) is exact.
TEST(ExactCallsOf950, AddRunningSumsInTheOrderOfTheirAlgorithm) {
  constexpr float kBig = 0x1p24F;
  const std::vector<float> x = {kBig, 0, 1, 1, 0, 0, 0, 0};
  EXPECT_THAT(ResultsOn950<float>(4,
                                  [&](const auto& dst) {
                                    CumSum(dst, Ub<float>(8), In(x), CumSumInfo{1, 8});
                                  }),
              ElementsAre(kBig, kBig, kBig, kBig));
  EXPECT_THAT(ResultsOn950<float>(4,
                                  [&](const auto& dst) {
                                    CumSum<float, kByDoubling>(dst, Ub<float>(8), In(x), CumSumInfo{1, 8});
                                  }),
              ElementsAre(kBig, kBig, kBig, kBig + 2));
}

// The known answers of Random123 for Philox 4x32 with 10 rounds.
TEST(ExactCallsOf950, GiveTheKnownPhiloxWords) {
  EXPECT_THAT(ResultsOn950<uint32_t>(4,
                                     [](const auto& dst) {
                                       PhiloxRandom<10>(dst, {0, 0}, {0, 0, 0, 0}, 4);
                                     }),
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(
      ResultsOn950<uint32_t>(
          4,
          [](const auto& dst) {
            PhiloxRandom<10>(dst, {0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 4);
          }),
      ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(SortOn950, OrdersScoresWithTheirIndices) {
  std::vector<half> scores(160);
  for (size_t i = 0; i < scores.size(); ++i) scores[i] = half(static_cast<float>(i * 7 % 160));
  const auto indices = ResultsOn950<uint32_t>(160, [&](const LocalTensor<uint32_t>& dst) {
    const auto records = Ub<half>(640), sorted = Ub<half>(160);
    Sort<half, true>(records, In(scores), In(Iota<uint32_t>(160)), Ub<half>(640), 5);
    Extract(sorted, dst, records, 5);
    EXPECT_TRUE(Near(Out(sorted, 160), Tabulate(160, [](size_t i) { return 159 - i; }), 0));
  });
  // 7 * 23 is 1 modulo 160.
  EXPECT_TRUE(Near(indices, Tabulate(160, [](size_t i) { return (159 - i) * 23 % 160; }), 0));
}

}  // namespace
}  // namespace ascsim::test
