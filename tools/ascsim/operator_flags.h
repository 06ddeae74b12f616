// The options that the commands for operators share.
#pragma once

#include "ascsim/sweep.h"
#include "command.h"

namespace ascsim::cli {

// --soc, -I, -D and the like. The command declares the operator's name itself.
void AddOperatorFlags(CLI::App& command, OperatorSource& source);

// --input, --output, --attr and the like.
void AddCallFlags(CLI::App& command, CallText& call);

}  // namespace ascsim::cli
