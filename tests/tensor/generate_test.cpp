#include "ascsim/generate.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <set>

#include "base/hash.h"
#include "support/errors.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<uint64_t> Drawn(const char* generator, DType dtype, int64_t count, uint64_t seed = 7,
                            const char* name = "x") {
  return BitsOfTensor(Generate(generator, dtype, {count}, seed, name));
}

// The values come from a Python model of docs/reference/case-format.md, with the host's own log.
TEST(Generate, FollowsTheDocumentedStream) {
  EXPECT_THAT(Drawn("bits", DType::kUint64, 2), ElementsAre(0x2BF6377441CBC71F, 0x914B9C3F65A4D97B));
  EXPECT_THAT(Drawn("uniform:-2,3", DType::kFloat16, 4), ElementsAre(0xBC91, 0x3AB4, 0x4150, 0x35E9));
  EXPECT_THAT(Drawn("integers:10,1000", DType::kInt32, 4), ElementsAre(180, 572, 932, 479));
  EXPECT_THAT(Drawn("normal:1,2", DType::kFloat32, 4), ElementsAre(0xBFBD2D47, 0x3FC146AE, 0x4021CE06, 0x3F684DBC));
}

// Users' seeds stand for these bytes, so the hashes may never change.
TEST(Generate, KeepsItsBytes) {
  const std::pair<const char*, const char*> pinned[] = {
      {"uniform", "fd2a61f73d8771cd2ddd13a64b1fc524"},     {"normal:0,50", "62cc14379405a53db3ea86cadbd3ccc5"},
      {"integers", "4dd6db6878a1fbf49cea59ad0f9ad191"},    {"special", "416a45a070eb5f93a1490420f4f86e4e"},
      {"special:0.1", "971b94f616b4b147ac27e6fe2f9bd4dc"}, {"bits", "9d234808f29ff6a964bb26581e02116d"},
      {"iota:1,3", "74784fbfc8a980ff1b8f4a9d5f287607"},    {"ties", "c23b8606ae74ecd3e4b9ca87b4cc8ec6"}};
  for (const auto& [generator, hash] : pinned) {
    Hasher hasher;
    for (int type = static_cast<int>(DType::kBool); type <= static_cast<int>(DType::kFloat64); ++type) {
      if (std::string_view(generator) == "ties" && BitWidth(static_cast<DType>(type)) < 16) continue;
      const Tensor tensor = Generate(generator, static_cast<DType>(type), {501}, 1, "x");
      hasher.Add(tensor.data(), tensor.byte_size());
    }
    EXPECT_EQ(hasher.Hex(), hash) << generator;
  }
}

TEST(Generate, GivesEachSeedAndNameItsOwnStream) {
  EXPECT_NE(Drawn("bits", DType::kUint64, 1, 1, "x"), Drawn("bits", DType::kUint64, 1, 2, "x"));
  EXPECT_NE(Drawn("bits", DType::kUint64, 1, 1, "x"), Drawn("bits", DType::kUint64, 1, 1, "y"));
}

TEST(Generate, CoversRangesAndSpecialValues) {
  const auto distinct = [](const std::vector<uint64_t>& bits) { return std::set(bits.begin(), bits.end()); };
  EXPECT_THAT(distinct(Drawn("integers:-2,1", DType::kInt8, 200)), ElementsAre(0, 1, 0xFE, 0xFF));
  EXPECT_EQ(distinct(Drawn("patterns", DType::kBfloat16, 65536)).size(), 65536U);
  EXPECT_THAT(Drawn("special", DType::kFloat16, 22),
              testing::IsSupersetOf({0, 0x8000, 1, 0x3FF, 0x400, 0x7BFF, 0xFBFF, 0x7C00, 0xFC00, 0x7E00}));
  EXPECT_THAT(Drawn("values:1.5, -0, inf, bits:0x7C01", DType::kFloat16, 5),
              ElementsAre(0x3E00, 0x8000, 0x7C00, 0x7C01, 0x3E00));
  EXPECT_THAT(Drawn("iota:6,1", DType::kInt4, 3), ElementsAre(6, 7, 8));
}

TEST(Generate, TiesLieMidway) {
  for (const uint64_t bits : Drawn("ties:bfloat16", DType::kFloat32, 300)) EXPECT_EQ(bits & 0xFFFF, 0x8000U);
  for (const uint64_t bits : Drawn("ties:int8", DType::kFloat32, 300)) {
    const float value = std::bit_cast<float>(static_cast<uint32_t>(bits));
    EXPECT_EQ(value - std::floor(value), 0.5F);
    EXPECT_LT(std::abs(value), 128);
  }
  for (const uint64_t bits : Drawn("ties:float16", DType::kFloat32, 300)) {
    const float value = std::abs(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    const float steps = std::ldexp(value, 10 - std::max(std::ilogb(value), -14));
    EXPECT_EQ(steps - std::floor(steps), 0.5F);
  }
  for (const uint64_t bits : Drawn("ties:float32", DType::kUint64, 300)) {
    EXPECT_EQ(std::countl_zero(bits) + std::countr_zero(bits), 64 - 25);
  }
}

TEST(Generate, NamesWhatIsWrongWithASpelling) {
  const std::tuple<const char*, DType, const char*> refused[] = {
      {"gauss", DType::kFloat32, "the generators are uniform"},
      {"uniform:1", DType::kFloat32, "uniform[:LOW,HIGH]"},
      {"constant", DType::kFloat32, "constant:VALUE"},
      {"zeros:1", DType::kFloat32, "should be spelled zeros"},
      {"uniform:2,1", DType::kFloat32, "lower bound comes first"},
      {"uniform:0,1e6", DType::kFloat16, "out of range for float16"},
      {"integers:0,300", DType::kInt8, "holds -128 to 127"},
      {"constant:1.5", DType::kInt32, "not a whole number"},
      {"normal:a,1", DType::kFloat32, "'a' is not a number"},
      {"patterns", DType::kFloat16, "at least 65536 elements"},
      {"ties:float32", DType::kFloat16, "no float16 is a tie"}};
  for (const auto& row : refused) {
    EXPECT_THAT(ErrorOf([&] { Drawn(std::get<0>(row), std::get<1>(row), 4); }), HasSubstr(std::get<2>(row)));
  }
}

}  // namespace
}  // namespace ascsim::test
