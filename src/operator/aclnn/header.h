// Writes aclnn_NAME.h by the vendor's rules for names, versions and parameters.
#pragma once

#include "ascsim/operator.h"

namespace ascsim::aclnn {

// Returns their folder. The source's paths have to be absolute, since the program keeps them.
std::filesystem::path WriteHeaders(const OperatorSource& source, const CompileOptions& options);

}  // namespace ascsim::aclnn
