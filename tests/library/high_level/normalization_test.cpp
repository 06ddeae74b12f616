// The normalisation family, against its definitions in double.
#include "library/high_level/testing.h"

namespace ascsim::test {
namespace {

constexpr double kEpsilon = 0x1p-7;

// Normalises the elements that `group` maps to the same number.
struct ExpectedNorm {
  ExpectedNorm(const Numbers& x, size_t groups, const std::function<size_t(size_t)>& group)
      : mean(groups), variance(groups) {
    const double share = static_cast<double>(groups) / static_cast<double>(x.size());
    for (size_t i = 0; i < x.size(); ++i) mean[group(i)] += x[i] * share;
    for (size_t i = 0; i < x.size(); ++i) variance[group(i)] += std::pow(x[i] - mean[group(i)], 2) * share;
    rstd = Tabulate(groups, [&](size_t i) { return 1 / std::sqrt(variance[i] + kEpsilon); });
    normalized = Tabulate(x.size(), [&](size_t i) { return (x[i] - mean[group(i)]) * rstd[group(i)]; });
  }

  Numbers mean;
  Numbers variance;
  Numbers rstd;
  Numbers normalized;
};

template <typename T>
class Norm : public testing::Test {
 protected:
  static constexpr uint32_t kRows = 16;
  static constexpr uint32_t kWidth = 144;
  static constexpr uint32_t kCount = kRows * kWidth;
  static constexpr double kBound = kFewRoundings<T>;

  static size_t RowOf(size_t i) { return i / kWidth; }
  static size_t ColumnOf(size_t i) { return i % kWidth; }

  Numbers Scaled(const Numbers& normalized, const std::function<size_t(size_t)>& channel) const {
    return Tabulate(normalized.size(), [&](size_t i) {
      return normalized[i] * static_cast<double>(gamma_[channel(i)]) + static_cast<double>(beta_[channel(i)]);
    });
  }

  using Tensor = const LocalTensor<T>&;
  void Check(const ExpectedNorm& expected, const std::function<size_t(size_t)>& channel,
             const std::function<void(Tensor y, Tensor mean, Tensor variance)>& call) const {
    RunClean([&] {
      const size_t groups = expected.mean.size();
      const auto y = Ub<T>(kCount);
      const auto mean = Ub<T>(groups);
      const auto variance = Ub<T>(groups);
      call(y, mean, variance);
      EXPECT_TRUE(Near(Out(y, kCount), Scaled(expected.normalized, channel), kBound));
      EXPECT_TRUE(Near(Out(mean, groups), expected.mean, kBound));
      EXPECT_TRUE(Near(Out(variance, groups), expected.variance, kBound));
    });
  }

  const std::vector<T> x_ = Uniform<T>(kCount, -2, 3);
  const std::vector<T> gamma_ = Uniform<T>(kWidth, -1, 1, 2);
  const std::vector<T> beta_ = Uniform<T>(kWidth, -1, 1, 3);
  const ExpectedNorm by_rows_ = {Doubles(x_), kRows, RowOf};
  const ge::Shape dims_ = Dims({2, kRows / 2, kWidth});
  const ge::Shape dims_with_width_ = Dims({2, kRows / 2, kWidth, kWidth});
  TmpSizes sizes_;

  void CheckLayerNorm() {
    LayerNormTiling tiling;
    AscendC::GetLayerNormMaxMinTmpSize(dims_with_width_, sizeof(T), false, sizes_.most, sizes_.least);
    AscendC::GetLayerNormNDTilingInfo(dims_with_width_, sizes_.least, sizeof(T), false, tiling);
    Check(by_rows_, ColumnOf, [&](Tensor y, Tensor mean, Tensor variance) {
      AscendC::LayerNorm(y, mean, variance, In(x_), In(gamma_), In(beta_), sizes_.Least(), T(kEpsilon), tiling);
    });
  }

  void CheckLayerNormWithRstdAndNormalize() {
    LayerNormSeparateTiling tiling;
    AscendC::GetLayerNormMaxMinTmpSize(Dims({kRows, kWidth}), sizeof(T), false, true, false, sizes_.most, sizes_.least);
    AscendC::GetLayerNormNDTilingInfo(Dims({kRows, kWidth}), sizes_.least, sizeof(T), false, true, tiling);
    RunClean([&] {
      const auto y = Ub<T>(kCount);
      const auto mean = Ub<float>(kRows);
      const auto rstd = Ub<float>(kRows);
      AscendC::LayerNorm(y, mean, rstd, In(x_), In(gamma_), In(beta_), kEpsilon, sizes_.Least(),
                         {kRows, kWidth, kWidth}, tiling);
      EXPECT_TRUE(Near(Out(y, kCount), Scaled(by_rows_.normalized, ColumnOf), kBound));
      EXPECT_TRUE(Near(Out(rstd, kRows), by_rows_.rstd, kFewRoundings<float>));
      const std::vector<float> variance(by_rows_.variance.begin(), by_rows_.variance.end());
      AscendC::Normalize<T, T, false, AscendC::NLCFG_NOOPT>(y, rstd, mean, In(variance), In(x_), {}, {}, kEpsilon,
                                                            {kRows, kWidth, kWidth});
      EXPECT_TRUE(Near(Out(y, kCount), by_rows_.normalized, kBound));
    });
  }

