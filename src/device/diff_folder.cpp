// A stored case against whatever a user has to compare it with.
#include "ascsim/device.h"
#include "ascsim/inspect.h"
#include "case/case_rules.h"

namespace ascsim {

CaseDiff DiffCaseFolder(const std::filesystem::path& folder, const std::filesystem::path& actual,
                        CaseDiffOptions options) {
  const CaseOptions run = CaseOptions::FromEnvironment();
  options.folder = folder;
  if (!options.writers) options.writers = FindWriters;
  const GoldenCase golden = is_directory(folder) ? golden::UnderProfile(LoadGoldenCase(folder), run)
                                                 : RunCase(LoadCaseFile(folder, run), run);
  const bool is_case = !actual.empty() && IsGoldenCase(actual) && options.files.empty();
  return is_case ? DiffCases(golden, LoadGoldenCase(actual), options) : DiffCaseWithRun(golden, actual, options);
}

}  // namespace ascsim
