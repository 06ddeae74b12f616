#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "ascsim/case_diff.h"
#include "compile/translate.h"

namespace ascsim::golden {

// Failing cases, gathered for an archive that needs nothing else. Threads may add cases of different names at once.
class Bundle {
 public:
  // Throws Error if the file is there, and is not a bundle as ascsim wrote it.
  explicit Bundle(std::filesystem::path file);

  void AddCase(const std::string& name, const GoldenCase& golden) const;

  // What the case was compared with: a replay, or a device's outputs and its runner's logs, and nothing else from
  // there.
  void AddResult(const std::string& name, const GoldenCase& replayed) const;
  void AddResult(const std::string& name, const GoldenCase& golden, const std::filesystem::path& folder,
                 const CaseDiffOptions& options) const;

  // Replaces the file in one step, or removes an earlier one if no case failed.
  void Write(std::span<const CaseDiff> diffs) const;

 private:
  std::filesystem::path file_;
  compile::WorkDir work_{std::filesystem::temp_directory_path()};
};

}  // namespace ascsim::golden
