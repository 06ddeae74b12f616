// The fit alone, on results that a hidden model predicts. tests/python/test_calibration.py runs the probes themselves.
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "base/files.h"
#include "device/probe/observations.h"
#include "numerics/interpolation.h"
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

// Widths near those of the recorded tables, where each cut drops something that a result can show.
std::shared_ptr<const Interpolation> RandomTable(num::Curve curve, uint64_t seed) {
  std::mt19937_64 random(seed * 4 + static_cast<uint64_t>(curve));
  const auto from = [&](uint32_t least, uint32_t count) { return least + static_cast<uint32_t>(random() % count); };
  Interpolation table{curve};
  num::TableWidths& widths = table.widths;
  widths = {from(6, 2), from(25, 4), from(18, 4), from(11, 4), from(19, 3), from(25, 4), from(26, 4)};
  if (curve == num::Curve::kPowerOfTwo) widths.argument = from(24, 4);
  // Some constants end in a run of equal bits, which makes neighbouring widths the same.
  if (curve == num::Curve::kPowerOfTwo) widths.constant = std::array{27, 28, 30}[from(0, 3)];
  if (curve == num::Curve::kLogarithm) widths.constant = 23;
  table.rounding = std::array{Rounding::kNearestAway, Rounding::kNearestEven, Rounding::kTrunc}[from(0, 3)];
  table.covers_subnormals = from(0, 2) == 1;
  table.rows = num::UsualRows(curve, widths);
  for (int i = 0; i < 2; ++i) table.rows[from(0, table.rows.size())][from(0, 3)] += i == 0 ? 1 : -1;
  return num::Shared(table);
}

Observations Observe(const NumericModel& model, calibration::ProbeSet set = calibration::ProbeSet::kFitted) {
  Observations observations;
  for (const calibration::Probe& probe : AllProbes(set)) {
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

TEST(Fit, RecoversTablesWithOtherWidths) {
  for (uint64_t seed = 0; seed < (std::getenv("ASCSIM_EXHAUSTIVE") != nullptr ? 25 : 1); ++seed) {
    NumericModel hidden;
    for (const auto& parameter : num::kInterpolations) hidden.*parameter.table = RandomTable(parameter.curve, seed);
    NumericModel fitted;
    std::vector<std::string> notes;
    FitInterpolations(Observe(hidden), fitted, notes);
    for (const auto& [name, curve, table] : num::kInterpolations) {
      EXPECT_TRUE(fitted.*table && (fitted.*table)->widths == (hidden.*table)->widths)
          << name << " of seed " << seed << " is " << num::Describe((fitted.*table).get()) << ", not "
          << num::Describe((hidden.*table).get());
    }
    // The rows are judged by results, because a change in a bit that the rounding always drops cannot be found.
    EXPECT_EQ(CountMisses(Observe(hidden, calibration::ProbeSet::kHeldOut), fitted), 0U) << seed;
  }
}

TEST(Fit, RefitsRowsOfTheRecordedTablesAndFindsCorrectRounding) {
  Interpolation div = *RecordedDivTable();
  div.rows[5][2] += 1;
  div.rows[90][0] -= 2;
  const NumericModel hidden = {.float_div = num::Shared(div), .float_exp = nullptr};
  NumericModel fitted;
  std::vector<std::string> notes;
  FitInterpolations(Observe(hidden), fitted, notes);
  EXPECT_EQ(FormatProfile({.numerics = fitted}), FormatProfile({.numerics = hidden}));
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
  NumericModel model = RandomModel(7);
  model.float_exp = nullptr;
  model.float_ln = RandomTable(num::Curve::kLogarithm, 7);
  const std::string text = FormatProfile({2201, {{"chip", "<b>"}}, model, {{"Cast", "all"}}, {{"float Div", "some"}}});
  const DeviceProfile loaded = Load(text);
  EXPECT_EQ(FormatProfile(loaded), text);
  EXPECT_EQ(loaded.numerics.float_div, RecordedDivTable());
  EXPECT_EQ(loaded.numerics.float_exp, nullptr);
  EXPECT_TRUE(*loaded.numerics.float_ln == *model.float_ln);
}

TEST_F(ProfileFile, EachVersionKeepsItsOwnDefaults) {
  const auto meaning = [&](int version) {
    const DeviceProfile profile = Load(With(R"("measured": {})", version));
    EXPECT_THAT(FormatProfile(profile), testing::HasSubstr(R"("version": )" + std::to_string(version)));
    const NumericModel model = WithProfile(FindSoc(), profile).numerics;
    return std::tuple(num::Apply(num::UnaryOp::kExp, DType::kFloat32, 0x40C00000, {&model}),
                      num::Apply(num::BinaryOp::kDiv, DType::kFloat32, 0x3F800000, 0x3F840000, {&model}),
                      model.LabelOf({"float Div", Evidence::kMeasured}), model.hf32_mmad.block);
  };
  EXPECT_EQ(meaning(1), std::tuple(0x43C9B6E3U, 0x3F783E10U, Evidence::kAssumed, 4U));
  EXPECT_EQ(meaning(2), std::tuple(0x43C9B6E2U, 0x3F783E0FU, Evidence::kMeasured, 8U));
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
  const auto with_row = [](const std::string& row) {
    return With(R"("quadratics": {"float_div": {"segment_bits": 7, "c0_bits": 28, "c1_bits": 20, "c2_bits": 14,
        "distance_bits": 23, "square_bits": 30, "product_bits": 28, "rows": [")" +
                    row + R"("]}})",
                2);
  };
  const std::pair<std::string, const char*> mistakes[] = {
      {"[]", "not a device profile"},
      {With(R"("new": 1)", 3), "use a newer one"},
      {With(R"("quadratics": {})"), R"(need "version": 2)"},
      {With(R"("quadratics": {"float_dvi": {}})", 2), "did you mean 'float_div'?"},
      {With(R"("quadratics": {"float_div": "ieee"})", 2), R"(float_div: expected "correctly rounded")"},
      {With(R"("quadratics": {"float_div": {"segment_bits": 30}})", 2), "segment_bits: expected a whole number from 5"},
      {With(R"("quadratics": {"float_div": {"segment_bits": 7}})", 2), "c0_bits: expected a whole number, found none"},
      {with_row("128 1 2 3"), "expected a row from 0 to 127"},
      {with_row("1 2 3"), "expected a row from 0 to 127"},
      {with_row("1 2 3 99999999"), "c2 of row 1 is not from"},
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
