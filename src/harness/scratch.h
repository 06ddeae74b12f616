// Where a test runs: a stand-in for its repository, in which it can write without changing the user's files.
#pragma once

#include "compile/translate.h"
#include "harness/operator_under_test.h"

namespace ascsim::harness {

struct ProgramRun {
  std::string output;  // With that of the Python scripts which it ran, also where it hides theirs.
  int status = 0;      // As a shell gives it.

  bool timed_out() const { return status == 124; }
};

class Scratch {
 public:
  // `run_folder` starts at the repository's root.
  Scratch(OperatorUnderTest& op, const std::filesystem::path& run_folder);

  const std::filesystem::path& folder() const { return folder_; }

  // Runs it in that folder, with the settings as variables. 0 seconds is no limit.
  ProgramRun Run(const std::vector<std::string>& command, uint32_t seconds, bool falsifies = false) const;

 private:
  const TestOptions& options_;
  compile::WorkDir work_;
  std::filesystem::path folder_;
};

}  // namespace ascsim::harness
