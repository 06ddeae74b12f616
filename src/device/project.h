// Writes the project that runs cases on an NPU.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "ascsim/golden_case.h"
#include "base/files.h"

namespace ascsim::golden {

class ProjectWriter {
 public:
  ProjectWriter(const std::filesystem::path& destination, CompileOptions options);

  // `name` is a relative path. The case's results will be in results/NAME.
  void Add(const std::string& name, const GoldenCase& golden);

  void Commit();

 private:
  std::filesystem::path CopySources(const Sources& sources);
  std::string AddKernel(const GoldenCase& golden);

  AtomicDirectory staging_;
  CompileOptions options_;
  std::map<std::string, std::string> kernels_;  // The name of each program, by all that it is built from.
  std::string kernel_list_;
  std::string case_list_;
};

}  // namespace ascsim::golden
