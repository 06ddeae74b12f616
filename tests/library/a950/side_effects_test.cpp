// What the calls demand, and what they leave behind. Each faulty kernel has a correct twin.
#include "host/op/host_call.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr SinConfig kSinWithTmp = {SinAlgo::RADIAN_REDUCTION};
constexpr PowerConfig kPowerWithTmp = {PowerAlgo::DOUBLE_FLOAT_TECH};
constexpr FmodConfig kFmodInDst = {FmodAlgo::ITERATION_COMPENSATION};
constexpr AtanConfig kAtanOfFloats = {AtanAlgo::POLYNOMIAL_APPROXIMATION};

template <typename T = float>
LocalTensor<T> Ones(size_t count) {
  return In(std::vector<T>(count, T(1)));
}

TEST(SideEffectsOf950, TheHostsSizesAreWhatTheCallsNeed) {
  const op::HostCall on_950(FindSoc("Ascend950"));
  const auto expect_need = [](const TmpSizes& sizes, uint32_t bytes, uint32_t too_few, const auto& call) {
    EXPECT_EQ(sizes.least, bytes);
    EXPECT_EQ(sizes.most, bytes);
    EXPECT_THAT(FindingsOn950([&] { call(sizes.Least()); }), IsEmpty());
    EXPECT_THAT(FindingsOn950([&] { call(Ub<uint8_t>(too_few)); }), Contains(HasCode(Code::kBadArgument)));
  };
  TmpSizes sizes;
  GetSinCosMaxMinTmpSize(Chip(), Dims({96}), 4, false, sizes.most, sizes.least);
  expect_need(sizes, 800, 768, [](const auto& tmp) { SinCos(Ub<float>(96), Ub<float>(96), Ones(96), tmp, 96); });
  GetSinMaxMinTmpSize(kSinWithTmp, Dims({96}), 4, false, sizes.most, sizes.least);
  expect_need(sizes, 800, 128,
              [](const auto& tmp) { Sin<float, false, kSinWithTmp>(Ub<float>(96), Ones(96), tmp, 96); });
  GetPowerMaxMinTmpSize(Dims({96}), Dims({1}), false, 4, false, sizes.most, sizes.least);
  expect_need(sizes, 1152, 1120,
              [](const auto& tmp) { Power<float, false, kPowerWithTmp>(Ub<float>(96), Ones(96), 2.0F, tmp, 96); });
  GetLgammaMaxMinTmpSize(Dims({96}), 2, false, sizes.most, sizes.least);
  expect_need(sizes, 384, 352, [](const auto& tmp) { Lgamma(Ub<half>(96), Ones<half>(96), tmp, 96); });
  GetDigammaMaxMinTmpSize(Dims({256}), 2, false, sizes.most, sizes.least);
  expect_need(sizes, 2048, 2016, [](const auto& tmp) { Digamma(Ub<half>(256), Ones<half>(256), tmp, 256); });
  GetReduceSumMaxMinTmpSize(Dims({3, 200}), ge::DT_FLOAT, ReducePattern::AR, true, false, sizes.most, sizes.least);
  expect_need(sizes, 1536, 1504, [](const auto& tmp) {
    const uint32_t shape[] = {3, 200};
    ReduceSum<float, Pattern::Reduce::AR>(Ub<float>(8), Ones(600), tmp, shape, true);
  });
  GetFmaMaxMinTmpSize(Chip(), Dims({96}), 4, false, sizes.most, sizes.least);
  EXPECT_EQ(sizes.most, 0U);
}

TEST(SideEffectsOf950, MostCallsLeaveTheirBufferAndTheMaskAlone) {
  std::vector<float> kept;
  EXPECT_THAT(FindingsOn950([&] {
                const auto x = Ones(8);
                SetMaskCount();
                SetVectorMask<float, MaskMode::COUNTER>(3);
                Tanh(Ub<float>(8), Ones(8), x.ReinterpretCast<uint8_t>(), 8);
                Add<float, false>(x, x, x, MASK_PLACEHOLDER, 1, {});
                SetMaskNorm();
                ResetMask();
                kept = Out(x, 5);
              }),
              IsEmpty());
  EXPECT_THAT(kept, ElementsAre(2, 2, 2, 1, 1));
}

