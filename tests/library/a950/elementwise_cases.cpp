#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the cases name every call.

// More than one of ascsim's passes, and no whole number of registers or blocks.
constexpr uint32_t kCount = 4219;

template <typename T, typename Result = T>
struct Operands {
  explicit Operands(Trial& trial)
      : dst(trial.Result<Result>(kCount)),
        x(trial.Source<T>(kCount)),
        y(trial.Source<T>(kCount)),
        z(trial.Source<T>(kCount)),
        a(trial.Any<T>()),
        b(trial.Any<T>()) {}

  LocalTensor<Result> dst;
  LocalTensor<T> x;
  LocalTensor<T> y;
  LocalTensor<T> z;
  T a;
  T b;
};

#define CASE_WITH(Result, call, form, ...)                     \
  cases.push_back({call, kDTypeOf<T>, form, [](Trial& trial) { \
                     Operands<T, Result> o(trial);             \
                     __VA_ARGS__;                              \
                   }})
#define CASE(call, form, ...) CASE_WITH(T, call, form, __VA_ARGS__)
#define UNARY(Name) CASE(#Name, "", Name(o.dst, o.x, kCount))
#define BINARY(Name) CASE(#Name, "", Name(o.dst, o.x, o.y, kCount))

constexpr SinConfig kReducedSin = {SinAlgo::RADIAN_REDUCTION};
constexpr CosConfig kReducedCos = {CosAlgo::RADIAN_REDUCTION};
constexpr AtanConfig kPolynomialAtan = {AtanAlgo::POLYNOMIAL_APPROXIMATION};
constexpr TanhConfig kCompensatedTanh = {TanhAlgo::SUBSECTION_COMPENSATION};
constexpr ErfConfig kPiecewiseErf = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
constexpr PowerConfig kPlainPower = {PowerAlgo::INTRINSIC};
constexpr PowerConfig kPairedPower = {PowerAlgo::DOUBLE_FLOAT_TECH};
template <uint32_t kIterations>
constexpr FmodConfig kIteratedFmod = {FmodAlgo::ITERATION_COMPENSATION, kIterations};
constexpr LogicalAndsConfig kAndsOfFirst = {false, 0};
constexpr LogicalOrsConfig kOrsOfFirst = {false, 0};

template <typename T>
void AddMathematics(Cases& cases) {
  // clang-format off
  UNARY(Floor); UNARY(Ceil); UNARY(Trunc); UNARY(Round); UNARY(Rint); UNARY(Frac); UNARY(Sign); UNARY(Sin); UNARY(Cos);
  UNARY(Tan); UNARY(Asin); UNARY(Acos); UNARY(Atan); UNARY(Sinh); UNARY(Cosh); UNARY(Tanh); UNARY(Asinh); UNARY(Acosh);
  UNARY(Atanh); UNARY(Log); UNARY(Log2); UNARY(Log10); UNARY(Erf); UNARY(Erfc); UNARY(Lgamma); UNARY(Digamma);
  UNARY(IsNan); UNARY(IsInf); BINARY(Fmod);
  // clang-format on
  CASE("Sin", "reduced", Sin<T, false, kReducedSin>(o.dst, o.x, kCount));
  CASE("Cos", "reduced", Cos<T, false, kReducedCos>(o.dst, o.x, kCount));
  CASE("SinCos", "", SinCos(o.dst, trial.Result<T>(kCount), o.x, kCount));
  CASE("Tanh", "compensated", Tanh<T, false, kCompensatedTanh>(o.dst, o.x, kCount));
  CASE("Erf", "piecewise", Erf<T, false, kPiecewiseErf>(o.dst, o.x, kCount));
  CASE("high-level Exp", "0 terms", Exp<T, 0>(o.dst, o.x, Ub<uint8_t>(256), kCount));
  CASE("high-level Exp", "1 term", Exp<T, 1>(o.dst, o.x, Ub<uint8_t>(256), kCount));
  CASE("high-level Exp", "10 terms", Exp<T, 10>(o.dst, o.x, Ub<uint8_t>(256), kCount));
  CASE("ClampMax", "", ClampMax(o.dst, o.x, o.a, kCount));
  CASE("ClampMin", "", ClampMin(o.dst, o.x, o.a, kCount));
  CASE("Fma", "", Fma(o.dst, o.x, o.y, o.z, kCount));
  CASE("high-level Axpy", "", Axpy(o.dst, o.x, T(1.3F), Ub<uint8_t>(32), kCount));
  CASE_WITH(bool, "IsNan", "to bool", IsNan(o.dst, o.x, kCount));
  CASE_WITH(bool, "IsInf", "to bool", IsInf(o.dst, o.x, kCount));
}

template <typename T, bool kPrecise>
void AddGelus(Cases& cases) {
  const char* form = kPrecise ? "precise" : "";
  CASE("Gelu", form, Gelu<T, kPrecise, !kPrecise>(o.dst, o.x, kCount));
  CASE("FasterGelu", form, FasterGelu<T, kPrecise, !kPrecise>(o.dst, o.x, kCount));
  CASE("FasterGeluV2", form, FasterGeluV2<T, kPrecise, !kPrecise>(o.dst, o.x, kCount));
}

