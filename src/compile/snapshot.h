// Sources on their way from the user's folders into a case, and back to a place where the compiler can read them.
#pragma once

#include "ascsim/compile.h"
#include "compile/dependencies.h"

namespace ascsim::compile {

// Whether `path` is relative, and stays below the folder that it starts in.
bool StaysInside(const std::filesystem::path& path);

// `sources` has absolute paths, and `dependencies` are what compiling them read.
Snapshot TakeSnapshot(const Sources& sources, const Dependencies& dependencies);

// The tree's folder in the cache. It is named by its content, so that cases with equal sources share an image.
std::filesystem::path TreeFolder(const Sources& sources, const CompileOptions& options);

// Writes what is missing or damaged there, and returns the folder.
std::filesystem::path WriteTree(const Sources& sources, const CompileOptions& options);

}  // namespace ascsim::compile
