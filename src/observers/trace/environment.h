// Explaining, profiling and tracing a user's own program, as its environment asks.
#pragma once

#include <functional>

#include "ascsim/launch.h"

namespace ascsim::trace {

// Launch, with the observers that ASCSIM_EXPLAIN, ASCSIM_TRACE and the like ask for. Reports go to standard error: an
// explanation after each launch that writes the element, and the rest when the program ends. Throws Error for a bad
// setting.
LaunchResult LaunchInProgram(LaunchConfig config, const std::function<void()>& kernel);

// Adds the observer that the setting `trap` asks for, if any.
void AddTrap(const Settings& settings, RunOptions& options);

}  // namespace ascsim::trace
