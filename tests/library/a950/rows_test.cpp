// The SoftMax and normalisation families against their definitions in double, with the host's sizes and tilings.
#include "host/op/host_call.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.

constexpr uint32_t kLines = 8;
constexpr double kInFloat = kFewRoundings<float>;

void ExpectCleanOn950(const std::function<void()>& kernel) { EXPECT_THAT(FindingsOn950(kernel), testing::IsEmpty()); }

// The statistic of each row of the SoftMax family, which fills a block.
Numbers FromBlocks(const LocalTensor<float>& tensor) { return Cropped(Out(tensor, kLines * 8), 8, 1); }

struct LineFacts {
  LineFacts(const Numbers& x, size_t width) {
    const auto each = [&](const auto& term) {
      return Tabulate(
          kLines, [&](size_t row) { return SumOf(width, [&](size_t j) { return term(x[row * width + j], row); }); });
    };
    const auto count = static_cast<double>(width);
    max = Tabulate(kLines, [&](size_t row) { return *std::max_element(&x[row * width], &x[row * width] + width); });
    sum = each([&](double value, size_t row) { return std::exp(value - max[row]); });
    mean = each([&](double value, size_t) { return value / count; });
    variance = each([&](double value, size_t row) { return (value - mean[row]) * (value - mean[row]) / count; });
    powers = Tabulate(x.size(), [&](size_t i) { return std::exp(x[i] - max[i / width]); });
    softmax = Tabulate(x.size(), [&](size_t i) { return powers[i] / sum[i / width]; });
  }

  Numbers max, sum, mean, variance, powers, softmax;
};

TEST(RowsOn950, SoftMaxAndItsGradient) {
  const op::HostCall on_950(FindSoc("Ascend950"));
  for (const auto& [pitch, width] : {std::pair(8U, 5U), {208U, 201U}}) {
    const SoftMaxShapeInfo shape = {kLines, pitch, kLines, width};
    const auto x = Uniform<float>(kLines * pitch, -4, 4);
    const Numbers live = Cropped(x, pitch, width);
    const LineFacts facts(live, width);
    const uint32_t bytes = GetSoftMaxMinTmpSize(Dims({kLines, pitch}), 4, false);
    ExpectCleanOn950([&] {
      const auto y = In(std::vector<float>(x.size())), dx = In(std::vector<float>(x.size()));
      const auto sum = Ub<float>(kLines * 8), max = Ub<float>(kLines * 8);
      const auto rows_of = [&](const auto& tensor) {
        return Cropped(Out(tensor, x.size()), shape.srcK, shape.oriSrcK);
      };
      LogSoftMax<float>(y, sum, max, In(x), Ub<uint8_t>(bytes), {}, shape);
      EXPECT_TRUE(
          Near(rows_of(y), Tabulate(live.size(), [&](size_t i) { return std::log10(facts.softmax[i]); }), kInFloat));
      SoftMax<float>(y, sum, max, In(x), Ub<uint8_t>(bytes), {}, shape);
      EXPECT_TRUE(Near(rows_of(y), facts.softmax, kInFloat));
      EXPECT_TRUE(Near(FromBlocks(max), facts.max, 0));
      EXPECT_TRUE(Near(FromBlocks(sum), facts.sum, kInFloat));
      SimpleSoftMax<float>(y, sum, max, In(x), {}, shape);
      EXPECT_TRUE(Near(rows_of(y), facts.softmax, kInFloat));

      const size_t columns = shape.oriSrcK;
      const Numbers dots = Tabulate(kLines, [&](size_t row) {
        return SumOf(columns, [&](size_t j) { return live[row * columns + j] * facts.softmax[row * columns + j]; });
      });
      SoftmaxGradFront<float>(sum, In(x), y, {}, shape);
      EXPECT_TRUE(Near(FromBlocks(sum), dots, kInFloat));
      SoftmaxGrad<float>(dx, In(x), y, {}, false, shape);
      EXPECT_TRUE(Near(
          rows_of(dx),
          Tabulate(live.size(), [&](size_t i) { return facts.softmax[i] * (live[i] - dots[i / columns]); }), kInFloat));

      EXPECT_TRUE(AdjustSoftMaxRes(y, max, BitsOf(static_cast<float>(facts.max[1])), 7.0F, shape));
      EXPECT_TRUE(Near(rows_of(y),
                       Tabulate(live.size(), [&](size_t i) { return i / columns == 1 ? 7 : facts.softmax[i]; }),
                       kInFloat));
    });
  }
}

