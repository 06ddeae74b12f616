#include "numerics/ops.h"

#include <gtest/gtest.h>

#include <cmath>

#include "ascsim/dtype.h"
#include "ascsim/error.h"
#include "support/oracle.h"
#include "support/samples.h"

namespace ascsim::num {
namespace {

constexpr DType kHalf = DType::kFloat16;
constexpr DType kFloat = DType::kFloat32;

TEST(Cast, EqualsMpfrForEveryPairAndMode) {
  const Rules rules = DefaultRules();
  for (const Conversion cast : DeviceCasts()) {
    for (const uint64_t x : Samples(cast.from)) {
      const uint64_t got = Convert(cast, x, rules);
      const uint64_t want = oracle::Convert(cast, x);
      if (got != want) FAIL() << Describe(cast) << std::hex << " of " << x << " is " << got << ", not " << want;
    }
  }
}

TEST(Cast, TieFollowsTheRoundingMode) {
  const auto to_half = [](uint64_t x, Rounding mode) { return Convert({kFloat, kHalf, mode}, x, DefaultRules()); };
  constexpr uint64_t kTie = 0x3F801000;  // Midway between the halves 0x3C00 and 0x3C01.
  EXPECT_EQ(to_half(kTie, Rounding::kNearestEven), 0x3C00);
  EXPECT_EQ(to_half(kTie, Rounding::kNearestAway), 0x3C01);
  EXPECT_EQ(to_half(kTie, Rounding::kOdd), 0x3C01);
  EXPECT_EQ(to_half(kTie | 0x80000000, Rounding::kFloor), 0xBC01);
  EXPECT_EQ(to_half(kTie | 0x80000000, Rounding::kCeil), 0xBC00);
}

TEST(Cast, ScalesInt32ToHalfInFloat) {
  Rules rules = DefaultRules();
  const std::vector<uint64_t> x = Samples(DType::kInt32);
  const std::vector<uint64_t> scales = Samples(kHalf);
  for (size_t i = 0; i < kSampleCount; ++i) {
    rules.deq_scale = scales[i];
    const uint64_t product = oracle::Apply(BinaryOp::kMul, kFloat, oracle::Convert({DType::kInt32, kFloat}, x[i]),
                                           oracle::Convert({kHalf, kFloat}, scales[i]));
    ASSERT_EQ(Convert({DType::kInt32, kHalf, Rounding::kFloor}, x[i], rules),
              oracle::Convert({kFloat, kHalf}, product));
  }
}

TEST(Cast, KeepsTheLowBitsWithoutClamping) {
  Rules rules = DefaultRules();
  rules.clamp_casts = false;
  EXPECT_EQ(Convert({DType::kInt32, DType::kInt16}, 0x12348765, rules), 0x8765);
  EXPECT_EQ(Convert({kHalf, DType::kInt8}, 0x5CB0, rules), 44);    // 300
  EXPECT_EQ(Convert({kHalf, DType::kUint8}, 0xBC00, rules), 255);  // -1
  EXPECT_EQ(Convert({kFloat, DType::kInt64}, 0x7F7FFFFF, rules), 0);
}

TEST(Cast, CoversPairsThatTheDeviceLacks) {
  const Rules rules = DefaultRules();
  EXPECT_EQ(Convert({DType::kUint64, kFloat}, ~uint64_t{0}, rules), 0x5F800000);
  EXPECT_EQ(Convert({DType::kFloat64, DType::kUint64}, 0x7FF0000000000000, rules), ~uint64_t{0});
  EXPECT_EQ(Convert({DType::kBfloat16, kHalf}, 0x3FC0, rules), 0x3E00);
  EXPECT_EQ(Convert({kHalf, DType::kBool}, 0x0001, rules), 1);
  EXPECT_EQ(Convert({kFloat, kFloat, Rounding::kNone}, 0x3FC00000, rules), 0x3FC00000);
  EXPECT_EQ(ToDouble(DType::kInt4, 0x9), -7);
  EXPECT_EQ(ToDouble(kHalf, 0x8001), -0x1p-24);
  EXPECT_EQ(FromDouble(DType::kInt8, -300), 0x80);
  EXPECT_EQ(FromDouble(kHalf, 1 + 0x1p-11 + 0x1p-50), 0x3C01);  // Through float it would be 0x3C00.
}

TEST(UnaryOps, EqualMpfrOrTheArmEstimate) {
  using enum UnaryOp;
  const Rules rules = IeeeRules();
  for (const DType type : {kHalf, kFloat}) {
    for (const UnaryOp op : {kAbs, kRelu, kExp, kLn, kSqrt, kRsqrt, kReciprocal, kNot}) {
      for (const uint64_t x : Samples(type)) {
        const uint64_t got = Apply(op, type, x, rules);
        const uint64_t want = oracle::Apply(op, type, x);
        if (got != want) {
          FAIL() << Name(type) << " op " << static_cast<int>(op) << std::hex << " of " << x << " is " << got << ", not "
                 << want;
        }
      }
    }
  }
}

TEST(UnaryOps, EstimatesGiveTheValuesReportedFromDevices) {
  const auto estimate = [](UnaryOp op, double x) {
    return ToDouble(kFloat, Apply(op, kFloat, FromDouble(kFloat, x), DefaultRules()));
  };
  EXPECT_EQ(estimate(UnaryOp::kReciprocal, 1 + std::exp(-5.5)), 0.994140625);
  EXPECT_EQ(estimate(UnaryOp::kRsqrt, 1.000001), 0.998046875);
  EXPECT_EQ(estimate(UnaryOp::kRsqrt, 1 / (1.03701699 * 1.03701699)), 1.03515625);
}

TEST(BinaryOps, EqualMpfr) {
  using enum BinaryOp;
  const Rules rules = IeeeRules();
  for (const DType type : {kHalf, DType::kBfloat16, kFloat}) {
    const std::vector<uint64_t> x = Samples(type);
    const std::vector<uint64_t> y = Partners(type, x);
    for (const BinaryOp op : {kAdd, kSub, kMul, kDiv, kMax, kMin}) {
      for (size_t i = 0; i < kSampleCount; ++i) {
        const uint64_t got = Apply(op, type, x[i], y[i], rules);
        const uint64_t want = oracle::Apply(op, type, x[i], y[i]);
        if (got != want) {
          FAIL() << Name(type) << " op " << static_cast<int>(op) << std::hex << " of " << x[i] << ", " << y[i] << " is "
                 << got << ", not " << want;
        }
      }
    }
  }
}

TEST(BinaryOps, OrderTheZerosAndPropagateNan) {
  const Rules rules = DefaultRules();
  for (const auto& [x, y] : {std::pair{0x0000, 0x8000}, {0x8000, 0x0000}}) {
    EXPECT_EQ(Apply(BinaryOp::kMax, kHalf, x, y, rules), 0x0000);
    EXPECT_EQ(Apply(BinaryOp::kMin, kHalf, x, y, rules), 0x8000);
  }
  EXPECT_EQ(Apply(BinaryOp::kMax, kHalf, 0x7C00, 0xFE00, rules), 0x7FFF);
}

TEST(Saturation, ActsOnResultsOf16BitFloatsOnly) {
  Rules rules = DefaultRules();
  rules.saturate_floats = true;
  EXPECT_EQ(Apply(BinaryOp::kMul, kHalf, 0x7BFF, 0xFBFF, rules), 0xFBFF);
  EXPECT_EQ(Apply(BinaryOp::kAdd, kHalf, 0x7C00, 0xFC00, rules), 0);
  EXPECT_EQ(Apply(UnaryOp::kReciprocal, kHalf, 0x7C00, rules), 0);
  EXPECT_EQ(Apply(UnaryOp::kLn, kHalf, 0, rules), 0xFBFF);
  EXPECT_EQ(Convert({kFloat, DType::kBfloat16, Rounding::kNearestEven}, 0x7F7FFFFF, rules), 0x7F7F);
  EXPECT_EQ(Convert({kHalf, kFloat}, 0x7C00, rules), 0x7F800000);
  EXPECT_EQ(Apply(BinaryOp::kAdd, kFloat, 0x7F7FFFFF, 0x7F7FFFFF, rules), 0x7F800000);
}

TEST(IntegerOps, WrapOrClamp) {
  using enum BinaryOp;
  using enum DType;
  struct Case {
    BinaryOp op;
    DType type;
    uint64_t x, y, wrapped, clamped;
  };
  constexpr uint64_t kAll = ~uint64_t{0};
  constexpr Case kCases[] = {
      {kAdd, kInt8, 0x7F, 1, 0x80, 0x7F},
      {kAdd, kInt16, 0x8000, 0x8000, 0, 0x8000},
      {kSub, kInt32, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7FFFFFFF},
      {kSub, kUint16, 1, 2, 0xFFFF, 0},
      {kMul, kInt16, 0x7FFF, 0x7FFF, 1, 0x7FFF},
      {kMul, kInt64, kAll / 2, kAll - 1, 2, kAll / 2 + 1},
      {kMul, kUint64, kAll, kAll, 1, kAll},
      {kMax, kInt16, 0xFFFF, 1, 1, 1},
      {kMin, kUint16, 0xFFFF, 1, 1, 1},
      {kAnd, kUint16, 0xF0F0, 0x3C3C, 0x3030, 0x3030},
      {kOr, kUint16, 0xF0F0, 0x3C3C, 0xFCFC, 0xFCFC},
      {kShiftLeft, kInt16, 0xAAAA, 1, 0x5554, 0x5554},
      {kShiftLeft, kInt16, 0x4001, 1, 0x8002, 0x8002},
      {kShiftLeft, kUint16, 0xAAAA, 1, 0x5554, 0x5554},
      {kShiftLeft, kUint64, kAll, 64, 0, 0},
      {kShiftRight, kInt16, 0xAAAA, 16, 0xFFFF, 0xFFFF},
      {kShiftRight, kUint16, 0xAAAA, 2, 0x2AAA, 0x2AAA},
      {kShiftRightRounded, kInt16, 0xAAAA, 2, 0xEAAB, 0xEAAB},
      {kShiftRightRounded, kInt32, 7, 0, 7, 7},
      {kShiftRightRounded, kUint32, 7, 1, 3, 3},
  };
  Rules clamping = DefaultRules();
  clamping.saturate_integers = true;
  for (const Case& c : kCases) {
    EXPECT_EQ(Apply(c.op, c.type, c.x, c.y, DefaultRules()), c.wrapped) << "case " << &c - kCases;
    EXPECT_EQ(Apply(c.op, c.type, c.x, c.y, clamping), c.clamped) << "case " << &c - kCases;
  }
  EXPECT_EQ(Apply(UnaryOp::kAbs, kInt16, 0x8000, DefaultRules()), 0x8000);
  EXPECT_EQ(Apply(UnaryOp::kAbs, kInt16, 0x8000, clamping), 0x7FFF);
  EXPECT_EQ(Apply(UnaryOp::kRelu, kInt32, 0x80000000, clamping), 0);
  EXPECT_THROW(Apply(UnaryOp::kExp, kInt32, 1, clamping), Error);
}

TEST(Comparisons, AreAllFalseWithNan) {
  using enum Comparison;
  for (const Comparison comparison : {kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual}) {
    EXPECT_FALSE(Compare(comparison, kHalf, 0x7E00, 0x3C00));
    EXPECT_EQ(Compare(comparison, kHalf, 0x8000, 0), comparison >= kEqual && comparison <= kGreaterEqual);
    const bool below = comparison == kLess || comparison == kLessEqual || comparison == kNotEqual;
    EXPECT_EQ(Compare(comparison, kHalf, 0xC000, 0xBC00), below);
    EXPECT_EQ(Compare(comparison, DType::kInt32, 0xFFFFFFFF, 0), below);
  }
}

TEST(MultiplyAdds, RoundTwiceUnlessFusedOrWidening) {
  NumericModel model;
  model.fused_half_multiply_add = model.fused_float_multiply_add = true;
  for (const auto& [source, result] : {std::pair{kHalf, kHalf}, {kFloat, kFloat}, {kHalf, kFloat}}) {
    const std::vector<uint64_t> x = Samples(source);
    const std::vector<uint64_t> y = Samples(source, 3);
    std::vector<uint64_t> products(kSampleCount / 4);
    for (size_t i = 0; i < products.size(); ++i) {
      products[i] = oracle::FusedMultiplyAdd(source, result, x[i], y[i], uint64_t{1} << (BitWidth(result) - 1));
    }
    const std::vector<uint64_t> z = Partners(result, products);
    for (size_t i = 0; i < products.size(); ++i) {
      ASSERT_EQ(MultiplyAdd(source, result, x[i], y[i], z[i], DefaultRules()),
                oracle::Apply(BinaryOp::kAdd, result, products[i], z[i]));
      ASSERT_EQ(MultiplyAdd(source, result, x[i], y[i], z[i], {&model}),
                oracle::FusedMultiplyAdd(source, result, x[i], y[i], z[i]));
    }
  }
}

}  // namespace
}  // namespace ascsim::num
