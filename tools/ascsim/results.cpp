#include "results.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>

#include "ascsim/report.h"

namespace ascsim::cli {

ExitStatus SaveAndJudge(const GoldenCase& golden, const std::filesystem::path& folder, const CaseOptions& options) {
  PrintDiagnostics(golden.findings, options.run.json_diagnostics);
  SaveGoldenCase(golden, folder);
  CaseDiff verdict = Judge(golden, {.folder = folder});
  std::cout << fmt::format("wrote {} (case {})\n", folder.string(), CaseHash(golden));
  for (const TensorDiff& output : verdict.outputs) {
    const std::optional<Accuracy>& accuracy = output.actual_accuracy;
    std::cout << fmt::format("  {}: {} {}{}\n", output.name, Name(output.dtype), FormatShape(output.shape),
                             accuracy ? fmt::format(", up to {:.3f} ULP from its reference", accuracy->max_ulps) : "");
  }
  bool assumes = false;
  for (const auto& [behaviour, label] : golden.evidence) {
    assumes |= label == Evidence::kAssumed;
    if (label == Evidence::kAssumed) std::cout << fmt::format("  assumed: {}\n", behaviour);
  }
  if (assumes && golden.ranges.empty()) std::cout << "  it holds no ranges, so a device has to match it exactly\n";
  if (verdict.passed()) {
    for (const std::string& note : verdict.notes) std::cout << "  " << note << '\n';
    return ExitStatus::kSuccess;
  }
  // The findings stand above, and an output that passes is only equal to itself.
  verdict.error = verdict.error.substr(0, verdict.error.find('\n'));
  std::erase_if(verdict.outputs, [](const TensorDiff& output) { return output.passed(); });
  std::cout << FormatReport(verdict, WantsColour());
  return verdict.status();
}

ExitStatus ReportChosenBlocks(const Case& setup, const CaseOptions& options) {
  const std::vector<Diagnostic> findings = TryBlocks(setup, options);
  PrintDiagnostics(findings, options.run.json_diagnostics);
  std::cout << "ran " << options.run.only_blocks.size() << " of " << setup.blocks << " blocks, and wrote no case\n";
  return Reaches(findings, Severity::kError) ? ExitStatus::kKernelFault : ExitStatus::kSuccess;
}

void PrintVerdict(const CaseDiff& diff) {
  if (diff.passed() && !diff.updated) {
    std::cout << FormatVerdict(diff, WantsColour());
    for (const std::string& note : diff.notes) std::cout << "  " << note << '\n';
  } else {
    std::cout << FormatReport(diff, WantsColour());
  }
  std::cout << std::flush;
}

void RepeatAsError(std::string_view text) {
  struct stat output {};
  struct stat error {};
  const bool is_one_stream = fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
                             output.st_dev == error.st_dev && output.st_ino == error.st_ino;
  if (!is_one_stream) std::cerr << text << (text.ends_with('\n') ? "" : "\n");
}

void AddReportFlags(CLI::App& command, ReportFiles& reports, void (*retract)(const ReportFiles&)) {
  const auto add = [&](const char* flag, std::filesystem::path ReportFiles::*kind, const char* help) {
    const auto set = [&reports, kind, retract](const std::string& file) {
      reports.*kind = file;
      retract(reports);
    };
    command.add_option_function<std::string>(flag, set, help)->type_name("FILE")->group("Reports")->trigger_on_parse();
  };
  add("--json", &ReportFiles::json, "Write a JSON report");
  add("--junit", &ReportFiles::junit, "Write a JUnit report");
  add("--html", &ReportFiles::html, "Write a report as one page");
}

std::vector<CaseDiff> WithReports(const std::string& name, const ReportFiles& reports,
                                  const std::function<std::vector<CaseDiff>()>& compare) {
  CheckReportFiles(reports);
  std::vector<CaseDiff> diffs;
  try {
    diffs = compare();
  } catch (const std::exception& error) {
    diffs = {{.name = name, .error = MessageOf(error)}};
    WriteReports(diffs, reports);
    throw;
  }
  WriteReports(diffs, reports);
  return diffs;
}

void AddSourceFlags(CLI::App& command, bool& stored_sources, std::filesystem::path& source_root) {
  CLI::Option* stored = command.add_flag("--stored-sources", stored_sources,
                                         "Run a case's own copy of the kernel and its stored tiling, and not yours");
  command.add_option("--source-root", source_root, "Where your sources are, if they have moved")
      ->type_name("DIR")
      ->excludes(stored);
}

}  // namespace ascsim::cli
