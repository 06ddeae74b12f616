// What the vendor's headers declare on A2, but only other chips have.
#pragma once

#include "refused/refusal.h"

#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH == 2201
namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// The vendor's answer on A2.
constexpr uint32_t GetVecLen() { return 0; }
constexpr uint32_t GetUBSizeInBytes() { return 0; }

#define ASCSIM_ELSEWHERE(Name) \
  template <typename...>       \
  ASCSIM_REFUSAL(ascsim::facade::NoResult, Name, #Name ", which Atlas A2 does not have,")

// clang-format off
ASCSIM_ELSEWHERE(AbsSub) ASCSIM_ELSEWHERE(Ands) ASCSIM_ELSEWHERE(AtomicAdd) ASCSIM_ELSEWHERE(AtomicCas)
ASCSIM_ELSEWHERE(AtomicExch) ASCSIM_ELSEWHERE(AtomicMax) ASCSIM_ELSEWHERE(AtomicMin) ASCSIM_ELSEWHERE(DataCopyL1ToUB)
ASCSIM_ELSEWHERE(DeInterleave) ASCSIM_ELSEWHERE(Divs) ASCSIM_ELSEWHERE(ExpSub) ASCSIM_ELSEWHERE(FusedAbsSub)
ASCSIM_ELSEWHERE(FusedExpSub) ASCSIM_ELSEWHERE(FusedMulsCast) ASCSIM_ELSEWHERE(GetUintDivMagicAndShift)
ASCSIM_ELSEWHERE(Interleave) ASCSIM_ELSEWHERE(LoadDataUnzip) ASCSIM_ELSEWHERE(LoadDataWithStride)
ASCSIM_ELSEWHERE(LoadUnzipIndex) ASCSIM_ELSEWHERE(MmadMx) ASCSIM_ELSEWHERE(MrgSort4) ASCSIM_ELSEWHERE(Mull)
ASCSIM_ELSEWHERE(MulsCast) ASCSIM_ELSEWHERE(Neg) ASCSIM_ELSEWHERE(Ors) ASCSIM_ELSEWHERE(Prelu)
ASCSIM_ELSEWHERE(ProposalConcat) ASCSIM_ELSEWHERE(ProposalExtract) ASCSIM_ELSEWHERE(ResetLoopModePara)
ASCSIM_ELSEWHERE(RpSort16) ASCSIM_ELSEWHERE(SetFixPipeAddr) ASCSIM_ELSEWHERE(SetFixPipeClipRelu)
ASCSIM_ELSEWHERE(SetLoopModePara) ASCSIM_ELSEWHERE(Subs) ASCSIM_ELSEWHERE(Truncate) ASCSIM_ELSEWHERE(VectorPadding)
// clang-format on
#undef ASCSIM_ELSEWHERE

}  // namespace AscendC
#endif