TEST(SideEffectsOf950, OnlyCallsThatReadAgainCannotWorkInPlace) {
  const auto findings = [](auto x_of, const auto& call) { return FindingsOn950([&] { call(x_of(256)); }); };
  EXPECT_THAT(findings(Ones<float>, [](const auto& x) { Fmod(x, x, x, 128); }), IsEmpty());
  EXPECT_THAT(findings(Ones<float>, [](const auto& x) { Fmod<float, false, kFmodInDst>(x, x, Ones(128), 128); }),
              ElementsAre(HasCode(Code::kOverlap)));
  EXPECT_THAT(findings(Ones<int32_t>, [](const auto& x) { Power(x, x, 2, 128); }), IsEmpty());
  EXPECT_THAT(findings(Ones<int32_t>, [](const auto& x) { Power(x, 2, x, 128); }),
              ElementsAre(HasCode(Code::kOverlap)));
  EXPECT_THAT(findings(Ones<float>, [](const auto& x) { Sin(x, x[8], 128); }), IsEmpty());
  EXPECT_THAT(findings(Ones<float>, [](const auto& x) { Sin(x[8], x, 128); }), ElementsAre(HasCode(Code::kOverlap)));
}

TEST(SideEffectsOf950, HypotOfHalvesWritesPastItsResults) {
  const auto into = [](size_t room) {
    return FindingsOn950([=] { Hypot(Ub<half>(room), Ones<half>(16), Ones<half>(16), 16); });
  };
  EXPECT_THAT(into(32), IsEmpty());
  EXPECT_THAT(into(16), ElementsAre(HasCode(Code::kOutOfBounds)));
}

TEST(SideEffectsOf950, AReductionOfRowsThatAreNotWholeBlocksWorksInItsSource) {
  const auto reads_source_again = [](uint32_t columns) {
    return FindingsOn950([&] {
      const uint32_t shape[] = {1, columns};
      const auto x = Ones(columns);
      ReduceSum<float, Pattern::Reduce::AR>(Ub<float>(8), x, shape, true);
      Out(x, 1);
    });
  };
  EXPECT_THAT(reads_source_again(72), IsEmpty());
  EXPECT_THAT(reads_source_again(71), Contains(HasCode(Code::kUninitialized)));
}

TEST(SideEffectsOf950, FormsThatTheDeviceLacksFailByName) {
  const auto expect = [](Code code, const char* text, const std::function<void()>& kernel) {
    EXPECT_THAT(FindingsOn950(kernel), ElementsAre(IsFatal(code, text)));
  };
  const uint32_t two_by_three[] = {2, 3};
  const uint32_t two_by_six[] = {2, 6};
  expect(Code::kBadArgument, "Atan does not take half",
         [] { Atan<half, false, kAtanOfFloats>(Ub<half>(8), Ones<half>(8), 8); });
  expect(Code::kBadArgument, "DOUBLE_FLOAT_TECH",
         [] { Power(Ub<bfloat16_t>(8), Ones<bfloat16_t>(8), bfloat16_t(2), 8); });
  expect(Code::kBadArgument, "as its destination", [] { LogicalNot(Ub<float>(8), Ones(8), 8); });
  expect(Code::kBadArgument, "axis 1 of 3 elements cannot become 6",
         [&] { Broadcast<float, 2, 1>(Ub<float>(16), Ones(8), two_by_six, two_by_three); });
  expect(Code::kBadArgument, "not a multiple of 32",
         [&] { ReduceProd<float, Pattern::Reduce::AR>(Ub<float>(8), Ones(8), two_by_three, true); });
  expect(Code::kBadArgument, "multiples of 4", [] {
    PhiloxRandom(Ub<float>(16), {0, 0}, {0, 0, 0, 0}, PhiloxRandomParams{8, 2, 6});
  });
  expect(Code::kUnsupported, "without an offset",
         [] { AscendAntiQuant<int8_t, half, false>(Ub<half>(32), Ones<int8_t>(32), half(1.0F), Ub<uint8_t>(32), 1); });
}

}  // namespace
}  // namespace ascsim::test
