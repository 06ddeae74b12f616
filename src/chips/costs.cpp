#include "chips/costs.h"

#include <algorithm>

#include "chips/platform_file.h"

namespace ascsim::chips {
namespace {

using enum Cost;

constexpr CostName kNames[] = {
    {kClock, "clock", "MHz", "The cores' clock"},
    {kLaunch, "launch", "us", "The part of a launch that is outside the cores"},
    {kMixedLaunch, "mixed-launch", "us", "More of that, with both kinds of core"},
    {kCoreStart, "core-start", "us", "From the start of a core to its first call"},
    {kIssueVector, "issue-vector", "cycles", "Scalar time of a vector call"},
    {kIssueCopy, "issue-copy", "cycles", "Scalar time of a copy"},
    {kIssueCube, "issue-cube", "cycles", "Scalar time of LoadData, Mmad or Fixpipe"},
    {kIssueEvent, "issue-event", "cycles", "Scalar time of an event, a barrier or a setting"},
    {kQueueCall, "queue-call", "cycles", "Scalar time of a TQue's call"},
    {kScalarAccess, "scalar-access", "cycles", "GetValue or SetValue, in UB or the scalar cache"},
    {kMatmulStep, "matmul-step", "cycles", "Scalar time of one base block of a Matmul object"},
    {kMatmulStepMdl, "matmul-step-mdl", "cycles", "The same with the MDL template"},
    {kMatmulStepConstant, "matmul-step-constant", "cycles", "The same with a constant tiling"},
    {kMatmulMessage, "matmul-message", "cycles", "A message between a vector core and its Matmul server"},
    {kEvent, "event", "cycles", "From a SetFlag to the end of its wait"},
    {kCrossCore, "cross-core", "cycles", "From a signal to the end of another core's wait"},
    {kVectorHead, "vector-head", "cycles", "The fixed part of a vector instruction or function"},
    {kMaskSetting, "mask-setting", "cycles", "What a call with a count holds the vector pipe for its mask"},
    {kMmadHead, "mmad-head", "cycles", "The fixed part of an Mmad"},
    {kMmadLatency, "mmad-latency", "cycles", "Until its results are there; the next Mmad hides it"},
    {kLoadHead, "load-head", "cycles", "The fixed part of a copy between local memories"},
    {kLoadLatency, "load-latency", "cycles", "Until its bytes are there, or a Fixpipe has ended"},
    {kToL0A, "to-l0a", "bytes/cycle", "From L1 to L0A"},
    {kToL0B, "to-l0b", "bytes/cycle", "From L1 to L0B"},
    {kToTable, "to-table", "bytes/cycle", "From L1 to the bias table, the Fixpipe buffer or the MX scales"},
    {kBetweenLocal, "between-local", "bytes/cycle", "Any other copy between local memories"},
    {kCopyHead, "copy-head", "cycles", "The least that a copy to or from GM holds its pipe"},
    {kLeastRequest, "least-request", "bytes", "What a shorter row costs a core and L2"},
    {kUbHit, "ub-hit", "bytes/cycle", "One core, from L2 to UB"},
    {kUbMiss, "ub-miss", "bytes/cycle", "One core, from HBM to UB"},
    {kL1Hit, "l1-hit", "bytes/cycle", "One core, from L2 to L1"},
    {kL1Miss, "l1-miss", "bytes/cycle", "One core, from HBM to L1"},
    {kUbWrite, "ub-write", "bytes/cycle", "One core, from UB to GM"},
    {kFixpipeWrite, "fixpipe-write", "bytes/cycle", "One core, from L0C to GM"},
    {kHitLatency, "hit-latency", "cycles", "Of a read from L2"},
    {kMissLatency, "miss-latency", "cycles", "Of a read from HBM"},
    {kWriteLatency, "write-latency", "cycles", "Of a write from UB to GM"},
    {kL2Size, "l2-size", "MiB", "The size of L2"},
    {kL2Rate, "l2-rate", "TB/s", "All cores together, from and to L2"},
    {kL2SharedRate, "l2-shared-rate", "TB/s", "The same for lines that another core has just read"},
    {kHbmRate, "hbm-rate", "TB/s", "All cores together, from HBM, with a long queue"},
    {kHbmDepth, "hbm-depth", "KiB", "With this much in its queue, HBM reaches half of that"},
    {kWriteBack, "write-back", "times", "What a byte to HBM costs, beside a byte from it"},
    {kLeastFetch, "least-fetch", "bytes", "The least that a request past L2 takes from HBM"},
    {kRefetch, "refetch", "times", "How often a line that two rows share comes from HBM again"},
};
static_assert(std::size(kNames) + 1 == kCostCount);

}  // namespace

std::span<const CostName> CostNames() { return kNames; }

const VectorRate& Costs::RateOf(Opcode opcode, DType source, DType result) const {
  static const VectorRate kUsual;
  const auto row = std::ranges::find_if(rates, [&](const VectorRate& rate) {
    return std::ranges::count(rate.opcodes, opcode) > 0 &&
           (rate.types.empty() || rate.types.Has(source) || rate.types.Has(result));
  });
  return row != rates.end() ? *row : kUsual;
}

uint32_t Costs::DepthOfProduct(DType factor, bool hf32) const {
  return factor == DType::kFloat32 && !hf32 ? float_depth : 256 / BitWidth(factor);
}

CostValues CostValuesOf(const Soc& soc) {
  CostValues values{};
  values[kClock] = std::stod(PlatformFileOf(soc).at("AICoreSpec").at("cube_freq"));
  for (const Costs::Figure& figure : CostsOf(soc).figures) values[figure.cost] = figure.value;
  return values;
}

std::string_view SourceOf(const Soc& soc, Cost cost) {
  const std::vector<Costs::Figure>& figures = CostsOf(soc).figures;
  const auto figure = std::ranges::find(figures, cost, &Costs::Figure::cost);
  return figure != figures.end() ? figure->source : "the vendor's platform file";
}

}  // namespace ascsim::chips
