// The settings as flags, which override the environment.
#pragma once

#include "command.h"

namespace ascsim::cli {

// --cxx and --sanitize.
void AddCompilerFlags(CLI::App& command, Settings& settings);

// --profile and --accept.
void AddJudgeFlags(CLI::App& command, Settings& settings);

// Those, and the rest of CaseOptions. The help then says that the command runs code.
void AddRunFlags(CLI::App& command, Settings& settings);

// --l2 and --costs.
void AddTimingFlags(CLI::App& command, Settings& settings);

// `flag` for the case to write, or else --blocks.
void AddCaseOrBlocksFlags(CLI::App& command, Settings& settings, const char* flag, std::string& folder);

}  // namespace ascsim::cli
