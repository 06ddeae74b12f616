// Each call as a function pointer or a template argument, with the vendor's signature.
//
// A direct call learns its line from a defaulted last parameter, which the vendor's signature lacks. So each name has
// these further overloads. Only the type of a pointer can give them their `Result`, so no direct call chooses one. They
// take the line from their return address.
#pragma once

#include <utility>

#include "high_level/call.h"

#if defined(__clang__)
#define ASCSIM_OWN_FRAME __attribute__((noinline, nomerge))
#else
#define ASCSIM_OWN_FRAME __attribute__((noinline))
#endif

namespace ascsim::facade {

// Every kernel parses some 800 overloads, and these two are cheaper there than the expressions that they stand for.
extern const Site kAnySite;
__attribute__((always_inline)) inline Site SiteOfCaller() { return SiteOfCall(__builtin_return_address(0)); }

// The condition stands in the result, because g++ 12 overruns its own memory on a template parameter after two packs.
template <typename Result, typename>
using IfValid = Result;

}  // namespace ascsim::facade

// `head` is the template parameters that a user may give, in parentheses.
#define ASCSIM_OVERLOAD(Name, head, ...)                                                                              \
  template <ASCSIM_UNWRAP head, typename Result, typename... Arguments>                                               \
  ASCSIM_OWN_FRAME                                                                                                    \
      ascsim::facade::IfValid<Result, decltype(__VA_ARGS__(std::declval<Arguments&>()..., ascsim::facade::kAnySite))> \
      Name(Arguments... arguments) {                                                                                  \
    return __VA_ARGS__(arguments..., ascsim::facade::SiteOfCaller());                                                 \
  }

#define ASCSIM_ADDRESSABLE(Name)                                              \
  ASCSIM_OVERLOAD(Name, (int&...), Name)                                      \
  ASCSIM_OVERLOAD(Name, (auto kFirst, auto... kRest), Name<kFirst, kRest...>) \
  ASCSIM_OVERLOAD(Name, (typename T, auto... kRest), Name<T, kRest...>)       \
  ASCSIM_OVERLOAD(Name, (typename T, typename U, auto... kRest), Name<T, U, kRest...>)

