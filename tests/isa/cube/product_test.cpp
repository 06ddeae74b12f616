// The arithmetic of Mmad and of the Matmul object.
#include <nlohmann/json.hpp>

#include "ascsim/simd.h"
#include "ascsim/tensor.h"
#include "base/files.h"
#include "support/cube.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using testing::IsEmpty;

constexpr ProductShape kRagged[] = {{1, 1, 1}, {1, 40, 300}, {17, 33, 47}, {50, 7, 133}, {7, 270, 21}};

template <typename T>
std::vector<uint64_t> ByObject(const LaunchConfig& config, const std::vector<T>& a, const std::vector<T>& b,
                               ProductShape shape) {
  const Gm<T> a_gm(a);
  const Gm<T> b_gm(b);
  const Gm<AccumulatorFor<T>> c(size_t{shape.m} * shape.n);
  const auto kernel = [&] { MultiplyByObject(c.tensor(), a_gm.tensor(), b_gm.tensor(), shape); };
  EXPECT_THAT(Launch(config, kernel).diagnostics, IsEmpty());
  return Bits(c.values());
}

template <typename T>
void ExpectOneResultEveryWay() {
  for (const ProductShape shape : kRagged) {
    SCOPED_TRACE(testing::Message() << shape.m << " x " << shape.n << " x " << shape.k);
    const auto a = RandomValues<T>(size_t{shape.m} * shape.k, 1);
    const auto b = RandomValues<T>(size_t{shape.k} * shape.n, 2);
    const auto expected = Bits(ExpectedProduct(a, b, shape));
    const Gm<T> a_gm(a);
    const Gm<T> b_gm(Transposed(b, shape.n));
    for (const uint32_t threads : {1, 2}) {
      LaunchConfig mixed = Blocks(2, KernelType::kMix1To2);
      LaunchConfig cube = Blocks(3, KernelType::kCube);
      mixed.run.threads = cube.run.threads = threads;
      EXPECT_EQ(ByObject(mixed, a, b, shape), expected);
      constexpr uint32_t kFractal = 32 / sizeof(T);
      for (const ProductShape base : {ProductShape{16, 48, kFractal}, ProductShape{48, 32, 3 * kFractal}}) {
        const Gm<AccumulatorFor<T>> c(expected.size());
        EXPECT_THAT(
            Launch(cube, [&] { MultiplyByHand(c.tensor(), a_gm.tensor(), b_gm.tensor(), shape, base); }).diagnostics,
            IsEmpty());
        EXPECT_EQ(Bits(c.values()), expected);
      }
    }
  }
}

TEST(Product, MmadByHandEqualsTheMatmulObjectAndTheModel) {
  ExpectOneResultEveryWay<half>();
  ExpectOneResultEveryWay<bfloat16_t>();
  ExpectOneResultEveryWay<float>();
  ExpectOneResultEveryWay<int8_t>();
}

// Calls `check` on every vector target, and then with the scalar definition alone.
void OnEveryTarget(const std::function<void()>& check) {
  const std::string usual = SimdTarget();
  for (const std::string& target : SimdTargets()) {
    SCOPED_TRACE(target);
    SetSimdTarget(target);
    check();
  }
  SetSimdTarget(usual);
}

template <typename T>
void ExpectModelOnEveryTarget(const std::vector<T>& a, const std::vector<T>& b, ProductShape shape) {
  const auto expected = Bits(ExpectedProduct(a, b, shape));
  OnEveryTarget([&] { EXPECT_EQ(ByObject(Blocks(1, KernelType::kCube), a, b, shape), expected); });
}

template <typename T>
void ExpectModelAcrossSlabs() {
  for (const ProductShape shape : {ProductShape{7, 9, 531}, ProductShape{2, 291, 19}}) {
    ExpectModelOnEveryTarget(RandomValues<T>(size_t{shape.m} * shape.k, 3),
                             RandomValues<T>(size_t{shape.k} * shape.n, 4), shape);
  }
}

TEST(Product, EveryTargetGivesTheModelsBits) {
  ExpectModelAcrossSlabs<half>();
  ExpectModelAcrossSlabs<bfloat16_t>();
  ExpectModelAcrossSlabs<float>();
  ExpectModelAcrossSlabs<int8_t>();
}