  void CheckDeepNorm() {
    const std::vector<T> residual = Uniform<T>(kCount, -1, 1, 4);
    const Numbers sum =
        Tabulate(kCount, [&](size_t i) { return 0.5 * static_cast<double>(x_[i]) + static_cast<double>(residual[i]); });
    DeepNormTiling tiling;
    ASSERT_TRUE(AscendC::GetDeepNormMaxMinTmpSize(dims_, sizeof(T), false, false, sizes_.most, sizes_.least));
    ASSERT_TRUE(AscendC::GetDeepNormTilingInfo(dims_, dims_, sizes_.least, sizeof(T), false, false, tiling));
    Check({sum, kRows, RowOf}, ColumnOf, [&](Tensor y, Tensor mean, Tensor variance) {
      AscendC::DeepNorm(y, mean, variance, In(x_), In(residual), In(beta_), In(gamma_), sizes_.Least(), T(0.5),
                        T(kEpsilon), tiling);
    });
  }

  void CheckBatchNorm() {
    const ge::Shape dims = Dims({kRows, 1, kWidth});
    BatchNormTiling tiling;
    ASSERT_TRUE(AscendC::GetBatchNormMaxMinTmpSize(dims, dims, sizeof(T), false, sizes_.most, sizes_.least));
    ASSERT_TRUE(AscendC::GetBatchNormNDTilingInfo(dims, dims, sizes_.least, sizeof(T), false, tiling));
    Check({Doubles(x_), kWidth, ColumnOf}, RowOf, [&](Tensor y, Tensor mean, Tensor variance) {
      AscendC::BatchNorm(y, mean, variance, In(x_), In(gamma_), In(beta_), sizes_.Least(), T(kEpsilon), tiling);
    });
  }

  void CheckGroupNorm() {
    for (const uint32_t plane : {16U, kWidth}) {
      const uint32_t channels = kCount / plane / 2;
      const ge::Shape dims = Dims({2, channels, 4, plane / 4});
      GroupNormTiling tiling;
      AscendC::GetGroupNormMaxMinTmpSize(dims, sizeof(T), false, 4, sizes_.most, sizes_.least);
      AscendC::GetGroupNormNDTilingInfo(dims, sizes_.least, sizeof(T), false, 4, tiling);
      Check(
          {Doubles(x_), 8, [](size_t i) { return i / (kCount / 8); }}, [&](size_t i) { return i / plane % channels; },
          [&](Tensor y, Tensor mean, Tensor variance) {
            AscendC::GroupNorm(y, mean, variance, In(x_), In(gamma_), In(beta_), sizes_.Least(), T(kEpsilon), tiling);
          });
    }
  }

  void CheckRmsNorm() {
    RmsNormTiling tiling;
    ASSERT_TRUE(AscendC::GetRmsNormMaxMinTmpSize(dims_, sizeof(T), sizes_.most, sizes_.least));
    ASSERT_TRUE(AscendC::GetRmsNormTilingInfo(dims_, dims_, sizes_.least, sizeof(T), tiling));
    const auto y = Evaluate<T>(
        kCount, [&](Tensor dst) { AscendC::RmsNorm(dst, In(x_), In(gamma_), sizes_.Least(), T(kEpsilon), tiling); });
    EXPECT_TRUE(Near(y,
                     Tabulate(kCount,
                              [&](size_t i) {
                                const double mean_square =
                                    by_rows_.variance[RowOf(i)] + std::pow(by_rows_.mean[RowOf(i)], 2);
                                return static_cast<double>(x_[i]) * static_cast<double>(gamma_[ColumnOf(i)]) /
                                       std::sqrt(mean_square + kEpsilon);
                              }),
                     kBound));
  }

