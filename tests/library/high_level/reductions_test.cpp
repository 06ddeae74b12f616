// Reductions, quantisation and filters. The numbers are small and whole where that makes every result exact.
#include "library/high_level/testing.h"

namespace ascsim::test {
namespace {

template <typename T>
std::vector<T> Whole(size_t count, int least, int most, uint32_t seed = 1) {
  const std::vector<int> values = Uniform<int>(count, 0, most - least + 1, seed);
  std::vector<T> converted;
  converted.reserve(count);
  for (const int value : values) converted.push_back(static_cast<T>(static_cast<float>(value + least)));
  return converted;
}

template <typename T>
struct AxisCase {
  using Call = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<uint8_t>&, const uint32_t*,
                        bool, Site);

  const char* name;
  Call of_rows;
  Call of_columns;
  decltype(&AscendC::GetReduceSumMaxMinTmpSize) sizes;
  double (*combine)(double, double);
  int least;
  int most;
};

#define AXIS(Name, T)                                                                                        \
#Name, AscendC::Name < T, AscendC::Pattern::Reduce::AR>, AscendC::Name < T, AscendC::Pattern::Reduce::RA>, \
      AscendC::Get##Name##MaxMinTmpSize

template <typename T>
void CheckAxes(const AxisCase<T>& row, ge::DataType type) {
  for (const std::array<uint32_t, 2> shape : {std::array{3U, 2U}, {7U, 70U}, {2U, 300U}, {260U, 9U}, {1U, 64U}}) {
    const uint32_t pitch = (shape[1] * sizeof(T) + 31) / 32 * 32 / sizeof(T);
    const std::vector<T> x = Whole<T>(shape[0] * pitch, row.least, row.most);
    const bool is_mean = std::string_view(row.name) == "ReduceMean";
    for (const bool of_rows : {true, false}) {
      const uint32_t length = shape[of_rows ? 1 : 0];
      const Numbers expected = Tabulate(shape[of_rows ? 0 : 1], [&](size_t i) {
        const auto element = [&](size_t j) { return static_cast<double>(x[of_rows ? i * pitch + j : j * pitch + i]); };
        double result = element(0);
        for (size_t j = 1; j < length; ++j) result = row.combine(result, element(j));
        return is_mean ? result / length : result;
      });
      TmpSizes sizes;
      row.sizes(Dims({shape[0], shape[1]}), type, of_rows ? AscendC::ReducePattern::AR : AscendC::ReducePattern::RA,
                true, false, sizes.most, sizes.least);
      const auto y = Evaluate<T>(expected.size(), [&](const LocalTensor<T>& dst) {
        (of_rows ? row.of_rows : row.of_columns)(dst, In(x), sizes.Least(), shape.data(), true, Site::Here());
      });
      EXPECT_TRUE(Near(y, expected, is_mean ? 2e-7 : 0))
          << row.name << " of " << shape[0] << "x" << shape[1] << of_rows;
    }
  }
}

TEST(Reduce, AlongEitherAxis) {
  const auto add = [](double a, double b) { return a + b; };
  const auto multiply = [](double a, double b) { return a * b; };
  for (const AxisCase<float>& row : {AxisCase<float>{AXIS(ReduceSum, float), add, -9, 9},
                                     {AXIS(ReduceMean, float), add, -9, 9},
                                     {AXIS(ReduceProd, float), multiply, -1, -1},
                                     {AXIS(ReduceProd, float), multiply, -2, 2},
                                     {AXIS(ReduceMax, float), fmax, -999, 999},
                                     {AXIS(ReduceMin, float), fmin, -999, 999},
                                     {AXIS(ReduceAny, float), fmax, 0, 1},
                                     {AXIS(ReduceAll, float), fmin, 0, 1}}) {
    CheckAxes(row, ge::DT_FLOAT);
  }
  CheckAxes<half>({AXIS(ReduceMax, half), fmax, -999, 999}, ge::DT_FLOAT16);
  CheckAxes<uint8_t>({AXIS(ReduceAny, uint8_t), fmax, 0, 1}, ge::DT_UINT8);
  CheckAxes<uint8_t>({AXIS(ReduceAll, uint8_t), fmin, 0, 1}, ge::DT_UINT8);
}

TEST(Reduce, SumAndMeanLeaveOutThePadding) {
  for (const uint32_t n : {5U, 128U, 300U}) {
    const uint32_t inner = (n + 15) / 16 * 16;
    const std::vector<half> x = Whole<half>(3 * inner, -3, 3);
    const Numbers sums = Tabulate(
        3, [&](size_t row) { return SumOf(n, [&](size_t j) { return static_cast<double>(x[row * inner + j]); }); });
    TmpSizes sizes;
    AscendC::GetSumMaxMinTmpSize(n, 2, false, sizes.most, sizes.least);
    EXPECT_TRUE(Near(Evaluate<half>(3,
                                    [&](const auto& dst) {
                                      AscendC::Sum(dst, In(x), sizes.Least(), {3, inner, n});
                                    }),
                     sums, 0));
    AscendC::GetMeanMaxMinTmpSize(n, 2, 4, false, sizes.most, sizes.least);
    EXPECT_TRUE(Near(Evaluate<half>(3,
                                    [&](const auto& dst) {
                                      AscendC::Mean<half, float>(dst, In(x), sizes.Least(), {3, inner, n});
                                    }),
                     Tabulate(3, [&](size_t row) { return sums[row] / n; }), kFewRoundings<half>));
  }
}

TEST(Reduce, XorSum) {
  const auto x = Whole<int16_t>(200, -100, 100);
  const auto y = Whole<int16_t>(200, -100, 100, 2);
  EXPECT_TRUE(Near(Evaluate<int16_t>(1, [&](const auto& dst) { AscendC::ReduceXorSum(dst, In(x), In(y), 200); }),
                   {SumOf(200, [&](size_t i) { return x[i] ^ y[i]; })}, 0));
}

constexpr AscendC::CumSumConfig kDownColumns = {false, false, true};

TEST(CumSum, RunsAlongEitherAxis) {
  const auto x = Whole<half>(5 * 32, -9, 9);
  TmpSizes sizes;
  AscendC::GetCumSumMaxMinTmpSize(Dims({5, 32}), 2, true, false, sizes.most, sizes.least);
  RunClean([&] {
    const auto y = Ub<half>(x.size());
    const auto last = Ub<half>(32);
    AscendC::CumSum(y, last, In(x), sizes.Least(), {5, 32});
    EXPECT_TRUE(Near(
        Out(y, x.size()),
        Tabulate(x.size(),
                 [&](size_t i) { return SumOf(i % 32 + 1, [&](size_t j) { return static_cast<double>(x[i - j]); }); }),
        0));
    AscendC::CumSum<half, kDownColumns>(y, last, In(x), {5, 32});
    const Numbers down = Tabulate(x.size(), [&](size_t i) {
      return SumOf(i / 32 + 1, [&](size_t j) { return static_cast<double>(x[i - 32 * j]); });
    });
    EXPECT_TRUE(Near(Out(y, x.size()), down, 0));
    EXPECT_TRUE(Near(Out(last, 32), {down.end() - 32, down.end()}, 0));
  });
}

TEST(Quantisation, RoundsToEvenAndSaturates) {
  const auto x = Whole<float>(128, -400, 400);
  const auto scales = Whole<float>(32, -2, 2, 2);
  const auto offsets = Whole<float>(32, -9, 9, 3);
  const auto to_byte = [](double value) { return std::clamp(std::nearbyint(value), -128.0, 127.0); };
  EXPECT_TRUE(Near(Evaluate<int8_t>(128, [&](const auto& dst) { AscendC::AscendQuant(dst, In(x), 0.5F, 3.0F, 128); }),
                   Tabulate(128, [&](size_t i) { return to_byte(x[i] / 2 + 3); }), 0));
  EXPECT_TRUE(
      Near(Evaluate<int8_t>(128, [&](const auto& dst) { AscendC::AscendQuant(dst, In(x), In(scales), In(offsets)); }),
           Tabulate(128, [&](size_t i) { return to_byte(x[i] * scales[i % 32] + offsets[i % 32]); }), 0));
}

TEST(Quantisation, DequantScalesEachColumn) {
  const auto x = Whole<int32_t>(64, -100, 100);
  const auto scales = Whole<float>(16, -2, 2, 2);
  const Numbers expected = Tabulate(64, [&](size_t i) { return x[i] * double{scales[i % 16]}; });
  std::vector<uint64_t> wide(16);
  std::transform(scales.begin(), scales.end(), wide.begin(), BitsOf<float>);
  TmpSizes sizes;
  AscendC::GetAscendDequantMaxMinTmpSize(Dims({4, 16}), 4, sizes.most, sizes.least);
  EXPECT_TRUE(Near(Evaluate<float>(64,
                                   [&](const auto& dst) {
                                     AscendC::AscendDequant(dst, In(x), In(scales), sizes.Least(), {4, 16, 16});
                                   }),
                   expected, 0));
  EXPECT_TRUE(
      Near(Evaluate<half>(64, [&](const auto& dst) { AscendC::AscendDequant(dst, In(x), In(wide)); }), expected, 0));
}

template <typename T>
void CheckAntiQuant() {
  const auto x = Whole<int8_t>(32 * 64, -50, 50);
  const auto offsets = Whole<T>(64, -9, 9, 2);
  const auto scales = Whole<T>(64, -2, 2, 3);
  const auto expected = [&](const std::function<size_t(size_t)>& channel) {
    return Tabulate(x.size(), [&](size_t i) {
      return (x[i] + static_cast<double>(offsets[channel(i)])) * static_cast<double>(scales[channel(i)]);
    });
  };
  EXPECT_TRUE(Near(Evaluate<T>(x.size(),
                               [&](const auto& dst) {
                                 AscendC::AscendAntiQuant<int8_t, T, false>(dst, In(x), In(offsets), In(scales), 32);
                               }),
                   expected([](size_t i) { return i % 64; }), 0));
  EXPECT_TRUE(Near(
      Evaluate<T>(x.size(),
                  [&](const auto& dst) {
                    AscendC::AscendAntiQuant<int8_t, T, true>(dst, In(x), In(offsets), In(scales), 64, {32, 2, 32, 2});
                  }),
      expected([](size_t i) { return i / 32; }), 0));
  EXPECT_TRUE(Near(Evaluate<T>(x.size(),
                               [&](const auto& dst) {
                                 AscendC::AscendAntiQuant<int8_t, T, false>(dst, In(x), offsets[0], scales[0], 32);
                               }),
                   expected([](size_t) { return 0; }), 0));
}

TEST(Quantisation, AntiQuantTakesChannelsGroupsOrOneNumber) {
  CheckAntiQuant<half>();
  CheckAntiQuant<bfloat16_t>();
}

TEST(Filters, DropOutTakesBytesOrBits) {
  const auto x = Whole<float>(4 * 32, 1, 99);
  const auto bytes = Whole<uint8_t>(4 * 64, 0, 1, 2);
  const auto bits = Whole<uint8_t>(32, 0, 255, 3);
  EXPECT_TRUE(
      Near(Evaluate<float>(
               128, [&](const auto& dst) { AscendC::DropOut(dst, In(x), In(bytes), 0.25F, DropOutShape(4, 32, 64)); }),
           Tabulate(128, [&](size_t i) { return 4.0 * x[i] * bytes[i / 32 * 64 + i % 32]; }), 0));
  EXPECT_TRUE(Near(Evaluate<float>(128,
                                   [&](const auto& dst) {
                                     AscendC::DropOut<float, false, 3>(dst, In(x), In(bits), 0.25F,
                                                                       DropOutShape(4, 32, 4));
                                   }),
                   Tabulate(128, [&](size_t i) { return 4.0 * x[i] * (bits[i / 8] >> i % 8 & 1); }), 0));
}

TEST(Filters, SelectPutsTheScalarOnEitherSide) {
  const auto x = Whole<half>(2 * 32, 1, 99);
  const auto mask = Whole<int32_t>(2 * 48, 0, 1, 2);
  const auto flag = [&](size_t i) { return mask[i / 32 * 48 + i % 32] != 0; };
  const uint32_t bytes = AscendC::GetSelectMinTmpSize(Dims({2, 32}), Dims({1}), 2, Dims({2, 48}), 4, true);
  EXPECT_TRUE(Near(Evaluate<half>(64,
                                  [&](const auto& dst) {
                                    AscendC::Select(dst, In(x), half(-1), In(mask), Ub<uint8_t>(bytes),
                                                    SelectShape(2, 32, 48));
                                  }),
                   Tabulate(64, [&](size_t i) { return flag(i) ? -1 : static_cast<double>(x[i]); }), 0));
  EXPECT_TRUE(Near(Evaluate<half>(64,
                                  [&](const auto& dst) {
                                    AscendC::SelectWithBytesMask(dst, half(-1), In(x), In(mask), Ub<uint8_t>(bytes),
                                                                 SelectShape(2, 32, 48));
                                  }),
                   Tabulate(64, [&](size_t i) { return flag(i) ? static_cast<double>(x[i]) : -1; }), 0));
}

}  // namespace
}  // namespace ascsim::test
