// Moving and sorting. A source counts up from 1, so each result tells where it came from, and 0 is padding.
#include "library/high_level/testing.h"

namespace ascsim::test {
namespace {

template <typename T>
void CheckBroadcast(uint32_t rows, uint32_t columns) {
  const uint32_t shape[] = {rows, columns};
  const auto check = [&](uint32_t src_rows, uint32_t src_columns) {
    const uint32_t src_shape[] = {src_rows, src_columns};
    TmpSizes sizes;
    AscendC::GetBroadCastMaxMinTmpSize(Chip(), Dims({src_rows, src_columns}), Dims({rows, columns}), sizeof(T), false,
                                       sizes.most, sizes.least);
    const auto y = Evaluate<T>(rows * columns, [&](const LocalTensor<T>& dst) {
      const auto x = In(Iota<T>(src_rows * src_columns, 1));
      (src_columns == 1 ? AscendC::Broadcast<T, 2, 1> : AscendC::BroadCast<T, 2, 0>)(dst, x, shape, src_shape,
                                                                                     sizes.Least(), Site::Here());
    });
    EXPECT_TRUE(Near(
        y, Tabulate(y.size(), [&](size_t i) { return 1 + i / columns % src_rows * src_columns + i % src_columns; }),
        0));
  };
  check(rows, 1);
  check(1, 1);
  if (columns % 16 == 0) check(1, columns);
}

TEST(Broadcast, RepeatsARowAColumnOrOneElement) {
  CheckBroadcast<float>(5, 16);
  CheckBroadcast<half>(300, 13);
  CheckBroadcast<int8_t>(7, 48);
}

TEST(Broadcast, WorksInSpareUb) {
  const uint32_t shape[] = {2, 8};
  const uint32_t src_shape[] = {2, 1};
  const auto y = Evaluate<float>(
      16, [&](const auto& dst) { AscendC::Broadcast<float, 2, 1>(dst, In(Iota<float>(2)), shape, src_shape); });
  EXPECT_TRUE(Near(y, Tabulate(16, [](size_t i) { return i / 8; }), 0));
}

TEST(Pad, PadsAndUnpadsRows) {
  const auto pad = [](uint32_t width, uint32_t original, AscendC::PadParams params) {
    TmpSizes sizes;
    PadTiling tiling;
    AscendC::GetPadMaxMinTmpSize(Dims({8, width}), 4, sizes.most, sizes.least);
    AscendC::PadTilingFunc(Dims({8, width}), Dims({8, original}), sizes.least, 4, tiling);
    return Evaluate<float>(
        128, [&](const auto& dst) { AscendC::Pad(dst, In(Iota<float>(8 * width, 1)), params, sizes.Least(), tiling); });
  };
  EXPECT_TRUE(Near(pad(16, 13, {0, 3, 0}), Tabulate(128, [](size_t i) { return i % 16 < 13 ? i + 1 : 0; }), 0));
  EXPECT_TRUE(Near(pad(13, 13, {1, 2, 0}),
                   Tabulate(128, [](size_t i) { return i % 16 >= 1 && i % 16 < 14 ? i / 16 * 13 + i % 16 : 0; }), 0));
  UnPadTiling tiling;
  AscendC::UnPadTilingFunc(Dims({3, 16}), 0, 4, tiling);
  EXPECT_TRUE(Near(Evaluate<float>(39,
                                   [&](const auto& dst) {
                                     AscendC::UnPad(dst, In(Iota<float>(48, 1)), {0, 3}, tiling);
                                   }),
                   Cropped(Iota<float>(48, 1), 16, 13), 0));
}

constexpr AscendC::TransDataConfig kToBlocks = {AscendC::DataFormat::NCDHW, AscendC::DataFormat::NDC1HWC0};
constexpr AscendC::TransDataConfig kFromBlocks = {AscendC::DataFormat::NDC1HWC0, AscendC::DataFormat::NCDHW};
constexpr AscendC::TransDataConfig kToFractals = {AscendC::DataFormat::NCDHW, AscendC::DataFormat::FRACTAL_Z_3D};
constexpr AscendC::TransDataConfig kFromFractals = {AscendC::DataFormat::FRACTAL_Z_3D, AscendC::DataFormat::NCDHW};

// N = 3, C = 20, D = 2 and H * W = 16.
template <const AscendC::TransDataConfig& kTo, const AscendC::TransDataConfig& kFrom>
void CheckTransData(size_t size, const std::function<size_t(size_t n, size_t c, size_t d, size_t hw)>& place) {
  const auto x = Iota<int16_t>(3 * 20 * 2 * 16, 1);
  Numbers expected(size);
  for (size_t i = 0; i < x.size(); ++i) expected[place(i / 640, i / 32 % 20, i / 16 % 2, i % 16)] = x[i];
  const auto layout = AscendC::MakeLayout(AscendC::MakeShape(3, 20, 2, 4, 4), AscendC::MakeStride(0, 0, 0, 0, 0));
  const AscendC::TransDataParams<decltype(layout), decltype(layout)> params = {layout, layout};
  TmpSizes sizes;
  ASSERT_TRUE(AscendC::GetTransDataMaxMinTmpSize(Chip(), Dims({3, 20, 2, 4, 4}), {}, ge::DT_INT16, kTo, sizes.most,
                                                 sizes.least));
  const auto y =
      Evaluate<int16_t>(size, [&](const auto& dst) { AscendC::TransData<kTo>(dst, In(x), sizes.Least(), params); });
  EXPECT_TRUE(Near(y, expected, 0));
  EXPECT_EQ(Evaluate<int16_t>(x.size(), [&](const auto& dst) { AscendC::TransData<kFrom>(dst, In(y), params); }), x);
}

TEST(TransData, GoesToBothBlockedFormatsAndBack) {
  CheckTransData<kToBlocks, kFromBlocks>(3 * 2 * 2 * 16 * 16, [](size_t n, size_t c, size_t d, size_t hw) {
    return (((n * 2 + d) * 2 + c / 16) * 16 + hw) * 16 + c % 16;
  });
  CheckTransData<kToFractals, kFromFractals>(2 * 2 * 16 * 16 * 16, [](size_t n, size_t c, size_t d, size_t hw) {
    return (((d * 2 + c / 16) * 16 + hw) * 16 + n) * 16 + c % 16;
  });
}

// Two batches of 3 heads, 32 positions and 32 numbers. Each lambda tells where (b, n, s, d) lies.
TEST(Transpose, SwapsSplitsAndJoinsHeads) {
  using enum AscendC::TransposeType;
  using Place = size_t (*)(size_t, size_t, size_t, size_t);
  const Place split_nd = [](size_t b, size_t n, size_t s, size_t d) { return ((b * 3 + n) * 32 + s) * 32 + d; };
  const Place split_nz = [](size_t b, size_t n, size_t s, size_t d) {
    return (((b * 3 + n) * 2 + d / 16) * 32 + s) * 16 + d % 16;
  };
  const Place joined_nd = [](size_t b, size_t n, size_t s, size_t d) { return ((b * 32 + s) * 3 + n) * 32 + d; };
  const Place swapped_nz = [](size_t b, size_t n, size_t s, size_t d) {
    return (((b * 32 + s) * 2 + d / 16) * 3 + n) * 16 + d % 16;
  };
  struct Case {
    AscendC::TransposeType type;
    Place from;
    Place to;
  };
  // With whole strips of 16, joined heads in NZ lie where split ones do.
  for (const Case& row : {Case{TRANSPOSE_NZ2ND_0213, split_nz, joined_nd},
                          {TRANSPOSE_NZ2NZ_0213, split_nz, swapped_nz},
                          {TRANSPOSE_NZ2NZ_012_WITH_N, split_nz, split_nz},
                          {TRANSPOSE_NZ2ND_012_WITH_N, split_nz, split_nd},
                          {TRANSPOSE_NZ2ND_012_WITHOUT_N, split_nz, joined_nd},
                          {TRANSPOSE_NZ2NZ_012_WITHOUT_N, split_nz, split_nz}}) {
    const auto x = Iota<int16_t>(2 * 3 * 32 * 32, 1);
    Numbers expected(x.size());
    for (size_t i = 0; i < x.size(); ++i) {
      expected[row.to(i / 3072, i / 1024 % 3, i / 32 % 32, i % 32)] =
          x[row.from(i / 3072, i / 1024 % 3, i / 32 % 32, i % 32)];
    }
    TmpSizes sizes;
    ConfusionTransposeTiling tiling;
    AscendC::GetTransposeMaxMinTmpSize(Dims({2, 3, 32, 32}), 2, static_cast<uint32_t>(row.type), sizes.most,
                                       sizes.least);
    AscendC::GetTransposeTilingInfo(Dims({2, 3, 32, 32}), sizes.least, 2, static_cast<uint32_t>(row.type), tiling);
    EXPECT_TRUE(
        Near(Evaluate<int16_t>(
                 x.size(), [&](const auto& dst) { AscendC::Transpose(dst, In(x), sizes.Least(), row.type, tiling); }),
             expected, 0))
        << static_cast<int>(row.type);
  }
  ConfusionTransposeTiling tiling;
  AscendC::GetConfusionTransposeOnlyTilingInfo(Dims({16, 24}), 0, 4, tiling);
  EXPECT_TRUE(Near(Evaluate<float>(384,
                                   [&](const auto& dst) {
                                     AscendC::ConfusionTranspose(dst, In(Iota<float>(384)), TRANSPOSE_ND2ND_ONLY,
                                                                 tiling);
                                   }),
                   Tabulate(384, [](size_t i) { return i % 16 * 24 + i / 16; }), 0));
}

// With many ties, so that the order of equal scores shows.
template <typename T>
std::vector<T> Scores(size_t count) {
  const std::vector<int> values = Uniform<int>(count, 1, 50);
  return {values.begin(), values.end()};
}

template <typename T>
std::vector<uint32_t> StableOrder(const T* scores, size_t count, bool descending) {
  std::vector<uint32_t> order = Iota<uint32_t>(count);
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return descending ? scores[a] > scores[b] : scores[a] < scores[b]; });
  return order;
}

