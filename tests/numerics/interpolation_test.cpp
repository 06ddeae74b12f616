// Float Div and Exp by the recorded tables: against devices, against MPFR, and on every target.
#include "numerics/interpolation.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>
#include <random>

#include "ascsim/simd.h"
#include "numerics/function.h"
#include "numerics/spans.h"
#include "support/oracle.h"
#include "support/paths.h"
#include "support/samples.h"

namespace ascsim::num {
namespace {

using FloatBits = std::vector<uint32_t>;

// The one operand at which the table of Exp is more than 1 ULP from the true value.
constexpr float kWorstForExp = -0x1.5257c2p6F;

uint32_t BitsOfFloat(float value) { return std::bit_cast<uint32_t>(value); }
bool IsNormalFloat(uint64_t bits) { return std::isnormal(std::bit_cast<float>(static_cast<uint32_t>(bits))); }

uint32_t TableExp(uint32_t x) { return Apply(UnaryOp::kExp, DType::kFloat32, x, DefaultRules()); }
uint32_t TableDiv(uint32_t x, uint32_t y) { return Apply(BinaryOp::kDiv, DType::kFloat32, x, y, DefaultRules()); }

class RecordedTables : public testing::Test {
 protected:
  ~RecordedTables() override { SetSimdTarget(original_); }

  // Returns the definition's results.
  static FloatBits ExpectSameOnEveryTarget(Curve curve, const FloatBits& x, const FloatBits& y,
                                           const Rules& rules = DefaultRules()) {
    const auto on = [&](const std::string& target) {
      SetSimdTarget(target);
      FloatBits results(x.size());
      ApplySpan(FunctionOf(curve), DType::kFloat32, results.data(), x.data(), y.data(), 0, x.size(), rules);
      return results;
    };
    FloatBits defined = on("scalar");
    for (const std::string& target : SimdTargets()) {
      if (target == "scalar") continue;
      const FloatBits got = on(target);
      if (got == defined) continue;
      const size_t i = std::ranges::mismatch(got, defined).in1 - got.begin();
      ADD_FAILURE() << target << std::hex << " gives " << got[i] << ", not " << defined[i] << ", for " << x[i] << ", "
                    << y[i];
    }
    return defined;
  }

  // The host's double is good to 2^-28 of these ULP, so MPFR is asked only near the limit.
  void NoteError(Curve curve, uint32_t x, uint32_t y, uint32_t result) {
    const double a = std::bit_cast<float>(x);
    const double exact = curve == Curve::kPowerOfTwo ? std::exp(a) : a / std::bit_cast<float>(y);
    if (!IsNormalFloat(result) || (curve == Curve::kPowerOfTwo && a == kWorstForExp)) return;
    const double ulp = std::bit_cast<double>(std::bit_cast<uint64_t>(exact) & 0x7FF0000000000000) * 0x1p-23;
    double error = std::abs(std::bit_cast<float>(result) - exact) / ulp;
    if (error > 0.8) {
      error = curve == Curve::kPowerOfTwo ? oracle::ExpError(x, result) : oracle::DivError(x, y, result);
    }
    worst_ = std::max(worst_, error);
  }

  void ExpectWithinOneUlp() const {
    RecordProperty("largest_error", std::to_string(worst_));
    EXPECT_LT(worst_, 1);
    EXPECT_GT(worst_, 0.5);
  }

