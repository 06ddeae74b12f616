// The fit alone, on results that a hidden model predicts. tests/python/test_calibration.py runs the probes themselves.
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "base/files.h"
#include "device/probe/observations.h"
#include "numerics/parameters.h"
#include "support/errors.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using calibration::Observations;

NumericModel RandomModel(uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  const auto rounding = [&] { return static_cast<Rounding>(1 + below(6)); };
  NumericModel model;
  model.half_nan = 0x7C00 | below(2) << 15 | (1 + below(0x3FF));
  model.bfloat16_nan = 0x7F80 | below(2) << 15 | (1 + below(0x7F));
  model.float_nan = 0x7F800000 | below(2) << 31 | (1 + below(0x7FFFFF));
  for (bool* choice :
       {&model.flush_half_subnormals, &model.flush_float_subnormals, &model.casts_overflow_to_infinity,
        &model.integral_zero_keeps_sign, &model.fused_half_multiply_add, &model.fused_float_multiply_add}) {
    *choice = below(2) == 1;
  }
  // Shorter blocks and narrower sums hide the other parameters from any probe.
  for (Accumulation* how : {&model.half_mmad, &model.bfloat16_mmad, &model.float_mmad, &model.hf32_mmad}) {
    *how = {4U << below(4), below(4) == 0 ? 0 : 24 + below(24), rounding(), below(2) == 1};
  }
  model.hf32_fraction_bits = 7 + below(10);
  model.hf32_other_rounding = rounding();
  const num::TableParameter& parameter = num::kTableParameters[below(std::size(num::kTableParameters))];
  const auto table = std::make_shared<HalfTable>(parameter.Default(model));
  for (int i = 0; i < 100; ++i) (*table)[0x3000 + below(0x1000)] += 1;
  model.*parameter.table = table;
  return model;
}

Observations Observe(const NumericModel& model) {
  Observations observations;
  for (const calibration::Probe& probe : AllProbes(calibration::ProbeSet::kFitted)) {
    for (const calibration::Series& series : probe.series)
      observations.push_back({probe.name, series, series.predict(model)});
  }
  return observations;
}

TEST(Fit, RecoversRandomModels) {
  for (uint64_t seed = 0; seed < (std::getenv("ASCSIM_EXHAUSTIVE") != nullptr ? 100 : 1); ++seed) {
    const NumericModel hidden = RandomModel(seed);
    std::vector<std::string> notes;
    const NumericModel fitted = FitModel(Observe(hidden), notes);
    EXPECT_EQ(FormatProfile({.numerics = fitted}), FormatProfile({.numerics = hidden})) << seed;
    EXPECT_THAT(notes, testing::IsEmpty()) << seed;
  }
}

class ProfileFile : public testing::Test {
 protected:
  DeviceProfile Load(const std::string& text) const {
    WriteFile(dir_ / "profile.json", text);
    return LoadProfile(dir_ / "profile.json");
  }

  static std::string With(const std::string& members, int version = 1) {
    return R"({"format": "ascsim device profile", "architecture": 2201, "version": )" + std::to_string(version) + ", " +
           members + "}";
  }

  ScratchDir dir_;
};

TEST_F(ProfileFile, KeepsEverything) {
  const std::string text =
      FormatProfile({2201, {{"chip", "<b>"}}, RandomModel(7), {{"Cast", "all"}}, {{"float Div", "some"}}});
  EXPECT_EQ(FormatProfile(Load(text)), text);
}

TEST_F(ProfileFile, VersionOneSetsTheModelAndItsLabels) {
  const DeviceProfile profile = Load("\xEF\xBB\xBF// A comment.\r\n" + With(R"(
      "parameters": {"half_nan": "0x7e00", "float_mmad_block": 8.0, "hf32_other_rounding": "CAST_TRUNC"},
      "tables": {"half_sqrt": ["0x7BFF 0x5C00"]}, "measured": {"half Sqrt": ""}, "unexplained": {"Cast": ""})"));
  const NumericModel model = WithProfile(FindSoc(), profile).numerics;
  EXPECT_EQ(model.float_mmad.block, 8U);
  EXPECT_EQ(model.hf32_other_rounding, Rounding::kTrunc);
  const auto root = [&](uint64_t x) { return num::Apply(num::UnaryOp::kSqrt, DType::kFloat16, x, {&model}); };
  EXPECT_THAT((std::vector{root(0x7BFF), root(0x4400), root(0xBC00)}), testing::ElementsAre(0x5C00, 0x4000, 0x7E00));
  EXPECT_EQ(model.LabelOf({"half Sqrt", Evidence::kAssumed}), Evidence::kMeasured);
  EXPECT_EQ(model.LabelOf({"Cast", Evidence::kDocumented}), Evidence::kAssumed);
  EXPECT_EQ(model.LabelOf({"shifts", Evidence::kDocumented}), Evidence::kDocumented);
  EXPECT_THAT(ErrorOf([&] { WithProfile(FindSoc("Ascend950"), profile); }), testing::HasSubstr("architecture 2201"));
}

TEST_F(ProfileFile, MistakesAreNamed) {
  const std::pair<std::string, const char*> mistakes[] = {
      {"[]", "not a device profile"},
      {With(R"("new": 1)", 2), "use a newer one"},
      {With(R"("parameter": {})"), "did you mean 'parameters'?"},
      {With(R"("parameters": {"half_nans": 1})"), "did you mean 'half_nan'?"},
      {With(R"("parameters": {"half_nan": "0x7C00"})"), "parameters.half_nan: 0x7C00 is no NaN"},
      {With(R"("parameters": {"half_nan": "0x17E00"})"), "expected the bits of a float16"},
      {With(R"("parameters": {"half_mmad_block": 0})"), "from 1 to 4095"},
      {With(R"("parameters": {"half_mmad_rounding": "CAST_NONE"})"), "expected one of CAST_RINT"},
      {With(R"("parameters": {"flush_half_subnormals": "yes"})"), "expected true or false"},
      {With(R"("tables": {"half_exp": ["0x3C00"]})"), "tables.half_exp: expected an operand, a space"},
      {With(R"("measured": [])"), "measured: expected an object"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(ErrorOf([&] { Load(mistake.first); }), testing::HasSubstr(mistake.second));
  }
}

}  // namespace
}  // namespace ascsim::test
