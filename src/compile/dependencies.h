// The files that decide what a source compiles to.
#pragma once

#include <ctime>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "compile/tokens.h"

namespace ascsim::compile {

// The hash of each file that a search for a header could find. It is empty where nothing was, because something that
// appears there may shadow a header.
using Dependencies = std::map<std::string, std::string>;

// What the preprocessor took from the disk. All paths are absolute.
struct Reading {
  Dependencies dependencies;
  std::vector<Lookup> lookups;
  std::map<std::string, std::string> texts;  // Of the files that it entered.
  // False if a macro tells __has_include what to look for. Then only the preprocessor knows all the dependencies.
  bool is_exhaustive = true;

  void Append(const Reading& other);
};

// Looks at each file once, for the many sources of a build that share it. Any number of threads may use one.
class FileMemo {
 public:
  // Whether the dependencies are current. If so, it fills in the texts.
  bool Restore(Reading& reading);

 private:
  struct File {
    std::string hash;
    std::string text;
  };

  const File& At(const std::string& path);

  std::mutex mutex_;
  std::unordered_map<std::string, File> files_;
};

// The folders in which `lookup` may find its header, in order. For an absolute name that is one empty path.
std::vector<std::filesystem::path> FoldersFor(const Lookup& lookup,
                                              const std::vector<std::filesystem::path>& search_dirs);

// Leaves out the files whose paths start with `generated`, unless that is empty.
Reading Retrace(const TokenStream& tokens, const std::vector<std::filesystem::path>& search_dirs,
                const std::string& generated);

// Also true if a folder or a link on the way to one of them may have been replaced.
bool ChangedSince(const Dependencies& dependencies, timespec time);

// Goes by content, so that neither a restored time stamp nor a new checkout misleads it.
bool AreCurrent(const Dependencies& dependencies);

}  // namespace ascsim::compile