template <typename T>
void CheckSort(int32_t repeats) {
  const uint32_t count = 32 * repeats;
  const std::vector<T> x = Scores<T>(count);
  const std::vector<uint32_t> order = StableOrder(x.data(), count, true);
  RunClean([&] {
    const auto scores = In(x);
    const auto indices = In(Iota<uint32_t>(2 * count));  // Extract of halves writes twice as many.
    const auto sorted = Ub<T>(AscendC::GetSortLen<T>(count));
    const auto tmp = Ub<T>(AscendC::GetSortTmpSize(Chip(), count, sizeof(T)) / sizeof(T));
    LocalTensor<T> joined;
    AscendC::Concat(joined, scores, tmp, repeats);
    AscendC::Sort<T, true>(sorted, joined, indices, tmp, repeats);
    AscendC::Extract(scores, indices, sorted, repeats);
    EXPECT_EQ(Out(indices, count), order);
    EXPECT_TRUE(
        Near(Out(scores, count), Tabulate(count, [&](size_t i) { return static_cast<double>(x[order[i]]); }), 0));
  });
}

TEST(Sort, IsStableAndDescending) {
  for (const int repeats : {1, 3, 5, 22, 130}) {
    CheckSort<float>(repeats);
    CheckSort<half>(repeats);
  }
}

