// How far each formula is from its function, which MPFR computes.
#include <mpfr.h>

#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the rows name every call.
using Floats = LocalTensor<float>;

constexpr uint32_t kPoints = 2000;

template <auto kFunction>
double Exactly(double x, double y) {
  mpfr_t a;
  mpfr_t b;
  mpfr_inits2(100, a, b, nullptr);
  mpfr_set_d(a, x, MPFR_RNDN);
  mpfr_set_d(b, y, MPFR_RNDN);
  if constexpr (std::is_invocable_v<decltype(kFunction), mpfr_ptr, mpfr_srcptr, mpfr_rnd_t>) {
    kFunction(a, a, MPFR_RNDN);
  } else {
    kFunction(a, a, b, MPFR_RNDN);
  }
  const double result = mpfr_get_d(a, MPFR_RNDN);
  mpfr_clears(a, b, nullptr);
  return result;
}

int LnOfGamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

double Logistic(double x) { return 1 / (1 + Exactly<mpfr_exp>(-x, 0)); }
double GeluByErf(double x, double /*y*/) { return x * (1 + Exactly<mpfr_erf>(x / std::sqrt(2), 0)) / 2; }

struct Approximation {
  const char* name;
  void (*call)(const Floats& dst, const Floats& x, const Floats& y);
  double (*exact)(double x, double y);
  double least;  // Of x. y lies in [0.5, 4].
  double most;
  double bound;  // On |error| / max(1, |exact|).
};

constexpr SinConfig kSinOfAnySize = {SinAlgo::RADIAN_REDUCTION};
constexpr CosConfig kCosOfAnySize = {CosAlgo::RADIAN_REDUCTION};
constexpr AtanConfig kBetterAtan = {AtanAlgo::POLYNOMIAL_APPROXIMATION};
constexpr TanhConfig kBetterTanh = {TanhAlgo::SUBSECTION_COMPENSATION};
constexpr ErfConfig kBetterErf = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
constexpr PowerConfig kBetterPower = {PowerAlgo::DOUBLE_FLOAT_TECH};
constexpr FmodConfig kBetterFmod = {FmodAlgo::ITERATION_COMPENSATION};

// Two ULP of a float in [1, 2), for a formula whose only errors are a few roundings, and eight for one that also
// approximates or has many steps. A larger bound has its reason beside it.
constexpr double kTight = 0x1p-22;
constexpr double kUsual = 0x1p-20;

#define CALL(...) \
#__VA_ARGS__, [](const Floats& dst, const Floats& x, [[maybe_unused]] const Floats& y) { __VA_ARGS__; }
#define OF_X(...) CALL(__VA_ARGS__(dst, x, kPoints))
#define OF_XY(...) CALL(__VA_ARGS__(dst, x, y, kPoints))

