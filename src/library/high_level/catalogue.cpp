#include "library/high_level/catalogue.h"

#include <algorithm>

namespace ascsim::library {
namespace {

constexpr isa::TypeSet kHalfOrFloat = {DType::kFloat16, DType::kFloat32};
constexpr isa::TypeSet kMovable = {DType::kInt16,  DType::kUint16,  DType::kInt32,
                                   DType::kUint32, DType::kFloat16, DType::kFloat32};
constexpr isa::TypeSet kMovableOrBytes = {DType::kInt8,    DType::kUint8,    DType::kInt16,
                                          DType::kUint16,  DType::kInt32,    DType::kUint32,
                                          DType::kFloat16, DType::kBfloat16, DType::kFloat32};

constexpr CallInfo Follows(CallId id, std::string_view name, std::string_view summary,
                           isa::TypeSet types = kHalfOrFloat) {
  return {
      id, summary, types, {name, Evidence::kDocumented, "the vendor's published constants and order of operations"}};
}

constexpr CallInfo Moves(CallId id, std::string_view name, std::string_view summary,
                         isa::TypeSet types = kHalfOrFloat) {
  return {id, summary, types, {name, Evidence::kDocumented, "the result is made of the source's own elements"}};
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
    Follows(CallId::kCumSum, "CumSum", "Running sums along either axis, in float"),
    Follows(CallId::kSoftMax, "SoftMax", "Softmax of each row, with its sum and maximum"),
    Follows(CallId::kSimpleSoftMax, "SimpleSoftMax", "Softmax from a given sum and maximum"),
    Follows(CallId::kLogSoftMax, "LogSoftMax", "Logarithm to base 10 of the softmax"),
    Follows(CallId::kSoftmaxFlash, "SoftmaxFlash", "Online softmax, normalised at each step"),
    Follows(CallId::kSoftmaxFlashV2, "SoftmaxFlashV2", "Online softmax, not normalised"),
    Follows(CallId::kSoftmaxFlashV3, "SoftmaxFlashV3", "Online softmax, shifted by a running mean", {DType::kFloat16}),
    Follows(CallId::kSoftmaxGrad, "SoftmaxGrad", "Gradient of the softmax"),
    Follows(CallId::kSoftmaxGradFront, "SoftmaxGradFront", "The row sums that the gradient needs"),
    Follows(CallId::kAdjustSoftMaxRes, "AdjustSoftMaxRes", "Fills the rows that have a given maximum"),
    Follows(CallId::kLayerNorm, "LayerNorm", "Normalises each row"),
    Follows(CallId::kLayerNormGrad, "LayerNormGrad", "Gradient of LayerNorm's source"),
    Follows(CallId::kLayerNormGradBeta, "LayerNormGradBeta", "Gradients of LayerNorm's gamma and beta"),
    Follows(CallId::kRmsNorm, "RmsNorm", "Divides each row by its root mean square"),
    Follows(CallId::kDeepNorm, "DeepNorm", "LayerNorm of alpha * x + residual"),
    Follows(CallId::kBatchNorm, "BatchNorm", "Normalises along the first axis"),
    Follows(CallId::kGroupNorm, "GroupNorm", "Normalises groups of channels"),
    Follows(CallId::kNormalize, "Normalize", "Normalises with a given mean and variance"),
    Follows(CallId::kWelfordUpdate, "WelfordUpdate", "One step of running means and squared deviations"),
    Follows(CallId::kWelfordFinalize, "WelfordFinalize", "Merges them into a mean and a variance", {DType::kFloat32}),
    Follows(CallId::kAscendQuant, "AscendQuant", "x * scale + offset in half, to int8_t"),
    Follows(CallId::kAscendDequant, "AscendDequant", "x * scale in float", {DType::kInt32}),
    Follows(CallId::kAscendAntiQuant, "AscendAntiQuant", "(x + offset) * scale, to half or bfloat16_t",
            {DType::kInt4, DType::kInt8}),
    Follows(CallId::kSum, "Sum", "Sum of each row"),
    Follows(CallId::kMean, "Mean", "Mean of each row"),
    Follows(CallId::kReduceXorSum, "ReduceXorSum", "Sum of the exclusive or", {DType::kInt16}),
    Follows(CallId::kReduceSum, "high-level ReduceSum", "Sums along either axis", {DType::kFloat32}),
    Follows(CallId::kReduceMean, "ReduceMean", "Means along either axis", {DType::kFloat32}),
    Follows(CallId::kReduceProd, "ReduceProd", "Products along either axis", {DType::kFloat32}),
    Follows(CallId::kReduceMax, "high-level ReduceMax", "Maxima along either axis"),
    Follows(CallId::kReduceMin, "high-level ReduceMin", "Minima along either axis"),
    Follows(CallId::kReduceAny, "ReduceAny", "Whether any of the zeros and ones is one",
            {DType::kUint8, DType::kFloat32}),
    Follows(CallId::kReduceAll, "ReduceAll", "Whether all of the zeros and ones are one",
            {DType::kUint8, DType::kFloat32}),
    Moves(CallId::kExtract, "Extract", "Splits records into scores and indices"),
    Moves(CallId::kSort, "Sort", "Stable descending sort, into records"),
    Moves(CallId::kTopK, "TopK", "The k largest or smallest of each row"),
    Moves(CallId::kBroadcast, "Broadcast", "Repeats a row, a column or one element; also BroadCast", kMovableOrBytes),
    Moves(CallId::kPad, "Pad", "Pads rows with a number", kMovable),
    Moves(CallId::kUnPad, "UnPad", "Drops the ends of rows", kMovable),
    Moves(CallId::kTransData, "TransData", "Between NCDHW and its two blocked formats",
          {DType::kInt16, DType::kUint16, DType::kFloat16, DType::kBfloat16}),
    Moves(CallId::kTranspose, "high-level Transpose",
          "Swaps, splits or joins the axes of attention heads; also ConfusionTranspose", kMovable),
    Follows(CallId::kDropOut, "DropOut", "Masks, and divides by the probability of keeping"),
    Moves(CallId::kSelect, "high-level Select", "Replaces elements by a mask of numbers; also SelectWithBytesMask"),
};

static_assert(kCatalogue.size() == static_cast<size_t>(CallId::kCount));
static_assert(std::ranges::all_of(kCatalogue, [](const CallInfo& row) {
  return &row == &kCatalogue[static_cast<size_t>(row.id)];
}));

}  // namespace

std::span<const CallInfo> Catalogue() { return kCatalogue; }

}  // namespace ascsim::library
