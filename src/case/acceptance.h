// Naming a run's errors, and telling which of them the user has accepted.
#pragma once

#include "ascsim/golden_case.h"

namespace ascsim::golden {

struct NamedError {
  const Diagnostic* finding;  // In the case.
  Acceptance identity;
  bool accepted = false;
};

// The findings that are errors. One is accepted if `names` has it, or the case has an acceptance that no other uses.
// Those about undefined bytes are left out once all such bytes are padding.
std::vector<NamedError> ErrorsOf(const GoldenCase& golden, const std::vector<std::string>& names);

// Makes the case's acceptances those of its present errors.
void RecordAcceptances(GoldenCase& golden, const std::vector<std::string>& names);

bool IsAboutUndefinedOutput(const Diagnostic& finding);

}  // namespace ascsim::golden