// clang-format off
const Approximation kApproximations[] = {
    {OF_X(Floor), Exactly<mpfr_rint_floor>, -9, 9, 0},
    {OF_X(Ceil), Exactly<mpfr_rint_ceil>, -9, 9, 0},
    {OF_X(Trunc), Exactly<mpfr_rint_trunc>, -9, 9, 0},
    {OF_X(Round), Exactly<mpfr_rint>, -9, 9, 0},
    {OF_X(Rint), Exactly<mpfr_rint>, -9, 9, 0},
    {OF_X(Frac), Exactly<mpfr_frac>, -9, 9, 0},
    {OF_X(Sign), [](double x, double) { return x < 0 ? -1.0 : 1.0; }, -9, 9, 0},
    {OF_XY(Fmod), Exactly<mpfr_fmod>, -99, 99, 0},
    {OF_XY(Fmod<float, false, kBetterFmod>), Exactly<mpfr_fmod>, -1e30, 1e30, 0},
    {CALL(ClampMax(dst, x, 1.0F, kPoints)), [](double x, double) { return std::min(x, 1.0); }, -9, 9, 0},
    {CALL(ClampMin(dst, x, 1.0F, kPoints)), [](double x, double) { return std::max(x, 1.0); }, -9, 9, 0},
    {CALL(Clamp(dst, x, -1.0F, y, kPoints)), [](double x, double y) { return std::clamp(x, -1.0, y); }, -9, 9, 0},
    {CALL(Fma(dst, x, y, x, kPoints)), [](double x, double y) { return x * y + x; }, -9, 9, 0x1p-24},
    {CALL(Adds(dst, y, 0.0F, kPoints); Axpy(dst, x, 3.0F, Ub<uint8_t>(32), kPoints)), [](double x, double y) { return 3 * x + y; }, -9, 9, 0x1p-24},
    {OF_XY(Hypot), Exactly<mpfr_hypot>, -9, 9, kTight},
    {OF_XY(Hypot), Exactly<mpfr_hypot>, -3e38, 3e38, kTight},
    {OF_X(Sin), Exactly<mpfr_sin>, -999, 999, kUsual},
    {OF_X(Cos), Exactly<mpfr_cos>, -999, 999, kUsual},
    {OF_X(Sin<float, false, kSinOfAnySize>), Exactly<mpfr_sin>, -3e38, 3e38, kTight},
    {OF_X(Cos<float, false, kCosOfAnySize>), Exactly<mpfr_cos>, -1e9, 1e9, kTight},
    {CALL(SinCos(dst, y, x, kPoints)), Exactly<mpfr_sin>, -9, 9, kTight},
    {CALL(SinCos(y, dst, x, kPoints)), Exactly<mpfr_cos>, -9, 9, kTight},
    {OF_X(Tan), Exactly<mpfr_tan>, -9, 9, kUsual},
    // Eight terms of the series reach to 0.71, where the next is 3e-5.
    {OF_X(Asin), Exactly<mpfr_asin>, -1, 1, 1e-4},
    {OF_X(Acos), Exactly<mpfr_acos>, -1, 1, 1e-4},
    // The wrong coefficients of the series start with that of x^9, and it reaches to 0.41.
    {OF_X(Atan), Exactly<mpfr_atan>, -9, 9, 1e-4},
    {OF_X(Atan<float, false, kBetterAtan>), Exactly<mpfr_atan>, -9, 9, kTight},
    {OF_X(Sinh), Exactly<mpfr_sinh>, -9, 9, kUsual},
    {OF_X(Cosh), Exactly<mpfr_cosh>, -9, 9, kUsual},
    {OF_X(Tanh), Exactly<mpfr_tanh>, -9, 9, kTight},
    {OF_X(Tanh<float, false, kBetterTanh>), Exactly<mpfr_tanh>, -2, 2, kTight},
    {OF_X(Asinh), Exactly<mpfr_asinh>, -9, 9, kTight},
    {OF_X(Acosh), Exactly<mpfr_acosh>, 1.1, 9, kTight},
    {OF_X(Atanh), Exactly<mpfr_atanh>, -0.99, 0.99, kTight},
    {OF_X(Exp<float, 12>), Exactly<mpfr_exp>, -9, 9, kUsual},
    {OF_X(Log), Exactly<mpfr_log>, 0, 9, kTight},
    {OF_X(Log2), Exactly<mpfr_log2>, 0, 9, kTight},
    {OF_X(Log10), Exactly<mpfr_log10>, 0, 9, kTight},
    // Exp magnifies the rounding of its argument, which is up to 9 here.
    {OF_XY(Power), Exactly<mpfr_pow>, 0, 9, 2 * kUsual},
    {OF_XY(Power<float, false, kBetterPower>), Exactly<mpfr_pow>, 0, 1e9, kTight},
    {OF_X(Erf), Exactly<mpfr_erf>, -5, 5, kUsual},
    {OF_X(Erf<float, false, kBetterErf>), Exactly<mpfr_erf>, -5, 5, kTight},
    {OF_X(Erfc), Exactly<mpfr_erfc>, -5, 5, kUsual},
    {OF_X(Lgamma), Exactly<LnOfGamma>, 0, 12, kUsual},
    // The reflection subtracts logarithms that are several times its result.
    {OF_X(Lgamma), Exactly<LnOfGamma>, -5, 0, 4 * kUsual},
    {OF_X(Digamma), Exactly<mpfr_digamma>, -5, 12, 4 * kUsual},
    {OF_X(Sigmoid), [](double x, double) { return Logistic(x); }, -9, 9, kTight},
    {OF_X(Silu), [](double x, double) { return x * Logistic(x); }, -9, 9, kTight},
    {CALL(Swish(dst, x, kPoints, 2.0F)), [](double x, double) { return x * Logistic(2 * x); }, -9, 9, kTight},
    {CALL(SwiGLU(dst, y, x, 2.0F, kPoints)), [](double x, double y) { return y * x * Logistic(2 * x); }, -9, 9, kUsual},
    {CALL(ReGlu(dst, y, x, kPoints)), [](double x, double y) { return y * std::max(x, 0.0); }, -9, 9, 0x1p-24},
    {OF_X(FasterGelu), [](double x, double) { return x * Logistic(1.702 * x); }, -9, 9, kUsual},
    // The tanh form of GELU is within 5e-4 of the one with erf, and the parabola within 0.03.
    {OF_X(Gelu), GeluByErf, -9, 9, 5e-4},
    {CALL(GeGLU(dst, y, x, kPoints)), [](double x, double y) { return y * GeluByErf(x, 0); }, -9, 9, 4 * 5e-4},
    {OF_X(FasterGeluV2), GeluByErf, -9, 9, 0.03},
};
// clang-format on

#undef OF_XY
#undef OF_X
#undef CALL

TEST(FormulasOf950, AreNearTheirFunctions) {
  for (const Approximation& row : kApproximations) {
    const std::vector<float> x = Uniform<float>(kPoints, row.least, row.most);
    const std::vector<float> y = Uniform<float>(kPoints, 0.5, 4, 2);
    const auto results = ResultsOn950<float>(kPoints, [&](const Floats& dst) { row.call(dst, In(x), In(y)); });
    EXPECT_TRUE(Near(results, Tabulate(kPoints, [&](size_t i) { return row.exact(x[i], y[i]); }), row.bound))
        << row.name;
  }
}

}  // namespace
}  // namespace ascsim::test
