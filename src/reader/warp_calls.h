// Which of the user's functions can lead to a warp call, and where.
#pragma once

#include "reader/syntax.h"

namespace ascsim::reader {

// `definitions` are all the device functions, with the instances of templates.
std::vector<compile::WarpFunction> FindWarpFunctions(const std::vector<Node>& definitions);

}  // namespace ascsim::reader
