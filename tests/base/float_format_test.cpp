// Rounding to formats that lack infinities, against the values of the OCP specifications for FP8 and microscaling.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "ascsim/kernel/numbers.h"
#include "support/errors.h"

namespace ascsim::num {
namespace {

using testing::HasSubstr;

constexpr FloatFormat kE4m3fn = FloatLayout{4, 3, 7, Specials::kNan};
constexpr FloatFormat kE2m1 = FloatLayout{2, 1, 1, Specials::kNone};
constexpr FloatFormat kE8m0 = FloatLayout{8, 0, 127, Specials::kNan, false, false};

uint64_t Rounded(const FloatFormat& format, double value, Rounding rounding = Rounding::kNearestEven) {
  return Pack(format, UnpackNumber(value), rounding);
}

double ValueOf(const FloatFormat& format, uint64_t bits) {
  return FromBits<double>(Pack(kDoubleFormat, Unpack(format, bits), Rounding::kNone));
}

// `ladder` lists the magnitudes in the order of their bits, and then the step beyond the largest. Each number is tried,
// and three places between it and the next. `overflow` is what a positive and a negative overflow become.
void ExpectLadder(const FloatFormat& format, const std::vector<double>& ladder, uint64_t sign_bit,
                  std::pair<uint64_t, uint64_t> overflow) {
  const uint64_t beyond = ladder.size() - 1;
  for (const bool negative : {false, true}) {
    const uint64_t sign = negative ? sign_bit : 0;
    for (uint64_t below = 0; below < beyond; ++below) {
      ASSERT_EQ(BitsOf(ValueOf(format, sign | below)), BitsOf(negative ? -ladder[below] : ladder[below]));
      for (const double part : {0.0, 0.25, 0.5, 0.75}) {
        const double magnitude = ladder[below] + part * (ladder[below + 1] - ladder[below]);
        const std::pair<Rounding, bool> goes_up[] = {
            {Rounding::kNearestEven, part > 0.5 || (part == 0.5 && below % 2 == 1)},
            {Rounding::kNearestAway, part >= 0.5},
            {Rounding::kFloor, part > 0 && negative},
            {Rounding::kCeil, part > 0 && !negative},
            {Rounding::kTrunc, false},
            {Rounding::kOdd, part > 0 && below % 2 == 0 && below + 1 < beyond}};
        for (const auto& [rounding, up] : goes_up) {
          const uint64_t outside = negative ? overflow.second : overflow.first;
          EXPECT_EQ(Rounded(format, negative ? -magnitude : magnitude, rounding),
                    below + up == beyond ? outside : sign | (below + up))
              << magnitude << " of sign " << negative << " in mode " << static_cast<int>(rounding);
        }
      }
    }
  }
}

TEST(FloatFormat, E4m3fnEndsAt448AndOverflowsToNan) {
  std::vector<double> ladder = {0};
  for (double step = 0x1p-9; ladder.back() < 480; ladder.push_back(ladder.back() + step)) {
    if (ladder.back() == 16 * step) step *= 2;
  }
  ASSERT_EQ(ladder.size(), 0x80U);
  ASSERT_EQ(ladder[0x38], 1);
  ASSERT_EQ(ladder[0x7E], 448);
  ExpectLadder(kE4m3fn, ladder, 0x80, {0x7F, 0x7F});
  for (const double outside : {480.0, 512.0, -1e300, double{INFINITY}, double{NAN}}) {
    EXPECT_EQ(Rounded(kE4m3fn, outside), 0x7FU) << outside;
  }
  EXPECT_EQ(Rounded(kE4m3fn, 490, Rounding::kTrunc), 0x7EU);
  EXPECT_EQ(Rounded(kE4m3fn, -1e300, Rounding::kCeil), 0xFEU);
  EXPECT_TRUE(std::isnan(ValueOf(kE4m3fn, 0x7F)) && std::isnan(ValueOf(kE4m3fn, 0xFF)));
}

TEST(FloatFormat, E2m1EndsAt6AndSaturates) {
  ExpectLadder(kE2m1, {0, 0.5, 1, 1.5, 2, 3, 4, 6, 8}, 0x8, {0x7, 0xF});
  EXPECT_EQ(Rounded(kE2m1, 1e300), 0x7U);
  EXPECT_EQ(Rounded(kE2m1, -INFINITY), 0xFU);
  EXPECT_EQ(Rounded(kE2m1, NAN), 0U);
}

TEST(FloatFormat, E8m0HasOnlyPowersOfTwo) {
  for (int bits = 0; bits < 0xFF; ++bits) {
    const double power = std::ldexp(1, bits - 127);
    EXPECT_EQ(ValueOf(kE8m0, bits), power);
    EXPECT_EQ(Rounded(kE8m0, 1.25 * power), static_cast<uint64_t>(bits));
    EXPECT_EQ(Rounded(kE8m0, 1.75 * power), bits + 1U);
  }
  EXPECT_TRUE(std::isnan(ValueOf(kE8m0, 0xFF)));
  for (const double tiny : {0.0, -0.0, 0x1p-128, 1e-300}) EXPECT_EQ(Rounded(kE8m0, tiny), 0U) << tiny;
  for (const double outside : {-1.0, 0x1p200, double{INFINITY}}) EXPECT_EQ(Rounded(kE8m0, outside), 0xFFU) << outside;
}

TEST(FloatFormat, NamesTheSpecialValueThatItLacks) {
  EXPECT_THAT(test::ErrorOf([] { kE4m3fn.infinity(); }), HasSubstr("e4m3 has no infinity"));
  EXPECT_THAT(test::ErrorOf([] { kE2m1.nan(); }), HasSubstr("e2m1 has no NaN"));
}

}  // namespace
}  // namespace ascsim::num
