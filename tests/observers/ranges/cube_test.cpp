// Ranges through matrix products and atomic adds.
#include "support/cube.h"

#include "ascsim/profile.h"
#include "observers/ranges/held.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the kernels are Ascend C.

constexpr ProductShape kShape = {19, 21, 200};
constexpr size_t kResults = size_t{kShape.m} * kShape.n;

size_t CountPoints(const Held& held) { return std::ranges::count_if(held.ranges, &num::Interval::is_point); }

void ExpectNarrowAndHeld(const Held& held) {
  EXPECT_EQ(held.first_outside, "") << held.its_position;
  EXPECT_GT(held.different, 0U);
  EXPECT_EQ(held.narrow, held.different);
}

template <typename T>
Held ProductByHand(const std::vector<T>& a, const std::vector<T>& b, bool hf32 = false,
                   LaunchConfig config = Blocks(1, KernelType::kCube)) {
  const Gm<T> a_gm(a);
  const Gm<T> b_gm(b);
  return RunWithRanges<float>(std::move(config), std::vector<float>(kResults), [&](const Gm<float>& c) {
    SetHF32Mode(hf32);
    MultiplyByHand(c.tensor(), a_gm.tensor(), b_gm.tensor(), kShape, {16, 16, 64});
  });
}

template <typename T>
Held RandomProduct(bool hf32 = false, LaunchConfig config = Blocks(1, KernelType::kCube)) {
  return ProductByHand(RandomValues<T>(kShape.m * kShape.k, 1), RandomValues<T>(kShape.n * kShape.k, 2), hf32,
                       std::move(config));
}

TEST(RangesOfProducts, HoldEachTypeThroughSeveralAccumulations) {
  ExpectNarrowAndHeld(RandomProduct<half>());
  ExpectNarrowAndHeld(RandomProduct<bfloat16_t>());
  ExpectNarrowAndHeld(RandomProduct<float>());
  ExpectNarrowAndHeld(RandomProduct<float>(true));
}

TEST(RangesOfProducts, AreSingleValuesWhereNoSumCanRound) {
  std::vector<half> a(size_t{kShape.m} * kShape.k);
  for (size_t i = 0; i < a.size(); ++i) a[i] = half(static_cast<float>(i * 7 % 23) / 4 - 3);
  const Held held = ProductByHand(a, std::vector<half>(size_t{kShape.n} * kShape.k, half(-1.5F)));
  EXPECT_EQ(held.first_outside, "");
  EXPECT_EQ(CountPoints(held), kResults);
}

TEST(RangesOfProducts, GoWithAProfileThatMeasuredThem) {
  LaunchConfig config = Blocks(1, KernelType::kCube);
  config.soc = WithProfile(config.soc, {.measured = {{"half Mmad", "a test"}}});
  EXPECT_EQ(CountPoints(RandomProduct<half>(false, config)), kResults);
}

// Both factors are computed by an estimate, and reach the Cube through GM.
template <typename T, typename Result>
Held ProductOfEstimates(const std::function<void(const LocalTensor<T>&, const LocalTensor<float>&, int)>& narrow,
                        uint64_t word = 0) {
  constexpr int kCount = 32 * 64;
  const Gm<float> x(RandomValues<float>(kCount, 3));
  const Gm<T> factor(kCount);
  return RunWithRanges<Result>(Blocks(1, KernelType::kMix1To1), std::vector<Result>(32 * 32), [&](const Gm<Result>& c) {
    if (ThisCore().kind == CoreKind::kCube) return;
    TPipe pipe;
    const LocalTensor<float> values = Load(x);
    const LocalTensor<T> narrowed = Ub<T>(kCount);
    Abs(values, values, kCount);
    Adds(values, values, 1.0F, kCount);
    Reciprocal(values, values, kCount);
    Adds(values, values, -0.5F, kCount);
    Muls(values, values, 200.0F, kCount);
    narrow(narrowed, values, kCount);
    Store(factor, narrowed);
    Matmul<Matrix<T>, Matrix<T>, Matrix<Result>> object;
    const TCubeTiling tiling = PlainTiling({32, 32, 64});
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    if (word != 0) object.SetQuantScalar(word);
    object.SetTensorA(factor.tensor());
    object.SetTensorB(factor.tensor());
    object.IterateAll(c.tensor());
    object.End();
  });
}

TEST(RangesOfProducts, HoldFactorsThatHaveRanges) {
  ExpectNarrowAndHeld(ProductOfEstimates<half, float>(
      [](const auto& to, const auto& from, int count) { Cast(to, from, RoundMode::CAST_RINT, count); }));
  const auto quantise = [](const LocalTensor<int8_t>& to, const LocalTensor<float>& from, int count) {
    Cast(from.ReinterpretCast<half>(), from, RoundMode::CAST_RINT, count);
    Cast(to, from.ReinterpretCast<half>(), RoundMode::CAST_RINT, count);
  };
  ExpectNarrowAndHeld(ProductOfEstimates<int8_t, int32_t>(quantise));
  ExpectNarrowAndHeld(ProductOfEstimates<int8_t, half>(quantise, std::bit_cast<uint32_t>(-0.0013F)));
}

template <typename T>
Held AtomicSum(uint32_t blocks, const std::vector<T>& terms) {
  const Gm<T> x(terms);
  return RunWithRanges<T>(Blocks(blocks), std::vector<T>(256, T(0.0F)), [&](const Gm<T>& sums) {
    const LocalTensor<T> all = Load(x);
    SetAtomicAdd<T>();
    DataCopy(sums.tensor(), all[GetBlockIdx() * 256], 256);
    SetAtomicNone();
  });
}

TEST(RangesOfAtomicSums, HoldEveryOrder) {
  for (const uint32_t blocks : {3, 40}) {
    ExpectNarrowAndHeld(AtomicSum(blocks, RandomValues<float>(size_t{blocks} * 256, blocks)));
    ExpectNarrowAndHeld(AtomicSum(blocks, RandomValues<half>(size_t{blocks} * 256, blocks)));
    ExpectNarrowAndHeld(AtomicSum(blocks, RandomValues<bfloat16_t>(size_t{blocks} * 256, blocks)));
  }
}

TEST(RangesOfAtomicSums, AreSingleValuesWhereTheOrderCannotMatter) {
  for (const Held& held : {AtomicSum(2, RandomValues<float>(512, 1)), AtomicSum(40, Iota<float>(size_t{40} * 256))}) {
    EXPECT_EQ(held.first_outside, "");
    EXPECT_EQ(CountPoints(held), 256U);
  }
}

}  // namespace
}  // namespace ascsim::test
