// The SoftMax family, against its definitions in double.
#include <fstream>

#include "library/high_level/testing.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using AscendC::SoftMaxShapeInfo;

struct ExpectedRows {
  ExpectedRows(const Numbers& x, size_t columns) {
    max = Tabulate(x.size() / columns,
                   [&](size_t row) { return *std::max_element(&x[row * columns], &x[row * columns] + columns); });
    powers = Tabulate(x.size(), [&](size_t i) { return std::exp(x[i] - max[i / columns]); });
    sum = Tabulate(max.size(),
                   [&](size_t row) { return SumOf(columns, [&](size_t j) { return powers[row * columns + j]; }); });
    softmax = Tabulate(x.size(), [&](size_t i) { return powers[i] / sum[i / columns]; });
  }

  Numbers max;
  Numbers powers;
  Numbers sum;
  Numbers softmax;
};

template <typename T>
Numbers Statistic(const LocalTensor<T>& tensor, uint32_t rows) {
  return Cropped(Out(tensor, rows * 32 / sizeof(T)), 32 / sizeof(T), 1);
}

template <typename T>
LocalTensor<T> StatisticFor(uint32_t rows) {
  return Ub<T>(rows * 32 / sizeof(T));
}

template <typename T, bool kBasicBlock>
void CheckSoftMax(uint32_t rows, uint32_t pitch, uint32_t columns) {
  SCOPED_TRACE(testing::Message() << rows << "x" << columns << " of " << sizeof(T));
  const std::vector<T> x = Uniform<T>(rows * pitch, -4, 4);
  const ExpectedRows expected(Cropped(x, pitch, columns), columns);
  const ge::Shape dims = Dims({rows, pitch});
  const uint32_t bytes =
      (kBasicBlock ? AscendC::GetSoftMaxMaxTmpSize : AscendC::GetSoftMaxMinTmpSize)(dims, sizeof(T), false);
  SoftMaxTiling tiling;
  LogSoftMaxTiling log_tiling;
  AscendC::SoftMaxTilingFunc(dims, sizeof(T), bytes, tiling);
  AscendC::LogSoftMaxTilingFunc(dims, sizeof(T), bytes, log_tiling);
  RunClean([&] {
    const SoftMaxShapeInfo shape = {rows, pitch, rows, columns};
    const auto src = In(x);
    const auto y = Ub<T>(x.size());
    const auto sum = StatisticFor<T>(rows);
    const auto max = StatisticFor<T>(rows);
    const auto tmp = Ub<uint8_t>(bytes);
    const auto result = [&] { return Cropped(Out(y, x.size()), pitch, columns); };
    AscendC::SoftMax<T, false, kBasicBlock>(y, sum, max, src, tmp, tiling, shape);
    EXPECT_TRUE(Near(result(), expected.softmax, kFewRoundings<T>));
    EXPECT_TRUE(Near(Statistic(max, rows), expected.max, 0));
    EXPECT_TRUE(Near(Statistic(sum, rows), expected.sum, kFewRoundings<T>));
    AscendC::SimpleSoftMax<T>(y, sum, max, src, tmp, tiling, shape);
    EXPECT_TRUE(Near(result(), expected.softmax, 2 * kFewRoundings<T>));
    AscendC::LogSoftMax<T>(y, sum, max, src, tmp, log_tiling, shape);
    EXPECT_TRUE(Near(result(), Tabulate(rows * columns, [&](size_t i) { return std::log10(expected.softmax[i]); }),
                     kFewRoundings<T>));
    AscendC::SoftMax<T>(y, src, tiling, shape);
    EXPECT_TRUE(Near(result(), expected.softmax, kFewRoundings<T>));
  });
}

TEST(SoftMax, NormalisesRowsOfAnyLength) {
  for (const auto& [rows, pitch, columns] :
       {std::array{3U, 16U, 5U}, {11U, 208U, 200U}, {2U, 2064U, 2060U}, {300U, 16U, 16U}}) {
    CheckSoftMax<float, false>(rows, pitch, columns);
    CheckSoftMax<half, false>(rows, pitch, columns);
  }
  CheckSoftMax<float, true>(16, 256, 256);
  CheckSoftMax<half, true>(8, 1024, 1024);
}

