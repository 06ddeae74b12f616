// Chains through small kernels, with the expected steps worked out by hand.
#include <nlohmann/json.hpp>

#include "observers/trace/chains.h"
#include "support/cube.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Kind = ChainStep::Kind;

template <typename T>
TensorLayout Flat(const Gm<T>& array) {
  return {array.buffer().name(), kDTypeOf<T>, {static_cast<int64_t>(array.size())}};
}

std::vector<half> Halves(std::vector<float> first, size_t count = 16) {
  first.resize(count);
  return {first.begin(), first.end()};
}

TEST(Explain, ShowsEachStepWithItsLineRoundingErrorAndEvidence) {
  const Gm<half> x(Halves({0, 2048})), w(Halves({0, 1.5}), "w");
  const Gm<int8_t> y(16);
  uint32_t line = 0;
  const auto kernel = [&] {
    const auto a = Load(x);
    const auto small = Ub<int8_t>(16);
    line = __LINE__ + 1;
    Add(a, a, Load(w), 16);
    Cast(small, a, RoundMode::CAST_FLOOR, 16);
    Store(y, small);
  };
  const Explanation chain = ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(w), Flat(y)}, "y[1]");
  ASSERT_THAT(StepNames(chain),
              ElementsAre("DataCopyPad", "Cast", "Add", "DataCopyPad", "DataCopyPad", "input", "input"));
  EXPECT_THAT(PlacesOf(chain, Kind::kInput), ElementsAre("w[1]", "x[1]"));
  EXPECT_EQ(y.values()[1], 127);

  // 2049.5 lies between the halves 2048 and 2050.
  const ChainStep& sum = chain.steps[2];
  EXPECT_EQ(sum.value.bits, 0x6801);
  EXPECT_EQ(sum.error_ulps, 0.25);
  EXPECT_EQ(chain.instructions[*sum.instruction].where.line, line);
  EXPECT_EQ(chain.steps[1].error_ulps, 127 - 2050);
  EXPECT_THAT(Format(chain),
              AllOf(HasSubstr("#1   y[1] = 127 (int8_t 0x7F)"), HasSubstr(": Add, on block 0, instruction"),
                    HasSubstr("| Add(a, a, Load(w), 16);"), HasSubstr("= 1.5 (half 0x3E00)"),
                    HasSubstr("to nearest even; error +0.25 ULP; documented (Add, Sub and Mul)"),
                    HasSubstr("CAST_FLOOR; saturated; error -1923 ULP; documented (Cast)")));
  const auto json = nlohmann::json::parse(FormatJson(chain));
  EXPECT_EQ(json["steps"][2]["bits"], "0x6801");
  EXPECT_EQ(json["steps"][1]["losses"][0], "saturated");
  EXPECT_EQ(json["instructions"][json["steps"][2]["instruction"].get<size_t>()]["line"], line);
}

TEST(Explain, CutsTheChainAtAScalarAndPointsToTheReads) {
  const Gm<float> x(Iota<float>(8, 1));
  const Gm<float> y(8);
  const auto kernel = [&] {
    const auto a = Load(x);
    Muls(a, a, 1 / a.GetValue(3), 8);
    PipeBarrier<PIPE_ALL>();
    a.SetValue(0, 9.5F);
    a(1) = 7;
    Store(y, a);
  };
  const auto explain = [&](const char* element, ExplainOptions options = {}) {
    return ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(y)}, element, options);
  };
  const Explanation scaled = explain("y[5]");
  EXPECT_THAT(PlacesOf(scaled, Kind::kInput), ElementsAre("x[5]"));
  EXPECT_THAT(Format(scaled),
              AllOf(HasSubstr("scalar 0.25 (float 0x3E800000): the chain is cut here"),
                    HasSubstr("before it, GetValue at explain_test.cpp:"), HasSubstr("read UB+12 = 4 (float")));
  EXPECT_THAT(PlacesOf(explain("y[5]", {.follow_reads = true}), Kind::kInput), ElementsAre("x[3]", "x[5]"));
  EXPECT_THAT(Format(explain("y[0]")),
              AllOf(HasSubstr("SetValue"), HasSubstr("scalar 9.5 (float"), HasSubstr("GetValue")));
  const Explanation referred = explain("y[1]");
  EXPECT_THAT(StepNames(referred), ElementsAre("DataCopyPad", "pointer write"));
  EXPECT_EQ(referred.steps[1].value.bits, BitsOf(7.0F));
}

