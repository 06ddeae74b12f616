// The shape of a pure SIMT launch, as case files and stored cases give it.
#pragma once

#include "ascsim/golden_case.h"
#include "base/json_file.h"

namespace ascsim::golden {

// From the keys "blocks", "threads_per_block" and "dyn_ubuf_size". Without the second, it is no such launch.
std::optional<ThreadGrid> ReadThreadGrid(const JsonNode& launch);

}  // namespace ascsim::golden
