// All 2^32 floats, on the target that ASCSIM_SIMD selects. These run only with ASCSIM_EXHAUSTIVE=1.
// interpolation_test.cpp has Exp by its table.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>

#include "numerics/spans.h"
#include "support/oracle.h"
#include "support/samples.h"

namespace ascsim::num {
namespace {

// Floats of one sign and exponent, over which every function here is monotonic.
constexpr uint32_t kBlock = 1 << 14;

struct FloatFunction {
  std::string name;
  size_t result_bytes;
  std::function<void(void* dst, const void* x)> run;
  std::function<uint64_t(uint32_t x)> expected;
};

// MPFR is too slow for billions of distinct results. libm's double is far closer than 2^-45, so it decides every result
// that is not that near a tie.
uint64_t FilteredUnary(UnaryOp op, uint32_t x) {
  const double value = __builtin_bit_cast(float, x);
  const double near = op == UnaryOp::kExp ? std::exp(value) : op == UnaryOp::kLn ? std::log(value) : std::sqrt(value);
  const auto inner = static_cast<float>(near * (1 - 0x1p-45));
  if (inner == static_cast<float>(near * (1 + 0x1p-45))) return __builtin_bit_cast(uint32_t, inner);
  return oracle::Apply(op, DType::kFloat32, x);
}

// libm's rounding to an integer is exact.
uint64_t FilteredCast(Conversion cast, uint32_t x) {
  const double value = __builtin_bit_cast(float, x);
  const double whole = cast.rounding == Rounding::kFloor         ? std::floor(value)
                       : cast.rounding == Rounding::kCeil        ? std::ceil(value)
                       : cast.rounding == Rounding::kNearestAway ? std::round(value)
                       : cast.rounding == Rounding::kTrunc       ? std::trunc(value)
                                                                 : std::rint(value);
  const double size = std::fabs(whole);
  if (cast.to == DType::kFloat32 && size > 0) return __builtin_bit_cast(uint32_t, static_cast<float>(whole));
  if (cast.to == DType::kInt32 && size < 0x1p31) return static_cast<uint32_t>(static_cast<int32_t>(whole));
  if (cast.to == DType::kInt64 && size < 0x1p63) return static_cast<int64_t>(whole);
  return oracle::Convert(cast, x);
}

std::vector<FloatFunction> FloatFunctions() {
  using enum UnaryOp;
  std::vector<FloatFunction> functions;
  const auto add_unary = [&](const char* name, UnaryOp op, std::function<uint64_t(uint32_t)> expected) {
    const auto run = [op](void* dst, const void* x) { ApplySpan(op, DType::kFloat32, dst, x, kBlock, IeeeRules()); };
    functions.push_back({name, 4, run, std::move(expected)});
  };
  add_unary("exp", kExp, [](uint32_t x) { return FilteredUnary(kExp, x); });
  add_unary("ln", kLn, [](uint32_t x) { return FilteredUnary(kLn, x); });
  add_unary("sqrt", kSqrt, [](uint32_t x) { return FilteredUnary(kSqrt, x); });
  add_unary("rsqrt", kRsqrt, [](uint32_t x) { return oracle::Apply(kRsqrt, DType::kFloat32, x); });
  add_unary("reciprocal", kReciprocal, [](uint32_t x) { return oracle::Apply(kReciprocal, DType::kFloat32, x); });
  add_unary("abs", kAbs, [](uint32_t x) { return x << 1 > 0xFF000000 ? 0x7FFFFFFF : x & 0x7FFFFFFF; });
  add_unary("relu", kRelu, [](uint32_t x) { return x << 1 > 0xFF000000 ? 0x7FFFFFFF : x >> 31 != 0 ? 0 : x; });
  for (const Conversion cast : DeviceCasts()) {
    if (cast.from != DType::kFloat32) continue;
    functions.push_back({Describe(cast), ByteSize(cast.to, 1),
                         [cast](void* dst, const void* x) { ConvertSpan(cast, dst, x, kBlock, DefaultRules()); },
                         [cast](uint32_t x) { return FilteredCast(cast, x); }});
  }
  return functions;
}

// A run of equal results is right if its ends are, because the true function is monotonic.
bool RunIsRight(const FloatFunction& function, uint32_t first, const uint8_t* results, uint32_t count) {
  const size_t size = function.result_bytes;
  const bool constant = std::memcmp(results, results + size, (count - 1) * size) == 0;
  if (!constant && count > 16) {
    return RunIsRight(function, first, results, count / 2) &&
           RunIsRight(function, first + count / 2, results + count / 2 * size, count / 2);
  }
  for (uint32_t i = 0; i < count; i += constant ? count - 1 : 1) {
    const uint64_t want = function.expected(first + i);
    if (std::memcmp(&want, results + i * size, size) == 0) continue;
    ADD_FAILURE() << std::hex << "the result for " << first + i << " is not " << want;
    return false;
  }
  return true;
}

class EveryFloat : public testing::TestWithParam<size_t> {};

TEST_P(EveryFloat, IsRight) {
  const char* wanted = std::getenv("ASCSIM_EXHAUSTIVE");
  if (wanted == nullptr || std::string_view(wanted) != "1") GTEST_SKIP() << "set ASCSIM_EXHAUSTIVE=1 to run this";
  const FloatFunction function = FloatFunctions()[GetParam()];
  std::vector<uint32_t> x(kBlock);
  std::iota(x.begin(), x.end(), 0);
  std::vector<uint8_t> results(kBlock * function.result_bytes);
  for (uint64_t first = 0; first < uint64_t{1} << 32; first += kBlock) {
    ASSERT_TRUE(x.front() == first && x.back() == first + kBlock - 1);
    function.run(results.data(), x.data());
    ASSERT_TRUE(RunIsRight(function, first, results.data(), kBlock));
    ApplyScalarSpan(BinaryOp::kAdd, DType::kUint32, x.data(), x.data(), kBlock, kBlock, DefaultRules());
  }
}

INSTANTIATE_TEST_SUITE_P(Exhaustive, EveryFloat, testing::Range<size_t>(0, FloatFunctions().size()),
                         [](const testing::TestParamInfo<size_t>& test) { return FloatFunctions()[test.param].name; });

}  // namespace
}  // namespace ascsim::num
