// The built-in resizes, against their references and the vendor's kernels. Every input lies in [-1, 1].
#include <fmt/format.h>

#include <random>

#include "builtins/builtins.h"
#include "support/paths.h"
#include "support/vendor_resize.h"

namespace ascsim::test {
namespace {

constexpr double kRounding = 0x1p-24;

struct Resize {
  Shape shape;
  Shape sizes;
  bool aligns_corners = false;

  GoldenCase Run(const Tensor& x) const {
    static const Operator linear = Builtin("upsample_linear1d");
    static const Operator antialiased = Builtin("upsample_bilinear2d_aa");
    OperatorCall call{{Given("x", x)}};
    call.attributes = {{"output_size", fmt::to_string(fmt::join(sizes, ","))},
                       {"align_corners", aligns_corners ? "true" : "false"}};
    return RunInSilence(sizes.size() == 1 ? linear : antialiased, call);
  }

  double Radius(size_t axis) const {
    return sizes.size() == 1 ? 1 : std::max(1.0, 1.0 * shape[2 + axis] / (sizes[axis] - (aligns_corners ? 0.999 : 0)));
  }

  // The weights of an axis are not negative and add up to 1, so the axes' errors add. Adding up the weights and adding
  // up the products each round once for each tap. The triangle's heights round three times each, which after dividing
  // by their total, at least half the radius, comes to less than 40 roundings. A line has no such weights.
  double ArithmeticBound() const {
    if (sizes.size() == 1) return 3 * kRounding;
    double roundings = 0;
    for (size_t axis = 0; axis < 2; ++axis)
      roundings += 2 * std::min<double>(2 * Radius(axis) + 1, shape[2 + axis]) + 40;
    return roundings * kRounding;
  }

  // A coordinate is below the axis's length and is rounded three times. Moving it by d moves the weights by 2d in all
  // for a line, and by less than 8d for the triangle.
  double CoordinateBound() const {
    double length = 0;
    for (size_t axis = 2; axis < shape.size(); ++axis) length += shape[axis];
    return (sizes.size() == 1 ? 2 : 8) * 3 * length * kRounding;
  }
};

std::vector<Resize> SeededResizes() {
  std::mt19937 random(5);
  const auto size = [&](int64_t most) { return 2 + static_cast<int64_t>(random() % most); };
  std::vector<Resize> resizes;
  for (int i = 0; i < 6; ++i) {
    resizes.push_back({{size(2), size(3), size(200)}, {size(300)}, i % 2 == 1});
    resizes.push_back({{1, size(2), size(70), size(70)}, {size(70), size(70)}});
  }
  return resizes;
}

void ExpectWithin(const Tensor& actual, const Tensor& expected, double bound) {
  ASSERT_EQ(actual.shape(), expected.shape());
  for (uint64_t i = 0, count = actual.size(); i < count; ++i) {
    ASSERT_NEAR(ValueAt(actual, i), ValueAt(expected, i), bound) << FormatIndex(actual.shape(), i);
  }
}

TEST(BuiltinResizes, StayWithinTheBoundOfTheirReferences) {
  std::vector<Resize> resizes = SeededResizes();
  resizes.insert(resizes.end(), {{{1, 1, 1}, {5}},
                                 {{1, 2, 9}, {1}, true},
                                 {{3, 100, 33}, {40}},  // More rows than a job has.
                                 {{1, 1, 40000}, {3}},  // Slides of fewer outputs.
                                 {{0, 2, 9}, {4}},
                                 {{1, 2, 20, 31}, {20, 9}},
                                 {{1, 2, 20, 31}, {47, 31}, true},
                                 {{1, 1, 5, 600}, {3, 1100}},  // More columns than a job has.
                                 {{1, 1, 300, 7}, {1, 1}}});
  for (const Resize& resize : resizes) {
    SCOPED_TRACE(FormatShape(resize.shape) + " to " + FormatShape(resize.sizes));
    const GoldenCase golden = resize.Run(Generate("uniform", DType::kFloat32, resize.shape, 1, "x"));
    ExpectWithin(golden.outputs.at("y"), golden.setup.references.at("y"),
                 resize.ArithmeticBound() + resize.CoordinateBound());
  }
}

// Both sides round their coordinates alike, so only the two errors of arithmetic remain.
TEST(BuiltinResizes, StayWithinTheBoundOfTheVendorsKernels) {
  SKIP_WITHOUT_SHARED();
  for (const Resize& resize : SeededResizes()) {
    SCOPED_TRACE(FormatShape(resize.shape) + " to " + FormatShape(resize.sizes));
    const Tensor x = Generate("uniform", DType::kFloat32, resize.shape, 2, "x");
    const Case vendors = resize.sizes.size() == 1 ? VendorUpsampleLinear1d(x, resize.sizes[0], resize.aligns_corners)
                                                  : VendorResizeAntialiased(x, resize.sizes[0], resize.sizes[1]);
    ExpectWithin(resize.Run(x).outputs.at("y"), RunCase(vendors, TestCaseOptions()).outputs.at("y"),
                 2 * resize.ArithmeticBound());
  }
}

Tensor Converted(const Tensor& tensor, DType type) {
  Tensor result(type, tensor.shape());
  for (uint64_t i = 0, count = tensor.size(); i < count; ++i)
    result.SetBits(i, num::FromDouble(type, ValueAt(tensor, i)));
  return result;
}

TEST(BuiltinResizes, RoundNarrowTypesOnceAtTheEnd) {
  for (const DType type : {DType::kFloat16, DType::kBfloat16}) {
    for (const Resize& resize : {Resize{{3, 70, 51}, {83}}, Resize{{1, 3, 60, 51}, {23, 170}}}) {
      const Tensor x = Generate("uniform", type, resize.shape, 3, "x");
      const Tensor wide = resize.Run(Converted(x, DType::kFloat32)).outputs.at("y");
      EXPECT_TRUE(SameBits(resize.Run(x).outputs.at("y"), Converted(wide, type)));
    }
  }
}

TEST(BuiltinResizes, CopyWhatKeepsItsSize) {
  for (const Resize& resize : {Resize{{2, 3, 50}, {50}}, Resize{{1, 3, 70, 41}, {70, 41}}}) {
    const Tensor x = Generate("special", DType::kFloat16, resize.shape, 4, "x");
    EXPECT_TRUE(SameBits(resize.Run(x).outputs.at("y"), x));
  }
}

}  // namespace
}  // namespace ascsim::test
