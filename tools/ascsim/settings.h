// The environment's settings, as flags. A flag sets its variable, so CaseOptions::FromEnvironment sees both.
#pragma once

#include "command.h"

namespace ascsim::cli {

// --cxx.
void AddCompilerFlags(CLI::App& command);

// --profile.
void AddProfileFlag(CLI::App& command);

// Those, with --cache-dir, --debug, --threads, --check, --simd and --max-bytes.
void AddRunFlags(CLI::App& command);

}  // namespace ascsim::cli
