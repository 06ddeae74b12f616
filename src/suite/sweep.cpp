#include "ascsim/sweep.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "ascsim/suite.h"
#include "base/fail.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "suite/coverage.h"
#include "suite/failures.h"
#include "suite/search.h"
#include "suite/traits.h"

namespace ascsim {
namespace sweeps {
namespace {

constexpr char kFoundFolder[] = "found";
constexpr char kFailuresFolder[] = "failures";
constexpr size_t kMostStarts = 500;

struct ListedCase {
  SweepCase text;
  Outcome outcome;
  bool is_start = false;  // Of a search. Only then does it keep its probe and its record.
  Probe probe;
};

struct PlannedSweep {
  Sweep sweep;  // With its inputs.
  bool is_guessed = false;
  std::unique_ptr<Bench> bench;
  std::filesystem::path folder;
  std::vector<ListedCase> cases;
};

std::optional<Point> PointOf(const PlannedSweep& plan, const ListedCase& one) {
  try {
    return Point::Of(plan.sweep, one.text, plan.bench->op().info());
  } catch (const Error&) {
    return std::nullopt;  // Its case has failed for the same reason.
  }
}

// What an earlier sweep found says nothing of today's sources. A case that the user has touched stays.
void RemoveOwnCases(const std::filesystem::path& folder) {
  if (!is_directory(folder) || is_symlink(folder)) return;
  for (const std::filesystem::path& entry : std::vector<std::filesystem::path>(
           std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator())) {
    try {
      CheckCaseDestination(entry);
    } catch (const Error&) {
      continue;
    }
    if (!is_symlink(entry) && IsGoldenCase(entry)) remove_all(entry);
  }
  if (is_empty(folder)) remove(folder);
}

// Such as "float16-7x251_axis-1".
std::string NameOfFound(const CallText& call) {
  constexpr size_t kLongest = 60;
  std::string name = call.inputs.empty() ? "case" : call.inputs[0].substr(call.inputs[0].find('=') + 1, kLongest);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return name + "_" + Hash(call.Flags()).substr(0, 6);
}

class SweepRun {
 public:
  SweepRun(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder, SweepOptions options)
      : options_(std::move(options)), report_{folder} {
    options_.coverage |= options_.search;
    if (JobCount(options_.jobs, SIZE_MAX) > 1 && options_.cases.run.threads == 0) options_.cases.run.threads = 1;
    std::set<std::string> names;
    for (const Sweep& sweep : sweeps) {
      auto bench = std::make_unique<Bench>(sweep.source, options_);
      const std::string wanted = sweep.name.empty() ? bench->op().info().name : sweep.name;
      if (wanted.starts_with('.') || wanted.find('/') != std::string::npos)
        Fail("'{}' cannot be the name of a sweep's folder", wanted);
      std::string name = wanted;
      for (int use = 2; !names.insert(name).second; ++use) name = fmt::format("{}~{}", wanted, use);
      PlannedSweep& plan = plans_.emplace_back(PlannedSweep{
          WithInputs(sweep, bench->op().info()), sweep.call.inputs.empty(), std::move(bench), folder / name});
      for (SweepCase& one : Expand(sweep, plan.bench->op())) {
        CheckCaseDestination(plan.folder / one.name);
        plan.cases.push_back({std::move(one)});
      }
    }
  }

  SweepReport Run() {
    RunListedCases();
    for (const PlannedSweep& plan : plans_) Review(plan);
    for (const PlannedSweep& plan : plans_) {
      if (options_.search) SearchFrom(plan);
      RemoveOwnCases(plan.folder / kFailuresFolder);
    }
    report_.failures = GroupAndShrink(failed_, options_);
    std::set<const Coverage*> reported;
    for (const PlannedSweep& plan : plans_) {
      if (options_.coverage && reported.insert(&CoverageOf(plan)).second)
        report_.coverage.push_back(CoverageOf(plan).Report(*plan.bench, options_.jobs));
    }
    return std::move(report_);
  }

