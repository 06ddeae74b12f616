// The aclnn calls that a framework's extension finds by name, with dlsym.
#pragma once

#include <string>
#include <vector>

#include "ascsim/operator.h"

namespace ascsim::aclnn {

// Makes the calls of a built-in known, or those of each operator in or below a folder. It returns the names of the
// pairs of calls, such as "aclnnAddCustom", and compiles nothing. Throws Error if there is none.
std::vector<std::string> AddNamedCalls(const OperatorSource& source);

// For a source that was added, the folders with aclnn_NAME.h of the operators whose own folder it names. It compiles
// their host code.
std::vector<std::filesystem::path> WriteHeadersOfNamedCalls(const OperatorSource& source);

}  // namespace ascsim::aclnn
