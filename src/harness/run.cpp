// Running test files side by side.
#include <chrono>

#include "base/parallel.h"
#include "harness/causes.h"
#include "harness/runners.h"
#include "harness/transcript.h"

namespace ascsim {
namespace harness {
namespace {

std::vector<TestResult> RunFile(OperatorUnderTest& op, const TestFile& test) {
  if (test.kind == TestKind::kExample && op.HasHandWrittenApi())
    throw CannotRun(TestCause::kHandWrittenApi, "the operator has aclnn code of its own, which does not run here");
  const operators::OperatorFolder& folder = op.Folder();
  const Soc& soc = folder.soc();
  if (!folder.source().assume_soc) {
    if (folder.is_only_for_other_chips())
      throw CannotRun(TestCause::kOtherChip, "the operator is not registered for " + soc.config_name);
    if (!soc.architecture->Builds(test.file.lexically_relative(op.path()).native()))
      throw CannotRun(TestCause::kOtherChip, "its path marks it for another chip than " + soc.config_name);
  }
  if (test.kind == TestKind::kCases) return RunCaseFile(op, test);
  return test.kind == TestKind::kExample ? RunExample(op, test) : RunUnitTests(op, test);
}

}  // namespace
}  // namespace harness

void RunTests(std::vector<TestFile>& files, const TestOptions& options,
              const std::function<void(const TestFile&)>& report) {
  // A bad setting would otherwise fail each file.
  CaseOptions::From(options.settings);
  if (!options.source.soc.empty()) FindSoc(options.source.soc);
  // An operator is released with its last file.
  std::vector<std::shared_ptr<harness::OperatorUnderTest>> operators;
  for (const TestFile& file : files) {
    const bool is_same = !operators.empty() && operators.back()->path() == file.operator_folder;
    operators.push_back(is_same ? operators.back()
                                : std::make_shared<harness::OperatorUnderTest>(file.operator_folder, options));
  }
  std::mutex mutex;
  ForEachInParallel(files.size(), JobCount(options.jobs, files.size()), [&](size_t i) {
    const auto start = std::chrono::steady_clock::now();
    try {
      files[i].results = harness::RunFile(*operators[i], files[i]);
    } catch (const std::exception& error) {
      files[i].results = {harness::ResultOfFailure(error)};
    }
    operators[i] = nullptr;
    files[i].seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const std::lock_guard lock(mutex);
    if (report) report(files[i]);
  });
}

}  // namespace ascsim