// Each version takes two blocks of columns, and must end with the statistics of both and the powers of the second.
TEST(RowsOn950, SoftmaxFlashJoinsBlocksOfColumns) {
  constexpr uint32_t kWidth = 512;
  constexpr uint32_t kCount = kLines * kWidth;
  const std::vector<half> x[] = {Uniform<half>(kCount, -2, 2), Uniform<half>(kCount, -2, 3, 2)};
  const LineFacts whole(
      Tabulate(2 * kCount,
               [&](size_t i) { return static_cast<double>(x[i / kWidth % 2][i / kWidth / 2 * kWidth + i % kWidth]); }),
      2 * kWidth);
  for (const int version : {1, 2, 3}) {
    SCOPED_TRACE(version);
    ExpectCleanOn950([&] {
      const SoftMaxShapeInfo shape = {kLines, kWidth, kLines, kWidth};
      const auto y = Ub<half>(kCount), rescale = Ub<half>(kLines * 16 + 256);
      const auto sum = Ub<float>(kLines * 8), max = Ub<float>(kLines * 8), mean = Ub<float>(kLines * 8);
      SoftMaxTiling tiling;
      tiling.srcM = kLines;
      tiling.srcK = kWidth;
      if (version == 1) {
        for (const int block : {0, 1})
          SoftmaxFlash<half>(y, sum, max, In(x[block]), rescale, sum, max, tiling, block == 1, shape);
      } else if (version == 2) {
        SoftmaxFlashV2<half>(y, sum, max, In(x[0]), rescale, sum, max, tiling, shape);
        SoftmaxFlashV2<half, true>(y, sum, max, In(x[1]), rescale, sum, max, tiling, shape);
      } else {
        SoftmaxFlashV3<half, float>(y, mean, sum, max, In(x[0]), rescale, mean, sum, max, tiling,
                                    {kLines, kWidth, kLines, kWidth, 1, 8, 0});
        SoftmaxFlashV3<half, float, true>(y, mean, sum, max, In(x[1]), rescale, mean, sum, max, tiling,
                                          {kLines, kWidth, kLines, kWidth, 2, 8, 0});
        EXPECT_TRUE(Near(FromBlocks(mean), whole.mean, kInFloat));
      }
      EXPECT_TRUE(Near(FromBlocks(max), whole.max, 0));
      EXPECT_TRUE(Near(FromBlocks(sum), whole.sum, kInFloat));
      const Numbers& both = version == 1 ? whole.softmax : whole.powers;
      EXPECT_TRUE(Near(Out(y, kCount), Tabulate(kCount, [&](size_t i) { return both[i + (i / kWidth + 1) * kWidth]; }),
                       kFewRoundings<half>));
    });
  }
}

TEST(RowsOn950, NormsGiveRowsAMeanOfZeroAndAVarianceOfOne) {
  const op::HostCall on_950(FindSoc("Ascend950"));
  constexpr float kEpsilon = 0.01F;
  for (const uint32_t width : {24, 104, 328}) {
    SCOPED_TRACE(width);
    const auto x = Uniform<float>(kLines * width, -1, 3), gamma = Uniform<float>(width, -1, 1, 2),
               beta = Uniform<float>(width, -1, 1, 3);
    const LineFacts facts(Doubles(x), width);
    const Numbers rstd = Tabulate(kLines, [&](size_t row) { return 1 / std::sqrt(facts.variance[row] + kEpsilon); });
    const Numbers expected = Tabulate(x.size(), [&](size_t i) {
      return (x[i] - facts.mean[i / width]) * rstd[i / width] * gamma[i % width] + beta[i % width];
    });
    TmpSizes sizes;
    LayerNormSeparateTiling separate;
    LayerNormTiling plain;
    RmsNormTiling rms;
    GetLayerNormMaxMinTmpSize(Dims({kLines, width}), 4, false, true, false, sizes.most, sizes.least);
    EXPECT_EQ(sizes.least, 4 * (128 + kLines));
    GetLayerNormNDTilingInfo(Dims({kLines, width}), 0, 4, false, true, separate);
    GetLayerNormNDTilingInfo(Dims({1, kLines, width, width}), 20000, 4, false, plain);
    ASSERT_TRUE(GetRmsNormTilingInfo(Dims({1, kLines, width}), Dims({1, kLines, width}), 4000, 4, rms));
    ExpectCleanOn950([&] {
      const auto y = Ub<float>(x.size()), mean = Ub<float>(kLines), variance = Ub<float>(kLines),
                 spread = Ub<float>(kLines);
      LayerNorm<float>(y, mean, variance, In(x), In(gamma), In(beta), kEpsilon, plain);
      EXPECT_TRUE(Near(Out(y, x.size()), expected, kInFloat));
      EXPECT_TRUE(Near(Out(variance, kLines), facts.variance, kInFloat));
      const auto z = Ub<float>(x.size());
      Normalize<float, float>(z, spread, mean, variance, In(x), In(gamma), In(beta), kEpsilon, {kLines, width, width});
      EXPECT_TRUE(Near(Out(z, x.size()), expected, kInFloat));
      LayerNorm<float, float>(y, mean, variance, In(x), In(gamma), In(beta), kEpsilon, sizes.Least(),
                              {kLines, width, width}, separate);
      EXPECT_TRUE(Near(Out(y, x.size()), expected, kInFloat));
      EXPECT_TRUE(Near(Out(mean, kLines), facts.mean, kInFloat));
      EXPECT_TRUE(Near(Out(variance, kLines), rstd, kInFloat));
      RmsNorm<float>(y, In(x), In(gamma), kEpsilon, rms);
      EXPECT_TRUE(Near(Out(y, x.size()),
                       Tabulate(x.size(),
                                [&](size_t i) {
                                  const size_t row = i / width;
                                  return x[i] * gamma[i % width] /
                                         std::sqrt(facts.variance[row] + facts.mean[row] * facts.mean[row] + kEpsilon);
                                }),
                       kInFloat));
    });
    const auto in_place = FindingsOn950([&] {
      const auto y = In(x);
      LayerNorm<float, float>(y, Ub<float>(kLines), Ub<float>(kLines), y, In(gamma), In(beta), kEpsilon,
                              {kLines, width, width}, separate);
    });
    EXPECT_EQ(testing::Value(in_place, testing::Contains(HasCode(Code::kOverlap))), width > 128);
  }
}