TEST(Explain, SummarisesAReductionAndOpensIt) {
  // Pairs first: 2048 + 1 gives 2048, and 1 + 1 gives 2. The sum is 2050, where 2051 is exact.
  const Gm<half> x(Halves({2048, 1, 1, 1}, 128));
  const Gm<half> y(1);
  const auto kernel = [&] {
    const auto sum = Ub<half>(16);
    WholeReduceSum(sum, Load(x), 8, 1, 1, 1, 8);
    Store(y, sum);
  };
  const Explanation chain = ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(y)}, "y");
  EXPECT_EQ(chain.steps[1].operands.size(), 8);
  EXPECT_EQ(chain.steps[1].error_ulps, -0.5);
  EXPECT_THAT(Format(chain),
              AllOf(HasSubstr("from 8 values between 0 and 2048; --open 2 lists them"), Not(HasSubstr("#3 ")),
                    HasSubstr("input: 8 elements, from x[0] to x[7]"), HasSubstr("absorbed: #2")));
  EXPECT_THAT(Format(chain, {.open = {2}}), HasSubstr("Add(2048, 1) = 2048 (half 0x6800); absorbed; error -0.5 ULP"));
  EXPECT_THAT(ErrorOf([&] { Format(chain, {.open = {99}}); }), HasSubstr("there is no step 99"));

  const Explanation cut = ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(y)}, "y", {.most_steps = 5});
  EXPECT_EQ(PlacesOf(cut, Kind::kNotFollowed).size(), 8);
  EXPECT_EQ(cut.steps[1].value.bits, BitsOf(half(2050)));
}

TEST(Explain, FollowsRepeatsThatReadEachOthersResults) {
  const Gm<float> x(Iota<float>(256));
  const Gm<float> y(64);
  const auto kernel = [&] {
    const auto a = Load(x);
    Add(a, a[64], a, 64, 3, {1, 1, 1, 0, 8, 0});
    Store(y, a);
  };
  const Explanation chain = ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(y)}, "y[2]");
  EXPECT_THAT(PlacesOf(chain, Kind::kInput), ElementsAre("x[130]", "x[194]", "x[2]", "x[66]"));
  EXPECT_EQ(chain.Evaluate([](const ChainStep&) { return BitsOf(1.0F); }), BitsOf(4.0F));
}

TEST(Explain, FollowsOnlyWhatSelectAndGatherChose) {
  const Gm<float> x(Iota<float>(64)), w(Iota<float>(64, 100), "w");
  std::vector<uint32_t> reversed(64);
  for (uint32_t i = 0; i < 64; ++i) reversed[i] = 4 * (63 - i);
  const Gm<uint32_t> offsets(reversed, "offsets");
  const Gm<float> y(64);
  const auto kernel = [&] {
    const auto a = Load(x);
    const auto bits = Ub<uint8_t>(32);
    const auto chosen = Ub<float>(64);
    CompareScalar(bits, a, 10.0F, CMPMODE::LT, 64);
    Select(chosen, bits, a, Load(w), SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
    const auto from = Load(offsets);
    Gather(a, chosen, from, 0, 64);
    Store(y, a);
    Duplicate(bits.ReinterpretCast<int32_t>(), 0, 8);
    Duplicate(from, 0U, 64);
  };
  const auto inputs_of = [&](const char* element) {
    return PlacesOf(ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(w), Flat(offsets), Flat(y)}, element),
                    Kind::kInput);
  };
  EXPECT_THAT(inputs_of("y[60]"), ElementsAre("offsets[60]", "x[3]"));
  EXPECT_THAT(inputs_of("y[20]"), ElementsAre("offsets[20]", "w[43]", "x[43]"));
}

TEST(Explain, JoinsAndSplitsValuesOfOtherSizes) {
  const Gm<half> x(Halves({1, 2, 3, 4}, 128));
  const Gm<uint32_t> y(8);
  const Gm<uint8_t> flags(16, "flags");
  const auto kernel = [&] {
    const auto a = Load(x);
    const auto bits = Ub<uint8_t>(32);
    CompareScalar(bits, a, half(2), CMPMODE::GT, 128);
    Store(flags, bits);
    Adds(a, a, half(1), 3);
    Store(y, a.ReinterpretCast<uint32_t>());
  };
  const Explanation pair = ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(y)}, "y[1]");
  EXPECT_EQ(pair.steps[1].kind, Kind::kReinterpreted);
  EXPECT_THAT(PlacesOf(pair, Kind::kInput), ElementsAre("x[2]", "x[3]"));
  EXPECT_EQ(pair.Evaluate([](const ChainStep&) { return 0x3C00; }), 0x3C004000);
  const Explanation byte = ExplainLaunch(Blocks(1), kernel, {Flat(x), Flat(flags)}, "flags[0]");
  EXPECT_EQ(byte.steps[1].operands.size(), 8);
  EXPECT_EQ(byte.Evaluate([](const ChainStep& leaf) { return leaf.value.bits; }), 0b1100);
}

