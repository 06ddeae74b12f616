// The environment's settings, as flags. A flag sets its variable, so CaseOptions::FromEnvironment sees both.
#pragma once

#include "ascsim/golden_case.h"
#include "command.h"

namespace ascsim::cli {

// --cxx and --sanitize.
void AddCompilerFlags(CLI::App& command);

// --profile.
void AddProfileFlag(CLI::App& command);

// Those, and the rest of CaseOptions.
void AddRunFlags(CLI::App& command);

// `flag` for the case to write, or else --blocks.
void AddCaseOrBlocksFlags(CLI::App& command, const char* flag, std::string& folder);

// What a command does for --blocks, in place of writing a case.
ExitStatus ReportChosenBlocks(const Case& setup, const CaseOptions& options);

}  // namespace ascsim::cli