TEST(RowsOn950, TheOtherNormsAndTheGradients) {
  const op::HostCall on_950(FindSoc("Ascend950"));
  constexpr uint32_t kWidth = 104;
  constexpr uint32_t kCount = kLines * kWidth;
  constexpr float kEpsilon = 0.01F;
  const auto x = Uniform<float>(kCount, -1, 3), dy = Uniform<float>(kCount, -1, 1, 2);
  const std::vector<float> gamma(kWidth, 2), beta(kWidth, -1);
  const LineFacts facts(Doubles(x), kWidth);
  const auto rstd = [&](size_t i) { return 1 / std::sqrt(facts.variance[i / kWidth] + kEpsilon); };
  const Numbers unit = Tabulate(kCount, [&](size_t i) { return (x[i] - facts.mean[i / kWidth]) * rstd(i); });
  const Numbers affine = Tabulate(kCount, [&](size_t i) { return 2 * unit[i] - 1; });
  DeepNormTiling deep;
  BatchNormTiling batch;
  GroupNormTiling group;
  LayerNormGradTiling grad;
  LayerNormGradBetaTiling grad_beta;
  TmpSizes sizes;
  ASSERT_TRUE(
      GetDeepNormTilingInfo(Dims({1, kLines, kWidth}), Dims({1, kLines, kWidth}), 20000, 4, false, false, deep));
  ASSERT_TRUE(GetBatchNormNDTilingInfo(Dims({kWidth, 1, kLines}), Dims({kWidth, 1, kLines}), 20000, 4, false, batch));
  GetGroupNormNDTilingInfo(Dims({2, kLines, 1, kWidth}), 20000, 4, false, kLines, group);
  GetLayerNormGradMaxMinTmpSize(Dims({1, kLines, kWidth}), 4, false, sizes.most, sizes.least);
  EXPECT_EQ(sizes.least, 8 * kWidth);
  GetLayerNormGradNDTilingInfo(Dims({1, kLines, kWidth, kWidth}), sizes.least, 4, false, grad);
  GetLayerNormGradBetaNDTilingInfo(Dims({1, kLines, kWidth, kWidth}), 20000, 4, false, grad_beta);
  ExpectCleanOn950([&] {
    const auto y = Ub<float>(2 * kCount), normalized = Ub<float>(kCount), mean = Ub<float>(16),
               variance = Ub<float>(16);
    std::vector<float> other(kCount);
    for (size_t i = 0; i < kCount; ++i) other[i] = x[i % kLines * kWidth + i / kLines];
    BatchNorm<float>(y, mean, variance, In(other), In(gamma), In(beta), kEpsilon, batch);
    EXPECT_TRUE(Near(Out(y, kCount),
                     Tabulate(kCount, [&](size_t i) { return affine[i % kLines * kWidth + i / kLines]; }),
                     2 * kInFloat));
    other = x;
    other.insert(other.end(), x.begin(), x.end());
    GroupNorm<float>(y, mean, variance, In(other), In(gamma), In(beta), kEpsilon, group);
    EXPECT_TRUE(Near(Out(y[kCount], kCount), affine, kInFloat));
    for (float& value : other) value = -value;
    DeepNorm<float>(y, mean, variance, In(x), In(other), In(beta), In(gamma), 2, kEpsilon, deep);
    EXPECT_TRUE(Near(Out(y, kCount), affine, kInFloat));

    LayerNormGrad<float>(y, normalized, In(dy), In(x), variance, mean, In(gamma), sizes.Least(), kEpsilon, grad, {});
    EXPECT_TRUE(Near(Out(y, kCount),
                     Tabulate(kCount,
                              [&](size_t i) {
                                const size_t first = i / kWidth * kWidth;
                                const double others = SumOf(
                                    kWidth, [&](size_t j) { return dy[first + j] * (1 + unit[first + j] * unit[i]); });
                                return 2 * rstd(i) * (dy[i] - others / kWidth);
                              }),
                     kInFloat));
    LayerNormGradBeta<float>(y, y[kWidth], normalized, In(dy), grad_beta);
    EXPECT_TRUE(Near(Out(y, 2 * kWidth),
                     Tabulate(2 * kWidth,
                              [&](size_t j) {
                                return SumOf(kLines, [&](size_t row) {
                                  return dy[row * kWidth + j % kWidth] * (j < kWidth ? unit[row * kWidth + j] : 1);
                                });
                              }),
                     2 * kInFloat));
  });
}

