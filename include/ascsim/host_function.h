// Calling the user's own host code, which launches kernels itself.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ascsim/golden_case.h"

namespace ascsim {

struct HostCallResult {
  std::map<std::string, Tensor> outputs;
  std::vector<Diagnostic> findings;  // Of every launch in turn, and of misused ACL calls.
};

// Calls the function that `setup.kernel.entry` names on the case's arguments, with its tensors in GM. The function
// chooses its own blocks, and what it returns is dropped. Throws as RunCase does.
HostCallResult CallHostFunction(Case setup, const CaseOptions& options = CaseOptions::FromEnvironment());

}  // namespace ascsim
