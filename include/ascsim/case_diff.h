// Comparing a golden case with a device's outputs, or with another run.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ascsim/diff.h"
#include "ascsim/golden_case.h"

namespace ascsim {

// Which core and source line last wrote each part of an output, as disjoint ranges. Empty if that is not known.
using WriterLookup = std::function<std::vector<WrittenRange>(const GoldenCase& golden, const std::string& output)>;

struct CaseDiffOptions {
  DiffChoices choices;
  std::filesystem::path folder;  // Where the golden case is stored, if it is. It names the case in reports.
  std::map<std::string, std::filesystem::path> files;  // By output: a file of another name, below `actual` or as given.
  WriterLookup writers;                                // Asked only about outputs that break their rule.
};

// Against files from a device. `actual` is a folder, an archive, the file of the only output, or empty if
// `options.files` has them all. An output that is absent or unreadable fails in the result; Error is thrown for
// choices that do not fit the case.
//
// The rule is the chosen one, or else the case's. Without either it is "exact", unless a simulator wrote the case and
// relied on assumed behaviour: then floats get "model".
CaseDiff DiffCaseWithFiles(const GoldenCase& golden, const std::filesystem::path& actual,
                           const CaseDiffOptions& options = {});

// The same, against a device's outputs in memory.
CaseDiff DiffCaseWithTensors(const GoldenCase& golden, const std::map<std::string, Tensor>& actual,
                             const CaseDiffOptions& options = {});

// Against another case or a replay. If a simulator wrote both, bits are compared whatever the rule.
CaseDiff DiffCases(const GoldenCase& golden, const GoldenCase& actual, const CaseDiffOptions& options = {});

// What `ascsim diff CASE ACTUAL` does: `actual` may also be a golden case.
CaseDiff DiffCaseFolder(const std::filesystem::path& folder, const std::filesystem::path& actual,
                        CaseDiffOptions options = {});

}  // namespace ascsim
