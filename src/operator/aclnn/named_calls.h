// The aclnn calls that a framework's extension finds by name, with dlsym.
#pragma once

#include <string>
#include <vector>

#include "ascsim/operator.h"

namespace ascsim::aclnn {

// Makes the calls of a built-in known, or those of each operator in or below a folder. It returns the names of the
// pairs of calls, such as "aclnnAddCustom", and compiles nothing. Throws Error if there is none.
std::vector<std::string> AddNamedCalls(const OperatorSource& source);

}  // namespace ascsim::aclnn
