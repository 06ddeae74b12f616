// Copies between GM and UB, against the manual's descriptions written out.
#include "support/kernel.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Words = std::vector<int32_t>;

constexpr int32_t kUntouched = -1;

// What `copy` makes of 1024 untouched words in UB, from GM that holds 0, 1, 2 and so on.
Words Loaded(const std::function<void(const LocalTensor<int32_t>&, const GlobalTensor<int32_t>&)>& copy) {
  const Gm<int32_t> source(Iota<int32_t>(1024));
  const Gm<int32_t> result(Words(1024, kUntouched));
  const LaunchResult run = RunKernel([&] {
    const auto local = Load(result);
    copy(local, source.tensor());
    Store(result, local);
  });
  EXPECT_THAT(run.diagnostics, IsEmpty());
  return result.values();
}

// The same from UB to GM.
Words Stored(const std::function<void(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&)>& copy,
             size_t count = 1024) {
  const Gm<int32_t> source(Iota<int32_t>(1024));
  const Gm<int32_t> result(Words(count, kUntouched));
  EXPECT_THAT(RunKernel([&] { copy(result.tensor(), Load(source)); }).diagnostics, IsEmpty());
  return result.values();
}

struct CopiedRun {
  int to;
  int from;
  int count;
};

Words WithRuns(std::initializer_list<CopiedRun> runs) {
  Words words(1024, kUntouched);
  for (const CopiedRun& run : runs) {
    for (int i = 0; i < run.count; ++i) words[run.to + i] = run.from + i;
  }
  return words;
}

TEST(DataCopy, LengthsAndGapsCountBlocksOnEveryPath) {
  const DataCopyParams params(3, 2, 1, 4);
  const Words expected = WithRuns({{0, 0, 16}, {48, 24, 16}, {96, 48, 16}});
  EXPECT_EQ(Loaded([&](auto& dst, auto& src) { DataCopy(dst, src, params); }), expected);
  EXPECT_EQ(Stored([&](auto& dst, auto& src) { DataCopy(dst, src, params); }), expected);
  EXPECT_EQ(Loaded([&](auto& dst, auto& src) {
              const auto between = Ub<int32_t>(64);
              DataCopy(between, src, 64);
              PipeBarrier<PIPE_ALL>();
              DataCopy(dst, between, params);
            }),
            expected);
}

TEST(DataCopy, ACountRoundsDownToBlocksWithAWarning) {
  const Gm<int32_t> source(Iota<int32_t>(16));
  const Gm<int32_t> result(Words(1024, kUntouched));
  const LaunchResult run = RunKernel([&] { DataCopy(result.tensor()[3], Load(source), 15); });
  EXPECT_THAT(run.diagnostics, ElementsAre(HasCode(Code::kMisaligned)));
  EXPECT_EQ(result.values(), WithRuns({{3, 0, 8}}));
}

TEST(DataCopyPad, PadsEachBurstToABlock) {
  Words expected = WithRuns({{2, 1, 7}, {26, 11, 7}});
  for (const int i : {0, 1, 9, 10, 11, 12, 13, 14, 15}) expected[i] = expected[24 + i] = 77;
  EXPECT_EQ(Loaded([](auto& dst, auto& src) {
              DataCopyPad(dst, src[1], DataCopyExtParams(2, 28, 12, 1, 0), {true, 2, 1, 77});
            }),
            expected);
  EXPECT_EQ(Loaded([](auto& dst, auto& src) {
              SetPadValue(77);
              DataCopyPad(dst, src[1], DataCopyParams(2, 28, 12, 1), {false, 2, 1, 0});
            }),
            expected);
}

TEST(DataCopyPad, WithoutPaddingRepeatsTheFirstElement) {
  Words expected = WithRuns({{0, 5, 3}});
  std::fill_n(&expected[3], 5, 5);
  EXPECT_EQ(Loaded([](auto& dst, auto& src) { DataCopyPad(dst, src[5], DataCopyExtParams(1, 12, 0, 0, 0), {}); }),
            expected);
}

