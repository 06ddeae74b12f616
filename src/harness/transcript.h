// Reading what a test printed.
#pragma once

#include "ascsim/operator_tests.h"

namespace ascsim::harness {

// Begins the line that says that a Python script gave a status other than 0. The script's name follows.
inline constexpr std::string_view kScriptFailed = "ascsim: this script failed: ";

// The part of the output that belongs to one test.
struct Transcript {
  enum class End : uint8_t { kPassed, kFailed, kSkipped, kNone };

  std::string name;
  std::string_view text;
  End end = End::kNone;
};

// What a suite prints as it is set up counts for its first test.
std::vector<Transcript> SplitGoogleTestOutput(std::string_view output);

// The names in the output of --gtest_list_tests.
std::vector<std::string> ListedTests(std::string_view output);

// The symbol of a function that the loader could not find. Empty if there is none.
std::string UndefinedSymbolIn(std::string_view text);

// The chips that the test described to its tiling.
std::vector<std::string> DescribedChips(std::string_view text);

// `status` is the program's, and counts only for a test that did not end.
TestResult Judge(const Transcript& transcript, int status);

// For a file that could not be built or loaded.
TestResult ResultOfFailure(const std::exception& error);

std::string Shortened(std::string_view output);

}  // namespace ascsim::harness
