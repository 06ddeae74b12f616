#include "suite/call_space.h"

#include "operator/fixtures.h"

namespace ascsim::test {
namespace {

using sweeps::Point;

Point PointOf(const CallText& call, const sweeps::Values& values = {}) {
  OperatorInfo info;
  info.attributes = {{"axis", "int", "0"}, {"sizes", "list of int"}, {"scale", "float"}};
  return Point::Of({{}, call}, {"", sweeps::FilledIn(call, values), values}, info);
}

// The call in which the sizes have these values.
std::string Resized(const Point& point, const std::vector<int64_t>& sizes) {
  std::vector<int64_t> values = point.values();
  size_t used = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (point.space().variables[i].is_size()) values[i] = sizes.at(used++);
  }
  EXPECT_EQ(used, sizes.size());
  const CallText call = point.With(values).Call();
  std::string text;
  for (const auto* list : {&call.inputs, &call.outputs, &call.attributes}) {
    for (const std::string& item : *list) text += (text.empty() ? "" : " ") + item;
  }
  return text;
}

TEST(CallSpace, KeepsWhatThePlaceholdersSay) {
  const Point point = PointOf(
      {{"x={dtype}:{max}x{2*n}x64:{fill}", "i=int32:{n}:integers:0,{max-1}"},
       {"y=:{max*n}"},
       {"sizes={size}", "scale={scale}"}},
      {{"dtype", "float16"}, {"max", "9"}, {"n", "9"}, {"fill", "normal:0,2"}, {"size", "30,41"}, {"scale", "20"}});
  EXPECT_EQ(Resized(point, {3, 5, 11, 12}),
            "x=float16:3x10x64:normal:0,2 i=int32:5:integers:0,2 y=15 sizes=11,12 scale=20");
}

TEST(CallSpace, FindsTheRelationsOfAnExample) {
  EXPECT_EQ(Resized(PointOf({{"x=float32:64x64", "y=float32:64x64"}}), {3, 5}), "x=float32:3x5 y=float32:3x5");
  EXPECT_EQ(
      Resized(PointOf({{"g=float32:64", "x=float32:2x64", "b=float32:1x64"}, {}, {"axis=2", "sizes=64"}}), {3, 5}),
      "g=float32:5 x=float32:3x5 b=float32:1x5 axis=2 sizes=5");
  EXPECT_EQ(Resized(PointOf({{"a=float32:16x16", "b=float32:16x7"}}), {3, 5}), "a=float32:3x3 b=float32:3x5");
  EXPECT_EQ(Resized(PointOf({{"x=float32:3x64"}, {"half=float32:3x32", "flat=float32:192"}}), {7, 5}),
            "x=float32:7x10 half=float32:7x5 flat=float32:70");
  EXPECT_EQ(Resized(PointOf({{"table=float32:100x6", "i=int32:9:integers:0,99"}}), {3, 5, 7}),
            "table=float32:3x5 i=int32:7:integers:0,2");
  EXPECT_EQ(Resized(PointOf({{"x=float32:8x9"}, {"y=float32:16x5"}, {"sizes=16,5"}}), {3, 4, 7}),
            "x=float32:3x4 y=float32:6x7 sizes=6,7");
  // A file has one size.
  EXPECT_EQ(Resized(PointOf({{"x=float32:8x64", "w=w.npy"}}), {}), "x=float32:8x64 w=w.npy");
}

TEST(CallSpace, ChangesTheRankOfTensorsThatBeginAlike) {
  const Point point = PointOf({{"x=float32:{r}x{n}", "g=float32:{n}"}, {"mean=float32:{r}"}}, {{"r", "4"}, {"n", "9"}});
  EXPECT_EQ(Resized(point.WithLeadingAxis(), {9, 4, 2}), "x=float32:2x4x9 g=float32:9 mean=float32:2x4");
  EXPECT_EQ(point.WithLeadingAxis().WithoutLeadingAxis().value().Name(), point.Name());
  EXPECT_FALSE(point.WithoutLeadingAxis());
  EXPECT_FALSE(point.With(0, 0).is_valid());
}

TEST(Placeholders, ComputeFormulasAndRefuseBadOnes) {
  EXPECT_EQ(sweeps::FilledIn("{1+2*n-n/2}x{m}x{a-b}", {{"n", "7"}, {"a-b", "name"}}), "12x{m}xname");
  EXPECT_THAT(RefusalOf([] { sweeps::FilledIn("{n/0}", {{"n", "7"}}); }), testing::HasSubstr("divides by zero"));
  EXPECT_THAT(RefusalOf([] { sweeps::FilledIn("{n+1}", {{"n", "0.5"}}); }), testing::HasSubstr("needs whole numbers"));
  EXPECT_THAT(RefusalOf([] { sweeps::FilledIn("{n*n}", {{"n", "9999999999"}}); }), testing::HasSubstr("too large"));
}

}  // namespace
}  // namespace ascsim::test
