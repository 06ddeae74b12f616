// What a chip's work costs, for the timing model. Each figure has its source.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "ascsim/kernel/opcode.h"
#include "ascsim/soc.h"
#include "isa/type_set.h"

namespace ascsim::chips {

// costs.cpp has the name, the unit and the meaning of each.
// clang-format off
enum class Cost : uint8_t {
  kNone,
  kClock, kLaunch, kMixedLaunch, kCoreStart,
  kIssueVector, kIssueCopy, kIssueCube, kIssueEvent, kQueueCall, kScalarAccess,
  kMatmulStep, kMatmulStepMdl, kMatmulStepConstant, kMatmulMessage,
  kEvent, kCrossCore,
  kVectorHead, kMaskSetting, kMmadHead, kMmadLatency, kLoadHead, kLoadLatency,
  kToL0A, kToL0B, kToTable, kBetweenLocal,
  kCopyHead, kLeastRequest, kUbHit, kUbMiss, kL1Hit, kL1Miss, kUbWrite, kFixpipeWrite, kHitLatency, kMissLatency, kWriteLatency,
  kL2Size, kL2Rate, kL2SharedRate, kHbmRate, kHbmDepth, kWriteBack, kLeastFetch, kRefetch,
  kEnd,
};
// clang-format on
inline constexpr size_t kCostCount = static_cast<size_t>(Cost::kEnd);

struct CostName {
  Cost cost;
  std::string_view name;
  std::string_view unit;
  std::string_view meaning;
};

// In the order of the enumeration, without kNone.
std::span<const CostName> CostNames();

struct CostValues : std::array<double, kCostCount> {
  double& operator[](Cost cost) { return data()[static_cast<size_t>(cost)]; }
  double operator[](Cost cost) const { return data()[static_cast<size_t>(cost)]; }
};

// Of a vector instruction or a register call that differs from the usual: one cycle a repeat, after kVectorHead.
struct VectorRate {
  std::vector<Opcode> opcodes;
  isa::TypeSet types;  // Of the source or the result. Empty stands for all.
  float cycles = 1;
  float extra_head = 0;
};

// How UB serves the blocks of a repeat. Neighbouring blocks lie in neighbouring groups.
struct Banks {
  uint32_t groups = 0;
  uint32_t ports = 1;           // Accesses that a group serves in a cycle. With one, a write has a port of its own,
  uint32_t bank_shift = 0;      // and the address from this bit up names the bank in the group,
  float read_beside_write = 1;  // where a repeat takes this long if it reads a bank that the last one writes.
};

// Of predicted durations, as shares. docs/internals/timing-model.md has the method.
struct Accuracy {
  double median = 0;
  double ninth_decile = 0;
};

struct Costs {
  struct Figure {
    Cost cost;
    double value;
    std::string_view source;
  };

  // The first row that fits.
  VectorRate const& RateOf(Opcode opcode, DType source, DType result) const;

  // How much of k a cycle of Mmad covers.
  uint32_t DepthOfProduct(DType factor, bool hf32) const;

  std::vector<Figure> figures;  // All but the clock, which is each chip's own.
  std::vector<VectorRate> rates;
  uint32_t vector_units = 1;  // Which share the arithmetic.
  Banks banks;
  uint32_t float_depth = 0;
  Accuracy accuracy;
};

const Costs& CostsOf(const Soc& soc);
CostValues CostValuesOf(const Soc& soc);
std::string_view SourceOf(const Soc& soc, Cost cost);

// The sources that both chips' figures name. docs/internals/timing-model.md says where each is published.
inline constexpr std::string_view kVendorTables = "the vendor's tables of theoretical performance";
inline constexpr std::string_view kVendorExamples = "read off the vendor's best-practice examples";
inline constexpr std::string_view kFittedToRuns = "fitted to the published runs";

}  // namespace ascsim::chips
