// The element-wise functions, against the host's long double functions.
#include <cmath>
#include <numbers>

#include "library/high_level/testing.h"

namespace ascsim::test {
namespace {

template <typename T>
using Unary = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, uint32_t, Site);

using Real = long double;

Real DigammaOf(Real x) { return (lgammal(x + 1e-7L) - lgammal(x - 1e-7L)) / 2e-7L; }
Real SigmoidOf(Real x) { return 1 / (1 + expl(-x)); }
Real GeluOf(Real x) { return x / 2 * (1 + tanhl(sqrtl(2 / std::numbers::pi) * (x + 0.044715L * x * x * x))); }

// The bounds are on |error| / max(1, |value|). They are what the vendor's formulas reach, rounded up; 0 is exact.
struct UnaryCase {
  const char* name;
  Unary<float> of_float;
  Unary<half> of_half;
  Real (*expected)(Real);
  double least;
  double most;
  double float_bound;
  double half_bound;
};

#define CALL(name) #name, AscendC::name < float>, AscendC::name < half>
#define CALL_WITH(name, ...) \
#name "<" #__VA_ARGS__ ">", AscendC::name < float, __VA_ARGS__>, AscendC::name < half, __VA_ARGS__>

constexpr double kOneRounding = 5e-4;  // Of a float result to half.

const UnaryCase kUnaryCases[] = {
    {CALL(Floor), floorl, -300, 300, 0, 0},
    {CALL(Ceil), ceill, -300, 300, 0, 0},
    {CALL(Trunc), truncl, -300, 300, 0, 0},
    {CALL(Round), nearbyintl, -300, 300, 0, 0},
    {CALL(Frac), [](Real x) { return x - truncl(x); }, -300, 300, 0, 0},
    {CALL(Sin), sinl, -1000, 1000, 2e-7, kOneRounding},
    {CALL(Cos), cosl, -1000, 1000, 2e-7, kOneRounding},
    {CALL(Tan), tanl, -100, 100, 5e-7, kOneRounding},
    {CALL(Asin), asinl, -1, 1, 1e-4, 1.2e-3},
    {CALL(Acos), acosl, -1, 1, 1e-4, 1.2e-3},
    {CALL(Atan), atanl, -30, 30, 1e-5, kOneRounding},
    {CALL(Sinh), sinhl, -10, 10, 1e-6, kOneRounding},
    {CALL(Cosh), coshl, -10, 10, 1e-6, kOneRounding},
    {CALL(Tanh), tanhl, -12, 12, 2e-7, kOneRounding},
    {CALL(Asinh), asinhl, -50, 50, 2e-7, kOneRounding},
    {CALL(Acosh), acoshl, 1, 50, 5e-7, kOneRounding},
    {CALL(Atanh), atanhl, -0.999, 0.999, 2e-7, kOneRounding},
    {CALL_WITH(Exp, 0), expl, -10, 10, 1e-7, kOneRounding},
    {CALL_WITH(Exp, 10), expl, -10, 10, 4e-7, kOneRounding},
    {CALL_WITH(Exp, 2),
     [](Real x) {
       const Real f = x - floorl(x);
       return expl(floorl(x)) * (1 + f + f * f / 2);
     },
     -10, 10, 4e-7, kOneRounding},
    {CALL(Log), logl, 0.001, 100, 1e-7, kOneRounding},
    {CALL(Log2), log2l, 0.001, 100, 2e-7, kOneRounding},
    {CALL(Log10), log10l, 0.001, 100, 2e-7, 1.2e-3},
    {CALL(Erf), erfl, -5, 5, 2e-6, kOneRounding},
    {CALL(Erfc), erfcl, -12, 12, 5e-7, kOneRounding},
    {CALL(Sign), [](Real x) -> Real { return (x > 0) - (x < 0); }, -3, 3, 0, 0},
    {CALL(Lgamma), lgammal, 0.01, 40, 5e-4, kOneRounding},
    {CALL(Lgamma), lgammal, -4.95, -4.05, 5e-4, kOneRounding},
    {CALL(Digamma), DigammaOf, 0.01, 40, 1e-6, 6e-4},
    {CALL(Digamma), DigammaOf, -3.95, -3.05, 2e-6, 6e-4},
    {CALL(Sigmoid), SigmoidOf, -10, 10, 2e-7, 1e-3},
    {CALL(Silu), [](Real x) { return x * SigmoidOf(x); }, -10, 10, 2e-7, 1.2e-3},
    {CALL(Gelu), GeluOf, -10, 10, 3e-7, 1.2e-3},
    {CALL_WITH(Gelu, true), GeluOf, -10, 10, 3e-7, kOneRounding},
    {CALL_WITH(Gelu, false, true), GeluOf, -10, 10, 3e-3, 4e-3},
    {CALL(FasterGelu), [](Real x) { return x * SigmoidOf(1.702L * x); }, -6, 6, 2e-7, 1.2e-3},
    {CALL_WITH(FasterGeluV2, true),
     [](Real x) {
       return x * (0.5L + copysignl(0.5L - 0.1444L * powl(fminl(fabsl(0.7071L * x), 1.769L) - 1.769L, 2), x));
     },
     -6, 6, 3e-7, kOneRounding},
};

template <typename T>
void CheckUnary(const UnaryCase& row, Unary<T> call, double bound) {
  // More than one pass, and no whole number of blocks.
  const std::vector<T> x = Uniform<T>(4096 + 203, row.least, row.most);
  const std::vector<T> y =
      Evaluate<T>(x.size(), [&](const LocalTensor<T>& dst) { call(dst, In(x), x.size(), Site::Here()); });
  std::vector<double> expected;
  expected.reserve(x.size());
  for (const T value : x) expected.push_back(static_cast<double>(row.expected(static_cast<float>(value))));
  EXPECT_TRUE(Near(y, expected, bound)) << row.name << " of " << sizeof(T) << " bytes";
}

TEST(Map, UnaryFunctionsStayWithinTheirBounds) {
  for (const UnaryCase& row : kUnaryCases) {
    CheckUnary(row, row.of_float, row.float_bound);
    CheckUnary(row, row.of_half, row.half_bound);
  }
}

template <typename T>
struct BinaryCase {
  const char* name;
  void (*call)(const LocalTensor<T>& dst, const LocalTensor<T>& x, const LocalTensor<T>& y, uint32_t count);
  Real (*expected)(Real x, Real y);
  double least_x;
  double float_bound;
};

#define BINARY(...)                                                                                               \
#__VA_ARGS__, [](const LocalTensor <T>& z, const LocalTensor <T>& x, [[maybe_unused]] const LocalTensor <T>& y, \
                   uint32_t n) { __VA_ARGS__; }