TEST(DataCopyPad, StoresExactBytes) {
  EXPECT_EQ(Stored([](auto& dst, auto& src) { DataCopyPad(dst[1], src, DataCopyExtParams(2, 36, 1, 8, 0)); }),
            WithRuns({{1, 0, 9}, {12, 24, 9}}));
}

TEST(DataCopy, SlicesAreTheManualsExample) {
  const SliceInfo sparse[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
  const SliceInfo dense[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
  EXPECT_EQ(Loaded([&](auto& dst, auto& src) { DataCopy(dst, src, dense, sparse, 2); }),
            WithRuns({{0, 16, 24}, {24, 47, 24}, {48, 190, 24}, {72, 221, 24}}));
  EXPECT_EQ(Stored([&](auto& dst, auto& src) { DataCopy(dst, src, sparse, dense, 2); }),
            WithRuns({{16, 0, 24}, {47, 24, 24}, {190, 48, 24}, {221, 72, 24}}));
}

TEST(DataCopy, NzToNdIsTheManualsExample) {
  Words expected(1024, kUntouched);
  for (int i = 0; i < 2 * 4 * 32; ++i) {
    const int matrix = i / 128;
    const int row = i / 32 % 4;
    const int column = i % 32;
    expected[matrix * 40 + row * 144 + column] = matrix * 256 + column / 16 * 64 + row * 16 + column % 16;
  }
  EXPECT_EQ(Stored([](auto& dst, auto& src) { DataCopy(dst, src, Nz2NdParamsFull(2, 4, 32, 1, 4, 144, 40)); }),
            expected);
}

TEST(FillingGm, WritesExactlyTheCount) {
  Words expected(6000, kUntouched);
  std::fill_n(&expected[3], 5001, 9);
  EXPECT_EQ(Stored([](auto& dst, auto&) { InitOutput(dst[3], 5001, 9); }, 6000), expected);
  EXPECT_EQ(Stored([](auto& dst, auto&) { InitGlobalMemory(dst[3], 5001, 9); }, 6000), expected);
}

TEST(FillingGm, NeedsSpareUb) {
  const Gm<float> y(8);
  const LaunchResult run = RunKernel([&] {
    Ub<uint8_t>(TOTAL_UB_SIZE);
    Fill(y.tensor(), 8, 0);
  });
  EXPECT_THAT(run.diagnostics, ElementsAre(IsFatal(Code::kOutOfMemory, "spare UB")));
}

template <typename T>
void CheckAtomics() {
  const Gm<T> sums(std::vector<T>(32, 1));
  const Gm<T> maxima(std::vector<T>(32, 2));
  const Gm<T> minima(std::vector<T>(32, 2));
  const Gm<T> x(Iota<T>(36));
  const LaunchResult run = Launch(Blocks(4), [&] {
    const auto values = Ub<T>(32);
    DataCopy(values, x.tensor()[GetBlockIdx()], 32);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<T>();
    DataCopyPad(sums.tensor(), values, DataCopyExtParams(1, 20 * sizeof(T), 0, 0, 0));
    SetAtomicMax<T>();
    DataCopy(maxima.tensor(), values, 32);
    SetAtomicMin<T>();
    DataCopy(minima.tensor(), values, 32);
    DisableDmaAtomic();
  });
  EXPECT_THAT(run.diagnostics, IsEmpty());
  for (int i = 0; i < 32; ++i) {
    EXPECT_EQ(static_cast<float>(sums.values()[i]), i < 20 ? 4 * i + 7 : 1);
    EXPECT_EQ(static_cast<float>(maxima.values()[i]), i + 3);
    EXPECT_EQ(static_cast<float>(minima.values()[i]), std::min(i, 2));
  }
}

TEST(AtomicCopies, CombineTheValuesOfAllCores) {
  CheckAtomics<int8_t>();
  CheckAtomics<int32_t>();
  CheckAtomics<bfloat16_t>();
  CheckAtomics<float>();
}

}  // namespace
}  // namespace ascsim::test