 private:
  std::string original_ = SimdTarget();
  double worst_ = 0;
};

TEST_F(RecordedTables, HaveTheRowsThatWereReconstructedInHighPrecision) {
  SKIP_WITHOUT_SHARED();
  for (const auto& [file, table] :
       {std::pair{"div_table.csv", RecordedDivTable()}, {"exp_table.csv", RecordedExpTable()}}) {
    std::ifstream lines(test::SharedDir() / "data/exp_div" / file);
    std::string line;
    std::getline(lines, line);
    for (const auto& [c0, c1, c2] : table->rows) {
      std::getline(lines, line);
      EXPECT_EQ(std::to_string(c0) + ',' + std::to_string(std::abs(c1)) + ',' + std::to_string(c2), line) << file;
    }
  }
}

// A 910B's quotients of 1 and 1.5 by 1 + k/256.
TEST_F(RecordedTables, DivDepartsFromIeeeWhereABoardDoes) {
  const auto departures = [](float x) {
    std::map<int, int> ulps;
    for (int k = 0; k < 256; ++k) {
      const uint32_t y = BitsOfFloat(1 + static_cast<float>(k) / 256);
      const uint64_t ieee = oracle::Apply(BinaryOp::kDiv, DType::kFloat32, BitsOfFloat(x), y);
      if (const uint32_t ours = TableDiv(BitsOfFloat(x), y); ours != ieee) ulps[k] = static_cast<int>(ours - ieee);
    }
    return ulps;
  };
  EXPECT_EQ(departures(1), (std::map<int, int>{{8, -1}, {10, -1}, {78, -1}, {124, -1}, {232, 1}}));
  EXPECT_EQ(departures(1.5),
            (std::map<int, int>{
                {8, -1}, {29, -1}, {46, -1}, {91, -1}, {102, -1}, {104, -1}, {108, -1}, {122, -1}, {140, -1}}));
}

TEST_F(RecordedTables, ExpIsNotCorrectlyRoundedButExactAtZero) {
  EXPECT_EQ(TableExp(BitsOfFloat(6)), BitsOfFloat(403.42877F));
  EXPECT_EQ(TableExp(BitsOfFloat(0.1F)), BitsOfFloat(1.1051708F));
  for (const float tiny : {0.0F, -0.0F, 1e-30F, -1e-30F, 1e-40F})
    EXPECT_EQ(TableExp(BitsOfFloat(tiny)), BitsOfFloat(1));
}

TEST_F(RecordedTables, TheWorstExpIsStillNextToTheCorrectlyRoundedOne) {
  const uint32_t x = BitsOfFloat(kWorstForExp);
  EXPECT_EQ(TableExp(x) + 1, oracle::Apply(UnaryOp::kExp, DType::kFloat32, x));
  EXPECT_LT(oracle::ExpError(x, TableExp(x)), 1.004);
}

TEST_F(RecordedTables, ExpOnEveryTargetIsWithinOneUlpAndIeeeOutsideTheNormalRange) {
  FloatBits x;
  std::mt19937 random(1);
  for (int i = 0; i < 16384; ++i)
    x.push_back(BitsOfFloat(static_cast<float>(static_cast<int32_t>(random())) * 0x1.5p-25F));
  // The limits of the normal and of the subnormal results; then products with log2(e) that a double rounds up to a cut.
  for (const float edge : {88.72284F, -87.33654F, -103.97208F, 128.0F, -128.0F, 0x1.1f7486p0F, 0x1.1f7486p2F,
                           0x1.1f7486p4F, -0x1.bee90cp5F, -0x1.5f7486p6F}) {
    for (uint32_t i = 0; i < 64; ++i) x.push_back(BitsOfFloat(edge) - 32 + i);
  }
  const std::vector<uint64_t> any = Samples(DType::kFloat32);
  x.insert(x.end(), any.begin(), any.begin() + 8192);
  const FloatBits results = ExpectSameOnEveryTarget(Curve::kPowerOfTwo, x, x);
  for (size_t i = 0; i < x.size(); ++i) {
    NoteError(Curve::kPowerOfTwo, x[i], 0, results[i]);
    const uint64_t ieee = oracle::Apply(UnaryOp::kExp, DType::kFloat32, x[i]);
    if (IsNormalFloat(ieee) && IsNormalFloat(results[i])) continue;
    ASSERT_EQ(results[i], ieee) << std::hex << x[i];
  }
  ExpectWithinOneUlp();
}

TEST_F(RecordedTables, DivOnEveryTargetIsWithinOneUlpAndIeeeOutsideTheNormalRange) {
  // Both ends of each segment, under dividends that put the quotient beside a power of two and beside each limit.
  constexpr std::pair<uint32_t, uint32_t> kExponents[] = {{127, 127}, {1, 127},   {1, 128}, {2, 128}, {1, 151},
                                                          {254, 126}, {254, 127}, {0, 100}, {100, 0}, {254, 254},
                                                          {1, 1},     {255, 3},   {3, 255}};
  FloatBits x;
  FloatBits y;
  std::mt19937 random(2);
  for (uint32_t segment = 0; segment < 128; ++segment) {
    for (const uint32_t distance : {0U, 1U, 0xFFFFU, static_cast<uint32_t>(random() % 0x10000)}) {
      const uint32_t divisor = segment << 16 | distance;
      for (const uint32_t dividend :
           {0U, 0x7FFFFFU, divisor - 1, divisor, divisor + 1, static_cast<uint32_t>(random())}) {
        for (const auto& [above, below] : kExponents) {
          x.push_back(random() << 31 | above << 23 | (dividend & 0x7FFFFF));
          y.push_back(random() << 31 | below << 23 | divisor);
        }
      }
    }
  }
  const FloatBits results = ExpectSameOnEveryTarget(Curve::kReciprocal, x, y);
  for (size_t i = 0; i < x.size(); ++i) {
    NoteError(Curve::kReciprocal, x[i], y[i], results[i]);
    const uint64_t ieee = oracle::Apply(BinaryOp::kDiv, DType::kFloat32, x[i], y[i]);
    if (std::ranges::all_of(std::array<uint64_t, 4>{x[i], y[i], ieee, results[i]}, IsNormalFloat)) continue;
    ASSERT_EQ(results[i], ieee) << std::hex << x[i] << " / " << y[i];
  }
  ExpectWithinOneUlp();
}

TEST_F(RecordedTables, DivSeesOneOtherDivisorAmongEqualOnes) {
  const FloatBits x(600, BitsOfFloat(3));
  for (const size_t other : {0, 17, 255, 256, 599}) {
    FloatBits y(x.size(), BitsOfFloat(1.03125));
    y[other] = BitsOfFloat(1.5);
    EXPECT_EQ(ExpectSameOnEveryTarget(Curve::kReciprocal, x, y)[other], BitsOfFloat(2));
  }
}

using FittedTables = RecordedTables;

// Any widths, rounding and rows that a profile may hold.
TEST_F(FittedTables, HaveTheSameBitsOnEveryTarget) {
  static std::mt19937_64 random(4);  // It goes on, so that --gtest_repeat tries other tables.
  const std::vector<uint64_t> any = Samples(DType::kFloat32);
  for (uint32_t trial = 0; trial < 48; ++trial) {
    const InterpolationParameter& parameter = kInterpolations[trial % 4];
    Interpolation table{parameter.curve, {}, static_cast<Rounding>(1 + trial / 4 % 6), trial >= 24};
    for (const auto& [name, field, least, most] : WidthsOf(table.curve))
      table.widths.*field = random() % 3 == 0 ? most : least + random() % (most - least + 1);
    table.rows = UsualRows(table.curve, table.widths);
    const auto wild = [&](uint32_t bits) {
      return static_cast<int64_t>(random() % (uint64_t{8} << bits)) - (int64_t{4} << bits);
    };
    table.rows[1] = {wild(table.widths.c0), wild(table.widths.c1), wild(table.widths.c2)};
    table.rows[2] = {};
    NumericModel model;
    model.*parameter.table = Shared(table);
    FloatBits x(1001);
    FloatBits y(x.size());
    for (size_t i = 0; i < x.size(); ++i) {
      // Beside these, Exp leaves the normal numbers.
      const uint32_t near_a_limit =
          BitsOfFloat(i % 8 == 0 ? 88.72284F : -87.33654F) - 8 + random() % (i % 3 == 0 ? 16 : 1 << 21);
      x[i] = i % 4 == 0 ? near_a_limit : any[random() % any.size()];
      y[i] = any[random() % any.size()];
    }
    ExpectSameOnEveryTarget(table.curve, x, y, {&model});
  }
}

// The family holds the functions that no device has shown yet: with wide rows, each is all but correctly rounded.
TEST(WideTables, ApproachEachFunction) {
  std::mt19937 random(3);
  for (const InterpolationParameter& parameter : kInterpolations) {
    Interpolation table{parameter.curve};
    for (const WidthField& width : WidthsOf(table.curve)) table.widths.*width.field = width.most;
    table.rows = UsualRows(table.curve, table.widths);
    int misses = 0;
    for (int i = 0; i < 1000; ++i) {
      const uint32_t x = BitsOfFloat(i % 2 == 0 ? 2 : 0x1p-6F) + random() % (5 << 23);
      const uint32_t y = BitsOfFloat(-0.25) + random() % (5 << 23);
      const uint64_t ieee = FunctionOf(table.curve).bits(DType::kFloat32, x, y, IeeeRules());
      const auto ulps = static_cast<int64_t>(Interpolate(table, x, y).value_or(0) - ieee);
      ASSERT_LE(std::abs(ulps), 1) << parameter.name << std::hex << " of " << x;
      misses += ulps != 0 ? 1 : 0;
    }
    EXPECT_LT(misses, 50) << parameter.name;
  }
}

// These run only with ASCSIM_EXHAUSTIVE=1.
class ExhaustiveTables : public RecordedTables {
 protected:
  static constexpr uint32_t kOperands = 1 << 16;