template <typename T>
void CheckBinaryFunctions() {
  using namespace AscendC;
  const BinaryCase<T> cases[] = {
      {BINARY(Fmod(z, x, y, n)), fmodl, -4, 3e-7},
      {BINARY(Power(z, x, y, n)), powl, 0.1, 1e-6},
      {BINARY(Power(z, x, T(3), n)), [](Real x, Real) { return x * x * x; }, -4, 1e-6},
      {BINARY(Power(z, T(2), x, n)), [](Real x, Real) { return exp2l(x); }, -4, 1e-6},
      {BINARY(ClampMax(z, x, T(1), n)), [](Real x, Real) { return fminl(x, 1); }, -4, 0},
      {BINARY(ClampMin(z, x, T(1), n)), [](Real x, Real) { return fmaxl(x, 1); }, -4, 0},
      {BINARY(Adds(z, y, T(0), n); Axpy(z, x, T(3), Ub<uint8_t>(1024), n)), [](Real x, Real y) { return 3 * x + y; },
       -4, 3e-7},
      {BINARY(SwiGLU(z, x, y, 0.5F, n)), [](Real x, Real y) { return x * y * SigmoidOf(y / 2); }, -4, 3e-7},
      {BINARY(GeGLU(z, x, y, n)), [](Real x, Real y) { return x * GeluOf(y); }, -4, 1e-6},
      {BINARY(ReGlu(z, x, y, n)), [](Real x, Real y) { return x * fmaxl(y, 0); }, -4, 1e-7},
  };
  const std::vector<T> y = Uniform<T>(333, -3, 3, 2);
  for (const BinaryCase<T>& row : cases) {
    const std::vector<T> x = Uniform<T>(y.size(), row.least_x, 4);
    const auto z = Evaluate<T>(x.size(), [&](const LocalTensor<T>& dst) { row.call(dst, In(x), In(y), x.size()); });
    const Numbers expected = Tabulate(x.size(), [&](size_t i) {
      return static_cast<double>(row.expected(static_cast<float>(x[i]), static_cast<float>(y[i])));
    });
    EXPECT_TRUE(Near(z, expected, sizeof(T) == 2 ? kOneRounding : row.float_bound)) << row.name << sizeof(T);
  }
}

