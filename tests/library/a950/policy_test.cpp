// Scaling with a policy, against results that are worked out here.
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests name every call.

template <DequantizePolicy kPolicy, int kAxis>
void CheckSharing(const std::function<size_t(size_t, size_t)>& scale_of) {
  static constexpr DequantizeConfig kConfig = {kPolicy, false, kAxis};
  constexpr size_t kCount = size_t{35} * 72;
  const auto y = ResultsOn950<float>(kCount, [](const LocalTensor<float>& dst) {
    const auto scales = In(Iota<float>(144));
    Dequantize<kConfig>(dst, In(Iota<int32_t>(kCount)), scales, scales, {35, 72, 32});
  });
  EXPECT_TRUE(
      Near(y, Tabulate(kCount, [&](size_t i) { return static_cast<double>(i * scale_of(i / 72, i % 72)); }), 0));
}

TEST(PoliciesOn950, GiveEachElementItsScale) {
  CheckSharing<DequantizePolicy::PER_CHANNEL, 1>([](size_t, size_t column) { return column; });
  CheckSharing<DequantizePolicy::PER_TOKEN, 1>([](size_t row, size_t) { return row; });
  CheckSharing<DequantizePolicy::PER_GROUP, 1>([](size_t row, size_t column) { return row * 3 + column / 32; });
  CheckSharing<DequantizePolicy::PER_GROUP, 0>([](size_t row, size_t column) { return row / 32 * 72 + column; });
}

// (1 + 2^-10) * (1 - 2^-10) is just below 1 in float, and is 1 in half.
TEST(PoliciesOn950, QuantizeComputesInFloatAndAscendQuantInTheTypeOfItsScales) {
  static constexpr QuantizeConfig kConfig = {QuantizePolicy::PER_TOKEN, true, RoundMode::CAST_FLOOR};
  static constexpr AscendQuantConfig kOlder = {true, 1, RoundMode::CAST_FLOOR};
  static constexpr AscendQuantPolicy kPolicy = AscendQuantPolicy::PER_TOKEN;
  const auto y = ResultsOn950<int8_t>(64, [](const LocalTensor<int8_t>& dst) {
    const auto x = In(std::vector<half>(32, half(1 + 0x1p-10F)));
    const auto scale = In<half>({half(1 - 0x1p-10F)});
    Quantize<kConfig>(dst, x, scale, half(3.0F), {1, 32});
    AscendQuant<int8_t, half, half, false, kOlder, kPolicy>(dst[32], x, scale, half(3.0F), {1, 32, 32});
  });
  EXPECT_EQ(y[0], 3);
  EXPECT_EQ(y[32], 4);
}

// 2048 + 1 is 2048 in half. 3 * 2049 is nearest to the half 6148.
TEST(PoliciesOn950, AntiQuantizeComputesInFloatAndAscendAntiQuantInTheTypeOfItsScales) {
  static constexpr AntiQuantizeConfig kConfig = {AntiQuantizePolicy::PER_TOKEN, true};
  static constexpr AscendAntiQuantConfig kOlder = {true, false};
  static constexpr AscendAntiQuantPolicy kPolicy = AscendAntiQuantPolicy::PER_TOKEN;
  const auto y = ResultsOn950<half>(64, [](const LocalTensor<half>& dst) {
    const auto x = In(std::vector<int8_t>(32, 1));
    const auto scale = In<half>({half(3.0F)});
    const auto offset = In<half>({half(2048.0F)});
    AntiQuantize<kConfig>(dst, x, scale, offset, {1, 32});
    AscendAntiQuant<half, int8_t, half, kOlder, kPolicy>(dst[32], x, scale, offset, {1, 32, 32});
  });
  EXPECT_EQ(static_cast<float>(y[0]), 6148);
  EXPECT_EQ(static_cast<float>(y[32]), 6144);
}

TEST(PoliciesOn950, AGroupIsAMultipleOf32) {
  static constexpr QuantizeConfig kConfig = {QuantizePolicy::PER_GROUP, false};
  const auto findings = [](uint32_t group) {
    return FindingsOn950([&] {
      const auto x = In(Iota<float>(64));
      const auto scales = In(Iota<float>(8));
      Quantize<kConfig>(Ub<int8_t>(64), x, scales, 0.0F, {1, 64, group});
    });
  };
  EXPECT_THAT(findings(32), testing::IsEmpty());
  EXPECT_THAT(findings(16), testing::ElementsAre(HasCode(Code::kBadArgument)));
}

}  // namespace
}  // namespace ascsim::test