TEST(Explain, CrossesCoresThroughWorkspaceAndAtomicsAndRunsTheKernelOnceForTheUser) {
  const Gm<float> x(Iota<float>(32));
  const Gm<float> work(32, "work");
  const Gm<float> y(std::vector<float>(8, 1000), "y");
  const auto kernel = [&] {
    const int64_t block = GetBlockIdx();
    const auto a = Ub<float>(8);
    AscendC::printf("hello\n");
    DataCopy(a, x.tensor()[block * 8], 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(work.tensor()[block * 8], a, 8);
    SyncAll();
    DataCopy(a, work.tensor()[(block + 1) % 4 * 8], 8);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<float>();
    DataCopy(y.tensor(), a, 8);
    SetAtomicNone();
  };
  testing::internal::CaptureStdout();
  const Explanation chain = ExplainLaunch(Blocks(4), kernel, {Flat(x), Flat(y)}, "y[1]");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "hello\nhello\nhello\nhello\n");
  EXPECT_EQ(y.values()[1], 1000 + 1 + 9 + 17 + 25);
  EXPECT_THAT(PlacesOf(chain, Kind::kInput), ElementsAre("x[17]", "x[1]", "x[25]", "x[9]", "y[1]"));
  EXPECT_THAT(Format(chain), AllOf(HasSubstr("on 4 cores"), HasSubstr("work+36 = 9")));
}

TEST(Explain, GoesThroughTheMatmulObjectToOneRowAndOneColumn) {
  constexpr ProductShape kShape = {40, 50, 70};
  const std::vector<half> a = RandomValues<half>(40 * 70, 1), b = RandomValues<half>(70 * 50, 2);
  const Gm<half> a_gm(a, "a"), b_gm(b, "b");
  const Gm<float> c(40 * 50, "c");
  const Explanation chain = ExplainLaunch(
      Blocks(2, KernelType::kMix1To2), [&] { MultiplyByObject(c.tensor(), a_gm.tensor(), b_gm.tensor(), kShape); },
      {{"a", DType::kFloat16, {40, 70}}, {"b", DType::kFloat16, {70, 50}}, {"c", DType::kFloat32, {40, 50}}},
      "c[33,49]");
  std::vector<std::string> expected;
  for (int k = 0; k < 70; ++k)
    expected.insert(expected.end(), {"a[33," + std::to_string(k) + "]", "b[" + std::to_string(k) + ",49]"});
  std::ranges::sort(expected);
  EXPECT_EQ(PlacesOf(chain, Kind::kInput), expected);
  const auto other_a = RandomValues<half>(a.size(), 3);
  const auto leaf = [&](const ChainStep& step) {
    return step.memory == "a" ? BitsOf(other_a[step.offset / 16]) : step.value.bits;
  };
  EXPECT_EQ(chain.Evaluate(leaf), BitsOf(ExpectedProduct(other_a, b, kShape)[33 * 50 + 49]));
  EXPECT_THAT(Format(chain), AllOf(HasSubstr("lists them"), HasSubstr("assumed")));
  EXPECT_THAT(Format(chain, {.all = true}), HasSubstr("Accumulate("));
}

TEST(Explain, SaysWhatIsWrongWithTheQuestion) {
  const Gm<float> x(Iota<float>(8));
  const Gm<float> y(24);
  const auto kernel = [&] {
    DataCopy(y.tensor(), Load(x), 8);
    DataCopy(y.tensor()[8], Ub<float>(8), 8);
  };
  const auto explain = [&](const char* element) {
    return ExplainLaunch(Blocks(1), kernel, {Flat(x), {"y", DType::kFloat32, {3, 8}}}, element);
  };
  const std::pair<const char*, const char*> kRefusals[] = {
      {"z[0]", "there is no tensor named 'z'; there are x, y"},
      {"y[3,0]", "y[3,0] is out of range: y has shape 3x8"},
      {"y[24]", "y[24] is out of range"},
      {"y[1,2,3]", "y has shape 3x8, so it takes 2 indices, not 3"},
      {"y", "takes 2 indices, not 0"},
      {"y[1,", "does not name an element"},
      {"y[0.5]", "does not name an element"},
      {"y[99999999999999999999]", "does not name an element"},
      {"[1]", "does not name an element"},
      {"y[2,5]", "nothing wrote y[2,5]"},
      {"x[3]", "nothing wrote x[3]: it keeps the value that it had before the launch, 3"},
  };
  for (const auto& refusal : kRefusals)
    EXPECT_THAT(ErrorOf([&] { explain(refusal.first); }), HasSubstr(refusal.second));
  for (const char* spelling : {"y[0][7]", " y [ 0 , -1 ] ", "y[7]"})
    EXPECT_EQ(explain(spelling).steps[0].place, "y[0,7]");
  EXPECT_THAT(Format(explain("y[1,0]")), HasSubstr("undefined: nothing wrote it"));
}

TEST(Explain, RefusesAKernelThatFaultsOrDoesNotRepeatItself) {
  const Gm<float> y(8);
  int runs = 0;
  const auto changing = [&] {
    for (int i = ++runs; i > 0; --i) y.tensor().SetValue(0, 1);
  };
  EXPECT_THAT(ErrorOf([&] { ExplainLaunch(Blocks(1), changing, {Flat(y)}, "y[0]"); }),
              HasSubstr("did not do the same in two runs"));
  EXPECT_THROW(ExplainLaunch(
                   Blocks(1), [] { Ub<float>(1 << 20); }, {Flat(y)}, "y[0]"),
               KernelFault);
}

}  // namespace
}  // namespace ascsim::test
