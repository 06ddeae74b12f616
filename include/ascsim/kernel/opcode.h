#pragma once

#include <cstdint>

namespace ascsim {

// Each has a struct in src/isa. Nothing depends on their values, which are not stable between releases.
// clang-format off
enum class Opcode : uint16_t {
  // Element-wise
  kAbs, kRelu, kExp, kLn, kSqrt, kRsqrt, kReciprocal, kNot,
  kAdd, kSub, kMul, kDiv, kMax, kMin, kAnd, kOr,
  kAdds, kMuls, kMaxs, kMins, kLeakyRelu, kShiftLeft, kShiftRight, kShiftRightRounded,
  kDuplicate, kCast,
  kNeg, kXor, kShiftLeftBy, kShiftRightBy, kPrelu, kMulHigh, kLog2, kLog10, kCreateVecIndex,

  // Compound arithmetic
  kAddRelu, kSubRelu, kAxpy, kMulAddDst, kFusedMulAdd, kMulAddRelu, kMulCast, kAddReluCast, kSubReluCast, kAddDeqRelu,
  kCastDequant, kAbsSub, kExpSub, kMulsCast, kComplexAbs,

  // Compare and select
  kCompare, kCompareScalar, kCompareToRegister, kSelect, kSelectScalar, kMoveRegister,

  // Reductions
  kPairReduceSum, kBlockReduceSum, kBlockReduceMax, kBlockReduceMin, kWholeReduceSum, kWholeReduceMax, kWholeReduceMin,
  kReduceSum, kReduceMax, kReduceMin,

  // Rearranging and sorting
  kCopy, kBrcb, kGather, kGatherBlocks, kGatherMask, kTranspose, kPermute, kTransDataTo5HD,
  kSort32, kMergeSort, kScatter, kInterleave, kDeInterleave,

  // The high-level library
  kClobber, kRearrange,

  // Copies
  kDataCopy, kDataCopyPad, kNdToNz, kMultiCopy, kRefreshMultiCopy, kCompactCopy, kSetLoopMode,

  // Cube
  kLoadData2d, kLoadDataTransposed, kLoadData3d, kLoadImage, kLoadSparse, kLoadBias, kInitConstValue, kMmad, kFixpipe,
  kMatmul, kMatmulFetch, kLoadScales,

  // Scalar
  kScalarLoad, kScalarStore, kScalarReference, kLoadUncached, kStoreUncached, kLoadTiling, kFlushCache,
  kScalarMove, kPointerLoad, kPointerStore, kScalarAtomic,

  // SIMT
  kStartThreads, kThreadFence, kThreadLoad, kThreadPoll, kThreadStore, kThreadAtomic, kThreadSwap,

  // Control
  kSetFlag, kWaitFlag, kPipeBarrier, kDataBarrier, kCrossCoreSet, kCrossCoreWait, kSyncAll, kSoftwareSet, kSoftwareWait,
  kSetMask, kSetMaskMode, kSetAtomicOp, kSetAtomicType, kSetControl, kSetDeqScale, kSetPadValue, kLock, kUnlock,

  // Vector registers
  kNewRegister, kLoadAlign, kStoreAlign, kLoadUnAlign, kStoreUnAlign, kGatherLanes, kScatterLanes, kMoveLanes,
  kSelectLanes, kCompareLanes, kCompareLanesScalar, kCountLanes, kHistogram, kLocalMemBar,
  kCount,
};
// clang-format on

}  // namespace ascsim