TEST(SoftMax, TakesNz) {
  constexpr uint32_t kRows = 16;
  constexpr uint32_t kColumns = 48;
  const auto place = [](size_t i) { return i % kColumns / 16 * kRows * 16 + i / kColumns * 16 + i % 16; };
  const std::vector<float> nz = Uniform<float>(kRows * kColumns, -4, 4);
  const auto y = Evaluate<float>(nz.size(), [&](const LocalTensor<float>& dst) {
    AscendC::SoftMax<float, false, false, true>(dst, StatisticFor<float>(kRows), StatisticFor<float>(kRows), In(nz),
                                                SoftMaxTiling(), {kRows, kColumns, kRows, kColumns});
  });
  const ExpectedRows expected(Tabulate(nz.size(), [&](size_t i) { return nz[place(i)]; }), kColumns);
  EXPECT_TRUE(Near(Tabulate(nz.size(), [&](size_t i) { return y[place(i)]; }), expected.softmax, 1e-6));
}

// The manual's description, for rows of 512, whose eighths are runs of 64.
TEST(SoftmaxFlashV3, ShiftsEachEighthAndEachBlockByItsMean) {
  constexpr uint32_t kRows = 8;
  constexpr uint32_t kWidth = 512;
  constexpr uint32_t kCount = kRows * kWidth;
  constexpr double kGain = 3;  // 0.75 / (1 - 0.75)
  RunClean([&] {
    const auto y = Ub<half>(kCount);
    const auto sum = StatisticFor<float>(kRows), max = StatisticFor<float>(kRows), mean = StatisticFor<float>(kRows);
    const auto rescale = StatisticFor<half>(kRows);
    Numbers means(kRows), maxima(kRows), sums(kRows), factors(kRows), powers(kCount);
    for (const uint32_t step : {1, 2}) {
      const std::vector<half> halves = Uniform<half>(kCount, -2, 1 + step, step);
      const AscendC::SoftMaxParams params = {kRows, kWidth, kRows, kWidth, step, 8, 0.75};
      if (step == 1) {
        AscendC::SoftmaxFlashV3<half, float>(y, mean, sum, max, In(halves), rescale, mean, sum, max, {}, params);
      } else {
        AscendC::SoftmaxFlashV3<half, float, true>(y, mean, sum, max, In(halves), rescale, mean, sum, max, {}, params);
      }
      for (size_t row = 0; row < kRows; ++row) {
        const auto x = [&](size_t j) { return static_cast<double>(halves[row * kWidth + j]); };
        const double block_mean = SumOf(kWidth, x) / kWidth;
        const double all_mean = (block_mean + means[row] * (step - 1)) / step;
        const Numbers shifted = Tabulate(kWidth, [&](size_t j) {
          const double eighth_mean = SumOf(64, [&](size_t k) { return x(j / 64 * 64 + k); }) / 64;
          return x(j) - (block_mean - eighth_mean) * kGain + (block_mean - all_mean) * kGain;
        });
        const double max_before = step == 1 ? -INFINITY : maxima[row] + (means[row] - all_mean) * kGain;
        means[row] = all_mean;
        maxima[row] = std::max(max_before, std::ranges::max(shifted));
        factors[row] = std::exp(max_before - maxima[row]);
        sums[row] *= factors[row];
        for (size_t j = 0; j < kWidth; ++j) sums[row] += powers[row * kWidth + j] = std::exp(shifted[j] - maxima[row]);
      }
      EXPECT_TRUE(Near(Out(y, kCount), powers, kFewRoundings<half>));
      EXPECT_TRUE(Near(Statistic(mean, kRows), means, kFewRoundings<float>));
      EXPECT_TRUE(Near(Statistic(max, kRows), maxima, kFewRoundings<float>));
      EXPECT_TRUE(Near(Statistic(sum, kRows), sums, 2 * kFewRoundings<float>));
    }
    EXPECT_TRUE(Near(Statistic(rescale, kRows), factors, kFewRoundings<half>));
  });
}

