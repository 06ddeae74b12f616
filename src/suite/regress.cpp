// Stored cases against today's sources, or against a device's outputs.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>

#include "ascsim/device.h"
#include "ascsim/report.h"
#include "ascsim/suite.h"
#include "base/fail.h"
#include "base/parallel.h"
#include "base/text.h"
#include "case/actual_files.h"
#include "case/case_rules.h"
#include "case/corrections.h"
#include "device/run_record.h"
#include "suite/bundle.h"

namespace ascsim {
namespace golden {
namespace {

bool HasSameTiling(const Case& before, const Case& after) {
  return before.blocks == after.blocks && before.tiling_key == after.tiling_key &&
         before.arguments.back().bytes == after.arguments.back().bytes;
}

std::string DescribeSources(const GoldenCase& stored, const GoldenCase& replayed, const ReplayOptions& options) {
  const Case& before = stored.setup;
  const Case& after = replayed.setup;
  const std::string& builtin = before.kernel.sources.builtin;
  if (RunsStoredSources(stored, options)) {
    return builtin.empty() ? "ran the case's stored copy of the sources"
                           : fmt::format("ran the built-in operator {}, with the stored tiling", builtin);
  }
  std::vector<std::string> changes;
  for (const auto& [name, content] : after.kernel.sources.tree) {
    const auto old = before.kernel.sources.tree.find(name);
    if (old == before.kernel.sources.tree.end() || old->second != content) changes.push_back(name);
  }
  const std::string edits = changes.empty() ? "" : fmt::format(", with edits in {}", fmt::join(changes, ", "));
  if (!after.op) {
    return fmt::format("ran the sources in {}{}", proximate(replayed.source_root).string(),
                       edits.empty() ? ", which are unchanged" : edits);
  }
  return fmt::format("ran the {}{}{}",
                     builtin.empty()
                         ? "host code and the kernel in " + proximate(after.op->call.value().folder).string()
                         : "built-in operator " + builtin,
                     edits, HasSameTiling(before, after) ? "" : "; the tiling has changed");
}

// Edits move lines, so warnings are told apart by their text.
std::vector<Diagnostic> FindingsBeyond(const GoldenCase& known, const GoldenCase& run) {
  std::vector<Diagnostic> fresh = run.findings;
  for (const Diagnostic& old : known.findings) {
    const auto same = std::ranges::find_if(fresh, [&](const Diagnostic& finding) {
      return finding.code == old.code && finding.severity == old.severity && finding.text == old.text;
    });
    if (same != fresh.end()) fresh.erase(same);
  }
  return fresh;
}

void NoteWarnings(const GoldenCase& stored, const GoldenCase& replayed, CaseDiff& diff) {
  auto known = std::ranges::count(replayed.findings, Severity::kWarning, &Diagnostic::severity);
  for (const Diagnostic& finding : FindingsBeyond(stored, replayed)) {
    if (finding.severity != Severity::kWarning) continue;
    --known;
    diff.notes.push_back(fmt::format("{}:{}: warning: {} [{}]", finding.where.file, finding.where.line, finding.text,
                                     Name(finding.code)));
  }
  if (known > 0) diff.notes.push_back(fmt::format("warnings that the case already records: {}", known));
}

bool HasSameReferences(const Case& before, const Case& after) {
  return std::ranges::equal(before.references, after.references, [](const auto& one, const auto& other) {
    return one.first == other.first && std::ranges::equal(std::span(one.second.data(), one.second.byte_size()),
                                                          std::span(other.second.data(), other.second.byte_size()));
  });
}

bool HasSamePlaces(GoldenCase stored, GoldenCase replayed) {
  const auto real_places = [](GoldenCase& golden) {
    std::set<std::filesystem::path> places;
    for (const std::filesystem::path* place : PlacesOf(golden)) {
      if (!place->empty()) places.insert(weakly_canonical(*place));
    }
    return places;
  };
  return real_places(stored) == real_places(replayed);
}

bool IsOutdated(const GoldenCase& stored, const GoldenCase& replayed) {
  return CaseHash(replayed) != CaseHash(stored) || replayed.evidence != stored.evidence ||
         replayed.undefined != stored.undefined || replayed.checked != stored.checked ||
         (!replayed.ranges.empty() && replayed.ranges != stored.ranges) ||
         replayed.findings.size() != stored.findings.size() || !FindingsBeyond(stored, replayed).empty() ||
         replayed.setup.accepted != stored.setup.accepted || !HasSameReferences(stored.setup, replayed.setup) ||
         !HasSamePlaces(stored, replayed) || !CorrectionsBetween(stored, &replayed).empty();
}

ReplayOptions WithoutRanges(ReplayOptions options) {
  options.run.ranges = false;
  return options;
}

class CaseRegression {
 public:
  CaseRegression(const std::filesystem::path& suite, const std::filesystem::path& folder, const RegressOptions& options,
                 const Bundle* bundle)
      : suite_(suite), folder_(folder), options_(options), bundle_(bundle) {}

