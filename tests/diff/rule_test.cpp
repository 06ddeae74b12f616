#include <gmock/gmock.h>

#include <cmath>

#include "ascsim/diff.h"
#include "support/errors.h"
#include "support/tensors.h"

namespace ascsim {
namespace {

using test::TensorOfBits;
using test::TensorOfValues;
using testing::HasSubstr;

constexpr DType kF16 = DType::kFloat16;
constexpr DType kBf16 = DType::kBfloat16;
constexpr DType kF32 = DType::kFloat32;

TEST(Rule, SpellingsComeBackCanonical) {
  const std::vector<std::pair<const char*, const char*>> spellings = {
      {"exact", "exact"},
      {"binary", "exact"},
      {"MERE_MARE", "mere-mare"},
      {"ulp:0", "ulp:0"},
      {"ratio-L1", "ratio-l1"},
      {"atol=1e-5, rtol=0.5", "rtol:0.5,atol:1e-05"},
      {"verify-result", "rtol:0.001,atol:0.001,share:0.001"}};
  for (const auto& [text, canonical] : spellings) {
    EXPECT_EQ(FormatRule(ParseRule(text)), canonical);
    EXPECT_EQ(FormatRule(ParseRule(canonical)), canonical);
  }
  for (const char* text : {"", "ulp", "ulp:", "ulp:-1", "ulp:1.5", "ulp:1,", "ulp:1,ulp:2", "rtol:nan", "atol:inf",
                           "rtol:-1", "rtol:0,001", "share:1", "close"}) {
    EXPECT_THROW(ParseRule(text), Error) << text;
  }
  EXPECT_THAT(test::ErrorOf([] { ParseRule("mare"); }), HasSubstr("mere-mare"));
}

TEST(Rule, AChoiceMayNameAnOutput) {
  DiffChoices choices;
  AddRuleChoice("rtol=0.5,atol=1", choices);
  AddRuleChoice("y=atol=2", choices);
  EXPECT_EQ(FormatRule(choices.rule.value_or(Rule())), "rtol:0.5,atol:1");
  EXPECT_EQ(choices.output_rules.at("y").atol, 2);
  EXPECT_THROW(AddRuleChoice("bits", choices), Error);
  EXPECT_THROW(AddRuleChoice("y=bits", choices), Error);
}

TEST(Rule, SpecialValuesAndIntegers) {
  struct Row {
    const char* rule;
    DType type;
    uint64_t expected;
    uint64_t actual;
    bool passes;
  };
  const std::vector<Row> rows = {
      {"exact", kF16, 0x7FFF, 0xFE00, true},
      {"bits", kF16, 0x7FFF, 0xFE00, false},
      {"bits", kF16, 0x7FFF, 0x7FFF, true},
      {"exact", kBf16, 0x7FFF, 0x7E00, false},  // Both would be NaNs in half.
      {"exact", kF16, 0x0000, 0x8000, false},
      {"ulp:0", kF16, 0x0000, 0x8000, true},
      {"ulp:2", kF16, 0x0001, 0x8001, true},
      {"ulp:1", kF16, 0x0001, 0x8001, false},
      {"ulp:1", kF32, 0x3F7FFFFF, 0x3F800000, true},
      {"ulp:1", kF32, 0x3F7FFFFF, 0x3F800001, false},
      {"ulp:9", kF16, 0x7BFF, 0x7C00, false},
      {"rtol:9", kF16, 0x7C00, 0x7BFF, false},
      {"rtol:9", kF16, 0x7C00, 0xFC00, false},
      {"atol:9", kF16, 0x3C00, 0x7FFF, false},
      {"cosine", kF16, 0x7FFF, 0x3C00, false},
      {"ulp:1", DType::kFloat64, 0x7FEFFFFFFFFFFFFF, 0xFFEFFFFFFFFFFFFF, false},
      {"exact", DType::kInt64, (uint64_t{1} << 62) + 1, uint64_t{1} << 62, false},
      {"atol:0.5", DType::kInt64, (uint64_t{1} << 62) + 1, uint64_t{1} << 62, false},
      {"ulp:1", DType::kInt8, 0x7F, 0x80, false},
      {"ulp:1", DType::kUint8, 0x7F, 0x80, true},
      {"quant", DType::kInt4, 0xF, 0x0, true},
      {"quant", DType::kInt4, 0x7, 0x8, false},
      {"quant", DType::kInt8, 3, 5, false},
      {"quant", kF16, 0x3C00, 0x3C01, false},
      {"ulp:1", DType::kBool, 0, 1, false},
      {"mixed", DType::kInt32, 1000000, 1000001, false},
  };
  for (const Row& row : rows) {
    const TensorDiff diff = DiffTensors(TensorOfBits(row.type, {row.expected}), TensorOfBits(row.type, {row.actual}),
                                        {ParseRule(row.rule)});
    EXPECT_EQ(diff.passed(), row.passes) << row.rule << ' ' << Name(row.type) << std::hex << ' ' << row.expected << ' '
                                         << row.actual;
  }
}

// Each limit from both sides: `wrong` of 10,000 elements are off by `error`.
TEST(Rule, TolerancesEndWhereTheirFormulasSay) {
  struct Row {
    const char* rule;
    DType type;
    double value;
    double error;
    size_t wrong;
    bool passes;
  };
  const std::vector<Row> rows = {
      {"rtol:0.25,atol:1", kF32, -8, 3, 1, true},
      {"rtol:0.25,atol:1", kF32, -8, -3.01, 1, false},
      {"ulp:1,atol:0.5", kF16, 2048, 2, 1, true},
      {"ulp:1,atol:0.5", kF16, 1, 0.5, 1, true},
      {"ulp:1,atol:0.5", kF16, 1, 0.6, 1, false},
      {"verify-result", kF32, 1, 50, 10, true},
      {"verify-result", kF32, 1, 0.0021, 11, false},
      {"atol:1,share:0.5", kF32, 1, NAN, 1, false},
      {"double-hundredth", kF32, 1, 0.011, 99, true},
      {"double-hundredth", kF32, 1, 0.011, 100, false},
      {"double-thousandth", kF32, 1, 0.0009, 10000, true},
      {"double-thousandth", kF32, 1, 0.0011, 10, false},
      {"double-ten-thousandth", kF32, 1, 0.00009, 10000, true},
      {"double-ten-thousandth", kF32, 1, 0.00011, 1, false},
      {"mere-mare", kF16, 1, 0x9p-10, 1, true},
      {"mere-mare", kF16, 1, 0xBp-10, 1, false},
      {"mere-mare", kBf16, 1, 0x2p-7, 4900, true},
      {"mere-mare", kBf16, 1, 0x2p-7, 5100, false},
      {"mere-mare", kF32, 1, 0x2p-13, 4900, true},
      {"mere-mare", kF32, 1, 0x2p-13, 5100, false},
      {"mixed", kF16, 1, 0x4p-10, 10000, true},
      {"mixed", kF16, 1, 0x5p-10, 100, true},
      {"mixed", kF16, 1, 0x5p-10, 101, false},
      {"mixed", kF16, 1, 0.09, 1, true},
      {"mixed", kF16, 1, 0.11, 1, false},
      {"mixed", kF16, 1024, 32, 1, true},
      {"mixed", kF16, 1024, 33, 1, false},
      {"mixed", kBf16, 1, 0x4p-7, 10000, true},
      {"mixed", kBf16, 1, 0x5p-7, 101, false},
      {"mixed", kF32, 0, 0x1p-16, 10000, true},
      {"mixed", kF32, 0, 0x1.1p-16, 101, false},
      {"ttk-close", kF16, 1, 0x2p-10, 10, true},
      {"ttk-close", kF16, 1, 0x2p-10, 11, false},
      {"ttk-close", kF32, 1, 0.00011, 1, true},
      {"ttk-close", kF32, 1, 0.00011, 2, false},
      {"cosine", kF32, 1, -2, 49, true},
      {"cosine", kF32, 1, -2, 51, false},
      {"cosine", kF32, 0, 1, 1, false},
      {"msprobe-abs", kF16, 1, 0x1p-10, 1, true},
      {"msprobe-abs", kF16, 1, 0x2p-10, 1, false},
      {"msprobe-abs", kF32, 0x1p-20, 0x1p-30, 1, true},
      {"msprobe-abs", kF32, 0x1p-20, 0x2p-30, 1, false},
      {"msprobe-ulp", kF16, 1, 0x2p-10, 9, true},
      {"msprobe-ulp", kF16, 1, 0x2p-10, 10, false},
      {"msprobe-ulp", kF16, 0, 0x1p-10, 10000, true},
      {"msprobe-ulp", kF32, 1, 63 * 0x1p-23, 10000, true},
      {"msprobe-ulp", kF32, 1, 1, 499, true},
      {"msprobe-ulp", kF32, 1, 1, 500, false},
      {"msopst", kF32, 0, 0.009, 10000, true},
      {"msopst", kF32, 1, 0.02, 500, true},
      {"msopst", kF32, 1, 0.02, 501, false},
      {"msopst", kF32, 1, 0.11, 1, true},
      {"msopst", kF32, 1, 0.12, 1, false},
  };
  for (const Row& row : rows) {
    std::vector<double> values(10000, row.value);
    const Tensor expected = TensorOfValues(row.type, values);
    std::fill_n(values.begin(), row.wrong, row.value + row.error);
    const TensorDiff diff = DiffTensors(expected, TensorOfValues(row.type, values), {ParseRule(row.rule)});
    EXPECT_EQ(diff.different, row.wrong);
    EXPECT_EQ(diff.passed(), row.passes) << FormatReport(diff) << "error " << row.error;
  }
}

TEST(Rule, RatiosWeighBothTensorsAgainstTheReference) {
  const auto passes = [](const char* rule, double value, const std::vector<double>& baseline,
                         const std::vector<double>& errors) {
    const auto off_by = [&](std::vector<double> values) {
      for (double& each : values) each = value + each * 0x1p-20;
      return TensorOfValues(kF32, values);
    };
    return DiffTensors(off_by(baseline), off_by(errors), {.rule = ParseRule(rule), .reference = off_by({0, 0, 0})})
        .passed();
  };
  EXPECT_TRUE(passes("ratio-l0", 1, {8, 8, 8}, {-15, 15, 15}));
  EXPECT_FALSE(passes("ratio-l0", 1, {8, 8, 8}, {17, 17, 17}));
  EXPECT_TRUE(passes("ratio-l1", 1, {8, 8, 8}, {11, 11, 11}));
  EXPECT_FALSE(passes("ratio-l1", 1, {8, 8, 8}, {0, 0, 22}));  // By the RMSE alone.
  EXPECT_TRUE(passes("ratio-l2", 1, {8, 8, 8}, {9, 9, 9}));
  EXPECT_FALSE(passes("ratio-l2", 1, {8, 8, 8}, {10, 10, 10}));
  EXPECT_TRUE(passes("ratio-l2", 1, {0, 0, 0}, {0, 0, 0}));
  EXPECT_FALSE(passes("ratio-l0", 1, {0, 0, 0}, {0, 0, 1}));
  EXPECT_TRUE(passes("small-value", 0, {1, 0, 0}, {1, 1, 0}));
  EXPECT_FALSE(passes("small-value", 0, {1, 0, 0}, {1, 1, 1}));
  const Tensor one = TensorOfValues(kF32, {1});
  EXPECT_THAT(test::ErrorOf([&] { DiffTensors(one, one, {ParseRule("ratio-l0")}); }), HasSubstr("reference"));
}

}  // namespace
}  // namespace ascsim
