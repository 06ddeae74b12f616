#include "numerics/matrix.h"

#include <gtest/gtest.h>

#include <random>

#include "ascsim/simd.h"
#include "support/samples.h"

namespace ascsim::num {
namespace {

// The depth spans several slabs of each integer arithmetic, and ends inside a group of four.
TEST(IntegerMatrices, EqualAPlainLoopOnEveryTargetAndInEveryLayout) {
  constexpr uint32_t kM = 8;
  constexpr uint32_t kN = 37;
  constexpr uint32_t kK = 2123;
  std::mt19937 random(1);
  std::vector<int8_t> a(size_t{kM} * kK);
  std::vector<int8_t> b(size_t{kN} * kK);
  for (auto* factor : {&a, &b}) std::ranges::generate(*factor, [&] { return static_cast<int8_t>(random()); });
  const auto layout = [](bool transposed, int64_t lines) {
    return transposed ? MatrixLayout{{1}, {lines}} : MatrixLayout{{kK}, {1}};
  };
  const auto bytes = [](auto& values) { return reinterpret_cast<uint8_t*>(values.data()); };

  const std::string original = SimdTarget();
  for (int transposes = 0; transposes < 4; ++transposes) {
    const Factor left = {bytes(a), layout((transposes & 1) != 0, kM)};
    const Factor right = {bytes(b), layout((transposes & 2) != 0, kN)};
    std::vector<int32_t> expected(size_t{kM} * kN);
    for (uint32_t i = 0; i < expected.size(); ++i) {
      for (uint32_t k = 0; k < kK; ++k)
        expected[i] += a[left.layout.Offset(i / kN, k)] * b[right.layout.Offset(i % kN, k)];
    }
    for (const std::string& target : SimdTargets()) {
      SetSimdTarget(target);
      std::vector<int32_t> strips(size_t{3} * kM * kStripColumns);
      const MatrixProduct product = {DType::kInt8, Hf32::kOff,    kM, kN,    kK,     left,
                                     right,        bytes(strips), kM, false, nullptr};
      ASSERT_EQ(MultiplyMatrices(product, DefaultRules()), target != "scalar");
      if (target == "scalar") continue;
      std::vector<int32_t> actual(expected.size());
      for (uint32_t i = 0; i < actual.size(); ++i) {
        actual[i] = strips[(i % kN / kStripColumns * kM + i / kN) * kStripColumns + i % kN % kStripColumns];
      }
      EXPECT_EQ(actual, expected) << target << ", transposes " << transposes;
    }
  }
  SetSimdTarget(original);
}

}  // namespace
}  // namespace ascsim::num
