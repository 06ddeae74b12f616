#include "ascsim/suite.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <future>
#include <thread>

#include "ascsim/device.h"
#include "ascsim/inspect.h"
#include "base/fail.h"
#include "base/files.h"
#include "compile/snapshot.h"
#include "case/case_rules.h"
#include "suite/bundle.h"

namespace ascsim {
namespace golden {
namespace {

// Where the user's sources are, or empty to use the stored copy.
std::filesystem::path UsersSourceRoot(const GoldenCase& golden, const ReplayOptions& options) {
  const Sources& sources = golden.setup.kernel.sources;
  if (options.stored_sources || sources.tree.empty() || sources.files.empty()) return {};
  if (!options.source_root.empty()) return options.source_root;
  const bool is_there = !golden.source_root.empty() && std::filesystem::exists(golden.source_root / sources.files[0]);
  return is_there ? golden.source_root : std::filesystem::path();
}

std::vector<std::string> ChangedFiles(const Sources& before, const Sources& after) {
  std::vector<std::string> changed;
  for (const auto& [name, content] : after.tree) {
    const auto old = before.tree.find(name);
    if (old == before.tree.end() || old->second != content) changed.push_back(name);
  }
  return changed;
}

std::string DescribeSources(const GoldenCase& golden, const GoldenCase* replayed, const ReplayOptions& options) {
  const Sources& sources = golden.setup.kernel.sources;
  if (!sources.builtin.empty()) return fmt::format("ran the built-in operator {}", sources.builtin);
  const std::filesystem::path root = UsersSourceRoot(golden, options);
  if (root.empty()) return "ran the case's stored copy of the sources";
  std::string text = fmt::format("ran the sources in {}", std::filesystem::proximate(root).string());
  if (replayed == nullptr) return text;
  const std::vector<std::string> changed = ChangedFiles(sources, replayed->setup.kernel.sources);
  return changed.empty() ? text + ", which are unchanged"
                         : fmt::format("{}, with edits in {}", text, fmt::join(changed, ", "));
}

// Edits move lines, so findings are told apart by their code alone.
std::vector<Diagnostic> NewFindings(const GoldenCase& golden, const GoldenCase& replayed) {
  std::vector<Diagnostic> found;
  for (const Diagnostic& finding : replayed.findings) {
    const auto is_alike = [&](const Diagnostic& other) {
      return other.code == finding.code && other.severity == finding.severity;
    };
    if (std::ranges::count_if(replayed.findings, is_alike) > std::ranges::count_if(golden.findings, is_alike)) {
      found.push_back(finding);
    }
  }
  return found;
}

void ReportFindings(const GoldenCase& golden, const GoldenCase& replayed, CaseDiff& diff) {
  const std::vector<Diagnostic> fresh = NewFindings(golden, replayed);
  if (const size_t known = replayed.findings.size() - fresh.size(); known > 0) {
    diff.notes.push_back(fmt::format("findings that the case already records: {}", known));
  }
  if (Reaches(fresh, Severity::kError)) {
    diff.error = Format(fresh);
    diff.error_status = ExitStatus::kKernelFault;
    return;
  }
  for (const Diagnostic& warning : fresh) {
    diff.notes.push_back(fmt::format("{}:{}: warning: {} [{}]", warning.where.file, warning.where.line, warning.text,
                                     Name(warning.code)));
  }
}

bool IsOutdated(const GoldenCase& golden, const GoldenCase& replayed) {
  return CaseHash(replayed) != CaseHash(golden) || replayed.evidence != golden.evidence ||
         replayed.undefined != golden.undefined || replayed.findings.size() != golden.findings.size() ||
         !NewFindings(golden, replayed).empty();
}

void UpdateCase(const std::filesystem::path& folder, const GoldenCase& golden, const GoldenCase& replayed,
                CaseDiff& diff) {
  if (golden.origin.device) {
    diff.notes.emplace_back("not updated, as a device wrote its outputs");
  } else if (!diff.error.empty()) {
    diff.notes.emplace_back("not updated, as the kernel has a new fault");
  } else if (!DiffCases(replayed, replayed).passed()) {
    diff.notes.emplace_back("not updated, as the new outputs miss their reference or have undefined bytes");
  } else if (IsOutdated(golden, replayed)) {
    SaveGoldenCase(replayed, folder);
    diff.notes.emplace_back(kUpdatedNote);
  }
}

// One whose index is lost or cut short must fail, and not drop out of the suite.
bool LooksLikeCase(const std::filesystem::path& folder) {
  const auto has = [&](const char* name) { return std::filesystem::exists(folder / name); };
  if (has("case.json") && !std::filesystem::is_empty(folder / "case.json")) return IsGoldenCase(folder);
  return has("outputs") && (has("kernel") || has("case.json"));
}

class CaseRegression {
 public:
  CaseRegression(const std::filesystem::path& suite, const std::filesystem::path& folder, const RegressOptions& options,
                 const Bundle* bundle)
      : suite_(suite), folder_(folder), options_(options), bundle_(bundle) {}

