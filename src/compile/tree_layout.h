// Arranging the user's files that a compilation read as one tree of plain files, in which each #include finds the same
// text as it did on the disk.
#pragma once

#include "ascsim/compile.h"
#include "compile/dependencies.h"

namespace ascsim::compile {

// Where the compiler looks for headers, after the folders of the sources and ours.
struct CompilerDirs {
  std::vector<std::filesystem::path> all;
  std::vector<std::filesystem::path> standard;  // Those that no variable adds. Every machine has its own copy.
};

struct TreeLayout {
  Snapshot snapshot;
  std::vector<std::string> outside;  // The files that are not below the root.
  bool is_plain = true;              // Whether the tree is only a part of the disk, so that it surely compiles alike.
};

// `sources` has absolute paths. An empty `root` becomes the folder of all that moves together with the sources.
TreeLayout LayOutTree(const Sources& sources, const Reading& reading, const CompilerDirs& dirs,
                      const std::filesystem::path& root);

}  // namespace ascsim::compile
