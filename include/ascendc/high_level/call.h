// What the calls of the high-level library share. Their bodies are in ascsim's runtime.
#pragma once

#include "basic/tensor.h"

namespace ascsim::library {

// clang-format off
enum class CallId : uint8_t {
  kFloor, kCeil, kTrunc, kRound, kFrac, kFmod, kSign, kClampMax, kClampMin, kAxpy, kXor,
  kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh,
  kExp, kLog, kLog2, kLog10, kPower, kErf, kErfc, kLgamma, kDigamma,
  kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kFasterGeluV2, kSwiGlu, kGeGlu, kReGlu,
  kArange, kCumSum,
  kSoftMax, kSimpleSoftMax, kLogSoftMax, kSoftmaxFlash, kSoftmaxFlashV2, kSoftmaxFlashV3, kSoftmaxGrad,
  kSoftmaxGradFront, kAdjustSoftMaxRes,
  kLayerNorm, kLayerNormGrad, kLayerNormGradBeta, kRmsNorm, kDeepNorm, kBatchNorm, kGroupNorm, kNormalize,
  kWelfordUpdate, kWelfordFinalize,
  kAscendQuant, kAscendDequant, kAscendAntiQuant,
  kSum, kMean, kReduceXorSum, kReduceSum, kReduceMean, kReduceProd, kReduceMax, kReduceMin, kReduceAny, kReduceAll,
  kExtract, kSort, kTopK,
  kBroadcast, kPad, kUnPad, kTransData, kTranspose, kDropOut, kSelect,
  kRint, kClamp, kFma, kHypot, kSinCos, kIsNan, kIsInf, kIsFinite, kWhere,
  kLogicalNot, kLogicalAnd, kLogicalAnds, kLogicalOr, kLogicalOrs, kLogicalXor,
  kBitwiseNot, kBitwiseAnd, kBitwiseOr, kBitwiseXor, kPhiloxRandom, kQuantize, kDequantize, kAntiQuantize,
  kCount,
};
// clang-format on

// A tensor of any element type.
struct TensorArgument {
  TensorArgument() = default;
  template <typename T>
  TensorArgument(const AscendC::LocalTensor<T>& tensor) : operand(tensor.operand()), bytes(tensor.GetLength()) {}

  explicit operator bool() const { return operand.address != 0; }
  DType type() const { return operand.type; }
  uint32_t size() const { return uint64_t{bytes} * 8 / BitWidth(operand.type); }

  Operand operand;
  uint32_t bytes = 0;
};

// Who calls, and the temporary buffer that they lend. Without one, the device takes the UB that nobody has reserved.
struct Caller {
  Site site;
  TensorArgument tmp = {};
  bool lends_source = false;  // isReuseSource: the device may work in the source, too.

  Caller Lending(bool lends) const { return {site, tmp, lends}; }
};

using TmpBuffer = AscendC::LocalTensor<uint8_t>;

}  // namespace ascsim::library

// Most calls exist with and without a temporary buffer. These define both: `head` is the template header, the result
// and the name, and `before` and `after` are the parameters around the buffer. Each is in parentheses. The body
// passes `caller` on.
#define ASCSIM_UNWRAP(...) __VA_ARGS__
#define ASCSIM_WITH_TMP(head, before, after, ...)                                                        \
  ASCSIM_UNWRAP head(ASCSIM_UNWRAP before, const ::ascsim::library::TmpBuffer& tmp, ASCSIM_UNWRAP after, \
                     ASCSIM_SITE) {                                                                      \
    const ::ascsim::library::Caller caller = {site, tmp};                                                \
    __VA_ARGS__;                                                                                         \
  }
#define ASCSIM_OPTIONAL_TMP(head, before, after, ...)                          \
  ASCSIM_WITH_TMP(head, before, after, __VA_ARGS__)                            \
  ASCSIM_UNWRAP head(ASCSIM_UNWRAP before, ASCSIM_UNWRAP after, ASCSIM_SITE) { \
    const ::ascsim::library::Caller caller = {site};                           \
    __VA_ARGS__;                                                               \
  }

// The same for a call whose last parameter is a count that may be left out. It is then the size of `source`.
#define ASCSIM_OPTIONAL_COUNT(head, parameters, source, ...)                                           \
  ASCSIM_OPTIONAL_TMP(head, parameters, (uint32_t count), __VA_ARGS__)                                 \
  ASCSIM_UNWRAP head(ASCSIM_UNWRAP parameters, const ::ascsim::library::TmpBuffer& tmp, ASCSIM_SITE) { \
    const ::ascsim::library::Caller caller = {site, tmp};                                              \
    const uint32_t count = source.GetSize();                                                           \
    __VA_ARGS__;                                                                                       \
  }                                                                                                    \
  ASCSIM_UNWRAP head(ASCSIM_UNWRAP parameters, ASCSIM_SITE) {                                          \
    const ::ascsim::library::Caller caller = {site};                                                   \
    const uint32_t count = source.GetSize();                                                           \
    __VA_ARGS__;                                                                                       \
  }
