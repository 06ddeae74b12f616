// The changes to ascsim's own model that can change a stored case.
#pragma once

#include <string_view>
#include <vector>

#include "ascsim/diff.h"
#include "ascsim/golden_case.h"

namespace ascsim::golden {

struct Correction {
  enum class Kind : uint8_t {
    kResults,
    kParameter,  // A stored profile has its own value, so a case with one does not change.
    kTiling,     // Of a tiling function, so it counts only for a case whose tiling has changed.
    // No case records it, so it counts only if nothing else tells two runs apart. It comes last in its revision.
    kUnrecorded,
  };

  uint32_t revision;           // The first revision of the model that has it.
  std::string_view behaviour;  // As cases record it in their evidence.
  std::string_view change;
  Kind kind = Kind::kResults;
};

// Marks a run as one of today's model.
void RecordModelRevision(Origin& origin);

// The corrections that lie between two runs of the simulator, of the behaviours that either relied on. Without
// `other`, those between the case and today's model.
std::vector<Correction> CorrectionsBetween(const GoldenCase& golden, const GoldenCase* other = nullptr);

// Whether two runs differ in nothing that the user gives, so that the corrections alone changed their results.
bool DifferOnlyBy(const std::vector<Correction>& corrections, const Case& one, const Case& other);

void NoteCorrections(const std::vector<Correction>& corrections, CaseDiff& diff);

}  // namespace ascsim::golden
