// A case against all the runs that a device made of it.
#include <algorithm>
#include <set>

#include "ascsim/device.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/hash.h"
#include "case/case_rules.h"
#include "device/launch_file.h"
#include "device/run_record.h"

namespace ascsim {
namespace golden {
namespace {

std::string EndOfLog(const std::filesystem::path& folder) {
  constexpr size_t kShownBytes = 1500;
  const std::filesystem::path file = folder / "log.txt";
  if (!is_regular_file(symlink_status(file)) || is_empty(file)) return "";  // The runner writes no link.
  const SharedBytes bytes = MapFile(file);
  std::string_view log = bytes.view();
  if (log.size() > kShownBytes) {
    log.remove_prefix(log.size() - kShownBytes);
    log.remove_prefix(log.find('\n') + 1);
  }
  return fmt::format("; {} ends:\n{}", file.string(), log);
}

CaseDiff FailedRun(const CaseDiffOptions& options, std::string reason) {
  return {.name = options.folder.empty() ? "case" : options.folder.string(),
          .error = std::move(reason),
          .error_status = ExitStatus::kDiffers};
}

// Equal for two runs that ended alike, padding aside.
std::string EndingOf(const GoldenCase& golden, const RunRecord::Run& run) {
  Hasher hasher;
  hasher.AddField(run.trouble);
  for (const CaseOutput& output : golden.setup.outputs) {
    const std::filesystem::path file = run.folder / (output.name + ".bin");
    if (!run.trouble.empty() || !exists(file)) continue;
    const SharedBytes bytes = MapFile(file);
    for (const ByteRange& range : PaddingOf(output, golden)) {
      if (range.end <= bytes.size) std::fill_n(bytes.data.get() + range.begin, range.size(), 0);
    }
    hasher.AddField(bytes.view());
  }
  return hasher.Hex();
}

std::string DescribeRepeats(size_t runs, size_t failures, size_t endings) {
  if (endings == 1) return fmt::format("reproducible: all {} runs ended alike", runs);
  if (failures == 0)
    return fmt::format("not deterministic: {} runs gave {} results, all within the rule", runs, endings);
  return fmt::format("flaky: {} of {} runs failed, with {} different results; suspect a race or unwritten memory",
                     failures, runs, endings);
}

CaseDiff DiffRuns(const GoldenCase& golden, const RunRecord& record, CaseDiffOptions options) {
  std::optional<CaseDiff> shown;  // The first run that fails, or else the first.
  std::set<std::string> endings;
  size_t failures = 0;
  options.is_known_to_have_run = true;
  for (const RunRecord::Run& run : record.runs) {
    CaseDiff diff = run.trouble.empty() ? DiffCaseWithFiles(golden, run.folder, options)
                                        : FailedRun(options, "the run " + run.trouble + EndOfLog(run.folder));
    if (record.runs.size() > 1) endings.insert(EndingOf(golden, run));
    if (diff.passed() ? !shown : failures++ == 0) shown = std::move(diff);
  }
  CaseDiff diff = std::move(shown).value();
  if (!endings.empty()) diff.notes.push_back(DescribeRepeats(record.runs.size(), failures, endings.size()));
  return diff;
}

}  // namespace
}  // namespace golden

CaseDiff DiffCaseWithRun(const GoldenCase& golden, const std::filesystem::path& actual, const CaseDiffOptions& options,
                         const GoldenCase* today) {
  const std::optional<golden::RunRecord> record = golden::RunRecord::Read(actual);
  if (!record) return DiffCaseWithFiles(golden, actual, options);
  const std::string stored = golden::LaunchFingerprint(golden);
  const bool is_of_case = record->fingerprint == stored || record->case_fingerprint == stored;
  if (today != nullptr ? record->fingerprint != golden::LaunchFingerprint(*today) : !is_of_case) {
    return golden::FailedRun(options, fmt::format("{} is from a run with other sources, arguments or inputs; export "
                                                  "the case and run it again",
                                                  actual.string()));
  }
  CaseDiff diff = golden::DiffRuns(golden, *record, options);
  if (record->fingerprint != stored)
    diff.notes.emplace_back("the device ran other sources or tiling than the case holds");
  diff.notes.push_back("ran on " + record->DescribeDevice());
  if (const auto chip = record->device.find("chip"); chip != record->device.end() && chip->second != golden.setup.soc) {
    diff.notes.push_back(fmt::format("the case was made for {}", golden.setup.soc));
  }
  return diff;
}

}  // namespace ascsim
