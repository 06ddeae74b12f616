// The two steps of one compiler on one source: preprocess and compile. Between them the text is rewritten. That reaches
// into headers and macros, and the preprocessor's line markers keep the user's lines.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "compile/dependencies.h"
#include "compile/toolchain.h"

namespace ascsim::compile {

struct Unit {
  std::filesystem::path source;
  std::string name;                                 // For messages.
  std::vector<std::filesystem::path> include_dirs;  // Searched in this order.
  Flags preprocessor_flags;
  Flags flags;                 // For both steps.
  std::filesystem::path work;  // A folder of its own, for files that nobody needs afterwards.
  bool generated = false;      // Whether `source` is our own text, beside `work`, and will be gone.
  std::shared_ptr<const SourceFinder> finder;
  std::filesystem::path hints;  // A file that keeps what the finder supplied for the next time.
};

struct Preprocessed {
  std::unique_ptr<const std::string> text;
  TokenStream tokens;
  Reading reading;
  std::string warnings;
};

// It writes the aclrtlaunch_ headers that the source includes, as the vendor's build does.
Preprocessed Preprocess(const Compiler& compiler, const Unit& unit);

// Equal for sources that differ only in where their files are, or in our own headers.
std::string HashTokens(const TokenStream& tokens);

// Returns the warnings.
std::string CompileObject(const Compiler& compiler, const Unit& unit, const std::string& text,
                          const std::filesystem::path& object);

// Runs all the jobs, one per host CPU at a time, and then throws the error of the first that failed.
void InParallel(size_t count, const std::function<void(size_t)>& job);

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
