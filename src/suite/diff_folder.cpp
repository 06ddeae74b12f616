// A case against whatever a user has to compare it with.
#include "ascsim/device.h"
#include "base/fail.h"
#include "base/text.h"
#include "case/actual_files.h"

namespace ascsim {
namespace {

// A built-in is our own code, as long as the case adds no text to it.
GoldenCase UnderProfile(const GoldenCase& golden, const CaseDiffOptions& options, const CaseOptions& settings) {
  const Case& setup = golden.setup;
  if (!settings.profile || golden.origin.device) return golden;
  if (setup.profile && FormatProfile(*setup.profile) == FormatProfile(*settings.profile)) return golden;
  const RecordedCall call = setup.op ? setup.op->call.value_or(RecordedCall()) : RecordedCall();
  if (setup.op && !setup.kernel.sources.builtin.empty() && setup.kernel.sources.defines.empty() &&
      call.include_dirs.empty() && call.host_sources.empty() && call.libraries.empty() && call.kernel_file.empty()) {
    return Replay(golden, {settings});
  }
  Fail(
      "another profile needs a run of the case's code, which diff never does; if you trust that code, use "
      "`ascsim regress {} --actual DIR --profile FILE`",
      options.folder.empty() ? "CASE" : ShellWord(options.folder.string()));
}

}  // namespace

CaseDiff DiffCaseWithPath(const GoldenCase& golden, const std::filesystem::path& actual, CaseDiffOptions options,
                          const CaseOptions& settings) {
  options.accept = settings.accept;
  const GoldenCase expected = UnderProfile(golden, options, settings);
  if (!options.files.empty() || !IsCaseWithoutResults(actual)) return DiffCaseWithRun(expected, actual, options);
  std::error_code absent;
  if (equivalent(options.folder, actual, absent)) {
    Fail("{} would be compared with itself; give a device's outputs, or another case", actual.string());
  }
  const GoldenCase other = LoadGoldenCase(actual);
  CaseDiff diff = DiffCases(expected, other, options);
  if (!golden.origin.device && !other.origin.device)
    diff.notes.emplace_back("the simulator wrote both cases, and no device");
  return diff;
}

}  // namespace ascsim
