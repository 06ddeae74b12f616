// The built-in cast and dynamic_quant, against their references and the vendor's kernels.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "builtins/builtins.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using enum DType;

// Calls check(x, golden) for a seeded sweep of every pair.
template <typename Check>
void SweepCast(Check check) {
  const Operator cast = Builtin("cast");
  ASSERT_EQ(cast.info().combinations.size(), VendorCastPairs().size());
  uint64_t seed = 0;
  for (const auto [from, to] : VendorCastPairs()) {
    std::vector<std::pair<const char*, int64_t>> inputs = {{"special", 251}};
    if (from != kBool) inputs.emplace_back("bits", 4099);
    if (IsFloat(from) || BitWidth(from) > 16) inputs.emplace_back("ties", 1021);
    if (IsFloat(from)) inputs.emplace_back("normal:0,200", 33);
    for (const auto& [generator, length] : inputs) {
      SCOPED_TRACE(fmt::format("{} to {}, {}", Name(from), Name(to), generator));
      const Tensor x = Generate(generator, from, {length}, ++seed, "x");
      check(x, RunInSilence(cast, {{Given("x", x)}, {{"y", to}}}));
    }
  }
}

TEST(BuiltinCast, EqualsItsReferenceOnEveryPair) {
  SweepCast([](const Tensor&, const GoldenCase& golden) {
    Tensor expected = golden.setup.references.at("y");
    for (uint64_t i = 0; expected.dtype() == kFloat32 && i < expected.size(); ++i) {
      if (std::isnan(ValueAt(expected, i))) expected.SetBits(i, 0x7FFFFFFF);  // The host keeps the payload.
    }
    EXPECT_TRUE(SameBits(golden.outputs.at("y"), expected));
  });
}

TEST(BuiltinCast, EqualsTheVendorsKernelOnEveryPair) {
  SKIP_WITHOUT_SHARED();
  SweepCast([](const Tensor& x, const GoldenCase& golden) {
    const Tensor& y = golden.outputs.at("y");
    EXPECT_TRUE(SameBits(y, RunCase(VendorCast(x, y.dtype(), 2), TestCaseOptions()).outputs.at("y")));
  });
}

TEST(BuiltinCast, CoversEveryLength) {
  const Operator cast = Builtin("cast");
  // The last has more than one tile for each core.
  for (const int64_t length : {0, 1, 31, 2049, 48 * 7424 + 77}) {
    const Tensor x = Generate("integers:-9999,9999", kInt64, {length}, 1, "x");
    const Tensor y = RunInSilence(cast, {{Given("x", x)}, {{"y", kInt16}}}).outputs.at("y");
    Tensor expected(kInt16, {length});
    for (int64_t i = 0; i < length; ++i) expected.SetBits(i, x.Bits(i) & 0xFFFF);
    EXPECT_TRUE(SameBits(y, expected)) << length;
  }
}

// Calls check(x, options, golden) for each type and form, on rows that share a tile, fill one, and pass UB.
template <typename Check>
void SweepQuant(Check check) {
  const Operator quant = Builtin("dynamic_quant");
  const std::vector<Shape> shapes = {{53, 130}, {2, 4098}, {1, 13952}, {3, 30002}, {48 * 20, 1026}};
  for (uint64_t form = 0; form < 16; ++form) {
    for (const Shape& shape : shapes) {
      if (shape[0] > 53 && form != 6) continue;
      SCOPED_TRACE(fmt::format("form {}, {}", form, FormatShape(shape)));
      const DType type = (form & 1) != 0 ? kBfloat16 : kFloat16;
      QuantOptions options{.to = (form & 8) != 0 ? kInt4 : kInt8, .asymmetric = (form & 2) != 0, .blocks = 3};
      options.chunk = std::min<int64_t>(shape[1] / 128 * 128, 8192);
      // Whole numbers put many results exactly on a tie.
      Tensor x = Generate(shape[0] == 2 ? "integers:-254,254" : "normal:0.5,3", type, shape, form, "x");
      OperatorCall call{{Given("x", x)}, {{"y", options.to}}};
      if (options.asymmetric) call.outputs.push_back({"offset", kFloat32});
      if ((form & 4) != 0) {
        options.smooth = Generate("uniform:0.25,2", type, {shape[1]}, form, "smooth");
        call.inputs.push_back(Given("smooth_scales", *options.smooth));
      }
      check(x, options, RunInSilence(quant, call));
    }
  }
}

TEST(BuiltinDynamicQuant, RoundsItsReferenceToTheNearest) {
  SweepQuant([](const Tensor&, const QuantOptions& options, const GoldenCase& golden) {
    ASSERT_EQ(golden.outputs.size(), options.asymmetric ? 3U : 2U);
    for (const auto& [name, output] : golden.outputs) {
      const Tensor& reference = golden.setup.references.at(name);
      for (uint64_t i = 0, count = output.size(); i < count; ++i) {
        // Up to eight roundings in float, of 2^-24 each. For y and offset they act on values below 256.
        const double expected = ValueAt(reference, i);
        const double bound = name == "scale" ? expected * 0x1p-21 : (name == "y" ? 0.5 : 0) + 256 * 0x1p-21;
        ASSERT_NEAR(ValueAt(output, i), expected, bound) << name << " " << i;
      }
    }
  });
}

void ExpectVendorsBits(const Tensor& x, const QuantOptions& options, const GoldenCase& golden) {
  const GoldenCase vendors = RunCase(VendorDynamicQuant(x, options), TestCaseOptions());
  for (const auto& [name, output] : vendors.outputs) EXPECT_TRUE(SameBits(golden.outputs.at(name), output)) << name;
}

TEST(BuiltinDynamicQuant, EqualsTheVendorsKernel) {
  SKIP_WITHOUT_SHARED();
  SweepQuant(ExpectVendorsBits);
}

TEST(BuiltinDynamicQuant, DefinesRowsOfZerosInfinitiesAndNan) {
  Tensor x = Generate("uniform", kFloat16, {4, 128}, 0, "x");
  for (uint64_t i = 0; i < 128; ++i) x.SetBits(i, 0);
  x.SetBits(128 + 5, 0xFC00);
  x.SetBits(256 + 9, 0x7E00);
  const GoldenCase golden = RunInSilence(Builtin("dynamic_quant"), {{Given("x", x)}});
  const Tensor& scale = golden.outputs.at("scale");
  EXPECT_EQ(ValueAt(scale, 0), 0);
  EXPECT_EQ(ValueAt(scale, 1), HUGE_VAL);
  EXPECT_TRUE(std::isnan(ValueAt(scale, 2)));
  EXPECT_GT(ValueAt(scale, 3), 0);
  for (uint64_t i = 0; i < 3 * 128; ++i) ASSERT_EQ(golden.outputs.at("y").Bits(i), 0U) << i;
  SKIP_WITHOUT_SHARED();
  ExpectVendorsBits(x, {.chunk = 128}, golden);
}

}  // namespace
}  // namespace ascsim::test
