#pragma once

#include <functional>
#include <string_view>

#include "ascsim/launch.h"

namespace ascsim::program {

// Makes the launch, and then reports its predicted time if ASCSIM_TIMING or ASCSIM_TIMING_DIR asks for that. Throws
// Error for a bad setting.
LaunchResult LaunchAndTime(LaunchConfig config, const std::function<void()>& kernel, std::string_view name);

}  // namespace ascsim::program
