// The results of tests, for a terminal, for CI servers and as one page.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ascsim/version.h"
#include "base/json_file.h"
#include "base/report_file.h"
#include "base/text.h"
#include "diff/page_head.h"
#include "diff/wording.h"
#include "harness/causes.h"

namespace ascsim {
namespace harness {
namespace {

using diff::EscapeMarkup;
using Files = std::span<const TestFile>;
using Causes = std::set<TestCause>;

size_t CountOf(const TestFile& file, TestCause cause) {
  return std::ranges::count(file.results, cause, &TestResult::cause);
}

// PASS, FAIL, ERROR or SKIP.
std::string_view WordOf(TestCause cause, const Causes& allowed) {
  if (cause == TestCause::kPassed) return "PASS";
  const ExitStatus status = allowed.contains(cause) ? ExitStatus::kSuccess : InfoOf(cause).status;
  return status == ExitStatus::kSuccess ? "SKIP" : status == ExitStatus::kBadInput ? "ERROR" : "FAIL";
}

std::string_view WordOf(const TestFile& file, const Causes& allowed) {
  for (const std::string_view word : {"FAIL", "ERROR", "SKIP"}) {
    if (std::ranges::any_of(file.results, [&](const TestResult& one) { return WordOf(one.cause, allowed) == word; }))
      return word;
  }
  return "PASS";
}

std::string SummaryOf(Files files) {
  size_t tests = 0;
  size_t passed = 0;
  for (const TestFile& file : files) {
    tests += file.results.size();
    passed += CountOf(file, TestCause::kPassed);
  }
  return fmt::format("{} of {} test{} passed", passed, tests, tests == 1 ? "" : "s");
}

// A row for each cause that occurs, and a column for each kind.
diff::Table CauseTable(Files files) {
  std::map<TestCause, std::map<TestKind, size_t>> counts;
  std::set<TestKind> kinds;
  for (const TestFile& file : files) {
    kinds.insert(file.kind);
    for (const TestResult& result : file.results) ++counts[result.cause][file.kind];
  }
  diff::Table table = {{"cause"}};
  for (const TestKind kind : kinds) table[0].emplace_back(Name(kind));
  table[0].emplace_back();
  for (auto& [cause, of_kind] : counts) {
    std::vector<std::string>& row = table.emplace_back(1, std::string(Name(cause)));
    for (const TestKind kind : kinds) row.push_back(std::to_string(of_kind[kind]));
    row.emplace_back(InfoOf(cause).meaning);
  }
  return table;
}

std::string JUnitOf(Files files, const Causes& allowed) {
  using Counts = std::map<std::string_view, size_t>;
  const auto attributes = [](Counts& counts) {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", counts[""], counts["FAIL"],
                       counts["ERROR"], counts["SKIP"]);
  };
  Counts all;
  std::string suites;
  for (const TestFile& file : files) {
    Counts own;
    std::string tests;
    for (const TestResult& result : file.results) {
      const std::string_view word = WordOf(result.cause, allowed);
      for (Counts* counts : {&all, &own}) {
        ++(*counts)[word];
        ++(*counts)[""];
      }
      tests += fmt::format(R"(    <testcase classname="{}" name="{}">)", EscapeMarkup(file.name),
                           result.name.empty() ? "run" : EscapeMarkup(result.name));
      if (word != "PASS") {
        tests += fmt::format(R"(<{0} message="{1}: {2}">{3}</{0}>)",
                             word == "FAIL" ? "failure" : (word == "ERROR" ? "error" : "skipped"), Name(result.cause),
                             EscapeMarkup(result.reason), EscapeMarkup(result.output));
      } else if (!result.output.empty()) {
        tests += fmt::format("<system-err>{}</system-err>", EscapeMarkup(result.output));
      }
      tests += "</testcase>\n";
    }
    suites += fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n{}  </testsuite>\n", EscapeMarkup(file.name),
                          attributes(own), file.seconds, tests);
  }
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ascsim\" {}>\n{}</testsuites>\n",
                     attributes(all), suites);
}

std::string FileHtml(const TestFile& file, const Causes& allowed) {
  std::string html = fmt::format("<details><summary><span class=\"word {0}\">{0}</span> <b>{1}</b>: {2}</summary>\n",
                                 WordOf(file, allowed), EscapeMarkup(file.name), SummaryOf({&file, 1}));
  for (const TestResult& result : file.results) {
    html += fmt::format("<p><span class=\"word {}\">{}</span> <b>{}</b> {}</p>\n", WordOf(result.cause, allowed),
                        Name(result.cause), EscapeMarkup(result.name), EscapeMarkup(result.reason));
    if (!result.output.empty()) html += fmt::format("<pre>{}</pre>\n", EscapeMarkup(result.output));
  }
  return html + "</details>\n";
}

