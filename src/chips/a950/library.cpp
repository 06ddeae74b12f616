// The Ascend950's high-level library. A call without a row is not modelled.
#include "chips/a950/a950.h"
#include "chips/type_sets.h"

namespace ascsim::chips::a950 {

void AddHighLevelCalls(Library& a950) {
  using enum library::CallId;
  using Calls = std::initializer_list<library::CallId>;
  constexpr isa::TypeSet kReals = kFloats | kBfloat;
  constexpr isa::TypeSet kUpToWords = kBytes | kIntegers16 | kIntegers32;
  constexpr isa::TypeSet kIntegers = kUpToWords | kS64 | kU64;
  const auto follows = [&](isa::TypeSet types, Calls calls) {
    a950.Add(calls, types, Evidence::kDocumented, "the vendor's published constants and order of operations");
  };
  const auto moves = [&](isa::TypeSet types, Calls calls) {
    a950.Add(calls, types, Evidence::kDocumented, "the result is made of the source's own elements");
  };
  // clang-format off
  follows(kFloats, {kFloor, kCeil, kTrunc, kRound, kRint, kFrac, kFmod, kClampMax, kClampMin, kAxpy, kFma, kSin, kCos,
      kSinCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kExp, kLog, kLog2, kLog10, kErf,
      kErfc, kLgamma, kDigamma, kIsNan, kIsInf, kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kFasterGeluV2, kSwiGlu,
      kGeGlu, kCumSum, kSum, kMean, kSoftMax, kSimpleSoftMax, kLogSoftMax, kSoftmaxFlash, kSoftmaxFlashV2, kSoftmaxGrad,
      kSoftmaxGradFront, kAdjustSoftMaxRes, kRmsNorm, kDeepNorm, kBatchNorm, kGroupNorm, kLayerNormGrad,
      kLayerNormGradBeta});
  follows(kHalf, {kSoftmaxFlashV3});
  follows(kReals, {kHypot, kIsFinite, kReGlu, kDropOut, kLayerNorm, kNormalize, kWelfordUpdate, kAscendQuant,
      kQuantize});
  follows(kFloats | kS64, {kSign});
  follows(kReals | kUpToWords, {kPower});
  follows(kIntegers16, {kXor});
  follows(kIntegers, {kBitwiseNot, kBitwiseAnd, kBitwiseOr, kBitwiseXor});
  follows(kReals | kIntegers, {kClamp, kReduceMax, kReduceMin});
  follows(kReals | kIntegers | kBool, {kLogicalNot, kLogicalAnd, kLogicalAnds, kLogicalOr, kLogicalOrs, kLogicalXor});
  follows(kS16 | kS32 | kS64 | kFloats, {kArange});
  follows(kIntegers32 | kFloat, {kPhiloxRandom});
  follows(kIntegers32 | kS64 | kU64 | kFloat, {kReduceSum});
  follows(kFloat, {kReduceMean, kReduceProd, kWelfordFinalize});
  follows(kU8 | kFloat, {kReduceAny, kReduceAll});
  follows(kS16, {kReduceXorSum});
  follows(kS32 | kFloat, {kAscendDequant, kDequantize});
  follows(kS8 | kE4m3 | kE5m2 | kHif8 | kFloats4, {kAscendAntiQuant, kAntiQuantize});
  moves(kReals | kIntegers | kBool, {kWhere});
  moves(kFloats, {kSelect, kExtract});
  moves(kReals | kIntegers, {kSort, kTopK});
  moves(kReals | kUpToWords, {kTranspose});
  moves(kIntegers16 | kHalf | kBfloat, {kTransData});
  moves(kIntegers16 | kIntegers32 | kFloats, {kPad, kUnPad});
  moves(kReals | kIntegers | kBool | kFloats8 | kDouble | kC32 | kC64, {kBroadcast});
  // clang-format on
}

}  // namespace ascsim::chips::a950