template <typename T>
void AddActivations(Cases& cases) {
  UNARY(Sigmoid);
  UNARY(Silu);
  BINARY(GeGLU);
  CASE("Swish", "", Swish(o.dst, o.x, kCount, T(1.3F)));
  CASE("SwiGLU", "", SwiGLU(o.dst, o.x, o.y, 1.3F, kCount));
  AddGelus<T, false>(cases);
  AddGelus<T, true>(cases);
}

template <typename T, const PowerConfig& kConfig>
void AddPowers(Cases& cases, const std::string& form) {
  CASE("Power", form + "tensors", Power<T, false, kConfig>(o.dst, o.x, o.y, kCount));
  CASE("Power", form + "scalar base", Power<T, false, kConfig>(o.dst, o.a, o.y, kCount));
  CASE("Power", form + "scalar exponent", Power<T, false, kConfig>(o.dst, o.x, o.b, kCount));
}

template <typename T>
void AddChoices(Cases& cases) {
  CASE("Where", "tensors", Where(o.dst, o.x, o.y, trial.Source<bool>(kCount), kCount));
  CASE("Where", "first scalar", Where(o.dst, o.a, o.y, trial.Source<bool>(kCount), kCount));
  CASE("Where", "second scalar", Where(o.dst, o.x, o.b, trial.Source<bool>(kCount), kCount));
  CASE("Where", "scalars", Where(o.dst, o.a, o.b, trial.Source<bool>(kCount), kCount));
  CASE_WITH(bool, "LogicalNot", "", LogicalNot(o.dst, o.x, kCount));
  CASE_WITH(bool, "LogicalAnd", "", LogicalAnd(o.dst, o.x, o.y, kCount));
  CASE_WITH(bool, "LogicalOr", "", LogicalOr(o.dst, o.x, o.y, kCount));
  CASE_WITH(bool, "LogicalXor", "", LogicalXor(o.dst, o.x, o.y, kCount));
  CASE_WITH(bool, "LogicalAnds", "second scalar", LogicalAnds(o.dst, o.x, o.a, kCount));
  CASE_WITH(bool, "LogicalAnds", "first tensor", LogicalAnds<kAndsOfFirst>(o.dst, o.x, o.y, kCount));
  CASE_WITH(bool, "LogicalOrs", "first scalar", LogicalOrs<kOrsOfFirst>(o.dst, o.a, o.y, kCount));
  CASE_WITH(bool, "LogicalOrs", "second tensor", LogicalOrs(o.dst, o.x, o.y, kCount));
}

template <typename T>
void AddClamps(Cases& cases) {
  CASE("Clamp", "tensors", Clamp(o.dst, o.x, o.y, o.z, kCount));
  CASE("Clamp", "first scalar", Clamp(o.dst, o.x, o.a, o.z, kCount));
  CASE("Clamp", "second scalar", Clamp(o.dst, o.x, o.y, o.b, kCount));
  CASE("Clamp", "scalars", Clamp(o.dst, o.x, o.a, o.b, kCount));
}

template <typename T>
void AddBitwise(Cases& cases) {
  UNARY(BitwiseNot);
  BINARY(BitwiseAnd);
  BINARY(BitwiseOr);
  BINARY(BitwiseXor);
  if constexpr (sizeof(T) == 2) BINARY(Xor);
  if constexpr (sizeof(T) < 8) AddPowers<T, kPlainPower>(cases, "");
  if constexpr (std::is_same_v<T, int64_t>) UNARY(Sign);
}

template <typename T>
void AddOfReals(Cases& cases) {
  BINARY(Hypot);
  BINARY(ReGlu);
  UNARY(IsFinite);
  CASE_WITH(bool, "IsFinite", "to bool", IsFinite(o.dst, o.x, kCount));
  AddPowers<T, kPairedPower>(cases, "paired, ");
  if constexpr (!std::is_same_v<T, bfloat16_t>) {
    AddPowers<T, kPlainPower>(cases, "");
    AddMathematics<T>(cases);
    AddActivations<T>(cases);
  }
  if constexpr (std::is_same_v<T, half>) {
    CASE_WITH(float, "high-level Axpy", "to float", Axpy(o.dst, o.x, T(1.3F), Ub<uint8_t>(32), kCount));
  }
  if constexpr (std::is_same_v<T, float>) {
    CASE("Atan", "polynomial", Atan<T, false, kPolynomialAtan>(o.dst, o.x, kCount));
    CASE("Fmod", "1 iteration", Fmod<T, false, kIteratedFmod<1>>(o.dst, o.x, o.y, kCount));
    CASE("Fmod", "4 iterations", Fmod<T, false, kIteratedFmod<4>>(o.dst, o.x, o.y, kCount));
    CASE("Fmod", "11 iterations", Fmod<T, false, kIteratedFmod<11>>(o.dst, o.x, o.y, kCount));
  }
}

#undef BINARY
#undef UNARY
#undef CASE
#undef CASE_WITH

}  // namespace

void AddElementwiseCases(Cases& cases) {
  ForEachType<half, bfloat16_t, float>([&](auto zero) { AddOfReals<decltype(zero)>(cases); });
  ForEachType<ASCSIM_INTEGERS>([&](auto zero) { AddBitwise<decltype(zero)>(cases); });
  ForEachType<ASCSIM_NUMBERS>([&](auto zero) { AddClamps<decltype(zero)>(cases); });
  ForEachType<ASCSIM_NUMBERS, bool>([&](auto zero) { AddChoices<decltype(zero)>(cases); });
}

}  // namespace ascsim::test
