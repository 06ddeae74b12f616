// The Ascend950's own element types, as scalars, as text and as intervals.
#include <gmock/gmock.h>

#include <cmath>
#include <span>

#include "ascsim/dtype.h"
#include "ascsim/kernel/more_numbers.h"
#include "numerics/interval.h"
#include "numerics/measure.h"
#include "support/errors.h"
#include "tensor/number_text.h"

namespace ascsim::test {
namespace {

constexpr DType kTinyFloats[] = {DType::kFloat8E4m3, DType::kFloat8E5m2, DType::kHifloat8,
                                 DType::kFloat8E8m0, DType::kFloat4E2m1, DType::kFloat4E1m2};

static_assert(std::is_trivial_v<Hifloat8> && sizeof(Float4E2m1) == 1 && sizeof(Complex32) == 4);
static_assert(Float8E4m3(448).bits() == 0x7E && Float8E5m2(-1.75).bits() == 0xBF && Hifloat8(14).bits() == 0x2E);
static_assert(Float8E8m0::FromBits(130) == 8 && Float4E1m2::FromBits(0xF7) == 1.75);
static_assert(kIsPacked<Float4E2m1> && !kIsPacked<Int4Pair> && kDTypeOf<Int4Pair> == DType::kInt4);
static_assert(Complex32(1, 2).imag == 2 && Complex64(4) == Complex64(4, 0));

TEST(TinyFloats, ComeBackFromTheirText) {
  for (const DType type : kTinyFloats) {
    for (uint64_t bits = 0; bits <= num::AllBits(type); ++bits) {
      EXPECT_EQ(ParseElement(FormatElement(bits, type), type), bits) << Name(type);
    }
  }
  EXPECT_EQ(FormatValue(DType::kFloat8E8m0, 124), "0.125");
  EXPECT_THAT(ErrorOf([] { ParseElement("500", DType::kFloat8E4m3); }), testing::HasSubstr("out of range"));
  EXPECT_THAT(ErrorOf([] { ParseElement("inf", DType::kFloat4E2m1); }), testing::HasSubstr("out of range"));
}

TEST(ComplexNumbers, AreWrittenAsInPython) {
  EXPECT_EQ(ParseElement("1.5-2j", DType::kComplex32), 0xC0003E00U);
  EXPECT_EQ(ParseElement("-1e+0j", DType::kComplex32), 0xBC000000U);
  EXPECT_EQ(ParseElement("2", DType::kComplex64), 0x40000000U);
  EXPECT_EQ(FormatElement(0xC0003E00, DType::kComplex32), "1.5-2j");
  EXPECT_EQ(FormatElement(0x7E013C00, DType::kComplex32), "bits:0x7e013c00");
  EXPECT_EQ(FormatValue(DType::kComplex64, 0x400000003F800000), "1+2j");
  EXPECT_THAT(ErrorOf([] { ParseElement("1+j", DType::kComplex64); }), testing::HasSubstr("not a number"));
}

TEST(TinyFloats, HaveTheirPlacesInTheOrderOfTheirValues) {
  for (const DType type : kTinyFloats) {
    const num::Interval whole = num::WholeInterval(type);
    for (uint64_t place = num::PlaceOf(type, whole.low); place < num::PlaceOf(type, whole.high); ++place) {
      const uint64_t bits = num::BitsAtPlace(type, place);
      const double value = num::ToDouble(type, bits);
      const double next = num::ToDouble(type, num::BitsAtPlace(type, place + 1));
      EXPECT_EQ(num::PlaceOf(type, bits), place) << Name(type);
      EXPECT_TRUE(value < next || (value == 0 && next == 0)) << Name(type) << ' ' << place;
      if (value >= 0 && next > 0 && std::isfinite(next)) {
        EXPECT_EQ(UlpAt(type, value), next - value) << Name(type) << ' ' << place;
      }
    }
  }
}

TEST(TinyFloats, KeepEveryPatternOfAnIntervalThatIsReadAsBytes) {
  for (const DType type : std::span(kTinyFloats).first(4)) {
    for (uint64_t first = 4; first < 244; first += 3) {
      std::array<uint8_t, 8> low{static_cast<uint8_t>(num::BitsAtPlace(type, first))};
      std::array<uint8_t, 8> high{static_cast<uint8_t>(num::BitsAtPlace(type, first + 8))};
      num::ReinterpretSpan(type, DType::kUint8, low.data(), high.data(), 8);
      const num::Interval as_bytes = {low[0], high[0]};
      num::ReinterpretSpan(DType::kUint8, type, low.data(), high.data(), 8);
      for (uint64_t place = first; place <= first + 8; ++place) {
        const uint64_t bits = num::BitsAtPlace(type, place);
        EXPECT_TRUE(as_bytes.low <= bits && bits <= as_bytes.high) << Name(type) << ' ' << place;
        EXPECT_TRUE(num::PlaceOf(type, low[0]) <= place && place <= num::PlaceOf(type, high[0]))
            << Name(type) << ' ' << place;
      }
    }
  }
}

TEST(TinyFloats, NameTheRangesThatTheyLack) {
  uint8_t bits = 0;
  EXPECT_EQ(ErrorOf([&] { num::SurePlace(DType::kHifloat8, &bits, &bits, 1, false); }),
            "hifloat8 has no ranges through this instruction");
}

}  // namespace
}  // namespace ascsim::test
