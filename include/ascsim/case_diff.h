// The verdict on a case: alone, against a device's outputs, or against another run. None of these runs any code.
//
// Each fails, with the status kKernelFault, while the case has an error that the user has not accepted.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ascsim/diff.h"
#include "ascsim/golden_case.h"

namespace ascsim {

struct CaseDiffOptions {
  DiffChoices choices;
  std::filesystem::path folder;  // Where the golden case is stored, if it is. It names the case in reports.
  std::map<std::string, std::filesystem::path> files;  // By output: a file of another name, below `actual` or as given.
  std::vector<std::string> accept;                     // As in CaseOptions.
  bool is_known_to_have_run = false;                   // Then outputs with no element are a result too.
};

// A run by itself: its errors, its undefined bytes, and the distance from its references.
CaseDiff Judge(const GoldenCase& golden, const CaseDiffOptions& options = {});

// A stored case against today's run of it, which also has to pass by itself.
CaseDiff JudgeReplay(const GoldenCase& stored, const GoldenCase& replayed, const CaseDiffOptions& options = {});

// Against files from a device. `actual` is a folder, an archive, the file of the only output, or empty if
// `options.files` has them all. An output that is absent or unreadable fails in the result; Error is thrown for
// choices that do not fit the case. A file that ascsim wrote as the golden is never taken for the device's.
//
// The rule is the chosen one, or else the case's. Without either it is "exact", unless a simulator wrote the case and
// relied on assumed behaviour: then it is "model", if the case has its ranges.
CaseDiff DiffCaseWithFiles(const GoldenCase& golden, const std::filesystem::path& actual,
                           const CaseDiffOptions& options = {});

// The same, against a device's outputs in memory.
CaseDiff DiffCaseWithTensors(const GoldenCase& golden, const std::map<std::string, Tensor>& actual,
                             const CaseDiffOptions& options = {});

// Against another case. If a simulator wrote both, bits are compared whatever the rule.
CaseDiff DiffCases(const GoldenCase& golden, const GoldenCase& actual, const CaseDiffOptions& options = {});

}  // namespace ascsim