 private:
  // The sweeps of one operator share it.
  Coverage& CoverageOf(const PlannedSweep& plan) {
    const operators::OperatorFolder& folder = plan.bench->host().folder;
    return coverage_[fmt::format("{} {} {}", folder.path().string(), folder.type(), folder.soc().name)];
  }

  void RunListedCases() {
    std::vector<std::pair<const PlannedSweep*, ListedCase*>> jobs;
    for (PlannedSweep& plan : plans_) {
      for (ListedCase& one : plan.cases) jobs.emplace_back(&plan, &one);
    }
    std::mutex reporting;
    size_t done = 0;
    ForEachInParallel(jobs.size(), JobCount(options_.jobs, jobs.size()), [&](size_t i) {
      const auto [plan, one] = jobs[i];
      RunListed(*plan, *one);
      const std::lock_guard lock(reporting);
      if (options_.coverage) CoverageOf(*plan).Add(one->probe, one->outcome.record);
      // The records of a long list would fill the memory.
      const size_t stride = 1 + plan->cases.size() / kMostStarts;
      one->is_start = options_.search && (one - plan->cases.data()) % stride == 0;
      if (!one->is_start) one->outcome.record = {};
      if (!one->is_start) one->probe = {};
      if (options_.progress) options_.progress("cases", ++done, jobs.size());
    });
  }

  void RunListed(const PlannedSweep& plan, ListedCase& one) const {
    const Bench& bench = *plan.bench;
    one.outcome = bench.Run(one.text.call, Bench::Purpose::kCase, plan.folder / one.text.name);
    one.outcome.result.guessed = plan.is_guessed;
    if (!options_.coverage || one.outcome.result.status == ExitStatus::kBadInput) return;
    one.probe = bench.Tile(one.text.call);
    Outcome recorded = bench.Run(one.text.call, Bench::Purpose::kRecord);
    if (recorded.result.status == ExitStatus::kBadInput)
      Fail("cannot measure the coverage of {}: {}", bench.op().info().name, recorded.result.report);
    one.outcome.record = std::move(recorded.record);
  }

  void Remark(const PlannedSweep& plan, bool is_refusal, const std::string& subject, const std::string& text,
              const SweepResult& result) {
    const auto [entry, is_new] = remarks_.try_emplace({&plan, subject}, report_.remarks.size());
    if (is_new) report_.remarks.push_back({is_refusal, text, result.folder});
    ++report_.remarks[entry->second].cases;
  }

  void Review(const PlannedSweep& plan) {
    const bool has_run = std::ranges::any_of(
        plan.cases, [](const ListedCase& one) { return one.outcome.result.status != ExitStatus::kBadInput; });
    for (const ListedCase& one : plan.cases) {
      const SweepResult& result = report_.cases.emplace_back(one.outcome.result);
      for (const auto& [subject, text] : one.outcome.warnings) Remark(plan, false, subject, text, result);

      if (result.refused) {
        Remark(plan, true, one.outcome.causes[0].text, result.report, result);
      } else if (result.status != ExitStatus::kSuccess) {
        failed_.push_back({plan.bench.get(), plan.folder / kFailuresFolder, one.text.call, PointOf(plan, one),
                           one.outcome, true, !has_run});
      }
    }
  }

