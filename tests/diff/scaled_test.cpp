#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "ascsim/diff.h"
#include "support/errors.h"
#include "support/tensors.h"

namespace ascsim {
namespace {

using Values = std::vector<double>;

constexpr int64_t kRows = 128;
constexpr int64_t kColumns = 64;
constexpr size_t kCount = kRows * kColumns;

Values ValuesBy(const std::function<double(size_t)>& value) {
  Values values(kCount);
  for (size_t i = 0; i < kCount; ++i) values[i] = value(i);
  return values;
}

// Bell-shaped with a deviation of 1, and the same with every standard library.
Values Noise(uint32_t seed) {
  std::mt19937 random(seed);
  return ValuesBy([&](size_t) {
    double sum = -6;
    for (int i = 0; i < 12; ++i) sum += std::ldexp(random(), -32);
    return sum;
  });
}

Tensor Matrix(DType type, const Values& values, int exponent = 0) {
  Tensor tensor(type, {kRows, kColumns});
  for (size_t i = 0; i < kCount; ++i) tensor.SetBits(i, num::FromDouble(type, std::ldexp(values[i], exponent)));
  return tensor;
}

bool Meets(DType type, const Values& actual, const Values& reference, int exponent = 0) {
  return MeasureAccuracy(Matrix(type, actual, exponent), Matrix(DType::kFloat64, reference, exponent)).passed();
}

std::map<std::string, Values> References() {
  const Values noise = Noise(1);
  return {{"noise", noise},
          {"constant", Values(kCount, 1.99)},
          {"softmax", ValuesBy([&](size_t i) { return std::exp(noise[i]) / 8; })},
          {"sparse", ValuesBy([&](size_t i) { return i % 61 == 0 ? 1 + noise[i] / 8 : 0; })},
          {"outliers", ValuesBy([&](size_t i) { return i % 1000 == 0 ? 1000 : noise[i]; })},
          {"rows of unlike sizes", ValuesBy([&](size_t i) { return std::ldexp(noise[i], i / kColumns % 9 - 4); })}};
}

TEST(ScaledRule, TellsRightFromWrongAtEveryMagnitude) {
  for (const auto& [name, values] : References()) {
    const Values& reference = values;
    const auto zeroed = [&](size_t begin, size_t end) {
      return ValuesBy([&](size_t i) { return i >= begin && i < end ? 0 : reference[i]; });
    };
    for (const DType type : {DType::kFloat16, DType::kBfloat16, DType::kFloat32}) {
      const int range = type == DType::kFloat16 ? 5 : 100;
      const double factor = type == DType::kBfloat16 ? 1.05 : 1.013;
      for (const int exponent : {-range, range}) {
        SCOPED_TRACE(testing::Message() << name << " in " << Name(type) << " times 2^" << exponent);
        EXPECT_TRUE(Meets(type, reference, reference, exponent));
        EXPECT_FALSE(Meets(type, zeroed(0, kCount), reference, exponent));
        EXPECT_FALSE(Meets(type, zeroed(9 * kColumns, 10 * kColumns), reference, exponent));
        EXPECT_FALSE(Meets(type, zeroed(kCount - 20, kCount), reference, exponent));
        EXPECT_FALSE(Meets(type, ValuesBy([&](size_t i) { return reference[i] * factor; }), reference, exponent));
      }
    }
  }
}

TEST(ScaledRule, FindsOneRowThatIsSlightlyOff) {
  const Values reference = Noise(2);
  const Values actual = ValuesBy([&](size_t i) { return reference[i] * (i / kColumns == 5 ? 1.013 : 1); });
  for (const DType type : {DType::kFloat16, DType::kFloat32}) EXPECT_FALSE(Meets(type, actual, reference));
}

TEST(ScaledRule, AllowsForCancellation) {
  // Sums of 2048 terms in float, and a difference whose larger operand was rounded to float16.
  Values exact(kCount);
  std::vector<float> sums(kCount);
  const Values terms = Noise(3);
  for (size_t k = 0; k < 2048; ++k) {
    for (size_t i = 0; i < kCount; ++i) {
      const double term = terms[(i + k * 3) % kCount] * terms[k];
      exact[i] += term;
      sums[i] += static_cast<float>(term);
    }
  }
  for (const DType type : {DType::kFloat16, DType::kBfloat16, DType::kFloat32}) {
    EXPECT_TRUE(Meets(type, {sums.begin(), sums.end()}, exact)) << Name(type);
  }
  const Tensor rounded = Matrix(DType::kFloat16, ValuesBy([&](size_t i) { return terms[i] + 8; }));
  EXPECT_TRUE(Meets(DType::kFloat16,
                    ValuesBy([&](size_t i) { return num::ToDouble(DType::kFloat16, rounded.Bits(i)) - 8; }), terms));
}

TEST(ScaledRule, AllowsSubnormalRoundingButNoLossOfSmallValues) {
  const Values noise = Noise(4);
  for (const int exponent : {-13, -20, -24, -40}) EXPECT_TRUE(Meets(DType::kFloat16, noise, noise, exponent));
  for (const int exponent : {-13, -20}) EXPECT_FALSE(Meets(DType::kFloat16, Values(kCount), noise, exponent));
  for (const size_t large : {1, 48}) {
    const Values softmax = ValuesBy([&](size_t i) { return i % kColumns < large ? 1.0 / large : 1e-5; });
    const Values lost = ValuesBy([&](size_t i) { return i % kColumns < large ? softmax[i] : 0; });
    for (const DType type : {DType::kFloat16, DType::kBfloat16, DType::kFloat32}) {
      EXPECT_TRUE(Meets(type, softmax, softmax));
      EXPECT_FALSE(Meets(type, lost, softmax));
    }
  }
}

TEST(ScaledRule, WantsTheNearestIntegerExceptNearATie) {
  const Values noise = Noise(5);
  const Values reference = ValuesBy([&](size_t i) { return 20 * noise[i]; });
  const Values nearest = ValuesBy([&](size_t i) { return std::round(reference[i]); });
  const Values honest = ValuesBy([&](size_t i) { return std::round(reference[i] * 1.0005); });
  EXPECT_TRUE(Meets(DType::kInt8, honest, reference));
  EXPECT_TRUE(Meets(DType::kInt8, honest, nearest));
  EXPECT_TRUE(Meets(DType::kInt8, Values(kCount), Values(kCount, 0.5)));
  EXPECT_FALSE(Meets(DType::kInt8, Values(kCount), Values(kCount, 0.52)));
  EXPECT_FALSE(Meets(DType::kInt8, Values(kCount), ValuesBy([](size_t i) { return i == 9 ? 0.9 : 0.1; })));
  EXPECT_FALSE(Meets(DType::kInt8, ValuesBy([&](size_t i) { return nearest[i] + 1; }), nearest));
  EXPECT_FALSE(Meets(DType::kInt8, ValuesBy([&](size_t i) { return nearest[i] + (i < kColumns); }), nearest));
  EXPECT_FALSE(Meets(DType::kInt8, ValuesBy([&](size_t i) { return std::trunc(reference[i]); }), reference));
}

TEST(ScaledRule, NeedsElementsAndAReference) {
  const Tensor tensor = test::TensorOfValues(DType::kFloat32, {1, 2});
  const auto accuracy = [&](ByteRange padding) {
    return DiffTensors(tensor, tensor, {.reference = tensor, .padding = {padding}})
        .actual_accuracy.value_or(Accuracy());
  };
  EXPECT_TRUE(accuracy({0, 4}).passed());
  EXPECT_FALSE(accuracy({0, 8}).passed());
  EXPECT_TRUE(MeasureAccuracy({DType::kFloat32, {3, 0}}, {DType::kFloat64, {3, 0}}).passed());
  EXPECT_THAT(test::ErrorOf([&] { DiffTensors(tensor, tensor, {ParseRule("scaled")}); }),
              testing::HasSubstr("--accuracy"));
}

}  // namespace
}  // namespace ascsim