// Each version takes two blocks of columns, and must end with the softmax of both.
TEST(SoftmaxFlash, JoinsBlocksOfColumns) {
  constexpr uint32_t kRows = 8;
  constexpr uint32_t kWidth = 512;
  constexpr uint32_t kCount = kRows * kWidth;
  const std::vector<half> x[] = {Uniform<half>(kCount, -2, 2), Uniform<half>(kCount, -2, 3, 2)};
  const ExpectedRows whole(
      Tabulate(2 * kCount,
               [&](size_t i) { return static_cast<double>(x[i / kWidth % 2][i / kWidth / 2 * kWidth + i % kWidth]); }),
      2 * kWidth);
  for (const int version : {1, 2, 3}) {
    RunClean([&] {
      const SoftMaxShapeInfo shape = {kRows, kWidth, kRows, kWidth};
      const LocalTensor<half> y[] = {Ub<half>(kCount), Ub<half>(kCount)};
      const auto sum = StatisticFor<float>(kRows);
      const auto max = StatisticFor<float>(kRows);
      const auto mean = StatisticFor<float>(kRows);
      const auto rescale = StatisticFor<half>(kRows);
      SoftMaxTiling tiling;
      if (version == 1) {
        AscendC::SoftMaxFlashTilingFunc(Dims({kRows, kWidth}), 2, 20000, tiling, true);
        AscendC::SoftmaxFlash<half>(y[0], sum, max, In(x[0]), rescale, sum, max, tiling, false, shape);
        AscendC::SoftmaxFlash<half>(y[1], sum, max, In(x[1]), rescale, sum, max, tiling, true, shape);
      } else if (version == 2) {
        tiling = AscendC::SoftMaxFlashV2TilingFunc(shape, 2, 4, 20000);
        AscendC::SoftmaxFlashV2<half>(y[0], sum, max, In(x[0]), rescale, sum, max, tiling, shape);
        AscendC::SoftmaxFlashV2<half, true>(y[1], sum, max, In(x[1]), rescale, sum, max, tiling, shape);
      } else {
        // With no gain, the shifts vanish.
        AscendC::SoftMaxFlashV3TilingFunc(Dims({kRows, kWidth}), 2, 4, 20000, tiling, true);
        AscendC::SoftmaxFlashV3<half, float>(y[0], mean, sum, max, In(x[0]), rescale, mean, sum, max, tiling,
                                             {kRows, kWidth, kRows, kWidth, 1, 8, 0});
        AscendC::SoftmaxFlashV3<half, float, true>(y[1], mean, sum, max, In(x[1]), rescale, mean, sum, max, tiling,
                                                   {kRows, kWidth, kRows, kWidth, 2, 8, 0});
        EXPECT_TRUE(Near(Statistic(mean, kRows),
                         Tabulate(kRows,
                                  [&](size_t row) {
                                    return SumOf(2 * kWidth,
                                                 [&](size_t j) {
                                                   return static_cast<double>(x[j % 2][row * kWidth + j / 2]);
                                                 }) /
                                           (2 * kWidth);
                                  }),
                         1e-6));
      }
      EXPECT_TRUE(Near(Statistic(max, kRows), whole.max, 0)) << version;
      EXPECT_TRUE(Near(Statistic(sum, kRows), whole.sum, 1e-6)) << version;
      const Numbers blocks[] = {Doubles(Out(y[0], kCount)), Doubles(Out(y[1], kCount))};
      const Numbers factors = Statistic(rescale, kRows);
      const Numbers powers = Tabulate(2 * kCount, [&](size_t i) {
        const size_t row = i / kWidth / 2;
        const size_t block = i / kWidth % 2;
        return blocks[block][row * kWidth + i % kWidth] * (block == 0 ? factors[row] : 1) *
               (version == 1 ? whole.sum[row] : 1);
      });
      EXPECT_TRUE(Near(powers, whole.powers, 2 * kFewRoundings<half>)) << version;
    });
  }
}