std::string PageOf(Files files, const Causes& allowed) {
  std::string html = fmt::format(
      "{0}<title>{1}: {2}</title></head><body>\n<h1><span class=\"word {1}\">{1}</span> {2}</h1>\n", diff::kPageHead,
      StatusOf(files, allowed) == ExitStatus::kSuccess ? "PASS" : "FAIL", SummaryOf(files));
  const diff::Table table = CauseTable(files);
  html += fmt::format("<div class=\"scroll\"><table><thead><tr><th>{}</th></tr></thead><tbody>\n",
                      fmt::join(table[0], "</th><th>"));
  for (const auto& row : std::span(table).subspan(1))
    html += fmt::format("<tr><td>{}</td></tr>\n", fmt::join(row, "</td><td>"));
  html += "</tbody></table></div>\n<h2>Files</h2>\n";
  for (const std::string_view word : {"FAIL", "ERROR", "SKIP", "PASS"}) {
    for (const TestFile& file : files) html += WordOf(file, allowed) == word ? FileHtml(file, allowed) : "";
  }
  return html + fmt::format("<footer>ascsim {}</footer></body></html>\n", Version());
}

std::string JsonOf(Files files, const Causes& allowed) {
  Json list = Json::array();
  for (const TestFile& file : files) {
    Json tests = Json::array();
    for (const auto& [name, cause, reason, output] : file.results)
      tests.push_back({{"name", name}, {"cause", Name(cause)}, {"reason", reason}, {"output", output}});
    list.push_back({{"file", file.name}, {"kind", Name(file.kind)}, {"seconds", file.seconds}, {"tests", tests}});
  }
  const Json report = {{"format", 1},
                       {"ascsim", Version()},
                       {"passed", StatusOf(files, allowed) == ExitStatus::kSuccess},
                       {"files", list}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

constexpr std::pair<std::filesystem::path ReportFiles::*, std::string (*)(Files, const Causes&)> kTestReports[] = {
    {&ReportFiles::json, JsonOf}, {&ReportFiles::junit, JUnitOf}, {&ReportFiles::html, PageOf}};

}  // namespace
}  // namespace harness

std::string FormatResults(const TestFile& file, bool with_output) {
  std::string text =
      fmt::format("{:<5} {}: {}\n", harness::WordOf(file, {}), Printable(file.name), harness::SummaryOf({&file, 1}));
  std::map<std::pair<TestCause, std::string_view>, std::vector<const TestResult*>> groups;
  for (const TestResult& result : file.results) {
    if (result.cause != TestCause::kPassed || !result.reason.empty())
      groups[{result.cause, result.reason}].push_back(&result);
  }
  for (const auto& [key, results] : groups) {
    const TestResult& first = *results.front();
    constexpr size_t kLongestReason = 400;
    text += fmt::format("  {}{}{}{}: {}\n", first.cause == TestCause::kPassed ? "a warning" : Name(first.cause),
                        first.name.empty() ? "" : " in ", Printable(first.name),
                        results.size() > 1 ? fmt::format(" and {} more", results.size() - 1) : "",
                        Printable(first.reason.substr(0, kLongestReason)));
    if (with_output && !first.output.empty()) text += diff::PrintableLines(first.output) + '\n';
  }
  return text;
}

std::string FormatCauseTable(std::span<const TestFile> files) {
  std::string text;
  for (const std::vector<std::string>& row : harness::CauseTable(files)) {
    text += fmt::format("{:<17}{:>10}{}{}\n", row.front(), fmt::join(row.begin() + 1, row.end() - 1, ""),
                        row.back().empty() ? "" : "  ", row.back());
  }
  return text + harness::SummaryOf(files) + '\n';
}

void RetractTestReports(const ReportFiles& reports) {
  const TestFile unfinished{.name = "ascsim", .results = {{"", TestCause::kCrash, "the run did not finish"}}};
  for (const auto& [file, format] : harness::kTestReports) {
    if (IsEarlierReport(reports.*file)) WriteReportFile(reports.*file, format({&unfinished, 1}, {}));
  }
}

void WriteTestReports(std::span<const TestFile> files, const std::set<TestCause>& allowed, const ReportFiles& reports) {
  for (const auto& [file, format] : harness::kTestReports) {
    if (!(reports.*file).empty()) WriteReportFile(reports.*file, format(files, allowed));
  }
}

}  // namespace ascsim