// The fast path leaves out the zeros of a band. They still matter beside an infinity, and to a sum that underflowed.
TEST(Product, ZerosOfABandedFactorKeepTheirEffect) {
  constexpr ProductShape kShape = {13, 21, 40};
  for (const float size : {1.0F, 1e-30F}) {
    for (const bool a_is_banded : {false, true}) {
      auto a = RandomValues<float>(size_t{kShape.m} * kShape.k, 5);
      auto b = RandomValues<float>(size_t{kShape.k} * kShape.n, 6);
      const auto outside = [](size_t line, size_t k) { return k < line || k > line + 4; };
      for (size_t i = 0; i < a.size(); ++i) a[i] *= a_is_banded && outside(i / kShape.k, i % kShape.k) ? 0 : size;
      for (size_t i = 0; i < b.size(); ++i) b[i] *= !a_is_banded && outside(i % kShape.n, i / kShape.n) ? 0 : size;
      ExpectModelOnEveryTarget(a, b, kShape);
      (a_is_banded ? b : a).back() = std::numeric_limits<float>::infinity();
      ExpectModelOnEveryTarget(a, b, kShape);
    }
  }
}

// One dot product of floats, under a chip's model and with CTRL as `prepare` leaves it.
float Dot(
    const std::vector<float>& a, const std::vector<float>& b, const NumericModel& model = {},
    const std::function<void()>& prepare = [] {}) {
  LaunchConfig config = Unchecked(Blocks(1, KernelType::kCube));
  config.soc.numerics = model;
  const Gm<float> a_gm(a);
  const Gm<float> b_gm(b);
  const Gm<float> c(1);
  Launch(config, [&] {
    prepare();
    MultiplyByHand(c.tensor(), a_gm.tensor(), b_gm.tensor(), {1, 1, static_cast<uint32_t>(a.size())}, {16, 16, 16});
  });
  return c.values()[0];
}

TEST(Product, EachParameterOfTheModelActs) {
  constexpr float kUlp = 0x1p-23F;
  const std::vector<float> ones(8, 1);
  const auto with = [&](Accumulation how, const std::vector<float>& terms) {
    return Dot(terms, ones, {.float_mmad = how});
  };
  // Each block of four adds three eighths of a last place.
  const std::vector<float> crumbs = {1, kUlp / 8, kUlp / 8, kUlp / 8, kUlp / 8, kUlp / 8, kUlp / 8, 0};
  EXPECT_EQ(with({4}, crumbs), 1);
  EXPECT_EQ(with({8}, crumbs), 1 + kUlp);
  EXPECT_EQ(with({7}, crumbs), 1 + kUlp);
  EXPECT_EQ(with({8, 26}, crumbs), 1);
  EXPECT_EQ(with({8, 27}, crumbs), 1 + kUlp);
  EXPECT_EQ(with({8, 0, Rounding::kTrunc}, crumbs), 1);
  // The second block's small product survives only if the accumulator cancels the large one first.
  const std::vector<float> cancelling = {-1, 0, 0, 0, 1, kUlp / 4, 0, 0};
  EXPECT_EQ(with({4}, cancelling), kUlp / 4);
  EXPECT_EQ(with({4, 0, Rounding::kNearestEven, true}, cancelling), 0);
}

TEST(Product, Hf32RoundsTheFactors) {
  const auto mode = [](AscendC::HF32TransMode rounding) {
    return [=] {
      AscendC::SetHF32Mode(AscendC::HF32Mode::ENABLE);
      AscendC::SetHF32TransMode(rounding);
    };
  };
  const std::vector<float> tie = {1 + 0x1p-12F};
  OnEveryTarget([&] {
    EXPECT_EQ(Dot(tie, {1}), tie[0]);
    EXPECT_EQ(Dot(tie, {1}, {}, mode(AscendC::HF32TransMode::NEAREST_EVEN)), 1);
    EXPECT_EQ(Dot({1}, tie, {}, mode(AscendC::HF32TransMode::NEAREST_ZERO)), 1 + 0x1p-11F);
    EXPECT_EQ(Dot(tie, {1}, {.hf32_fraction_bits = 12}, mode(AscendC::HF32TransMode::NEAREST_EVEN)), tie[0]);
  });
}

