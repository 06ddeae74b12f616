// The calls of the high-level library, for messages, evidence records and the API table.
#include <algorithm>

#include "chips/library.h"

namespace ascsim::chips {
namespace {

using library::CallId;

constexpr CallInfo kCatalogue[] = {
    {CallId::kFloor, "Floor", "Rounds down to a whole number"},
    {CallId::kCeil, "Ceil", "Rounds up to a whole number"},
    {CallId::kTrunc, "Trunc", "Rounds toward zero to a whole number"},
    {CallId::kRound, "Round", "Rounds to the nearest whole number, ties to even"},
    {CallId::kFrac, "Frac", "x - trunc(x)"},
    {CallId::kFmod, "Fmod", "x - trunc(x / y) * y"},
    {CallId::kSign, "Sign", "-1, 0 or 1"},
    {CallId::kClampMax, "ClampMax", "min(x, limit)"},
    {CallId::kClampMin, "ClampMin", "max(x, limit)"},
    {CallId::kAxpy, "high-level Axpy", "dst + factor * x, in float"},
    {CallId::kXor, "Xor", "Bitwise exclusive or"},
    {CallId::kSin, "Sin", "Sine"},
    {CallId::kCos, "Cos", "Cosine"},
    {CallId::kTan, "Tan", "Tangent"},
    {CallId::kAsin, "Asin", "Inverse sine"},
    {CallId::kAcos, "Acos", "Inverse cosine"},
    {CallId::kAtan, "Atan", "Inverse tangent"},
    {CallId::kSinh, "Sinh", "Hyperbolic sine"},
    {CallId::kCosh, "Cosh", "Hyperbolic cosine"},
    {CallId::kTanh, "Tanh", "Hyperbolic tangent"},
    {CallId::kAsinh, "Asinh", "Inverse hyperbolic sine"},
    {CallId::kAcosh, "Acosh", "Inverse hyperbolic cosine"},
    {CallId::kAtanh, "Atanh", "Inverse hyperbolic tangent"},
    {CallId::kExp, "high-level Exp", "e to the power x, with a Taylor series for the fraction"},
    {CallId::kLog, "Log", "Natural logarithm"},
    {CallId::kLog2, "Log2", "Logarithm to base 2"},
    {CallId::kLog10, "Log10", "Logarithm to base 10"},
    {CallId::kPower, "Power", "x to the power y; either may be a scalar"},
    {CallId::kErf, "Erf", "Error function"},
    {CallId::kErfc, "Erfc", "Complementary error function"},
    {CallId::kLgamma, "Lgamma", "Logarithm of the magnitude of the gamma function"},
    {CallId::kDigamma, "Digamma", "Derivative of Lgamma"},
    {CallId::kSigmoid, "Sigmoid", "1 / (1 + exp(-x))"},
    {CallId::kSilu, "Silu", "x * sigmoid(x)"},
    {CallId::kSwish, "Swish", "x * sigmoid(beta * x)"},
    {CallId::kGelu, "Gelu", "GELU, in its tanh form"},
    {CallId::kFasterGelu, "FasterGelu", "x * sigmoid(1.702 * x)"},
    {CallId::kFasterGeluV2, "FasterGeluV2", "GELU, with a parabola for erf"},
    {CallId::kSwiGlu, "SwiGLU", "x * swish(y)"},
    {CallId::kGeGlu, "GeGLU", "x * gelu(y)"},
    {CallId::kReGlu, "ReGlu", "x * max(y, 0)"},
    {CallId::kArange, "Arange", "An arithmetic progression; also ArithProgression"},
    {CallId::kCumSum, "CumSum", "Running sums along either axis, in float"},
    {CallId::kSoftMax, "SoftMax", "Softmax of each row, with its sum and maximum"},
    {CallId::kSimpleSoftMax, "SimpleSoftMax", "Softmax from a given sum and maximum"},
    {CallId::kLogSoftMax, "LogSoftMax", "Logarithm to base 10 of the softmax"},
    {CallId::kSoftmaxFlash, "SoftmaxFlash", "Online softmax, normalised at each step"},
    {CallId::kSoftmaxFlashV2, "SoftmaxFlashV2", "Online softmax, not normalised"},
    {CallId::kSoftmaxFlashV3, "SoftmaxFlashV3", "Online softmax, shifted by a running mean"},
    {CallId::kSoftmaxGrad, "SoftmaxGrad", "Gradient of the softmax"},
    {CallId::kSoftmaxGradFront, "SoftmaxGradFront", "The row sums that the gradient needs"},
    {CallId::kAdjustSoftMaxRes, "AdjustSoftMaxRes", "Fills the rows that have a given maximum"},
    {CallId::kLayerNorm, "LayerNorm", "Normalises each row"},
    {CallId::kLayerNormGrad, "LayerNormGrad", "Gradient of LayerNorm's source"},
    {CallId::kLayerNormGradBeta, "LayerNormGradBeta", "Gradients of LayerNorm's gamma and beta"},
    {CallId::kRmsNorm, "RmsNorm", "Divides each row by its root mean square"},
    {CallId::kDeepNorm, "DeepNorm", "LayerNorm of alpha * x + residual"},
    {CallId::kBatchNorm, "BatchNorm", "Normalises along the first axis"},
    {CallId::kGroupNorm, "GroupNorm", "Normalises groups of channels"},
    {CallId::kNormalize, "Normalize", "Normalises with a given mean and variance"},
    {CallId::kWelfordUpdate, "WelfordUpdate", "One step of running means and squared deviations"},
    {CallId::kWelfordFinalize, "WelfordFinalize", "Merges them into a mean and a variance"},
    {CallId::kAscendQuant, "AscendQuant", "x * scale + offset in half, to int8_t"},
    {CallId::kAscendDequant, "AscendDequant", "x * scale in float"},
    {CallId::kAscendAntiQuant, "AscendAntiQuant", "(x + offset) * scale, to half or bfloat16_t"},
    {CallId::kSum, "Sum", "Sum of each row"},
    {CallId::kMean, "Mean", "Mean of each row"},
    {CallId::kReduceXorSum, "ReduceXorSum", "Sum of the exclusive or"},
    {CallId::kReduceSum, "high-level ReduceSum", "Sums along either axis"},
    {CallId::kReduceMean, "ReduceMean", "Means along either axis"},
    {CallId::kReduceProd, "ReduceProd", "Products along either axis"},
    {CallId::kReduceMax, "high-level ReduceMax", "Maxima along either axis"},
    {CallId::kReduceMin, "high-level ReduceMin", "Minima along either axis"},
    {CallId::kReduceAny, "ReduceAny", "Whether any of the zeros and ones is one"},
    {CallId::kReduceAll, "ReduceAll", "Whether all of the zeros and ones are one"},
    {CallId::kExtract, "Extract", "Splits records into scores and indices"},
    {CallId::kSort, "Sort", "Stable descending sort, into records"},
    {CallId::kTopK, "TopK", "The k largest or smallest of each row"},
    {CallId::kBroadcast, "Broadcast", "Repeats a row, a column or one element; also BroadCast"},
    {CallId::kPad, "Pad", "Pads rows with a number"},
    {CallId::kUnPad, "UnPad", "Drops the ends of rows"},
    {CallId::kTransData, "TransData", "Between NCDHW and its two blocked formats"},
    {CallId::kTranspose, "high-level Transpose",
     "Swaps, splits or joins the axes of attention heads; also ConfusionTranspose"},
    {CallId::kDropOut, "DropOut", "Masks, and divides by the probability of keeping"},
    {CallId::kSelect, "high-level Select", "Replaces elements by a mask of numbers; also SelectWithBytesMask"},
    {CallId::kRint, "Rint", "Rounds to the nearest whole number, ties to even"},
    {CallId::kClamp, "Clamp", "min(max(x, least), most); either limit may be a scalar"},
    {CallId::kFma, "Fma", "x * y + z, rounded once"},
    {CallId::kHypot, "Hypot", "sqrt(x * x + y * y), without overflow on the way"},
    {CallId::kSinCos, "SinCos", "Sine and cosine"},
    {CallId::kIsNan, "IsNan", "Whether x is NaN"},
    {CallId::kIsInf, "IsInf", "Whether x is infinite"},
    {CallId::kIsFinite, "IsFinite", "Whether x is neither NaN nor infinite"},
    {CallId::kWhere, "Where", "x or y, by a tensor of bool; either may be a scalar"},
    {CallId::kLogicalNot, "LogicalNot", "Whether x is zero"},
    {CallId::kLogicalAnd, "LogicalAnd", "Whether neither x nor y is zero"},
    {CallId::kLogicalAnds, "LogicalAnds", "LogicalAnd with a scalar"},
    {CallId::kLogicalOr, "LogicalOr", "Whether x or y is not zero"},
    {CallId::kLogicalOrs, "LogicalOrs", "LogicalOr with a scalar"},
    {CallId::kLogicalXor, "LogicalXor", "Whether just one of x and y is zero"},
    {CallId::kBitwiseNot, "BitwiseNot", "Bitwise complement"},
    {CallId::kBitwiseAnd, "BitwiseAnd", "Bitwise and"},
    {CallId::kBitwiseOr, "BitwiseOr", "Bitwise or"},
    {CallId::kBitwiseXor, "BitwiseXor", "Bitwise exclusive or"},
    {CallId::kPhiloxRandom, "PhiloxRandom", "Random words, or floats in [0, 1), from a key and a counter"},
    {CallId::kQuantize, "Quantize", "x * scale + offset in float, by tensor, channel, token or group"},
    {CallId::kDequantize, "Dequantize", "x * scale in float, by tensor, channel, token or group"},
    {CallId::kAntiQuantize, "AntiQuantize", "(x + offset) * scale in float, by tensor, channel, token or group"},
};

static_assert(std::size(kCatalogue) == static_cast<size_t>(CallId::kCount));
static_assert(std::ranges::all_of(kCatalogue, [](const CallInfo& row) {
  return &row == &kCatalogue[static_cast<size_t>(row.id)];
}));

}  // namespace

std::span<const CallInfo> Catalogue() { return kCatalogue; }

void Library::Add(std::initializer_list<CallId> ids, isa::TypeSet types, Evidence label, std::string_view basis) {
  for (const CallId id : ids) {
    const auto index = static_cast<size_t>(id);
    calls[index] = {types, {kCatalogue[index].name, label, basis}};
  }
}

}  // namespace ascsim::chips
