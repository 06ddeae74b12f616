// The report for CI servers: a test suite for each case, and a test for each output.
#include <fmt/format.h>

#include "ascsim/diff.h"
#include "diff/wording.h"

namespace ascsim {
namespace diff {
namespace {

struct JUnitTests {
  void Add(std::string_view suite, std::string_view name, std::string_view word, std::string_view message,
           std::string_view report) {
    ++count;
    failures += word == "FAIL" ? 1 : 0;
    errors += word == "ERROR" ? 1 : 0;
    const std::string_view tag = word == "FAIL" ? "failure" : word == "ERROR" ? "error" : "system-out";
    xml +=
        fmt::format("    <testcase classname=\"{0}\" name=\"{1}\">\n      <{2}{3}>{4}</{2}>\n    </testcase>\n",
                    EscapeMarkup(suite), EscapeMarkup(name), tag,
                    word == "PASS" ? "" : fmt::format(" message=\"{}\"", EscapeMarkup(message)), EscapeMarkup(report));
  }

  std::string Counts() const { return fmt::format(R"(tests="{}" failures="{}" errors="{}")", count, failures, errors); }

  std::string xml;
  size_t count = 0;
  size_t failures = 0;
  size_t errors = 0;
};

JUnitTests TestsOf(const CaseDiff& diff) {
  JUnitTests tests;
  if (!diff.error.empty() || diff.outputs.empty()) {
    tests.Add(diff.name, "run", StatusWord(diff), Headline(diff), FormatReport(diff));
  }
  CaseDiff alone = diff;  // Each test's text has the case's evidence, and that output only.
  alone.error.clear();
  for (const TensorDiff& output : diff.outputs) {
    alone.outputs = {output};
    tests.Add(diff.name, output.name, diff.updated ? "PASS" : StatusWord(output), Headline(output),
              FormatReport(alone));
  }
  return tests;
}

}  // namespace
}  // namespace diff

std::string JUnitReport(std::span<const CaseDiff> cases) {
  diff::JUnitTests all;
  for (const CaseDiff& each : cases) {
    const diff::JUnitTests tests = diff::TestsOf(each);
    all.xml += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", diff::EscapeMarkup(each.name),
                           tests.Counts(), tests.xml);
    all.count += tests.count;
    all.failures += tests.failures;
    all.errors += tests.errors;
  }
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ascsim\" {}>\n{}</testsuites>\n",
                     all.Counts(), all.xml);
}

}  // namespace ascsim