TEST(Sort, MergeTellsHowManyItTook) {
  RunClean([] {
    const auto first = In<float>({9, 0, 8, 0, 1, 0, 0, 0});
    const auto second = In<float>({7, 0, 6, 0, 0, 0, 0, 0});
    const uint16_t lengths[] = {3, 2, 0, 0};
    uint32_t taken[4] = {};
    AscendC::MrgSort<float, true>(Ub<float>(16), {first, second, first, first}, lengths, taken, 3, 1);
    EXPECT_THAT(taken, testing::ElementsAre(2, 2, 0, 0));
  });
}

template <typename T, AscendC::TopKMode kMode>
void CheckTopK(int32_t inner, int32_t n, bool is_largest) {
  constexpr int32_t kRows = 3;
  constexpr int32_t kK = 5;
  constexpr bool kDense = kMode == AscendC::TopKMode::TOPK_NSMALL;
  std::vector<T> x = Scores<T>(kRows * inner);
  // The caller pads each row with a score that cannot win.
  for (int32_t i = 0; i < kRows * inner; ++i) {
    if (i % inner >= n) x[i] = T(is_largest ? -INFINITY : INFINITY);
  }
  TmpSizes sizes;
  TopkTiling tiling;
  ASSERT_TRUE(AscendC::GetTopKMaxMinTmpSize(Chip(), inner, kRows, false, false, kMode, is_largest, sizeof(T),
                                            sizes.most, sizes.least));
  ASSERT_TRUE(AscendC::TopKTilingFunc(Chip(), inner, kRows, kK, sizeof(T), false, kMode, is_largest, tiling));
  const Numbers places =
      Tabulate(kRows * kK, [&](size_t i) { return StableOrder(&x[i / kK * inner], n, is_largest)[i % kK]; });
  RunClean([&] {
    const auto values = In(std::vector<T>(kRows * 16));
    const auto indices = In(std::vector<int32_t>(kRows * 8));
    const auto finished = In<uint8_t>({0, 0, 1}).template ReinterpretCast<bool>();
    AscendC::TopK<T, false, !kDense, false, kMode>(values, indices, In(x), {}, finished, sizes.Least(), kK, tiling,
                                                   {kRows, inner, n}, is_largest);
    const size_t value_pitch = kDense ? kK : 32 / sizeof(T);
    if (!kDense) {
      EXPECT_EQ(static_cast<float>(Out(values, kK + 1)[kK]), 0) << "the padding stays as it was";
    }
    const size_t index_pitch = kDense ? kK : 8;
    EXPECT_TRUE(Near(
        Cropped(Out(values, kRows * value_pitch), value_pitch, kK),
        Tabulate(kRows * kK,
                 [&](size_t i) { return static_cast<double>(x[i / kK * inner + static_cast<size_t>(places[i])]); }),
        0));
    EXPECT_TRUE(Near(Cropped(Out(indices, kRows * index_pitch), index_pitch, kK),
                     Tabulate(kRows * kK, [&](size_t i) { return !kDense && i / kK == 2 ? n : places[i]; }), 0));
  });
}

TEST(TopK, FindsTheLargestOrTheSmallest) {
  for (const bool is_largest : {true, false}) {
    CheckTopK<float, AscendC::TopKMode::TOPK_NORMAL>(224, 201, is_largest);
    CheckTopK<half, AscendC::TopKMode::TOPK_NORMAL>(64, 64, is_largest);
    CheckTopK<half, AscendC::TopKMode::TOPK_NSMALL>(32, 19, is_largest);
  }
}

}  // namespace
}  // namespace ascsim::test
