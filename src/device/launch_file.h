// A case as the exported host program reads it. project/main.asc describes the lines.
#pragma once

#include <string>

#include "ascsim/golden_case.h"

namespace ascsim::golden {

// Changes with anything that a device is given, and not with the expected outputs.
std::string LaunchFingerprint(const GoldenCase& golden);

std::string LaunchFile(const GoldenCase& golden);

}  // namespace ascsim::golden
