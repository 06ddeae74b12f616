// Sort with a SortConfig and TopK, against orders that come from comparing numbers.
#include <numeric>

#include "host/op/host_call.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.
using testing::ElementsAre;
using testing::IsEmpty;

constexpr SortConfig kRadixDown = {SortType::RADIX_SORT, true};
constexpr SortConfig kMergeUp = {SortType::MERGE_SORT, false};
constexpr SortConfig kMergeDown = {SortType::MERGE_SORT, true};
constexpr TopKConfig kSelectSorted = {TopKAlgo::RADIX_SELECT, TopKOrder::UNSET, true};
constexpr TopKConfig kSelectSmallest = {TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST, true};
constexpr TopKConfig kSelectUnsorted = {TopKAlgo::RADIX_SELECT, TopKOrder::UNSET, false};

// With many ties, and neither zeros nor NaNs among floats.
template <typename T>
std::vector<T> Scores(size_t count) {
  if constexpr (std::is_integral_v<T>) return Trial(1).Mixed<T>(count);
  std::mt19937 random(1);
  std::vector<T> scores(count);
  for (T& score : scores) score = static_cast<T>(static_cast<float>(random() % 200) - 99.5F);
  return scores;
}

template <typename T>
std::vector<uint32_t> Ranking(const T* scores, size_t count, bool is_descending) {
  using Number = std::conditional_t<std::is_integral_v<T>, T, float>;
  std::vector<uint32_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(), [&](uint32_t a, uint32_t b) {
    return static_cast<Number>(scores[is_descending ? b : a]) < static_cast<Number>(scores[is_descending ? a : b]);
  });
  return places;
}

template <typename T>
bool HoldsInOrder(const T* results, const T* source, const std::vector<uint32_t>& places) {
  return std::ranges::all_of(places, [&](uint32_t place) { return BitsOf(*results++) == BitsOf(source[place]); });
}

template <typename T, const SortConfig& kConfig, typename Index>
void CheckSort(uint32_t count) {
  const auto x = Scores<T>(count);
  const auto labels = Trial(2).Mixed<Index>(count);
  const auto expected = Ranking(x.data(), count, kConfig.isDescend);
  const auto findings = FindingsOn950([&] {
    const auto dst = Ub<T>(count * 8 / sizeof(T));
    const auto places = Ub<uint32_t>(count);
    const auto moved = Ub<Index>(count);
    Sort<T, false, kConfig>(dst, In(x), count);
    EXPECT_TRUE(HoldsInOrder(Out(dst, count).data(), x.data(), expected));
    Sort<T, false, kConfig>(dst, places, In(x), count);
    EXPECT_EQ(Out(places, count), expected);
    Sort<T, Index, true, kConfig>(dst, moved, In(x), In(labels), count);
    EXPECT_TRUE(HoldsInOrder(Out(dst, count).data(), x.data(), expected));
    EXPECT_TRUE(HoldsInOrder(Out(moved, count).data(), labels.data(), expected));
  });
  EXPECT_THAT(findings, IsEmpty());
}

TEST(SortOn950, ByRadixIsStableInEachType) {
  ForEachType<ASCSIM_NUMBERS>([]<typename T>(T) {
    CheckSort<T, DEFAULT_SORT_CONFIG, int32_t>(1001);
    CheckSort<T, kRadixDown, int64_t>(77);
  });
}

TEST(SortOn950, ByMergingIsStable) {
  CheckSort<half, kMergeUp, uint32_t>(160);
  CheckSort<half, kMergeDown, uint32_t>(32);
  CheckSort<float, kMergeUp, uint32_t>(672);
  CheckSort<float, kMergeDown, uint32_t>(64);
}

TEST(SortOn950, ByRadixOrdersZerosAndNansByTheirSigns) {
  const auto y = ResultsOn950<uint16_t>(6, [](const LocalTensor<uint16_t>& dst) {
    Sort(dst.ReinterpretCast<half>(), In<uint16_t>({0x7E00, 0, 0x8000, 0xFE00, 0x7C00, 0xFC00}).ReinterpretCast<half>(),
         6);
  });
  EXPECT_THAT(y, ElementsAre(0xFE00, 0xFC00, 0x8000, 0, 0x7C00, 0x7E00));
}

TEST(SortOn950, MergingUpwardsNegatesTheSourceAndNeedsRoomForRecords) {
  const auto findings = [](uint32_t room) {
    return FindingsOn950([&] {
      const auto src = In(Iota<float>(32, 1));
      Sort<float, false, kMergeUp>(Ub<float>(room), src, 32);
      EXPECT_THAT(Out(src, 2), ElementsAre(-1, -2));
    });
  };
  EXPECT_THAT(findings(64), IsEmpty());
  EXPECT_THAT(findings(56), ElementsAre(HasCode(Code::kOutOfBounds)));
}

TEST(SortOn950, NeedsTheBufferThatTheHostNames) {
  uint32_t bytes = 0;
  GetSortMaxMinTmpSize(ge::Shape({100}), ge::DT_FLOAT, ge::DT_UINT32, false, {SortType::RADIX_SORT, false, false, true},
                       bytes, bytes);
  EXPECT_EQ(bytes, 512 + 128 * 15);
  const auto findings = [](uint32_t room) {
    return FindingsOn950(
        [&] { Sort(Ub<float>(100), Ub<uint32_t>(100), In(Scores<float>(100)), Ub<uint8_t>(room), 100); });
  };
  EXPECT_THAT(findings(bytes), IsEmpty());
  EXPECT_THAT(findings(bytes - 32), ElementsAre(HasCode(Code::kBadArgument)));
}

