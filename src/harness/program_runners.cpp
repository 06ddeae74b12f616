// Running the tests that are C++ programs.
#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "harness/causes.h"
#include "harness/runners.h"
#include "harness/scratch.h"
#include "harness/test_program.h"
#include "harness/transcript.h"

namespace ascsim::harness {
namespace {

constexpr char kNoticesNothing[] = "it also passes when every byte that the kernel wrote is wrong";

// A program in a scratch folder of its own.
class PlacedProgram {
 public:
  PlacedProgram(OperatorUnderTest& op, TestProgram& program)
      : op_(op), program_(program), scratch_(op, program.RunFolder()) {
    program.Link(file_);
  }

  ProgramRun Run(bool falsifies, const std::string& flag = "") const {
    return scratch_.Run(flag.empty() ? std::vector{file_} : std::vector{file_, flag}, op_.options().timeout_seconds,
                        falsifies);
  }

  std::vector<std::string> List() const {
    const ProgramRun listing = Run(false, "--gtest_list_tests");
    if (listing.status == 0) return ListedTests(listing.output);
    const TestResult failure = Judge({.text = listing.output}, listing.status);
    throw CannotRun(failure.cause, "it does not start: " + failure.reason);
  }

  // A test that ends the program does not keep the later ones from running.
  std::vector<TestResult> RunEach(std::vector<std::string> names, bool falsifies) {
    std::vector<TestResult> results;
    while (!names.empty()) {
      const std::filesystem::path flags = scratch_.folder() / "ascsim_test.flags";
      WriteFile(flags, fmt::format("--gtest_filter={}\n", fmt::join(names, ":")));
      const ProgramRun run = Run(falsifies, "--gtest_flagfile=" + flags.string());
      std::vector<Transcript> transcripts = SplitGoogleTestOutput(run.output);
      std::erase_if(transcripts, [&](const Transcript& one) { return std::ranges::count(names, one.name) == 0; });
      if (transcripts.empty()) transcripts.push_back({names.front(), run.output});
      for (const Transcript& one : transcripts) {
        // The limit is for one test, so it gets the time to itself.
        if (one.end == Transcript::End::kNone && run.timed_out() && transcripts.size() > 1) break;
        const std::string symbol = UndefinedSymbolIn(one.text);
        if (!symbol.empty() && program_.Supply(symbol)) {
          program_.Link(file_);
          break;
        }
        results.push_back(JudgeOnThisChip(one, run.status));
        if (!symbol.empty()) results.back().output += Shortened(program_.helper_errors());
        std::erase(names, one.name);
      }
    }
    return results;
  }

 private:
  // One file often has the tests of several chips, and the others' sources are not in the program.
  TestResult JudgeOnThisChip(const Transcript& transcript, int status) const {
    TestResult result = Judge(transcript, status);
    const std::vector<std::string> chips = DescribedChips(transcript.text);
    const auto is_this_core = [&](const std::string& chip) { return NamesCoreOf(chip, op_.Folder().soc()); };
    if (result.cause == TestCause::kPassed || chips.empty() || op_.options().source.assume_soc ||
        std::ranges::any_of(chips, is_this_core))
      return result;
    return {result.name, TestCause::kOtherChip, "it describes the chip " + chips.front()};
  }

  OperatorUnderTest& op_;
  TestProgram& program_;
  Scratch scratch_;
  std::string file_ = scratch_.folder() / "ascsim_test";
};

// An example is one test, whose status is its verdict.
TestResult JudgeExample(const ProgramRun& run) {
  const bool has_died = run.timed_out() || (run.status > 128 && run.status <= 128 + 64);
  const auto end = has_died          ? Transcript::End::kNone
                   : run.status == 0 ? Transcript::End::kPassed
                                     : Transcript::End::kFailed;
  TestResult result = Judge({"", run.output, end}, run.status);
  if (result.cause == TestCause::kMismatch && run.status != 0)
    result.reason = fmt::format("its status is {}", run.status);
  // A call that is refused leaves the status alone, unlike a fault of the kernel.
  if (result.cause == TestCause::kKernelFault && result.reason.ends_with("[bad-argument]") &&
      run.status != static_cast<int>(ExitStatus::kKernelFault))
    result.cause = TestCause::kRefused;
  return result;
}

}  // namespace

std::vector<TestResult> RunUnitTests(OperatorUnderTest& op, const TestFile& test) {
  TestProgram program(op, test);
  PlacedProgram placed(op, program);
  std::vector<std::string> names = placed.List();
  if (names.empty()) throw CannotRun(TestCause::kSkipped, "it has no test");
  const auto is_enabled = [](const std::string& name) { return name.find("DISABLED_") == std::string::npos; };
  const auto disabled = std::stable_partition(names.begin(), names.end(), is_enabled);
  std::vector<TestResult> results = placed.RunEach({names.begin(), disabled}, false);
  for (auto name = disabled; name != names.end(); ++name)
    results.push_back({*name, TestCause::kSkipped, "it is disabled"});
  if (test.kind != TestKind::kKernel) return results;

  names.clear();
  for (const TestResult& result : results) {
    if (result.cause == TestCause::kPassed) names.push_back(result.name);
  }
  if (names.empty()) return results;
  for (const TestResult& falsified : PlacedProgram(op, program).RunEach(names, true)) {
    if (falsified.cause == TestCause::kMismatch) continue;
    *std::ranges::find(results, falsified.name, &TestResult::name) = {falsified.name, TestCause::kNoComparison,
                                                                      kNoticesNothing};
  }
  return results;
}

std::vector<TestResult> RunExample(OperatorUnderTest& op, const TestFile& test) {
  TestProgram program(op, test);
  const PlacedProgram placed(op, program);
  const TestResult result = JudgeExample(placed.Run(false));
  if (result.cause != TestCause::kPassed || JudgeExample(placed.Run(true)).cause == TestCause::kMismatch)
    return {result};
  return {{"", TestCause::kNoComparison, kNoticesNothing}};
}

}  // namespace ascsim::harness