  // The statistics go in as T, which adds their rounding to the bound.
  void CheckGradients() {
    const std::vector<T> dy = Uniform<T>(kCount, -1, 1, 4);
    const Numbers& normalized = by_rows_.normalized;
    const Numbers scaled = Tabulate(
        kCount, [&](size_t i) { return static_cast<double>(dy[i]) * static_cast<double>(gamma_[ColumnOf(i)]); });
    const Numbers dx = Tabulate(kCount, [&](size_t i) {
      const size_t first = i - ColumnOf(i);
      const double shared =
          SumOf(kWidth, [&](size_t j) { return scaled[first + j] * (1 + normalized[i] * normalized[first + j]); });
      return by_rows_.rstd[RowOf(i)] * (scaled[i] - shared / kWidth);
    });
    LayerNormGradTiling tiling;
    LayerNormGradBetaTiling beta_tiling;
    AscendC::GetLayerNormGradNDTilingInfo(dims_with_width_, 30000, sizeof(T), false, tiling);
    AscendC::GetLayerNormGradBetaMaxMinTmpSize(dims_with_width_, sizeof(T), false, sizes_.most, sizes_.least);
    AscendC::GetLayerNormGradBetaNDTilingInfo(dims_with_width_, sizes_.least, sizeof(T), false, beta_tiling);
    RunClean([&] {
      const auto rounded = [](const Numbers& values) { return In(std::vector<T>(values.begin(), values.end())); };
      const auto first = Ub<T>(kCount);
      const auto second = Ub<T>(kCount);
      AscendC::LayerNormGrad(first, second, In(dy), In(x_), rounded(by_rows_.variance), rounded(by_rows_.mean),
                             In(gamma_), T(kEpsilon), tiling);
      EXPECT_TRUE(Near(Out(first, kCount), dx, 2 * kBound));
      const Numbers kept = Doubles(Out(second, kCount));
      EXPECT_TRUE(Near(kept, normalized, 2 * kBound));
      const auto d_beta = Ub<T>(kWidth);
      AscendC::LayerNormGradBeta(first, d_beta, second, In(dy), sizes_.Least(), beta_tiling);
      const auto column_sums = [&](bool weighted) {
        return Tabulate(kWidth, [&](size_t j) {
          return SumOf(kRows, [&](size_t row) {
            return static_cast<double>(dy[row * kWidth + j]) * (weighted ? kept[row * kWidth + j] : 1);
          });
        });
      };
      EXPECT_TRUE(Near(Out(first, kWidth), column_sums(true), kBound));
      EXPECT_TRUE(Near(Out(d_beta, kWidth), column_sums(false), kBound));
    });
  }

  void CheckWelford() {
    const ExpectedNorm all(Doubles(x_), 1, [](size_t) { return 0; });
    RunClean([&] {
      const auto x = In(x_);
      const auto means = In(std::vector<float>(kWidth));
      const auto squares = In(std::vector<float>(kWidth));
      for (uint32_t row = 0; row < kRows; ++row) {
        AscendC::WelfordUpdate(means, squares, means, squares, x[row * kWidth],
                               {1, kWidth, kWidth, 1 / static_cast<float>(row + 1)});
      }
      const auto mean = Ub<float>(8);
      const auto variance = Ub<float>(8);
      const AscendC::WelfordFinalizePara params = {kRows, kWidth, kRows, kWidth, 0, 0, 1.0F / kWidth, 1.0F / kCount};
      for (const bool with_counts : {false, true}) {
        if (with_counts) {
          AscendC::WelfordFinalize(mean, variance, means, squares, In(std::vector<int32_t>(kWidth, kRows)), params);
        } else {
          AscendC::WelfordFinalize(mean, variance, means, squares, Ub<uint8_t>(1024), params);
        }
        EXPECT_TRUE(Near(Out(mean, 1), all.mean, kFewRoundings<float>));
        EXPECT_TRUE(Near(Out(variance, 1), all.variance, kFewRoundings<float>));
      }
    });
  }
};

using HalfAndFloat = testing::Types<half, float>;
TYPED_TEST_SUITE(Norm, HalfAndFloat);

TYPED_TEST(Norm, LayerNorm) { this->CheckLayerNorm(); }
TYPED_TEST(Norm, LayerNormWithRstdAndNormalize) { this->CheckLayerNormWithRstdAndNormalize(); }
TYPED_TEST(Norm, DeepNorm) { this->CheckDeepNorm(); }
TYPED_TEST(Norm, BatchNorm) { this->CheckBatchNorm(); }
TYPED_TEST(Norm, GroupNorm) { this->CheckGroupNorm(); }
TYPED_TEST(Norm, RmsNorm) { this->CheckRmsNorm(); }
TYPED_TEST(Norm, Gradients) { this->CheckGradients(); }
TYPED_TEST(Norm, Welford) { this->CheckWelford(); }

}  // namespace
}  // namespace ascsim::test