template <typename T, TopKMode kMode, const TopKConfig& kConfig>
void CheckTopK(const TopKInfo& shape, uint32_t k, bool is_largest) {
  const bool is_small = kMode == TopKMode::TOPK_NSMALL;
  const auto pitch = [&](size_t block) { return is_small ? k : (k + block - 1) / block * block; };
  const size_t count = size_t{1} * shape.outter * shape.inner;
  const auto x = Scores<T>(count);
  const auto labels = Trial(2).Mixed<int32_t>(count);
  const auto findings = FindingsOn950([&] {
    const auto values = In(std::vector<T>(count));
    const auto places = In(std::vector<int32_t>(count));
    const auto moved = In(std::vector<int32_t>(count));
    TopK<T, false, false, false, kMode, kConfig>(values, places, In(x), {}, {}, k, {}, shape, is_largest);
    TopK<T, true, false, true, kMode, kConfig>(values, moved, In(x), In(labels), {}, k, {}, shape, is_largest);
    for (int32_t row = 0; row < shape.outter; ++row) {
      const T* scores = &x[row * shape.inner];
      auto expected = Ranking(scores, shape.n, is_largest && kConfig.order != TopKOrder::SMALLEST);
      expected.resize(k);
      const size_t end = shape.outter * pitch(8);
      EXPECT_TRUE(HoldsInOrder(&Out(values, shape.outter * pitch(32 / sizeof(T)))[row * pitch(32 / sizeof(T))], scores,
                               expected));
      EXPECT_TRUE(HoldsInOrder(&Out(places, end)[row * pitch(8)], Iota<int32_t>(shape.n).data(), expected));
      EXPECT_TRUE(HoldsInOrder(&Out(moved, end)[row * pitch(8)], &labels[is_small ? row * shape.inner : 0], expected));
    }
  });
  EXPECT_THAT(findings, IsEmpty());
}

TEST(TopKOn950, SelectsByRadixInEachTypeAndSkipsThePadding) {
  ForEachType<ASCSIM_NUMBERS>([]<typename T>(T) {
    for (const uint32_t k : {1, 37, 300}) CheckTopK<T, TopKMode::TOPK_NORMAL, kSelectSorted>({2, 320, 300}, k, k != 1);
  });
  CheckTopK<int16_t, TopKMode::TOPK_NSMALL, kSelectSmallest>({3, 32, 29}, 5, true);
}

TEST(TopKOn950, Merges) {
  for (const bool is_largest : {false, true}) {
    CheckTopK<half, TopKMode::TOPK_NORMAL, defaultTopKConfig>({2, 160, 160}, 21, is_largest);
    CheckTopK<float, TopKMode::TOPK_NSMALL, defaultTopKConfig>({3, 32, 32}, 5, is_largest);
  }
}

TEST(TopKOn950, MarksFinishedRowsOnlyInTheNormalMode) {
  const auto y = ResultsOn950<int32_t>(9, [](const LocalTensor<int32_t>& dst) {
    const auto x = In(Iota<float>(32));
    const auto finished = In<uint8_t>({1}).ReinterpretCast<bool>();
    TopK<float, false, true>(Ub<float>(8), dst, x, {}, finished, 8, {}, {1, 32, 32});
    TopK<float, false, true, false, TopKMode::TOPK_NSMALL>(Ub<float>(8), dst[8], x, {}, finished, 1, {}, {1, 32, 32});
  });
  EXPECT_EQ(y[0], 32);
  EXPECT_EQ(y[8], 31);
}

TEST(TopKOn950, UnsortedHasThoseAboveTheBoundFirst) {
  const auto y = ResultsOn950<int32_t>(3, [](const LocalTensor<int32_t>& dst) {
    TopK<uint8_t, false, false, false, TopKMode::TOPK_NORMAL, kSelectUnsorted>(
        Ub<uint8_t>(32), dst, In<uint8_t>({5, 7, 1, 5, 9}), {}, {}, 3, {}, {1, 32, 5});
  });
  EXPECT_THAT(y, ElementsAre(1, 4, 0));
}

TEST(TopKOn950, HasItsOwnSizesOnTheHost) {
  op::HostCall on_950(FindSoc("Ascend950"));
  uint32_t bytes = 0;
  GetTopKMaxMinTmpSize(on_950.platform_ascendc, 32, 3, false, false, TopKMode::TOPK_NSMALL, false, 4, bytes, bytes);
  EXPECT_EQ(bytes, 3 * 32 * 12);
  TopkTiling tiling;
  TopKTilingFunc(on_950.platform_ascendc, 32, 3, 5, 4, false, TopKMode::TOPK_NSMALL, false, tiling);
  EXPECT_EQ(tiling.tmpLocalSize, 3 * 32 * 3);
  ASSERT_TRUE(GetTopKMaxMinTmpSize(64, 2, 5, false, false, TopKMode::TOPK_NORMAL, true, ge::DT_FLOAT, kSelectSorted,
                                   bytes, bytes));
  EXPECT_EQ(bytes, 3 * 256 + 512 + 512 + 32 * 15);
}

}  // namespace
}  // namespace ascsim::test
