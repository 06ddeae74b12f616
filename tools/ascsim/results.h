// How the commands show a verdict.
#pragma once

#include "ascsim/suite.h"
#include "command.h"

namespace ascsim::cli {

// Saves a new case, and prints its findings and its verdict.
ExitStatus SaveAndJudge(const GoldenCase& golden, const std::filesystem::path& folder, const CaseOptions& options);

// What a command does for --blocks, in place of writing a case.
ExitStatus ReportChosenBlocks(const Case& setup, const CaseOptions& options);

// One line and the notes for a case that passes, and otherwise the whole report.
void PrintVerdict(const CaseDiff& diff);

// Repeats a part of the report on standard error, unless the user sees both streams in one place.
void RepeatAsError(std::string_view text);

// --json, --junit and --html. An earlier report there is retracted as soon as its flag is read.
void AddReportFlags(CLI::App& command, ReportFiles& reports, void (*retract)(const ReportFiles&) = RetractReports);

// Writes the reports of what `compare` returns. If it throws, they hold that error, under `name`.
std::vector<CaseDiff> WithReports(const std::string& name, const ReportFiles& reports,
                                  const std::function<std::vector<CaseDiff>()>& compare);

// --stored-sources and --source-root.
void AddSourceFlags(CLI::App& command, bool& stored_sources, std::filesystem::path& source_root);

}  // namespace ascsim::cli
