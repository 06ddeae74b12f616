// The Ascend950's data movement, against plain loops over indices.
#define ASCSIM_ARCH 3510  // A program of its own, as the headers for A2 refuse these calls.

#include <random>

#include "support/kernel.h"

namespace ascsim::test {
namespace {

using AscendC::DataCopyExtParams;
using AscendC::DataCopyMVType;
using AscendC::PaddingMode;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::IsEmpty;

LaunchResult RunOn950(const std::function<void()>& kernel) {
  LaunchConfig config = Blocks(1);
  config.soc = FindSoc("Ascend950");
  return Launch(config, kernel);
}

constexpr AscendC::NdDmaConfig kNearest = {true};
constexpr AscendC::NdDmaConfig kOneOnTheLeft = {false, 1};

template <typename T, uint8_t kRank, const AscendC::NdDmaConfig& kConfig = AscendC::kDefaultNdDmaConfig>
std::vector<T> Gathered(const std::vector<T>& x, size_t count, const AscendC::NdDmaParams<T, kRank>& params) {
  const Gm<T> src(x);
  const Gm<T> dst(count);
  const LaunchResult result = RunOn950([&] {
    const auto local = Ub<T>(count);
    AscendC::NdDmaDci();
    AscendC::DataCopy<T, kRank, kConfig>(local, src.tensor(), params);
    Store(dst, local);
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  return dst.values();
}

TEST(MultiCopy, PadsWithAConstantOrTheNearestValue) {
  const AscendC::NdDmaParams<int16_t, 2> params = {{{1, 3}, {1, 5}, {2, 2}, {1, 1}, {2, 0}}, -7};
  const std::vector<int16_t> x = Iota<int16_t>(6, 1);
  EXPECT_THAT(Gathered(x, 15, params), ElementsAreArray({-7, -7, -7, -7, -7, -7, 1, 2, -7, -7, -7, 4, 5, -7, -7}));
  EXPECT_THAT((Gathered<int16_t, 2, kNearest>(x, 15, params)),
              ElementsAreArray({1, 1, 2, 2, 2, 1, 1, 2, 2, 2, 4, 4, 5, 5, 5}));
  EXPECT_THAT((Gathered<int16_t, 1, kOneOnTheLeft>(x, 4, {{{2}, {1}, {3}, {9}}, -7})), ElementsAre(-7, 1, 3, 5));
}

// The sizes go past the squares in which a transposition is done, and leave partial ones.
template <typename T>
void ExpectPermutations(std::mt19937& random) {
  for (int round = 0; round < 12; ++round) {
    AscendC::NdDmaParams<T, 5> params = {};
    auto& loops = params.loopInfo;
    uint32_t count = 1;
    for (size_t axis = 0; axis < 5; count *= loops.loopSize[axis++]) {
      loops.loopSize[axis] = axis < 2 ? 1 + random() % 45 : 1 + random() % 2;
      loops.loopDstStride[axis] = count;
    }
    std::array<size_t, 5> order = {1, 0, 2, 3, 4};
    if (round % 2 == 1) std::swap(order[random() % 5], order[random() % 5]);
    uint64_t stride = 1;
    for (const size_t axis : order) {
      loops.loopSrcStride[axis] = round % 3 == 2 && axis == order[1] ? 0 : stride;
      stride = stride * loops.loopSize[axis] + random() % 2;
    }
    std::vector<T> x(stride);
    std::ranges::generate(x, [&] { return static_cast<T>(random()); });
    std::vector<T> expected(count);
    for (uint32_t i = 0; i < count; ++i) {
      uint64_t from = 0;
      for (size_t axis = 0; axis < 5; ++axis) {
        from += i / loops.loopDstStride[axis] % loops.loopSize[axis] * loops.loopSrcStride[axis];
      }
      expected[i] = x[from];
    }
    EXPECT_EQ(Gathered(x, count, params), expected) << sizeof(T) << " bytes, round " << round;
  }
}

TEST(MultiCopy, PermutesSlicesAndBroadcasts) {
  std::mt19937 random(5);
  ExpectPermutations<uint8_t>(random);
  ExpectPermutations<uint16_t>(random);
  ExpectPermutations<uint32_t>(random);
  ExpectPermutations<uint64_t>(random);
}

TEST(CompactCopy, PacksBurstsAndRepeatsThemInLoopMode) {
  const Gm<int32_t> x(Iota<int32_t>(100));
  const Gm<int32_t> packed(16);
  const Gm<int32_t> spread(std::vector<int32_t>(16, 99), "z");
  const LaunchResult result = RunOn950([&] {
    const auto local = Ub<int32_t>(16);
    AscendC::SetLoopModePara({2, 1, 200, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
    AscendC::DataCopyPad<int32_t, PaddingMode::Compact>(local, x.tensor(), DataCopyExtParams(2, 12, 28, 0, 0),
                                                        {true, 0, 0, -1});
    AscendC::ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    Store(packed, local);
    AscendC::SetLoopModePara({1, 2, 0, 0, 32, 32}, DataCopyMVType::UB_TO_OUT);
    AscendC::DataCopyPad<int32_t, PaddingMode::Compact>(spread.tensor(), local, DataCopyExtParams(2, 8, 0, 4, 0));
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(spread.tensor()[7], local, DataCopyExtParams(1, 4, 0, 0, 0));
    AscendC::ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_THAT(packed.values(), ElementsAreArray({0, 1, 2, 10, 11, 12, -1, -1, 50, 51, 52, 60, 61, 62, -1, -1}));
  EXPECT_THAT(spread.values(), ElementsAreArray({0, 1, 99, 2, 10, 99, 99, 0, 50, 51, 99, 52, 60, 99, 99, 50}));
}

TEST(CompactCopy, LoopModeMustNotOutlastTheKernel) {
  const auto findings = [](DataCopyMVType reset) {
    return RunOn950([=] {
             AscendC::SetLoopModePara({2, 1, 32, 32}, DataCopyMVType::OUT_TO_UB);
             AscendC::ResetLoopModePara(reset);
           })
        .diagnostics;
  };
  EXPECT_THAT(findings(DataCopyMVType::OUT_TO_UB), IsEmpty());
  EXPECT_THAT(findings(DataCopyMVType::UB_TO_OUT), ElementsAre(HasCode(Code::kLeftoverState)));
}

TEST(MultiCopy, ReportsWhatTheDocumentsForbid) {
  const Gm<int64_t> x(Iota<int64_t>(64));
  const auto copy = [&](const AscendC::NdDmaParams<int64_t, 2>& params) {
    return [&x, params] { AscendC::DataCopy(Ub<int64_t>(64), x.tensor(), params); };
  };
  EXPECT_THAT(RunOn950(copy({{{1, 4}, {1, 4}, {4, 4}}, 0})).diagnostics, IsEmpty());
  EXPECT_THAT(RunKernel(copy({{{1, 4}, {1, 4}, {4, 4}}, 0})).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "needs the Ascend950")));
  EXPECT_THAT(RunOn950(copy({{{1, 4}, {1, 3}, {4, 4}}, 0})).diagnostics, ElementsAre(HasCode(Code::kOverlap)));
  EXPECT_THAT(RunOn950(copy({{{1, 4}, {1, 4}, {4, 4}}, 1})).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "only with the constant 0")));
  EXPECT_THAT(RunOn950(copy({{{1, 4}, {1, 4}, {1 << 20, 4}}, 0})).diagnostics,
              ElementsAre(IsFatal(Code::kBadArgument, "loopSize")));
  EXPECT_THAT(RunOn950([] {
                AscendC::SetLoopModePara({2, 1, 0, 40}, DataCopyMVType::OUT_TO_UB);
              }).diagnostics,
              testing::Contains(HasCode(Code::kMisaligned)));
}

}  // namespace
}  // namespace ascsim::test
