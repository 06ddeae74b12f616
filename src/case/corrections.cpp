#include "case/corrections.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "case/stored_case.h"

namespace ascsim::golden {
namespace {

using Kind = Correction::Kind;

constexpr std::string_view kVendorTiling = "Matmul's GetTiling gives the vendor's shares and blocks";
constexpr std::string_view kPadding = "it treats padding and the bytes past its results as the vendor's code does";
constexpr std::string_view kZeroSign = "a zero gets the sign that the vendor's code gives it";

// A new row takes the next revision. Rows that are released together may share one.
constexpr Correction kCorrections[] = {
    {1, "float Div", "it gives the device's bits, and is no longer correctly rounded", Kind::kParameter},
    {1, "float Exp", "it gives the bits of a recorded device, and is no longer correctly rounded", Kind::kParameter},
    {1, "HF32 Mmad", "it sums 8 products for each rounding, and no longer 4", Kind::kParameter},
    {1, "signed ShiftLeft", "it shifts the sign bit too"},
    {1, "integer Mmad", kVendorTiling, Kind::kTiling},
    {1, "half Mmad", kVendorTiling, Kind::kTiling},
    {1, "bfloat16 Mmad", kVendorTiling, Kind::kTiling},
    {1, "float Mmad", kVendorTiling, Kind::kTiling},
    {1, "HF32 Mmad", kVendorTiling, Kind::kTiling},
    {1, "TopK", kPadding},
    {1, "GroupNorm", kPadding},
    {1, "Digamma", kPadding},
    {1, "Normalize", kPadding},
    {1, "LayerNorm", kPadding},
    {1, "high-level Transpose", kPadding},
    {1, "TransData", kPadding},
    {1, "ReduceAny", kPadding},
    {1, "ReduceAll", kPadding},
    {1, "SoftMax", kPadding},
    {1, "LogSoftMax", kPadding},
    {1, "SoftmaxFlashV2", kPadding},
    {1, "SoftmaxGrad", kPadding},
    {1, "SoftmaxGradFront", kPadding},
    {1, "high-level ReduceSum", kZeroSign},
    {1, "high-level ReduceMax", kZeroSign},
    {1, "high-level ReduceMin", kZeroSign},
    {1, "ReduceMean", kZeroSign},
    {1, "SoftmaxFlash", "basic blocks have the vendor's order of operations"},
    {1, "the side effects of calls",
     "the mask register, reused sources, Gather's repeats and the sizes of slices and stack buffers are the device's",
     Kind::kUnrecorded},
};

constexpr uint32_t kModelRevision = std::ranges::max(kCorrections, {}, &Correction::revision).revision;
constexpr char kRevisionKey[] = "model_revision";

// A case that records none is older than every correction.
uint32_t RevisionOf(const GoldenCase& golden) {
  uint32_t revision = 0;
  if (const auto found = golden.origin.details.find(kRevisionKey); found != golden.origin.details.end()) {
    std::from_chars(found->second.data(), found->second.data() + found->second.size(), revision);
  }
  return revision;
}

bool HasSameArguments(const Case& one, const Case& other) {
  return one.blocks == other.blocks && one.tiling_key == other.tiling_key &&
         std::ranges::equal(one.arguments, other.arguments, {}, &Argument::bytes, &Argument::bytes);
}

}  // namespace

void RecordModelRevision(Origin& origin) { origin.details[kRevisionKey] = std::to_string(kModelRevision); }

std::vector<Correction> CorrectionsBetween(const GoldenCase& golden, const GoldenCase* other) {
  if (golden.origin.device || (other != nullptr && other->origin.device)) return {};
  const auto [older, newer] = std::minmax({RevisionOf(golden), other != nullptr ? RevisionOf(*other) : kModelRevision});
  const GoldenCase& second = other != nullptr ? *other : golden;
  const bool has_profile = golden.setup.profile || second.setup.profile;
  std::vector<Correction> corrections;
  for (const Correction& row : kCorrections) {
    if (row.revision <= older || row.revision > newer) continue;
    if (row.kind == Kind::kParameter && has_profile) continue;
    if (row.kind == Kind::kTiling && HasSameArguments(golden.setup, second.setup)) continue;
    if (row.kind == Kind::kUnrecorded && corrections.empty() && other != nullptr &&
        DifferOnlyBy({}, golden.setup, second.setup)) {
      corrections.push_back(row);
    }
    const std::string name(row.behaviour);
    if (golden.evidence.contains(name) || second.evidence.contains(name)) corrections.push_back(row);
  }
  return corrections;
}

bool DifferOnlyBy(const std::vector<Correction>& corrections, const Case& one, const Case& other) {
  const auto profile_of = [](const Case& setup) { return setup.profile ? FormatProfile(*setup.profile) : ""; };
  const auto hash_of = [](const CaseInput& input) { return HashTensor(input.tensor); };
  return one.kernel.sources.tree == other.kernel.sources.tree &&
         one.kernel.sources.defines == other.kernel.sources.defines && profile_of(one) == profile_of(other) &&
         std::ranges::equal(one.inputs, other.inputs, {}, hash_of, hash_of) &&
         (HasSameArguments(one, other) || std::ranges::count(corrections, Kind::kTiling, &Correction::kind) > 0);
}

void NoteCorrections(const std::vector<Correction>& corrections, CaseDiff& diff) {
  for (const Correction& row : corrections) {
    diff.notes.push_back(fmt::format("ascsim's model of {} was corrected: {}", row.behaviour, row.change));
  }
}

}  // namespace ascsim::golden
