// Writes the project that runs cases on an NPU.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "ascsim/golden_case.h"
#include "device/export_folder.h"

namespace ascsim::golden {

// Those of the run that is exported, unless it is the replay of a case that a device wrote.
const std::map<std::string, Tensor>& ExpectedOutputs(const GoldenCase& golden, const GoldenCase* stored);

class ProjectWriter {
 public:
  ProjectWriter(const std::filesystem::path& destination, CompileOptions options);

  // `name` is a relative path. The case's results will be in results/NAME. `stored` is the case that
  // `golden` is a replay of, if any.
  void Add(const std::string& name, const GoldenCase& golden, const GoldenCase* stored = nullptr);

  void Commit();

 private:
  std::filesystem::path CopySources(const Sources& sources);
  std::string AddKernel(const GoldenCase& golden);

  ExportFolder staging_;
  CompileOptions options_;
  std::map<std::string, std::string> kernels_;  // The name of each program, by all that it is built from.
  std::string kernel_list_;
  std::string case_list_;
};

}  // namespace ascsim::golden
