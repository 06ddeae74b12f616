#pragma once

#include <string>
#include <vector>

namespace ascsim::compile {

struct ProcessResult {
  bool succeeded = false;
  std::string output;  // Standard output and standard error together.
};

// Runs the program at the path `arguments[0]`, with no shell. Throws Error if it cannot start, or is killed.
// It gets our environment, without the variables in `hidden`.
ProcessResult RunProcess(const std::vector<std::string>& arguments, const std::vector<std::string>& hidden = {});

}  // namespace ascsim::compile
