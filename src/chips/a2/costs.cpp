#include "chips/a2/a2.h"
#include "chips/type_sets.h"

namespace ascsim::chips::a2 {

Costs Timing() {
  using enum Cost;
  using enum Opcode;
  constexpr std::string_view kBenchmarks = "read off vTriton's micro-benchmarks";
  constexpr std::string_view kCurves = "the vendor's profiled curves in msKPP";
  return {.figures = {{kLaunch, 0.55, kBenchmarks},
                      {kMixedLaunch, 0.5, kBenchmarks},
                      {kCoreStart, 1, kBenchmarks},
                      {kIssueVector, 13, kBenchmarks},
                      {kIssueCopy, 6, kBenchmarks},
                      {kIssueCube, 4, kVendorExamples},
                      {kIssueEvent, 1, kVendorExamples},
                      {kQueueCall, 22, kBenchmarks},
                      {kScalarAccess, 11.3, kFittedToRuns},
                      {kMatmulStep, 450, kVendorExamples},
                      {kMatmulStepMdl, 280, kVendorExamples},
                      {kMatmulStepConstant, 165, kVendorExamples},
                      {kMatmulMessage, 500, "assumed: a write to GM and a read of it"},
                      {kEvent, 5, kVendorExamples},
                      {kCrossCore, 250, kBenchmarks},
                      {kVectorHead, 22, kFittedToRuns},
                      {kMaskSetting, 4, kVendorTables},
                      {kMmadHead, 9, kCurves},
                      {kMmadLatency, 55, kFittedToRuns},
                      {kLoadHead, 2, kCurves},
                      {kLoadLatency, 25, kBenchmarks},
                      {kToL0A, 256, kVendorTables},
                      {kToL0B, 128, kVendorTables},
                      {kToTable, 32, kVendorTables},
                      {kBetweenLocal, 128, kVendorTables},
                      {kCopyHead, 21, kFittedToRuns},
                      {kLeastRequest, 512, kVendorExamples},
                      {kUbHit, 126, kCurves},
                      {kUbMiss, 70, kFittedToRuns},
                      {kL1Hit, 167, kFittedToRuns},
                      {kL1Miss, 77, kFittedToRuns},
                      {kUbWrite, 79, kCurves},
                      {kFixpipeWrite, 80, kBenchmarks},
                      {kHitLatency, 293, kFittedToRuns},
                      {kMissLatency, 437, kFittedToRuns},
                      {kWriteLatency, 190, kBenchmarks},
                      {kL2Size, 192, kVendorExamples},
                      {kL2Rate, 5.16, kFittedToRuns},
                      {kL2SharedRate, 2.94, kFittedToRuns},
                      {kHbmRate, 1.44, kFittedToRuns},
                      {kHbmDepth, 38, kFittedToRuns},
                      {kWriteBack, 2.06, kFittedToRuns},
                      {kLeastFetch, 204, kFittedToRuns},
                      {kRefetch, 1, kVendorExamples}},
          // From the vendor's tables. A reduction of a whole tensor ends with a move through the scalar unit.
          .rates = {{{kExp, kLn, kSqrt, kDiv}, kHalf, 4},
                    {{kExp, kLn, kSqrt, kDiv, kMulAddDst, kGatherMask}, {}, 2},
                    {{kBlockReduceSum, kBlockReduceMax, kBlockReduceMin}, kHalf, 7},
                    {{kWholeReduceSum, kWholeReduceMax, kWholeReduceMin}, {}, 7},
                    {{kReduceSum, kReduceMax, kReduceMin}, {}, 7, 50},
                    {{kGather}, {}, 12.8},
                    {{kGatherBlocks}, {}, 3},
                    {{kSort32, kMergeSort}, {}, 16}},
          .banks = {.groups = 16, .ports = 1, .bank_shift = 16, .read_beside_write = 1.8},
          .float_depth = 4,
          .accuracy = {0.10, 0.51}};
}

}  // namespace ascsim::chips::a2
