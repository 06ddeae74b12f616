// The compilers, and the flags that we give them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ascsim/compile.h"

namespace ascsim::compile {

using Flags = std::vector<std::string>;

inline Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

struct Compiler {
  // Asks the compiler what it would do with these flags, and with or without CPATH and CPLUS_INCLUDE_PATH.
  static Compiler Probe(const std::filesystem::path& program, const Flags& flags = {},
                        bool heeds_include_variables = true);

  // The same, for sources in the encoding that the options name.
  Compiler Quoting(const CompileOptions& options) &&;

  // Whether one of those two is set, and not hidden.
  bool SeesIncludeVariables() const;

  // Returns the warnings. Throws CompileError, saying that `subject` failed.
  std::string Run(const Flags& arguments, const std::string& subject) const;

  std::filesystem::path program;
  bool is_clang = false;
  std::filesystem::path resource_dir;              // Of clang.
  std::string identity;                            // Changes when the compiler does, or the variables that steer it.
  std::vector<std::filesystem::path> search_dirs;  // Where it looks for headers after the folders that we name.
  std::vector<std::string> hidden_variables;
  std::string encoding;  // Of the lines that its reports quote.
};

// A path, or a name on PATH. Nothing if there is no such program.
std::optional<std::filesystem::path> FindProgram(const std::string& name);

// Changes when the runtime does, which rewrites the sources.
const std::string& LibraryIdentity();

// Why dlopen failed, with the remedy if there is a known one.
std::string LoaderError();

// The file of the loaded runtime.
const std::filesystem::path& LibraryFile();

// The language, for every step.
Flags LanguageFlags(const Compiler& compiler, const CompileOptions& options);

// The checks that ascsim/kernel/compiler_checks.h receives. Not for linking, which would bring in the compiler's
// runtime.
Flags CheckFlags(const Compiler& compiler, const CompileOptions& options);

// The libclang of the same installation. Throws Error if there is none, or if the compiler is not clang.
std::filesystem::path LibclangOf(const Compiler& clang);

// Our headers.
std::vector<std::filesystem::path> OwnIncludeDirs();

// What keeps the symbols of one image apart from those of the next, in every step.
Flags ImageFlags(const Compiler& compiler);

// What a program needs to link with the runtime, and to find it when it starts.
Flags ProgramLinkFlags();

}  // namespace ascsim::compile
