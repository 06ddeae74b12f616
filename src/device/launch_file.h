// A case as the exported host program reads it. project/main.asc describes the lines.
#pragma once

#include <string>

#include "ascsim/golden_case.h"

namespace ascsim::golden {

// Changes with anything that a device is given, and not with the expected outputs.
std::string LaunchFingerprint(const GoldenCase& golden);

// It has the fingerprint of the stored case too, since `diff` knows nothing of edited sources.
std::string LaunchFile(const GoldenCase& golden, const GoldenCase& stored);

}  // namespace ascsim::golden
