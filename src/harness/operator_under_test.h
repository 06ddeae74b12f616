// What the test files of one operator share.
#pragma once

#include <mutex>

#include "ascsim/operator_tests.h"
#include "operator/loaded_operator.h"

namespace ascsim::harness {

// Any number of threads may use one. Its functions throw Error.
// Whether the word names a chip that has the same kind of core as this one.
bool NamesCoreOf(const std::string& word, const Soc& soc);

class OperatorUnderTest {
 public:
  OperatorUnderTest(const std::filesystem::path& folder, const TestOptions& options);

  const TestOptions& options() const { return options_; }
  const CompileOptions& compile() const { return compile_; }
  const std::filesystem::path& path() const { return path_; }

  const operators::OperatorFolder& Folder();
  const operators::LoadedOperator& Loaded();

  // With absolute paths and the chip that was chosen, for another process.
  OperatorSource Source();

  // Whether it has aclnn code of its own, in place of the generated calls.
  bool HasHandWrittenApi() const;

 private:
  const TestOptions& options_;
  const CompileOptions compile_;
  const std::filesystem::path path_;
  OperatorSource source_;
  std::mutex folder_mutex_;
  std::optional<operators::OperatorFolder> folder_;
  std::mutex loaded_mutex_;
  std::optional<operators::LoadedOperator> loaded_;
  std::exception_ptr load_failure_;
};

}  // namespace ascsim::harness