  CaseDiff Run() {
    Guarded([&] { options_.actual.empty() ? AgainstReplay() : AgainstDevice(); });
    if (bundle_ != nullptr && stored_ && !diff_.passed()) Guarded([&] { AddToBundle(*stored_); });
    return std::move(diff_);
  }

 private:
  template <class Step>
  void Guarded(Step step) {
    const auto fail = [&](const std::exception& error, ExitStatus status) {
      if (!diff_.error.empty() && !diff_.error.ends_with('\n')) diff_.error += '\n';
      diff_.error += MessageOf(error);
      diff_.error_status = status;
    };
    try {
      step();
    } catch (const KernelFault& fault) {
      fail(fault, ExitStatus::kKernelFault);
      if (stored_) NoteCorrections(CorrectionsBetween(*stored_), diff_);
    } catch (const std::exception& error) {
      fail(error, ExitStatus::kBadInput);
    }
  }

  void AgainstReplay() {
    if (options_.update && !options_.replay.run.run.check)
      Fail("an update needs the checks, as it records their findings");
    const GoldenCase& stored = stored_.emplace(LoadGoldenCase(folder_));
    // Two simulated results are compared by their bits.
    const bool needs_ranges = options_.update || stored.origin.device;
    const GoldenCase& replayed =
        replayed_.emplace(Replay(stored, needs_ranges ? options_.replay : WithoutRanges(options_.replay)));
    diff_ = JudgeReplay(stored, replayed, judging_);
    diff_.notes.push_back(DescribeSources(stored, replayed, options_.replay));
    NoteWarnings(stored, replayed, diff_);
    if (options_.max_slowdown && CaseHash(replayed) != CaseHash(stored))
      CompareTimes(stored, replayed, *options_.max_slowdown);
    if (options_.update) Update(stored, replayed);
  }

  double PredictTime(const Case& setup) const {
    const Timer timer;
    CaseOptions options = options_.replay.run;
    options.ranges = options.run.check = false;
    options.run.observers.push_back(timer.observer());
    RunCase(setup, options);
    TimingOptions timing = options_.timing;
    timing.advice = false;
    return timer.Predict(timing).duration;
  }

  // A case stores no time. Both come from today's model, so that a new release fails no case.
  void CompareTimes(const GoldenCase& stored, const GoldenCase& replayed, double allowed) {
    const double before = PredictTime(TodaysCase(stored, {.run = options_.replay.run, .stored_sources = true}));
    const double after = PredictTime(replayed.setup);
    const std::string change = fmt::format("the predicted time went from {:.2f} us to {:.2f} us ({:+.1f}%)", before,
                                           after, 100 * (after / before - 1));
    if (after <= before * (1 + allowed) || options_.update || !diff_.error.empty())
      return diff_.notes.push_back(change);
    diff_.error = fmt::format("{}, and {:g}% more is allowed", change, 100 * allowed);
    diff_.error_status = ExitStatus::kDiffers;
  }

  void Update(const GoldenCase& stored, const GoldenCase& replayed) {
    if (stored.origin.device) {
      diff_.notes.emplace_back("not updated, as a device wrote its outputs");
    } else if (!Judge(replayed, judging_).passed()) {
      diff_.notes.emplace_back("not updated, as the new run has an error, misses its reference or has undefined bytes");
    } else if (IsOutdated(stored, replayed)) {
      SaveGoldenCase(replayed, folder_);
      diff_.updated = true;
    }
  }

