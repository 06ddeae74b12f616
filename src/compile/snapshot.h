// A case's sources on their way back to a place where the compiler can read them.
#pragma once

#include "ascsim/compile.h"

namespace ascsim::compile {

// Whether `path` is relative, and stays below the folder that it starts in.
bool StaysInside(const std::filesystem::path& path);

// The tree's folder in the cache. It is named by its content, so that cases with equal sources share an image.
std::filesystem::path TreeFolder(const Sources& sources, const CompileOptions& options);

// Writes what is missing or damaged at `root`.
void WriteTree(const Sources& sources, const std::filesystem::path& root);

// Like Rooted, for a folder that has nothing but the tree.
Sources RootedInTree(Sources sources, const std::filesystem::path& root);

}  // namespace ascsim::compile