// A test holds this list to the functions that take a line, except those of internal/.
// clang-format off
namespace AscendC {
ASCSIM_ADDRESSABLE(Abs) ASCSIM_ADDRESSABLE(Acos) ASCSIM_ADDRESSABLE(Acosh) ASCSIM_ADDRESSABLE(Add)
ASCSIM_ADDRESSABLE(AddDeqRelu) ASCSIM_ADDRESSABLE(AddRelu) ASCSIM_ADDRESSABLE(AddReluCast) ASCSIM_ADDRESSABLE(Adds)
ASCSIM_ADDRESSABLE(AdjustSoftMaxRes) ASCSIM_ADDRESSABLE(And) ASCSIM_ADDRESSABLE(Arange)
ASCSIM_ADDRESSABLE(ArithProgression) ASCSIM_ADDRESSABLE(AscendAntiQuant) ASCSIM_ADDRESSABLE(AscendDequant)
ASCSIM_ADDRESSABLE(AscendQuant) ASCSIM_ADDRESSABLE(Asin) ASCSIM_ADDRESSABLE(Asinh) ASCSIM_ADDRESSABLE(Atan)
ASCSIM_ADDRESSABLE(Atanh) ASCSIM_ADDRESSABLE(Axpy) ASCSIM_ADDRESSABLE(BatchNorm)
ASCSIM_ADDRESSABLE(BilinearInterpolation) ASCSIM_ADDRESSABLE(BlockReduceMax) ASCSIM_ADDRESSABLE(BlockReduceMin)
ASCSIM_ADDRESSABLE(BlockReduceSum) ASCSIM_ADDRESSABLE(Brcb) ASCSIM_ADDRESSABLE(BroadCast) ASCSIM_ADDRESSABLE(Broadcast)
ASCSIM_ADDRESSABLE(Cast) ASCSIM_ADDRESSABLE(CastDeq) ASCSIM_ADDRESSABLE(CastDequant) ASCSIM_ADDRESSABLE(Ceil)
ASCSIM_ADDRESSABLE(CheckLocalMemoryIA) ASCSIM_ADDRESSABLE(ClampMax) ASCSIM_ADDRESSABLE(ClampMin)
ASCSIM_ADDRESSABLE(Compare) ASCSIM_ADDRESSABLE(CompareScalar) ASCSIM_ADDRESSABLE(Compares)
ASCSIM_ADDRESSABLE(ConfusionTranspose) ASCSIM_ADDRESSABLE(Copy) ASCSIM_ADDRESSABLE(Cos) ASCSIM_ADDRESSABLE(Cosh)
ASCSIM_ADDRESSABLE(CreateCubeResGroup) ASCSIM_ADDRESSABLE(CreateVecIndex) ASCSIM_ADDRESSABLE(CrossCoreSetFlag)
ASCSIM_ADDRESSABLE(CrossCoreWaitFlag) ASCSIM_ADDRESSABLE(CumSum) ASCSIM_ADDRESSABLE(DataCacheCleanAndInvalid)
ASCSIM_ADDRESSABLE(DataCopy) ASCSIM_ADDRESSABLE(DataCopyPad)
ASCSIM_ADDRESSABLE(DataSyncBarrier) ASCSIM_ADDRESSABLE(DeepNorm) ASCSIM_ADDRESSABLE(Digamma)
ASCSIM_ADDRESSABLE(DisableDmaAtomic) ASCSIM_ADDRESSABLE(Div) ASCSIM_ADDRESSABLE(DropOut)
ASCSIM_ADDRESSABLE(DumpAccChkPoint) ASCSIM_ADDRESSABLE(DumpTensor) ASCSIM_ADDRESSABLE(Duplicate) ASCSIM_ADDRESSABLE(Erf)
ASCSIM_ADDRESSABLE(Erfc) ASCSIM_ADDRESSABLE(Exp) ASCSIM_ADDRESSABLE(Extract) ASCSIM_ADDRESSABLE(FasterGelu)
ASCSIM_ADDRESSABLE(FasterGeluV2) ASCSIM_ADDRESSABLE(Fill) ASCSIM_ADDRESSABLE(Fixpipe) ASCSIM_ADDRESSABLE(Floor)
ASCSIM_ADDRESSABLE(Fmod) ASCSIM_ADDRESSABLE(Frac) ASCSIM_ADDRESSABLE(FusedMulAdd) ASCSIM_ADDRESSABLE(FusedMulAddRelu)
ASCSIM_ADDRESSABLE(Gather) ASCSIM_ADDRESSABLE(GatherMask) ASCSIM_ADDRESSABLE(Gatherb) ASCSIM_ADDRESSABLE(GeGLU)
ASCSIM_ADDRESSABLE(Gelu) ASCSIM_ADDRESSABLE(GetAccVal) ASCSIM_ADDRESSABLE(GetArchVersion) ASCSIM_ADDRESSABLE(GetCmpMask)
ASCSIM_ADDRESSABLE(GetMrgSortResult) ASCSIM_ADDRESSABLE(GetReduceMaxMinCount)
ASCSIM_ADDRESSABLE(GetReduceRepeatMaxMinSpr) ASCSIM_ADDRESSABLE(GetReduceRepeatSumSpr) ASCSIM_ADDRESSABLE(GroupNorm)
ASCSIM_ADDRESSABLE(IBSet) ASCSIM_ADDRESSABLE(IBWait) ASCSIM_ADDRESSABLE(InitConstValue)
ASCSIM_ADDRESSABLE(InitGlobalMemory) ASCSIM_ADDRESSABLE(InitOutput) ASCSIM_ADDRESSABLE(InitSocState)
ASCSIM_ADDRESSABLE(LayerNorm) ASCSIM_ADDRESSABLE(LayerNormGrad) ASCSIM_ADDRESSABLE(LayerNormGradBeta)
ASCSIM_ADDRESSABLE(LeakyRelu) ASCSIM_ADDRESSABLE(Lgamma) ASCSIM_ADDRESSABLE(Ln) ASCSIM_ADDRESSABLE(LoadData)
ASCSIM_ADDRESSABLE(LoadDataWithSparse) ASCSIM_ADDRESSABLE(LoadDataWithTranspose) ASCSIM_ADDRESSABLE(LoadImageToLocal)
ASCSIM_ADDRESSABLE(Log) ASCSIM_ADDRESSABLE(Log10) ASCSIM_ADDRESSABLE(Log2) ASCSIM_ADDRESSABLE(LogSoftMax)
ASCSIM_ADDRESSABLE(Max) ASCSIM_ADDRESSABLE(Maxs) ASCSIM_ADDRESSABLE(Mean) ASCSIM_ADDRESSABLE(Min)
ASCSIM_ADDRESSABLE(Mins) ASCSIM_ADDRESSABLE(Mmad) ASCSIM_ADDRESSABLE(MmadWithSparse) ASCSIM_ADDRESSABLE(MrgSort)
ASCSIM_ADDRESSABLE(Mul) ASCSIM_ADDRESSABLE(MulAddDst) ASCSIM_ADDRESSABLE(MulAddRelu) ASCSIM_ADDRESSABLE(MulCast)
ASCSIM_ADDRESSABLE(Muls) ASCSIM_ADDRESSABLE(Normalize) ASCSIM_ADDRESSABLE(Not) ASCSIM_ADDRESSABLE(NotifyEvent)
ASCSIM_ADDRESSABLE(NotifyNextBlock) ASCSIM_ADDRESSABLE(Or) ASCSIM_ADDRESSABLE(Pad) ASCSIM_ADDRESSABLE(PairReduceSum)
ASCSIM_ADDRESSABLE(PipeBarrier) ASCSIM_ADDRESSABLE(PopStackBuffer) ASCSIM_ADDRESSABLE(Power) ASCSIM_ADDRESSABLE(ReGlu)
ASCSIM_ADDRESSABLE(ReadGmByPassDCache) ASCSIM_ADDRESSABLE(Reciprocal) ASCSIM_ADDRESSABLE(ReduceAll)
ASCSIM_ADDRESSABLE(ReduceAny) ASCSIM_ADDRESSABLE(ReduceDataBlock) ASCSIM_ADDRESSABLE(ReduceMax)
ASCSIM_ADDRESSABLE(ReduceMean) ASCSIM_ADDRESSABLE(ReduceMin) ASCSIM_ADDRESSABLE(ReducePairElem)
ASCSIM_ADDRESSABLE(ReduceProd) ASCSIM_ADDRESSABLE(ReduceRepeat) ASCSIM_ADDRESSABLE(ReduceSum)
ASCSIM_ADDRESSABLE(ReduceXorSum) ASCSIM_ADDRESSABLE(Relu) ASCSIM_ADDRESSABLE(RepeatReduceSum)
ASCSIM_ADDRESSABLE(ResetMask) ASCSIM_ADDRESSABLE(RmsNorm) ASCSIM_ADDRESSABLE(Round) ASCSIM_ADDRESSABLE(Rsqrt)
ASCSIM_ADDRESSABLE(ScalarCast) ASCSIM_ADDRESSABLE(Scatter) ASCSIM_ADDRESSABLE(Select)
ASCSIM_ADDRESSABLE(SelectWithBytesMask) ASCSIM_ADDRESSABLE(SetAtomicAdd) ASCSIM_ADDRESSABLE(SetAtomicMax)
ASCSIM_ADDRESSABLE(SetAtomicMin) ASCSIM_ADDRESSABLE(SetAtomicNone) ASCSIM_ADDRESSABLE(SetAtomicType)
ASCSIM_ADDRESSABLE(SetCmpMask) ASCSIM_ADDRESSABLE(SetCtrlSpr) ASCSIM_ADDRESSABLE(SetDeqScale)
ASCSIM_ADDRESSABLE(SetFixPipeConfig) ASCSIM_ADDRESSABLE(SetFlag) ASCSIM_ADDRESSABLE(SetHF32Mode)
ASCSIM_ADDRESSABLE(SetHF32TransMode) ASCSIM_ADDRESSABLE(SetMMColumnMajor) ASCSIM_ADDRESSABLE(SetMMLayoutTransform)
ASCSIM_ADDRESSABLE(SetLoadDataBoundary)
ASCSIM_ADDRESSABLE(SetMMRowMajor) ASCSIM_ADDRESSABLE(SetMaskCount) ASCSIM_ADDRESSABLE(SetMaskNorm)
ASCSIM_ADDRESSABLE(SetPadValue) ASCSIM_ADDRESSABLE(SetSaturationFlag) ASCSIM_ADDRESSABLE(SetVectorMask)
ASCSIM_ADDRESSABLE(ShiftLeft) ASCSIM_ADDRESSABLE(ShiftRight) ASCSIM_ADDRESSABLE(Sigmoid) ASCSIM_ADDRESSABLE(Sign)
ASCSIM_ADDRESSABLE(Silu) ASCSIM_ADDRESSABLE(SimpleSoftMax) ASCSIM_ADDRESSABLE(Sin) ASCSIM_ADDRESSABLE(Sinh)
ASCSIM_ADDRESSABLE(SoftMax) ASCSIM_ADDRESSABLE(SoftmaxFlash) ASCSIM_ADDRESSABLE(SoftmaxFlashV2)
ASCSIM_ADDRESSABLE(SoftmaxFlashV3) ASCSIM_ADDRESSABLE(SoftmaxGrad) ASCSIM_ADDRESSABLE(SoftmaxGradFront)
ASCSIM_ADDRESSABLE(Sort) ASCSIM_ADDRESSABLE(Sort32) ASCSIM_ADDRESSABLE(Sqrt) ASCSIM_ADDRESSABLE(Sub)
ASCSIM_ADDRESSABLE(SubRelu) ASCSIM_ADDRESSABLE(SubReluCast) ASCSIM_ADDRESSABLE(Sum) ASCSIM_ADDRESSABLE(SwiGLU)
ASCSIM_ADDRESSABLE(Swish) ASCSIM_ADDRESSABLE(SyncAll) ASCSIM_ADDRESSABLE(Tan) ASCSIM_ADDRESSABLE(Tanh)
ASCSIM_ADDRESSABLE(TopK) ASCSIM_ADDRESSABLE(TransData) ASCSIM_ADDRESSABLE(TransDataTo5HD) ASCSIM_ADDRESSABLE(Transpose)
ASCSIM_ADDRESSABLE(Trap) ASCSIM_ADDRESSABLE(Trunc) ASCSIM_ADDRESSABLE(UnPad) ASCSIM_ADDRESSABLE(WaitEvent)
ASCSIM_ADDRESSABLE(WaitFlag) ASCSIM_ADDRESSABLE(WaitPreBlock) ASCSIM_ADDRESSABLE(WelfordFinalize)
ASCSIM_ADDRESSABLE(WelfordUpdate) ASCSIM_ADDRESSABLE(WholeReduceMax) ASCSIM_ADDRESSABLE(WholeReduceMin)
ASCSIM_ADDRESSABLE(WholeReduceSum) ASCSIM_ADDRESSABLE(WriteGmByPassDCache) ASCSIM_ADDRESSABLE(Xor)
}  // namespace AscendC
// clang-format on

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "a950/addresses.h"
#endif

#undef ASCSIM_ADDRESSABLE
#undef ASCSIM_OVERLOAD
#undef ASCSIM_OWN_FRAME