  // Our own runner says what it ran, so its results are held to today's sources. Other results need no run here.
  void AgainstDevice() {
    GoldenCase& stored = stored_.emplace(LoadGoldenCase(folder_));
    const std::filesystem::path& results = results_.emplace(ResultsFolder(stored));
    const bool under_profile = options_.replay.run.profile && !stored.origin.device;
    if (!under_profile && (!RunRecord::Read(results) || options_.replay.stored_sources)) {
      diff_ = DiffCaseWithRun(stored, results, judging_);
      return;
    }
    const GoldenCase today = Replay(stored, WithoutRanges(options_.replay));
    if (under_profile) stored = Replay(stored, {.run = options_.replay.run, .stored_sources = true});
    diff_ = DiffCaseWithRun(stored, results, judging_, &today);
    if (const CaseDiff alone = Judge(today, judging_); diff_.error.empty() && !alone.error.empty()) {
      diff_.error = alone.error;
      diff_.error_status = alone.error_status;
    }
  }

  // The outputs of a lone case need no folder of their own.
  std::filesystem::path ResultsFolder(const GoldenCase& stored) const {
    std::filesystem::path own = options_.actual / CaseName(suite_, folder_);
    std::error_code absent;
    if (suite_ != folder_) return own;
    if (!exists(own, absent) || equivalent(own, folder_, absent)) return options_.actual;
    if (const auto beside = FindOutputFiles(stored, options_.actual, judging_); !beside.empty()) {
      Fail("both {} and the folder {} could hold the case's results; give one of them alone",
           beside.begin()->second.Spelling(), own.string());
    }
    return own;
  }

  void AddToBundle(const GoldenCase& stored) const {
    const std::string name = CaseName(suite_, folder_);
    bundle_->AddCase(name, stored);
    if (replayed_) bundle_->AddResult(name, *replayed_);
    if (results_) bundle_->AddResult(name, stored, *results_, judging_);
  }

  const std::filesystem::path& suite_;
  const std::filesystem::path& folder_;
  const RegressOptions& options_;
  const Bundle* bundle_;
  const CaseDiffOptions judging_{.choices = options_.choices, .folder = folder_, .accept = options_.replay.run.accept};
  std::optional<GoldenCase> stored_;
  std::optional<GoldenCase> replayed_;
  std::optional<std::filesystem::path> results_;
  CaseDiff diff_{.name = folder_.string(), .case_folder = folder_};
};

}  // namespace
}  // namespace golden

double ParseSlowdown(std::string_view text) {
  double percent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), percent);
  if (error != std::errc() || std::string_view(end, text.end()) != "%" || !std::isfinite(percent) || percent < 0)
    Fail("a slowdown is a share such as 5%, not '{}'", Printable(text));
  return percent / 100;
}

CaseDiff RegressCase(const std::filesystem::path& folder, const RegressOptions& options) {
  return golden::CaseRegression(folder, folder, options, nullptr).Run();
}

std::vector<CaseDiff> Regress(const std::filesystem::path& folder, const RegressOptions& options,
                              const std::function<void(const CaseDiff&)>& report) {
  const std::vector<std::filesystem::path> cases = FindCases(folder, options.shard);
  if (options.update && !options.actual.empty()) Fail("an update replays the cases, so it takes no device's outputs");
  if (options.max_slowdown && (!options.actual.empty() || options.replay.stored_sources))
    Fail("a slowdown is of today's sources against the stored ones, so it needs a replay of today's");
  const auto bundle = options.bundle.empty() ? nullptr : std::make_unique<golden::Bundle>(options.bundle);

  std::vector<CaseDiff> diffs;
  std::map<size_t, CaseDiff> early;
  std::mutex reporting;
  ForEachInParallel(cases.size(), JobCount(options.jobs, cases.size()), [&](size_t i) {
    CaseDiff diff = golden::CaseRegression(folder, cases[i], options, bundle.get()).Run();
    const std::lock_guard lock(reporting);
    early[i] = std::move(diff);
    while (early.contains(diffs.size())) {
      diffs.push_back(std::move(early.extract(diffs.size()).mapped()));
      if (report) report(diffs.back());
    }
  });
  if (bundle) bundle->Write(diffs);
  return diffs;
}

}  // namespace ascsim