TEST(Product, Hf32SumsEightProductsForEachRounding) {
  // Neither block of four reaches half of a last place, and the ninth product would make the tie round up.
  constexpr float kCrumb = 0x1p-26F;
  const auto sum = [](const std::vector<float>& terms) {
    return Dot(terms, std::vector<float>(terms.size(), 1), {}, [] { AscendC::SetHF32Mode(AscendC::HF32Mode::ENABLE); });
  };
  OnEveryTarget([&] {
    EXPECT_EQ(sum({1, kCrumb, kCrumb, kCrumb, kCrumb, kCrumb, 0, 0}), 1 + 0x1p-23F);
    EXPECT_EQ(sum({1, kCrumb, kCrumb, kCrumb, kCrumb, 0, 0, 0, kCrumb}), 1);
  });
}

TEST(Product, SaturationActsOnEachBlock) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const auto saturate = [] { AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(true); };
  const std::vector<float> terms = {kLargest, kLargest, 0, 0, -kLargest / 2};
  const std::vector<float> ones(5, 1);
  OnEveryTarget([&] {
    EXPECT_EQ(Dot(terms, ones), std::numeric_limits<float>::infinity());
    EXPECT_EQ(Dot(terms, ones, {}, saturate), kLargest / 2);
    EXPECT_EQ(Dot({std::nanf(""), 0, 0, 0, 3}, ones, {}, saturate), 3);
  });
}

std::vector<half> DeviceHalves(const char* name) {
  const Tensor file = LoadTensor(SharedDir() / "data/device/matmul-fp16-910b-stats" / name, {DType::kFloat16});
  const auto* first = reinterpret_cast<const half*>(file.data());
  return {first, first + file.size()};
}

// `batches` products, one after the other in each array.
std::vector<half> HalfProducts(const std::vector<half>& a, const std::vector<half>& b, size_t batches,
                               ProductShape shape) {
  const Gm<half> a_gm(a);
  const Gm<half> b_gm(b);
  const Gm<half> c(batches * shape.m * shape.n);
  const LaunchResult result = Launch(Blocks(2, KernelType::kMix1To2), [&] {
    for (size_t i = 0; i < batches; ++i) {
      MultiplyByObject(c.tensor()[i * shape.m * shape.n], a_gm.tensor()[i * shape.m * shape.k],
                       b_gm.tensor()[i * shape.k * shape.n], shape);
    }
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_EQ(result.evidence.at("half Mmad"), Evidence::kAssumed);
  return c.values();
}

TEST(Product, ReproducesThePublishedStatisticsOfA910B) {
  SKIP_WITHOUT_SHARED();
  const auto device =
      nlohmann::json::parse(ReadFile(SharedDir() / "data/device/matmul-fp16-910b-stats/device_stats.json"));
  const auto relative = [](float value, float reference) {
    return std::abs(value - reference) / (std::abs(reference) + 1e-12F);
  };
  const std::vector<half> reference = DeviceHalves("cpu_golden.bin");
  const std::vector<half> c =
      HalfProducts(DeviceHalves("input_a.bin"), DeviceHalves("input_b.bin"), 12, {256, 32, 256});
  ASSERT_EQ(c.size(), 98304U);
  int differing = 0;
  float most_absolute = 0;
  float most_relative = 0;
  for (size_t i = 0; i < c.size(); ++i) {
    differing += BitsOf(c[i]) != BitsOf(reference[i]) ? 1 : 0;
    most_absolute = std::max(most_absolute, std::abs(c[i] - reference[i]));
    most_relative = std::max(most_relative, relative(c[i], reference[i]));
  }
  EXPECT_EQ(differing, device["b1_perf_fp16_bitwise_mismatch_count"].get<int>());
  EXPECT_EQ(most_absolute, device["runs"][0]["max_abs_diff"].get<float>());
  EXPECT_EQ(most_relative, device["runs"][0]["max_rel_diff"].get<float>());

  const std::vector<half> witnesses =
      HalfProducts(DeviceHalves("witness_a.bin"), DeviceHalves("witness_b.bin"), 30, {1, 1, 256});
  EXPECT_EQ(Bits(witnesses), Bits(DeviceHalves("witness_out_inferred.bin")));
  const std::vector<half> references = DeviceHalves("witness_cpu_golden.bin");
  for (size_t run = 0; run < witnesses.size(); ++run) {
    EXPECT_EQ(relative(witnesses[run], references[run]), device["runs"][run]["max_rel_diff"].get<float>()) << run;
  }
}

}  // namespace
}  // namespace ascsim::test
