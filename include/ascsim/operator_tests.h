// Finding and running the tests that operators already have.
#pragma once

#include <functional>
#include <set>
#include <span>

#include "ascsim/operator.h"
#include "ascsim/suite.h"

namespace ascsim {

enum class TestKind : uint8_t { kTiling, kInference, kKernel, kCases, kExample };

// Why a test did not pass, if it did not. docs/guide/operator-tests.md explains each.
enum class TestCause : uint8_t {
  kPassed,
  kMismatch,
  kKernelFault,
  kCrash,
  kTimeout,
  kNoComparison,
  kRefused,
  kBuild,
  kNotModelled,
  kMissingPackage,
  kScript,
  kBadCase,
  kTooLarge,
  kHandWrittenApi,
  kSkipped,
  kOtherChip,
};

std::string_view Name(TestKind kind);
std::string_view Name(TestCause cause);
// These throw Error, with the names that there are.
TestKind ParseTestKind(std::string_view name);
TestCause ParseTestCause(std::string_view name);

struct TestResult {
  std::string name;  // Empty if the result is for the whole file.
  TestCause cause = TestCause::kPassed;
  std::string reason;  // One line. Of a test that passed, its first warning.
  std::string output;  // What a test with a reason printed, cut short in the middle.
};

struct TestFile {
  std::filesystem::path operator_folder;
  std::filesystem::path file;
  std::string name;  // Its path from where the search began.
  TestKind kind = TestKind::kTiling;
  std::vector<TestResult> results;  // There is at least one, once it has run.
  double seconds = 0;
};

struct TestOptions {
  OperatorSource source;  // For every operator. Its name is not read.
  Settings settings = Settings::FromEnvironment();
  std::set<TestKind> kinds;  // Empty for all.
  Shard shard;
  size_t jobs = 0;  // Files that run at a time; 0 is one per host CPU.
  uint32_t timeout_seconds = 300;
  size_t cases_per_file = SIZE_MAX;
  std::string python = "python3";
  std::filesystem::path ascsim;  // The program that runs the rows of case files.
};

// The test files of the operators at or below `path`, which may also be one such file. The operators are dealt to the
// shards in turn. Throws Error if there is no test.
std::vector<TestFile> FindTests(const std::filesystem::path& path, const TestOptions& options);

// Gives each file its results. `report` gets a file as soon as it has them, and never two at once.
void RunTests(std::vector<TestFile>& files, const TestOptions& options,
              const std::function<void(const TestFile&)>& report = {});

// Each cause fails the run, but for the tests of other chips and those that are `allowed`. So does a run in which
// nothing was run and nothing was allowed.
ExitStatus StatusOf(std::span<const TestFile> files, const std::set<TestCause>& allowed);

// One line for the file, and the reason for each test that did not pass. Those of one reason share a line.
std::string FormatResults(const TestFile& file, bool with_output);
std::string FormatCauseTable(std::span<const TestFile> files);

// These treat the files as those of ascsim/diff.h do.
void RetractTestReports(const ReportFiles& reports);
void WriteTestReports(std::span<const TestFile> files, const std::set<TestCause>& allowed, const ReportFiles& reports);

}  // namespace ascsim
