// From one source file to one object file: preprocess, rewrite, compile. Rewriting the preprocessor's output reaches
// into headers and macros, and its line markers keep the user's lines.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/dependencies.h"
#include "compile/entries.h"
#include "compile/toolchain.h"

namespace ascsim::compile {

struct Unit {
  std::filesystem::path source;
  std::string name;                                 // For messages.
  std::vector<std::filesystem::path> include_dirs;  // Searched in this order.
  Flags preprocessor_flags;
  Flags flags;                    // For both steps.
  std::filesystem::path scratch;  // A file that may be overwritten.
  bool generated = false;         // Whether `source` is our own text, in a folder that will be gone.
};

struct Preprocessed {
  std::string text;  // Plain C++.
  std::vector<Entry> entries;
  Reading reading;
  std::string token_hash;  // Equal for sources that differ only in where their files are.
  std::string warnings;
};

Preprocessed Preprocess(const Compiler& compiler, const Unit& unit);

// Returns the warnings.
std::string CompileObject(const Compiler& compiler, const Unit& unit, const std::string& text,
                          const std::filesystem::path& object);

// A new folder that is removed with this object.
class WorkDir {
 public:
  explicit WorkDir(const std::filesystem::path& parent);
  ~WorkDir();
  WorkDir(const WorkDir&) = delete;
  WorkDir& operator=(const WorkDir&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // Whether `path` is named like such a folder.
  static bool IsOne(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
};

}  // namespace ascsim::compile