  void SearchFrom(const PlannedSweep& plan) {
    std::vector<Trial> listed;
    for (const ListedCase& one : plan.cases) {
      // The search would only repeat a mistake in the description.
      const bool is_bad = one.outcome.result.status == ExitStatus::kBadInput && !one.outcome.result.refused;
      if (const std::optional<Point> point = is_bad || !one.is_start ? std::nullopt : PointOf(plan, one))
        listed.push_back({*point, one.probe, one.outcome});
    }
    const SearchResult result = Search(*plan.bench, listed, plan.sweep.call.seed, options_);
    SweepSearch& search =
        report_.searches.emplace_back(SweepSearch{plan.folder.filename(), result.tilings, result.trials.size()});
    std::vector<const Trial*> passed;
    std::vector<const Trial*> failed;
    for (const Trial& trial : result.trials) {
      if (!trial.outcome.result.refused)
        (trial.outcome.result.status == ExitStatus::kSuccess ? passed : failed).push_back(&trial);
    }
    RemoveOwnCases(plan.folder / kFoundFolder);
    std::ranges::stable_sort(passed, IsSmaller);
    std::vector<const Trial*> chosen = AddToCoverage(passed, CoverageOf(plan));
    AddNewWarnings(plan, passed, chosen);
    for (const Trial* trial : chosen) {
      const CallText call = trial->point.Call();
      const Outcome kept = plan.bench->Run(call, Bench::Purpose::kCase, plan.folder / kFoundFolder / NameOfFound(call));
      search.kept.push_back(kept.result);
      for (const auto& [subject, text] : kept.warnings) Remark(plan, false, subject, text, kept.result);
      if (kept.result.status != ExitStatus::kSuccess)
        failed_.push_back({plan.bench.get(), plan.folder / kFailuresFolder, call, trial->point, kept});
    }
    std::erase_if(failed, [&](const Trial* trial) {
      failed_.push_back(
          {plan.bench.get(), plan.folder / kFailuresFolder, trial->point.Call(), trial->point, trial->outcome});
      return trial->outcome.result.status == ExitStatus::kBadInput;  // Then its kernel did not run.
    });
    AddToCoverage(failed, CoverageOf(plan));
  }

  static bool IsSmaller(const Trial* a, const Trial* b) { return a->point.IsSmallerThan(b->point); }

  // The first trial with a warning that no case has.
  void AddNewWarnings(const PlannedSweep& plan, const std::vector<const Trial*>& trials,
                      std::vector<const Trial*>& chosen) const {
    std::set<std::string> known;
    for (const Trial* trial : chosen) {
      for (const auto& [subject, text] : trial->outcome.warnings) known.insert(subject);
    }
    for (const Trial* trial : trials) {
      bool is_new = false;
      for (const auto& [subject, text] : trial->outcome.warnings)
        is_new |= !remarks_.contains({&plan, subject}) && known.insert(subject).second;
      if (is_new) chosen.push_back(trial);
    }
  }

  // Returns the few that add all that the trials have.
  static std::vector<const Trial*> AddToCoverage(std::vector<const Trial*> trials, Coverage& coverage) {
    std::vector<const Trial*> chosen;
    for (;;) {
      std::erase_if(trials,
                    [&](const Trial* trial) { return coverage.Gain(trial->probe, trial->outcome.record) == 0; });
      if (trials.empty()) return chosen;
      const Trial* best = *std::ranges::max_element(trials, {}, [&](const Trial* trial) {
        return static_cast<double>(coverage.Gain(trial->probe, trial->outcome.record)) / CostOf(trial->probe.elements);
      });
      coverage.Add(best->probe, best->outcome.record);
      chosen.push_back(best);
    }
  }

  SweepOptions options_;
  SweepReport report_;
  std::vector<PlannedSweep> plans_;
  std::map<std::string, Coverage> coverage_;
  std::map<std::pair<const PlannedSweep*, std::string>, size_t> remarks_;
  std::vector<FailedCall> failed_;
};

}  // namespace
}  // namespace sweeps

ExitStatus SweepReport::status(bool allow_refusals) const {
  const bool has_case = std::ranges::any_of(cases, &SweepResult::written) ||
                        std::ranges::any_of(searches, [](const SweepSearch& search) { return !search.kept.empty(); });
  ExitStatus highest = ExitStatus::kSuccess;
  for (const SweepResult& result : cases) {
    const bool is_allowed = result.refused && (allow_refusals || result.guessed) && (has_case || !failures.empty());
    if (!is_allowed) highest = std::max(highest, result.status);
  }
  for (const SweepFailure& failure : failures) highest = std::max(highest, failure.status);
  return highest;
}

SweepReport RunSweeps(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder,
                      const SweepOptions& options) {
  return sweeps::SweepRun(sweeps, folder, options).Run();
}

}  // namespace ascsim