constexpr WelfordFinalizeConfig kOfASample = {true};

TEST(RowsOn950, WelfordFindsTheMomentsOfAllItsSteps) {
  const op::HostCall on_950(FindSoc("Ascend950"));
  constexpr uint32_t kWidth = 136;
  constexpr uint32_t kCount = 2 * kWidth + 40;
  const auto x = Uniform<float>(3 * kWidth, -1, 3);
  const double expected = SumOf(kCount, [&](size_t i) { return x[i]; }) / kCount;
  const double squares = SumOf(kCount, [&](size_t i) { return (x[i] - expected) * (x[i] - expected); });
  TmpSizes sizes;
  GetWelfordFinalizeMaxMinTmpSize(Dims({kWidth}), 4, false, sizes.most, sizes.least);
  ExpectCleanOn950([&] {
    const auto means = In(std::vector<float>(kWidth)), sums = In(std::vector<float>(kWidth));
    for (const uint32_t step : {0, 1, 2}) {
      WelfordUpdate<float, float>(means, sums, means, sums, In(x)[step * kWidth],
                                  {1, kWidth, step == 2 ? 40 : kWidth, 1 / static_cast<float>(step + 1)});
    }
    const auto mean = Ub<float>(8), variance = Ub<float>(8);
    const WelfordFinalizePara params = {
        3, kWidth, 3, 40, 2, kWidth - 40, 1.0F / kWidth, 1.0F / kCount, 1.0F / (kCount - 1)};
    WelfordFinalize(mean, variance, means, sums, sizes.Least(), params);
    EXPECT_TRUE(Near(Out(mean, 1), {expected}, kInFloat));
    EXPECT_TRUE(Near(Out(variance, 1), {squares / kCount}, kInFloat));
    WelfordFinalize<false, kOfASample>(mean, variance, means, sums, params);
    EXPECT_TRUE(Near(Out(variance, 1), {squares / (kCount - 1)}, kInFloat));
  });
}

TEST(RowsOn950, DropOutKeepsWhatItsMaskSays) {
  const auto x = Uniform<float>(128, -1, 1);
  std::vector<uint8_t> bytes(128), bits(32);
  for (size_t i = 0; i < bytes.size(); i += 3) {
    bytes[i] = 1;
    bits[i / 8] |= 1 << i % 8;
  }
  for (const uint32_t mask_width : {128, 16}) {
    const auto y = ResultsOn950<float>(128, [&](const LocalTensor<float>& dst) {
      DropOut(dst, In(x), In(mask_width == 128 ? bytes : bits), 0.5F, MaskShape<DropOutShapeInfo>(1, 128, mask_width));
    });
    EXPECT_TRUE(Near(y, Tabulate(128, [&](size_t i) { return i % 3 == 0 ? 2 * x[i] : 0; }), 0));
  }
}

}  // namespace
}  // namespace ascsim::test