TEST(Map, FunctionsOfTwoOperandsStayWithinTheirBounds) {
  CheckBinaryFunctions<float>();
  CheckBinaryFunctions<half>();
}

TEST(Map, SwishTakesItsSlope) {
  const std::vector<float> x = Uniform<float>(100, -5, 5);
  const auto y = Evaluate<float>(100, [&](const LocalTensor<float>& dst) { AscendC::Swish(dst, In(x), 100, 1.5F); });
  EXPECT_TRUE(Near(y, Tabulate(100, [&](size_t i) { return x[i] / (1 + std::exp(-1.5 * x[i])); }), 2e-7));
}

TEST(Map, IntegersAreExact) {
  const auto x = Uniform<int16_t>(200, -32768, 32767);
  const auto y = Uniform<int16_t>(200, -32768, 32767, 2);
  EXPECT_TRUE(Near(Evaluate<int16_t>(200, [&](const auto& dst) { AscendC::Xor(dst, In(x), In(y), 200); }),
                   Tabulate(200, [&](size_t i) { return x[i] ^ y[i]; }), 0));
  const auto base = Uniform<int32_t>(200, -9, 9);
  const auto exponent = Uniform<int32_t>(200, 0, 10, 2);
  EXPECT_TRUE(Near(Evaluate<int32_t>(200, [&](const auto& dst) { AscendC::Power(dst, In(base), In(exponent), 200); }),
                   Tabulate(200, [&](size_t i) { return std::pow(base[i], exponent[i]); }), 0));
}

TEST(Map, PowerHasTheSpecialValuesOfC) {
  const std::vector<float> base = {-2, -2, 0, 0, 1, 5, -1, 0.5, INFINITY, -INFINITY};
  const std::vector<float> exponent = {0.5, -3, 0, -1, INFINITY, 0, INFINITY, INFINITY, -1, 3};
  EXPECT_TRUE(Near(Evaluate<float>(10, [&](const auto& dst) { AscendC::Power(dst, In(base), In(exponent), 10); }),
                   Tabulate(10, [&](size_t i) { return std::pow(base[i], exponent[i]); }), 1e-6));
}

TEST(Arange, CountsInEveryTypeAndLength) {
  for (const int count : {1, 8, 13, 64, 200}) {
    const auto integers =
        Evaluate<int32_t>(count, [&](const LocalTensor<int32_t>& dst) { AscendC::Arange(dst, -7, 1, count); });
    EXPECT_EQ(integers, Iota<int32_t>(count, -7));
    const auto halves =
        Evaluate<half>(count, [&](const LocalTensor<half>& dst) { AscendC::ArithProgression<half>(dst, 3, 1, count); });
    EXPECT_EQ(Bits(halves), Bits(Iota<half>(count, 3)));
  }
}

TEST(Arange, AddsUpRoundingErrorsAsTheDeviceDoes) {
  const auto y = Evaluate<float>(200, [](const LocalTensor<float>& dst) { AscendC::Arange(dst, 0.0F, 0.1F, 200); });
  EXPECT_EQ(y[3], 0.1F * 3);
  EXPECT_EQ(y[3 + 16], 0.1F * 3 + 0.8F + 0.8F);
  EXPECT_EQ(y[3 + 16 + 128], 0.1F * 3 + 0.8F + 0.8F + 6.4F + 6.4F);
}

}  // namespace
}  // namespace ascsim::test
