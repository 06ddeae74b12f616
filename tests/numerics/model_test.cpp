// Each parameter of NumericModel reaches the results, through the spans that instructions use.
#include <gtest/gtest.h>

#include "numerics/spans.h"

namespace ascsim::num {
namespace {

class Model : public testing::Test {
 protected:
  uint64_t Unary(UnaryOp op, uint64_t x) const {
    uint64_t result = 0;
    ApplySpan(op, DType::kFloat16, &result, &x, 1, rules_);
    return result;
  }

  uint64_t Times(DType type, uint64_t x, uint64_t y) const {
    uint64_t result = 0;
    ApplySpan(BinaryOp::kMul, type, &result, &x, &y, 1, rules_);
    return result;
  }

  uint64_t Narrow(DType to, Rounding rounding, uint64_t x) const {
    uint64_t result = 0;
    ConvertSpan({DType::kFloat32, to, rounding}, &result, &x, 1, rules_);
    return result;
  }

  NumericModel model_;
  Rules rules_{&model_};
};

TEST_F(Model, NanPatterns) {
  model_.bfloat16_nan = 0x7FC0;
  EXPECT_EQ(Narrow(DType::kBfloat16, Rounding::kNearestEven, 0xFF800001), 0x7FC0);
  model_ = {.half_nan = 0xFE00};
  EXPECT_EQ(Unary(UnaryOp::kLn, 0xBC00), 0xFE00);
  model_ = {.float_nan = 0x7FC00000};
  EXPECT_EQ(Times(DType::kFloat32, 0, 0x7F800000), 0x7FC00000);
}

TEST_F(Model, Subnormals) {
  EXPECT_EQ(Times(DType::kFloat16, 0x8400, 0x3800), 0x8200);
  model_.flush_half_subnormals = true;
  EXPECT_EQ(Times(DType::kFloat16, 0x8400, 0x3800), 0x8000);
  EXPECT_EQ(Times(DType::kFloat16, 0x0200, 0x4400), 0);
  EXPECT_EQ(Times(DType::kFloat32, 1, 0x40000000), 2);
  model_ = {.flush_float_subnormals = true};
  EXPECT_EQ(Times(DType::kFloat32, 1, 0x40000000), 0);
  EXPECT_EQ(Narrow(DType::kInt32, Rounding::kCeil, 1), 0);
}

TEST_F(Model, CastCorners) {
  EXPECT_EQ(Narrow(DType::kFloat16, Rounding::kTrunc, 0x47800000), 0x7BFF);
  EXPECT_EQ(Narrow(DType::kFloat32, Rounding::kCeil, 0xBF000000), 0);
  model_.casts_overflow_to_infinity = true;
  EXPECT_EQ(Narrow(DType::kFloat16, Rounding::kTrunc, 0x47800000), 0x7C00);
  EXPECT_EQ(Narrow(DType::kFloat16, Rounding::kTrunc, 0x477FFFFF), 0x7BFF);
  model_ = {.integral_zero_keeps_sign = true};
  EXPECT_EQ(Narrow(DType::kFloat32, Rounding::kCeil, 0xBF000000), 0x80000000);
  EXPECT_EQ(Narrow(DType::kFloat32, Rounding::kCeil, 0x80000000), 0);
}

TEST_F(Model, FusedMultiplyAdd) {
  const uint16_t x = 0x3C01;  // Its square is z + 2^-20.
  const uint16_t minus_z = 0xBC02;
  uint16_t result = 1;
  MultiplyAddSpan(DType::kFloat16, DType::kFloat16, &result, &x, &x, &minus_z, 1, rules_);
  EXPECT_EQ(result, 0);
  model_.fused_half_multiply_add = true;
  MultiplyAddSpan(DType::kFloat16, DType::kFloat16, &result, &x, &x, &minus_z, 1, rules_);
  EXPECT_EQ(result, 0x0010);
}

TEST_F(Model, HalfTables) {
  const auto table = std::make_shared<HalfTable>();
  (*table)[0x7BFF] = 0x5C00;
  (*table)[0x7C00] = 0x7C00;
  model_.half_sqrt = table;
  EXPECT_EQ(Unary(UnaryOp::kSqrt, 0x7BFF), 0x5C00);
  EXPECT_EQ(Unary(UnaryOp::kExp, 0), 0x3C00);
  rules_.saturate_floats = true;
  EXPECT_EQ(Unary(UnaryOp::kSqrt, 0x7C00), 0x7BFF);
}

}  // namespace
}  // namespace ascsim::num
