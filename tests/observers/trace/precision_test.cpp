// The order of `precision`, and its quick way through a matrix product.
#include "ascsim/inspect.h"
#include "support/cube.h"
#include "support/paths.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

TEST(PrecisionOfACase, PutsThePlantedLineOfAttentionFirst) {
  SKIP_WITHOUT_SHARED();
  for (const auto& [file, line] : {std::pair("fa3.json", 78U), std::pair("fa4.json", 84U)}) {
    const auto inspector = Inspector::Load(SharedDir() / "failing/attention" / file, {TestCaseOptions()});
    EXPECT_EQ(inspector.ProfilePrecision().lines.at(0).where.line, line) << file;
  }
}

TEST(PrecisionOfACase, PutsALossThatReachesNoOutputLast) {
  constexpr char kKernel[] = R"(#include "kernel_operator.h"
    using namespace AscendC;
    __global__ __vector__ void k(__gm__ half* y) {
      LocalTensor<half> a(TPosition::VECCALC, 0, 128), b(TPosition::VECCALC, 256, 128);
      CreateVecIndex(a, half(1000), 128);
      Muls(b, a, half(1000), 128);
      Muls(a, a, half(0.3F), 128);
      PipeBarrier<PIPE_ALL>();
      GlobalTensor<half> out;
      out.SetGlobalBuffer(y);
      DataCopy(out, a, 128);
    })";
  const Case setup = {.kernel = {{.files = {"k.cpp"}, .tree = {{"k.cpp", kKernel}}}},
                      .outputs = {{"y", DType::kFloat16, {128}}},
                      .arguments = {Argument::OfTensor("y")}};
  const std::vector<LinePrecision> lines = Inspector(setup, {TestCaseOptions()}).ProfilePrecision().lines;
  EXPECT_EQ(lines.at(0).where.line, 7U);
  // A rounding to nearest is off by a quarter of a ULP on average, and 128 results sample that.
  EXPECT_NEAR(lines.at(0).effect.value(), 0.25, 0.1);
  EXPECT_EQ(std::tuple(lines.at(1).where.line, lines.at(1).count(Loss::kOverflowed), lines.at(1).effect),
            std::tuple(6U, 128U, 0.0));
}

constexpr ProductShape kLossyShape = {19, 21, 150};

template <typename T>
void ExpectTheLossesOfTheLanes() {
  std::vector<T> values = RandomValues<T>(size_t{kLossyShape.n} * kLossyShape.k, 1);
  // The third block of the first result is too small to count.
  for (size_t i = 0; i < 16; ++i) values[32 + i] = T(1e-4F);
  const Gm<T> b(values);
  const Gm<T> a(values);
  const auto profile = [&](bool fast_paths) {
    const Gm<float> c(size_t{kLossyShape.m} * kLossyShape.n);
    const PrecisionProfiler profiler;
    LaunchConfig config = Blocks(1, KernelType::kCube);
    config.run.fast_paths = fast_paths;
    config.run.observers = {profiler.observer()};
    Launch(config, [&] { MultiplyByHand(c.tensor(), a.tensor(), b.tensor(), kLossyShape, {16, 16, 64}); });
    return profiler.Profile().lines.at(0);
  };
  const LinePrecision quick = profile(true);
  const LinePrecision by_lanes = profile(false);
  EXPECT_GT(by_lanes.count(Loss::kAbsorbed), 0U);
  EXPECT_EQ(std::tie(quick.results, quick.counts, quick.most_cancelled_bits),
            std::tie(by_lanes.results, by_lanes.counts, by_lanes.most_cancelled_bits));
  // These two are sums and quotients of doubles, taken in another order.
  EXPECT_NEAR(quick.worst_ulps, by_lanes.worst_ulps, 1e-6);
  EXPECT_NEAR(quick.total_relative_error / by_lanes.total_relative_error, 1, 1e-6);
}

TEST(PrecisionOfAProduct, CountsWhatItsLanesWould) {
  ExpectTheLossesOfTheLanes<half>();
  ExpectTheLossesOfTheLanes<float>();
}

}  // namespace
}  // namespace ascsim::test
