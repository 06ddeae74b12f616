// The changes to ascsim's own model that can change a stored case.
#pragma once

#include <string_view>
#include <vector>

#include "ascsim/diff.h"
#include "ascsim/golden_case.h"

namespace ascsim::golden {

struct Correction {
  uint32_t revision;           // The first revision of the model that has it.
  std::string_view behaviour;  // As cases record it in their evidence.
  std::string_view change;
  bool is_parameter = false;  // A stored profile has its own value, so a case with one does not change.
};

// Marks a run as one of today's model.
void RecordModelRevision(Origin& origin);

// The corrections that lie between two runs of the simulator, of the behaviours that either relied on. Without
// `other`, those between the case and today's model.
std::vector<Correction> CorrectionsBetween(const GoldenCase& golden, const GoldenCase* other = nullptr);

void NoteCorrections(const std::vector<Correction>& corrections, CaseDiff& diff);

}  // namespace ascsim::golden