  CaseDiff Run() {
    Guarded([&] { options_.actual.empty() ? AgainstReplay() : AgainstDevice(); });
    if (bundle_ != nullptr && stored_ && !diff_.passed()) Guarded([&] { AddToBundle(); });
    return std::move(diff_);
  }

 private:
  template <class Step>
  void Guarded(Step step) {
    try {
      step();
    } catch (const KernelFault& fault) {
      diff_.error += fault.what();
      diff_.error_status = ExitStatus::kKernelFault;
    } catch (const std::exception& error) {
      diff_.error += error.what();
      diff_.error_status = ExitStatus::kBadInput;
    }
  }

  void AgainstReplay() {
    if (options_.update && !options_.replay.run.run.check)
      Fail("an update needs the checks, as it records their findings");
    const GoldenCase& stored = stored_.emplace(LoadGoldenCase(folder_));
    diff_.notes = {DescribeSources(stored, nullptr, options_.replay)};
    const GoldenCase& replayed = replayed_.emplace(Replay(stored, options_.replay));
    // The lines of the edited sources, which are what the user has open.
    const auto writers = [&](const GoldenCase&, const std::string& output) { return FindWriters(replayed, output); };
    diff_ = DiffCases(stored, replayed, {.choices = options_.choices, .folder = folder_, .writers = writers});
    diff_.notes.push_back(DescribeSources(stored, &replayed, options_.replay));
    ReportFindings(stored, replayed, diff_);
    if (options_.update) UpdateCase(folder_, stored, replayed, diff_);
  }

  void AgainstDevice() {
    const GoldenCase& stored = stored_.emplace(UnderProfile(LoadGoldenCase(folder_), options_.replay.run));
    diff_ = DiffCaseWithRun(stored, DeviceFolder(),
                            {.choices = options_.choices, .folder = folder_, .writers = FindWriters});
  }

  // The outputs of a lone case need no folder of their own.
  std::filesystem::path DeviceFolder() const {
    const std::filesystem::path own = options_.actual / CaseName(suite_, folder_);
    return suite_ == folder_ && !exists(own) ? options_.actual : own;
  }

  void AddToBundle() const {
    const std::string name = CaseName(suite_, folder_);
    if (stored_) bundle_->AddCase(name, *stored_);
    if (replayed_) bundle_->AddResult(name, *replayed_);
    if (!options_.actual.empty()) bundle_->AddResult(name, DeviceFolder());
  }

