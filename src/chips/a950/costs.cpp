#include "chips/a950/a950.h"
#include "chips/type_sets.h"

namespace ascsim::chips::a950 {

Costs Timing() {
  using enum Cost;
  using enum Opcode;
  constexpr std::string_view kAsEarlier = "assumed: the earlier chip's figure";
  constexpr isa::TypeSet kIntegers = kBytes | kIntegers16 | kIntegers32;
  return {.figures = {{kLaunch, 0.55, kVendorExamples},
                      {kMixedLaunch, 0.3, kVendorExamples},
                      {kCoreStart, 1, kAsEarlier},
                      {kIssueVector, 13, kAsEarlier},
                      {kIssueCopy, 6, kAsEarlier},
                      {kIssueCube, 4, kAsEarlier},
                      {kIssueEvent, 1, kAsEarlier},
                      {kQueueCall, 22, kAsEarlier},
                      {kScalarAccess, 10, kFittedToRuns},
                      {kMatmulStep, 450, kAsEarlier},
                      {kMatmulStepMdl, 280, kAsEarlier},
                      {kMatmulStepConstant, 165, kAsEarlier},
                      {kMatmulMessage, 100, "assumed: a message through the cores' shared buffer"},
                      {kEvent, 5, kAsEarlier},
                      {kCrossCore, 250, kAsEarlier},
                      {kVectorHead, 24, kFittedToRuns},
                      {kMaskSetting, 0, "the vendor's source: a call with a count sets no mask"},
                      {kMmadHead, 2, kVendorExamples},
                      {kMmadLatency, 89, kFittedToRuns},
                      {kLoadHead, 2, kAsEarlier},
                      {kLoadLatency, 25, kAsEarlier},
                      {kToL0A, 256, kVendorTables},
                      {kToL0B, 256, kVendorTables},
                      {kToTable, 32, kVendorTables},
                      {kBetweenLocal, 128, kVendorTables},
                      {kCopyHead, 39, kFittedToRuns},
                      {kLeastRequest, 272, kFittedToRuns},
                      {kUbHit, 126, kAsEarlier},
                      {kUbMiss, 70, kAsEarlier},
                      {kL1Hit, 167, kAsEarlier},
                      {kL1Miss, 77, kAsEarlier},
                      {kUbWrite, 79, kAsEarlier},
                      {kFixpipeWrite, 80, kAsEarlier},
                      {kHitLatency, 493, kFittedToRuns},
                      {kMissLatency, 566, kFittedToRuns},
                      {kWriteLatency, 190, kAsEarlier},
                      {kL2Size, 128, kVendorExamples},
                      {kL2Rate, 6.4, kFittedToRuns},
                      {kL2SharedRate, 3.56, kFittedToRuns},
                      {kHbmRate, 1.56, kFittedToRuns},
                      {kHbmDepth, 60, kFittedToRuns},
                      {kWriteBack, 1.23, kFittedToRuns},
                      {kLeastFetch, 128, kVendorExamples},
                      {kRefetch, 0, kVendorExamples}},
          // From the vendor's tables for registers, of which its calls on tensors are made too.
          .rates = {{{kExp, kLn, kSqrt, kDiv, kLog2, kLog10, kRsqrt, kReciprocal}, kHalf, 8},
                    {{kExp, kLn, kSqrt, kDiv, kLog2, kLog10, kRsqrt, kReciprocal, kExpSub}, {}, 4},
                    {{kAbs, kNeg, kAdd, kSub, kMul, kAdds, kMuls, kMulAddDst, kMulHigh}, kIntegers, 2},
                    {{kCast}, kIntegers | kS4 | kS64 | kFloats8 | kFloats4, 2},
                    {{kGather, kScatter, kGatherBlocks, kGatherLanes, kCountLanes}, {}, 4},
                    {{kGatherMask}, {}, 5},
                    {{kHistogram}, {}, 8},
                    {{kSort32, kMergeSort}, {}, 32}},
          .vector_units = 2,
          .banks = {.groups = 8, .ports = 2},
          .float_depth = 1,
          .accuracy = {0.06, 0.31}};
}

}  // namespace ascsim::chips::a950
