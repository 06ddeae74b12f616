#include "library/high_level/catalogue.h"

#include <algorithm>

namespace ascsim::library {
namespace {

constexpr isa::TypeSet kHalfOrFloat = {DType::kFloat16, DType::kFloat32};

constexpr CallInfo Follows(CallId id, std::string_view name, std::string_view summary,
                           isa::TypeSet types = kHalfOrFloat) {
  return {
      id, summary, types, {name, Evidence::kDocumented, "the vendor's published constants and order of operations"}};
}

constexpr std::array kCatalogue = {
    Follows(CallId::kFloor, "Floor", "Rounds down to a whole number"),
    Follows(CallId::kCeil, "Ceil", "Rounds up to a whole number"),
    Follows(CallId::kTrunc, "Trunc", "Rounds toward zero to a whole number"),
    Follows(CallId::kRound, "Round", "Rounds to the nearest whole number, ties to even"),
    Follows(CallId::kFrac, "Frac", "x - trunc(x)"),
    Follows(CallId::kFmod, "Fmod", "x - trunc(x / y) * y"),
    Follows(CallId::kSign, "Sign", "-1, 0 or 1"),
    Follows(CallId::kClampMax, "ClampMax", "min(x, limit)"),
    Follows(CallId::kClampMin, "ClampMin", "max(x, limit)"),
    Follows(CallId::kAxpy, "high-level Axpy", "dst + factor * x, in float"),
    Follows(CallId::kXor, "Xor", "Bitwise exclusive or", {DType::kInt16, DType::kUint16}),
    Follows(CallId::kSin, "Sin", "Sine"),
    Follows(CallId::kCos, "Cos", "Cosine"),
    Follows(CallId::kTan, "Tan", "Tangent"),
    Follows(CallId::kAsin, "Asin", "Inverse sine"),
    Follows(CallId::kAcos, "Acos", "Inverse cosine"),
    Follows(CallId::kAtan, "Atan", "Inverse tangent"),
    Follows(CallId::kSinh, "Sinh", "Hyperbolic sine"),
    Follows(CallId::kCosh, "Cosh", "Hyperbolic cosine"),
    Follows(CallId::kTanh, "Tanh", "Hyperbolic tangent"),
    Follows(CallId::kAsinh, "Asinh", "Inverse hyperbolic sine"),
    Follows(CallId::kAcosh, "Acosh", "Inverse hyperbolic cosine"),
    Follows(CallId::kAtanh, "Atanh", "Inverse hyperbolic tangent"),
    Follows(CallId::kExp, "high-level Exp", "e to the power x, with a Taylor series for the fraction"),
    Follows(CallId::kLog, "Log", "Natural logarithm"),
    Follows(CallId::kLog2, "Log2", "Logarithm to base 2"),
    Follows(CallId::kLog10, "Log10", "Logarithm to base 10"),
    Follows(CallId::kPower, "Power", "x to the power y; either may be a scalar",
            {DType::kFloat16, DType::kFloat32, DType::kInt32}),
    Follows(CallId::kErf, "Erf", "Error function"),
    Follows(CallId::kErfc, "Erfc", "Complementary error function"),
    Follows(CallId::kLgamma, "Lgamma", "Logarithm of the magnitude of the gamma function"),
    Follows(CallId::kDigamma, "Digamma", "Derivative of Lgamma"),
    Follows(CallId::kSigmoid, "Sigmoid", "1 / (1 + exp(-x))"),
    Follows(CallId::kSilu, "Silu", "x * sigmoid(x)"),
    Follows(CallId::kSwish, "Swish", "x * sigmoid(beta * x)"),
    Follows(CallId::kGelu, "Gelu", "GELU, in its tanh form"),
    Follows(CallId::kFasterGelu, "FasterGelu", "x * sigmoid(1.702 * x)"),
    Follows(CallId::kFasterGeluV2, "FasterGeluV2", "GELU, with a parabola for erf"),
    Follows(CallId::kSwiGlu, "SwiGLU", "x * swish(y)"),
    Follows(CallId::kGeGlu, "GeGLU", "x * gelu(y)"),
    Follows(CallId::kReGlu, "ReGlu", "x * max(y, 0)", {DType::kFloat16, DType::kBfloat16, DType::kFloat32}),
    Follows(CallId::kArange, "Arange", "An arithmetic progression; also ArithProgression",
            {DType::kInt16, DType::kInt32, DType::kFloat16, DType::kFloat32}),
};

static_assert(std::ranges::all_of(kCatalogue, [](const CallInfo& row) {
  return &row == &kCatalogue[static_cast<size_t>(row.id)];
}));

}  // namespace

std::span<const CallInfo> Catalogue() { return kCatalogue; }

}  // namespace ascsim::library
