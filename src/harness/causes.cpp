#include "harness/causes.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim {
namespace harness {

std::span<const CauseInfo> AllCauses() {
  using enum ExitStatus;
  static constexpr CauseInfo kCauses[] = {{"passed", kSuccess, ""},
                                          {"mismatch", kDiffers, "the test's own comparison failed"},
                                          {"kernel-fault", kKernelFault, "the checks found an error"},
                                          {"crash", kDiffers, "the test's program died"},
                                          {"timeout", kBadInput, "it ran for longer than --timeout"},
                                          {"no-comparison", kBadInput, "it ran, but would pass with wrong results too"},
                                          {"refused", kBadInput, "the operator refused the call"},
                                          {"build", kBadInput, "it does not compile or link"},
                                          {"not-modelled", kBadInput, "it needs what ascsim does not model"},
                                          {"missing-package", kBadInput, "it needs a library that is not installed"},
                                          {"script", kBadInput, "a script of the test failed"},
                                          {"bad-case", kBadInput, "the case cannot be read"},
                                          {"too-large", kBadInput, "its tensors are past --max-bytes"},
                                          {"hand-written-api", kBadInput, "it calls the operator's own aclnn code"},
                                          {"skipped", kBadInput, "the test skips itself, or is disabled"},
                                          {"other-chip", kSuccess, "it is for another chip"}};
  static_assert(std::size(kCauses) == static_cast<size_t>(TestCause::kOtherChip) + 1);
  return kCauses;
}

std::span<const std::string_view> AllKindNames() {
  static constexpr std::string_view kNames[] = {"tiling", "inference", "kernel", "cases", "example"};
  return kNames;
}

}  // namespace harness

std::string_view Name(TestKind kind) { return harness::AllKindNames()[static_cast<size_t>(kind)]; }
std::string_view Name(TestCause cause) { return harness::InfoOf(cause).name; }

TestKind ParseTestKind(std::string_view name) {
  const std::span<const std::string_view> names = harness::AllKindNames();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) Fail("'{}' is no kind of test; the kinds are {}", Printable(name), fmt::join(names, ", "));
  return static_cast<TestKind>(found - names.begin());
}

TestCause ParseTestCause(std::string_view name) {
  std::vector<std::string_view> names;
  std::ranges::transform(harness::AllCauses(), std::back_inserter(names), &harness::CauseInfo::name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) Fail("'{}' is no cause; the causes are {}", Printable(name), fmt::join(names, ", "));
  return static_cast<TestCause>(found - names.begin());
}

ExitStatus StatusOf(std::span<const TestFile> files, const std::set<TestCause>& allowed) {
  ExitStatus status = ExitStatus::kSuccess;
  bool counts = false;
  for (const TestFile& file : files) {
    for (const TestResult& result : file.results) {
      counts = counts || result.cause != TestCause::kOtherChip || allowed.contains(result.cause);
      if (!allowed.contains(result.cause)) status = std::max(status, harness::InfoOf(result.cause).status);
    }
  }
  return counts ? status : ExitStatus::kBadInput;
}

}  // namespace ascsim
