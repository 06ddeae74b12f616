// The source files of an exported project that include a case's kernel and launch it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ascsim/golden_case.h"

namespace ascsim::golden {

// One for each of the kernel's files. `root` leads from their folder to the copy of the sources. Throws Error for a
// launch that the vendor's toolchain cannot be asked for.
std::vector<std::string> LauncherSources(const GoldenCase& golden, const Kernel& kernel,
                                         const std::filesystem::path& root);

}  // namespace ascsim::golden
