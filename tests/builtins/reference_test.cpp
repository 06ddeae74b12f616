// The linear algebra that references use.
#include <gmock/gmock.h>

#include <cmath>

#include "register/op_reference.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Reference, ScalesColumnsAndFindsTheRangeOfEachRow) {
  std::vector<double> matrix = {1, 2, 3, -4, NAN, 6, 7, -8, INFINITY};
  op::ScaleColumns(matrix, {2, -1, 0.5});
  const std::vector<op::ValueRange> ranges = op::RowRanges(matrix, 3);
  ASSERT_EQ(ranges.size(), 3U);
  EXPECT_THAT(ranges[0], testing::FieldsAre(-2, 2));
  EXPECT_THAT(ranges[1], testing::FieldsAre(testing::IsNan(), testing::IsNan()));
  EXPECT_THAT(ranges[2], testing::FieldsAre(8, INFINITY));
}

TEST(Reference, MultipliesAlongAnAxisAndLeavesOutTheZerosAroundTheBand) {
  const std::vector<double> tensor = {1, 2, 3, 4, INFINITY, 6, 10, 20, 30, 40, 50, 60};
  EXPECT_THAT(op::MultiplyAlongAxis({{0, {1, 10}}, {2, {-1}}, {1, {}}}, tensor, 3, 2),
              ElementsAre(31, 42, -INFINITY, -6, 0, 0, 310, 420, -50, -60, 0, 0));
}

// In order, 2^53 absorbs each 1. Any other grouping first adds some of them to each other.
TEST(Reference, SumsInTheOrderOfTheWeights) {
  for (const int64_t length : {7, 1000}) {
    for (const int64_t inner : {1, 37}) {
      std::vector<double> tensor(length * inner, 1);
      std::fill_n(tensor.begin(), inner, 0x1p53);
      EXPECT_THAT(op::MultiplyAlongAxis({{0, std::vector<double>(length, 1)}}, tensor, length, inner), Each(0x1p53));
    }
  }
}

// (1 + 2^-30)^2 rounds to 1 + 2^-29. A fused multiply-add would keep its last term, 2^-60.
TEST(Reference, RoundsEachProduct) {
  EXPECT_THAT(op::MultiplyAlongAxis({{0, {-1, 1 + 0x1p-30}}}, {1 + 0x1p-29, 1 + 0x1p-30}, 2, 1), ElementsAre(0));
}

TEST(Reference, RefusesSizesThatDoNotFit) {
  std::vector<double> values(6);
  EXPECT_THAT(ErrorOf([&] { op::ScaleColumns(values, {1, 2, 3, 4}); }), HasSubstr("not whole rows of 4"));
  EXPECT_THAT(ErrorOf([&] { op::RowRanges(values, 0); }), HasSubstr("not whole rows of 0"));
  EXPECT_THAT(ErrorOf([&] {
                op::MultiplyAlongAxis({{2, {1, 1}}}, values, 3, 2);
              }),
              HasSubstr("2 weights from element 2 on, but the axis has 3"));
}

}  // namespace
}  // namespace ascsim::test