TEST(SoftmaxGrad, SubtractsTheWeightedSum) {
  constexpr uint32_t kRows = 5;
  constexpr uint32_t kWidth = 136;
  const std::vector<float> y = Uniform<float>(kRows * kWidth, 0, 0.02);
  const std::vector<float> dy = Uniform<float>(y.size(), -1, 1, 2);
  const Numbers sums = Tabulate(kRows, [&](size_t row) {
    return SumOf(kWidth, [&](size_t j) { return double{y[row * kWidth + j]} * dy[row * kWidth + j]; });
  });
  const uint32_t bytes = AscendC::GetSoftMaxGradMinTmpSize(Dims({kRows, kWidth}), 4, false, false);
  SoftMaxTiling tiling;
  AscendC::SoftMaxGradTilingFunc(Dims({kRows, kWidth}), 4, bytes, tiling);
  RunClean([&] {
    const SoftMaxShapeInfo shape = {kRows, kWidth, kRows, kWidth};
    const auto dx = Ub<float>(y.size());
    AscendC::SoftmaxGrad(dx, In(dy), In(y), Ub<uint8_t>(bytes), tiling, false, shape);
    EXPECT_TRUE(
        Near(Out(dx, y.size()), Tabulate(y.size(), [&](size_t i) { return (dy[i] - sums[i / kWidth]) * y[i]; }), 1e-8));
    AscendC::SoftmaxGradFront(dx, In(dy), In(y), tiling, shape);
    EXPECT_TRUE(Near(Statistic(dx, kRows), sums, 1e-7));
  });
}

TEST(AdjustSoftMaxRes, FillsTheRowsWithThatMaximum) {
  RunClean([] {
    const auto y = In(std::vector<float>(16, 1));
    const auto max = In(Iota<float>(16));
    EXPECT_FALSE(AscendC::AdjustSoftMaxRes(y, max, BitsOf(3.0F), 0.0F, {2, 8, 2, 8}));
    EXPECT_TRUE(AscendC::AdjustSoftMaxRes(y, max, BitsOf(8.0F), 0.0F, {2, 8, 2, 8}));
    EXPECT_TRUE(Near(Out(y, 16), Tabulate(16, [](size_t i) { return i < 8 ? 1 : 0; }), 0));
  });
}

TEST(SoftMax, ReproducesARecordingFromAnAscend310B) {
  SKIP_WITHOUT_SHARED();
  const auto read = [](const char* name, size_t count) {
    std::vector<float> values(count);
    std::ifstream(SharedDir() / "data/device/softmax-fp32-310b" / name, std::ios::binary)
        .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(count * sizeof(float)));
    return values;
  };
  constexpr uint32_t kRows = 64;
  constexpr uint32_t kCount = kRows * 256;
  RunClean([&] {
    const auto y = In(read("input_x.bin", kCount));
    const auto sum = StatisticFor<float>(kRows);
    const auto max = StatisticFor<float>(kRows);
    AscendC::SoftMax<float>(y, sum, max, y, SoftMaxTiling(), {kRows, 256, kRows, 256});
    const auto differences = [&](const char* name, const LocalTensor<float>& tensor, size_t count) {
      const std::vector<float> recorded = read(name, count);
      const std::vector<float> ours = Out(tensor, count);
      size_t different = 0;
      for (size_t i = 0; i < count; ++i) different += BitsOf(ours[i]) != BitsOf(recorded[i]) ? 1 : 0;
      return different;
    };
    EXPECT_EQ(differences("device_max.bin", max, kRows * 8), 0U);
    EXPECT_EQ(differences("device_sum.bin", sum, kRows * 8), 0U);
    EXPECT_EQ(differences("device_out.bin", y, kCount), 0U);
  });
}

}  // namespace
}  // namespace ascsim::test