  void SetUp() override {
    const char* wanted = std::getenv("ASCSIM_EXHAUSTIVE");
    if (wanted == nullptr || std::string_view(wanted) != "1") GTEST_SKIP() << "set ASCSIM_EXHAUSTIVE=1 to run this";
  }

  static FloatBits Plus(const FloatBits& x, uint32_t step) {
    FloatBits sums(x.size());
    ApplyScalarSpan(BinaryOp::kAdd, DType::kUint32, sums.data(), x.data(), step, x.size(), DefaultRules());
    return sums;
  }

  static FloatBits From(uint32_t first) {
    FloatBits x(kOperands);
    std::iota(x.begin(), x.end(), first);
    return x;
  }
};

TEST_F(ExhaustiveTables, ExpOfEveryFloat) {
  const FloatBits low_bits = From(0);
  for (uint64_t first = 0; first < uint64_t{1} << 32 && !HasFailure(); first += kOperands) {
    const FloatBits x = Plus(low_bits, first);
    const FloatBits results = ExpectSameOnEveryTarget(Curve::kPowerOfTwo, x, x);
    // Among equal results the error is largest at an end, because the true function is monotonic.
    const bool constant = std::equal(results.begin() + 1, results.end(), results.begin());
    for (uint32_t i = 0; i < kOperands; i += constant ? kOperands - 1 : 1) {
      NoteError(Curve::kPowerOfTwo, x[i], 0, results[i]);
      if (IsNormalFloat(results[i])) continue;
      ASSERT_EQ(results[i], oracle::Apply(UnaryOp::kExp, DType::kFloat32, x[i])) << std::hex << x[i];
    }
  }
  ExpectWithinOneUlp();
}

// The table's error counts most in a quotient just below a power of two.
TEST_F(ExhaustiveTables, DivByEverySignificand) {
  for (uint32_t first = BitsOfFloat(1); first < BitsOfFloat(2) && !HasFailure(); first += kOperands) {
    const FloatBits y = From(first);
    for (const FloatBits& x : {FloatBits(kOperands, BitsOfFloat(1)), FloatBits(kOperands, BitsOfFloat(2) - 1), y,
                               Plus(y, -1), Plus(y, -77777)}) {
      const FloatBits results = ExpectSameOnEveryTarget(Curve::kReciprocal, x, y);
      for (uint32_t i = 0; i < kOperands; ++i) NoteError(Curve::kReciprocal, x[i], y[i], results[i]);
    }
    EXPECT_EQ(ExpectSameOnEveryTarget(Curve::kReciprocal, y, y), FloatBits(kOperands, BitsOfFloat(1)));
    EXPECT_EQ(ExpectSameOnEveryTarget(Curve::kReciprocal, y, FloatBits(kOperands, BitsOfFloat(1))), y);
  }
  ExpectWithinOneUlp();
}

}  // namespace
}  // namespace ascsim::num
