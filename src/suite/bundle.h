#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "ascsim/diff.h"
#include "ascsim/golden_case.h"
#include "compile/translate.h"

namespace ascsim::golden {

// Failing cases, gathered for an archive that needs nothing else. Threads may add cases of different names at once.
class Bundle {
 public:
  void AddCase(const std::string& name, const GoldenCase& golden) const;

  // What the case was compared with: a replay, or the folder of a device's outputs, which may be absent.
  void AddResult(const std::string& name, const GoldenCase& replayed) const;
  void AddResult(const std::string& name, const std::filesystem::path& folder) const;

  // Replaces the ZIP file in one step, or removes an earlier one if no case failed.
  void Write(const std::filesystem::path& file, std::span<const CaseDiff> diffs) const;

 private:
  compile::WorkDir work_{std::filesystem::temp_directory_path()};
};

}  // namespace ascsim::golden
