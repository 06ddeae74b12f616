#include <gmock/gmock.h>

#include <random>

#include "ascsim/error.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

TEST(PackedRanges, GiveBackTheHullOfAllThatWasAdded) {
  using enum DType;
  std::mt19937_64 random(1);
  for (const DType type : {kInt4, kInt8, kUint8, kInt16, kUint32, kInt64, kFloat16, kBfloat16, kFloat32, kFloat64}) {
    constexpr int64_t kCount = 2075;
    const auto finite = [&](uint64_t bits) { return IsFloat(type) && !FloatFormatOf(type).IsFinite(bits) ? 0 : bits; };
    // Each block has another width.
    const auto near = [&](uint64_t bits, int64_t i) {
      const uint64_t change = random() >> 1 >> (63 - i / 32 % 64);
      return finite((bits ^ change) & num::AllBits(type));
    };
    const auto is_below = [&](uint64_t a, uint64_t b) {
      if (!IsFloat(type)) return num::IntegerValue(type, a) < num::IntegerValue(type, b);
      return std::strong_order(num::ToDouble(type, a), num::ToDouble(type, b)) < 0;
    };
    Tensor values(type, {kCount});
    for (int64_t i = 0; i < kCount; ++i) values.SetBits(i, finite(random() & num::AllBits(type)));
    Tensor least = CopyOfTensor(values);
    Tensor most = CopyOfTensor(values);
    Tensor packed;
    for (int round = 0; round < 2; ++round) {
      Tensor low(type, {kCount});
      Tensor high(type, {kCount});
      for (int64_t i = 0; i < kCount; ++i) {
        const auto [a, b] = std::minmax({near(values.Bits(i), i), near(values.Bits(i), i)}, is_below);
        low.SetBits(i, a);
        high.SetBits(i, b);
        least.SetBits(i, std::min(least.Bits(i), a, is_below));
        most.SetBits(i, std::max(most.Bits(i), b, is_below));
      }
      packed = PackedRanges(values, low, high, packed);
    }
    CheckPackedRanges(packed, kCount);
    const auto [low, high] = UnpackRanges(values, {packed});
    for (int64_t i = 0; i < kCount; ++i)
      ASSERT_EQ(std::pair(low.Bits(i), high.Bits(i)), std::pair(least.Bits(i), most.Bits(i))) << Name(type) << i;
    EXPECT_THROW(CheckPackedRanges(packed, kCount - 32), Error);
  }
}

TEST(PackedRanges, HoldANanOnlyWhereAnyValueMayCome) {
  const Tensor values = TensorOfValues(DType::kFloat32, {1, 1, NAN, NAN});
  const Tensor packed = PackedRanges(values, TensorOfValues(DType::kFloat32, {0, -INFINITY, NAN, 2}),
                                     TensorOfValues(DType::kFloat32, {INFINITY, INFINITY, NAN, 2}));
  RangeReader reader(values, packed);
  EXPECT_TRUE(reader.Holds(0, 0x7F800000));
  EXPECT_FALSE(reader.Holds(0, 0x7FC00000));
  EXPECT_FALSE(reader.Holds(0, 0x80000000));
  EXPECT_TRUE(reader.Holds(1, 0xFFC00000));
  EXPECT_FALSE(reader.Holds(2, 0));
  EXPECT_TRUE(reader.Holds(3, 0));
  EXPECT_EQ(PackedRanges(values, values, values).size(), 0U);
}

}  // namespace
}  // namespace ascsim::test
