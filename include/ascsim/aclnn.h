// The calls that the vendor's build generates for an operator.
#pragma once

#include <filesystem>
#include <string_view>

#include "ascsim/compile.h"

namespace ascsim {

// Lets the program include aclnn_NAME.h. `op` is a built-in or a folder, with ":TYPE" if it has several operators. The
// operator is built with the program's -I and -D, and is read from its folder again whenever the program runs.
void AddAclnnOperator(std::string_view op, ProgramRequest& request,
                      const CompileOptions& options = CompileOptions::FromEnvironment());

}  // namespace ascsim