  const std::filesystem::path& suite_;
  const std::filesystem::path& folder_;
  const RegressOptions& options_;
  const Bundle* bundle_;
  std::optional<GoldenCase> stored_;
  std::optional<GoldenCase> replayed_;
  CaseDiff diff_{.name = folder_.string(), .case_folder = folder_};
};

}  // namespace

std::string CaseName(const std::filesystem::path& suite, const std::filesystem::path& folder) {
  return folder == suite ? canonical(folder).filename() : folder.lexically_relative(suite);
}

GoldenCase UnderProfile(GoldenCase golden, const CaseOptions& options) {
  if (!options.profile || golden.origin.device) return golden;
  return Replay(golden, {.run = options, .stored_sources = true});
}

}  // namespace golden

GoldenCase Replay(const GoldenCase& golden, const ReplayOptions& options) {
  CaseOptions run = options.run;
  if (golden.reference_schedule) run.run.threads = 1;
  Case setup = golden.setup;
  const std::filesystem::path root = golden::UsersSourceRoot(golden, options);
  if (!root.empty()) setup.kernel.sources = Rooted(setup.kernel.sources, root);
  if (!root.empty() || setup.kernel.sources.tree.empty()) return RunCase(setup, run);

  // The stored copy is compiled from the cache, but the user knows it as part of the case.
  const std::filesystem::path compiled = compile::TreeFolder(setup.kernel.sources, run.compile);
  const std::filesystem::path known = golden.source_dir.empty() ? compiled : golden.source_dir;
  try {
    GoldenCase replayed = RunCase(setup, run);
    golden::RebaseFindings(replayed.findings, compiled, known);
    replayed.source_dir = known;
    replayed.source_root = golden.source_root;
    return replayed;
  } catch (const KernelFault& fault) {
    std::vector<Diagnostic> findings = fault.diagnostics();
    golden::RebaseFindings(findings, compiled, known);
    throw KernelFault(std::move(findings));
  }
}

Shard ParseShard(std::string_view text) {
  Shard shard{0, 0};
  const char* const end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
  const bool is_whole = slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (!is_whole || shard.index < 1 || shard.index > shard.count)
    Fail("'{}' is not a shard; write I/N, with I from 1 to N", text);
  return shard;
}

std::vector<std::filesystem::path> FindCases(const std::filesystem::path& folder, Shard shard) {
  if (shard.index < 1 || shard.index > shard.count) Fail("there is no shard {} of {}", shard.index, shard.count);
  if (!std::filesystem::is_directory(folder)) Fail("there is no folder {}", folder.string());
  std::vector<std::filesystem::path> all;
  if (golden::LooksLikeCase(folder)) {
    all.push_back(folder);
  } else {
    for (std::filesystem::recursive_directory_iterator it(folder), end; it != end; ++it) {
      if (!it->is_directory()) continue;
      const bool is_staging = AtomicDirectory::IsStaging(it->path());
      const bool is_case = !is_staging && golden::LooksLikeCase(it->path());
      if (is_case) all.push_back(it->path());
      if (is_case || is_staging) it.disable_recursion_pending();
    }
  }
  if (all.empty()) Fail("there is no golden case in {}; `ascsim run` and `ascsim golden` write them", folder.string());
  std::ranges::sort(all);
  std::vector<std::filesystem::path> mine;
  for (size_t i = 0; i < all.size(); ++i) {
    if (i % shard.count == shard.index - 1) mine.push_back(all[i]);
  }
  return mine;
}

CaseDiff RegressCase(const std::filesystem::path& folder, const RegressOptions& options) {
  return golden::CaseRegression(folder, folder, options, nullptr).Run();
}

std::vector<CaseDiff> Regress(const std::filesystem::path& folder, const RegressOptions& options,
                              const std::function<void(const CaseDiff&)>& report) {
  const std::vector<std::filesystem::path> cases = FindCases(folder, options.shard);
  if (options.update && !options.actual.empty()) Fail("an update replays the cases, so it takes no device's outputs");
  const auto bundle = options.bundle.empty() ? nullptr : std::make_unique<golden::Bundle>();
  std::vector<std::promise<CaseDiff>> results(cases.size());
  std::vector<std::future<CaseDiff>> futures;
  futures.reserve(results.size());
  for (std::promise<CaseDiff>& result : results) futures.push_back(result.get_future());
  std::atomic<size_t> next = 0;
  const auto work = [&](const std::stop_token& stop) {
    for (size_t i = next++; i < cases.size() && !stop.stop_requested(); i = next++)
      results[i].set_value(golden::CaseRegression(folder, cases[i], options, bundle.get()).Run());
  };
  const size_t jobs = options.jobs != 0 ? options.jobs : std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::jthread> workers;
  while (workers.size() < std::min(jobs, cases.size())) workers.emplace_back(work);

  std::vector<CaseDiff> diffs;
  for (std::future<CaseDiff>& future : futures) {
    diffs.push_back(future.get());
    if (report) report(diffs.back());
  }
  if (bundle) bundle->Write(options.bundle, diffs);
  return diffs;
}

}  // namespace ascsim
