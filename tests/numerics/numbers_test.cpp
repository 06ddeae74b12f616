#include "ascsim/kernel/numbers.h"

#include <gtest/gtest.h>

#include "support/oracle.h"
#include "support/samples.h"

namespace ascsim {
namespace {

static_assert(std::is_trivial_v<Half> && sizeof(Half) == 2 && sizeof(Bfloat16) == 2 && sizeof(Int4) == 1);
static_assert(Half(1.0).bits() == 0x3C00 && Half(-0.0f).bits() == 0x8000 && Half(65520).bits() == 0x7C00);
static_assert(Half(0x1p-24).bits() == 1 && Half::FromBits(1) == 0x1p-24f && Bfloat16(Half(-1.5)).bits() == 0xBFC0);
static_assert(Int4(-3) == -3 && Int4(9) == -7 && Int4(-1).bits() == 0xF);
static_assert(kDTypeOf<const volatile Half> == DType::kFloat16 && kDTypeOf<long long> == DType::kInt64);
static_assert(kDTypeOf<char> == DType::kInt8 && kDTypeOf<bool> == DType::kBool && kDTypeOf<int*> == DType::kOpaque);

TEST(ShortFloats, ConvertAsMpfrDoes) {
  for (const uint64_t x : num::Samples(DType::kFloat32)) {
    const auto value = FromBits<float>(x);
    const uint64_t half = oracle::Convert({DType::kFloat32, DType::kFloat16}, x);
    ASSERT_EQ(Half(value).bits(), half);
    ASSERT_EQ(Half(static_cast<long double>(value)).bits(), half);  // The path that constants take.
    ASSERT_EQ(Bfloat16(double{value}).bits(), oracle::Convert({DType::kFloat32, DType::kBfloat16}, x));
  }
  for (const uint64_t x : num::Samples(DType::kInt64)) {
    ASSERT_EQ(Bfloat16(static_cast<int64_t>(x)).bits(), oracle::Convert({DType::kInt64, DType::kBfloat16}, x));
  }
  for (const uint64_t x : num::Samples(DType::kFloat16)) {
    ASSERT_EQ(BitsOf<float>(Half::FromBits(x)), oracle::Convert({DType::kFloat16, DType::kFloat32}, x));
    ASSERT_EQ(BitsOf<float>(Bfloat16::FromBits(x)), oracle::Convert({DType::kBfloat16, DType::kFloat32}, x));
  }
}

TEST(ShortFloats, MixWithOtherNumbersAsKernelsWriteThem) {
  Half h = 3;
  const Half g = h * 2;
  h += g;
  h /= 4.0;
  ++h;
  EXPECT_EQ(h.bits(), 0x4280);  // 3.25
  EXPECT_EQ((-h).bits(), 0xC280);
  EXPECT_EQ(static_cast<int>(h), 3);
  EXPECT_TRUE(h < g && g == 6);
}

TEST(Bits, AreZeroExtended) {
  EXPECT_EQ(BitsOf(int8_t{-1}), 0xFF);
  EXPECT_EQ(BitsOf(Half(-2)), 0xC000);
  EXPECT_EQ(FromBits<int16_t>(0xFFFE), -2);
  EXPECT_EQ(FromBits<Int4>(0x8), -8);
}

}  // namespace
}  // namespace ascsim
