#include "chips/a2/a2.h"
#include "chips/a2/behaviours.h"
#include "chips/type_sets.h"

namespace ascsim::chips::a2 {

Library VendorLibrary() {
  using enum library::CallId;
  using Calls = std::initializer_list<library::CallId>;
  Library a2;
  const auto follows = [&](isa::TypeSet types, Calls calls) {
    a2.Add(calls, types, Evidence::kDocumented, "the vendor's published constants and order of operations");
  };
  const auto moves = [&](isa::TypeSet types, Calls calls) {
    a2.Add(calls, types, Evidence::kDocumented, "the result is made of the source's own elements");
  };
  // clang-format off
  follows(kFloats, {kFloor, kCeil, kTrunc, kRound, kFrac, kFmod, kSign, kClampMax, kClampMin, kAxpy, kSin, kCos, kTan,
      kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kExp, kLog, kLog2, kLog10, kErf, kErfc,
      kLgamma, kDigamma, kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kFasterGeluV2, kSwiGlu, kGeGlu, kCumSum,
      kSoftMax, kSimpleSoftMax, kLogSoftMax, kSoftmaxFlash, kSoftmaxFlashV2, kSoftmaxGrad, kSoftmaxGradFront,
      kAdjustSoftMaxRes, kLayerNorm, kLayerNormGrad, kLayerNormGradBeta, kRmsNorm, kDeepNorm, kBatchNorm, kGroupNorm,
      kNormalize, kWelfordUpdate, kAscendQuant, kSum, kMean, kReduceMax, kReduceMin, kDropOut});
  follows(kIntegers16, {kXor});
  follows(kFloats | kS32, {kPower});
  follows(kHalf | kBfloat | kFloat, {kReGlu});
  follows(kS16 | kS32 | kFloats, {kArange});
  follows(kHalf, {kSoftmaxFlashV3});
  follows(kFloat, {kWelfordFinalize, kReduceSum, kReduceMean, kReduceProd});
  follows(kS32, {kAscendDequant});
  follows(kS4 | kS8, {kAscendAntiQuant});
  follows(kS16, {kReduceXorSum});
  follows(kU8 | kFloat, {kReduceAny, kReduceAll});
  moves(kFloats, {kExtract, kSort, kTopK, kSelect});
  moves(kBytes | kIntegers16 | kIntegers32 | kFloats | kBfloat, {kBroadcast});
  moves(kIntegers16 | kIntegers32 | kFloats, {kPad, kUnPad, kTranspose});
  moves(kIntegers16 | kHalf | kBfloat, {kTransData});
  // clang-format on
  a2.scalar_casts = {{kFloat, kHalf, &kCast, kOddMode}, {kFloat, kS32, &kCast, kFiveModes & ~kTruncMode}};
  a2.reordered_matmul = &kReorderedK;
  a2.works_in_reserved_ub = true;
  a2.ub_message_bytes = 128;
  return a2;
}

}  // namespace ascsim::chips::a2
