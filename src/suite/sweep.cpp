#include "ascsim/sweep.h"

#include <mutex>
#include <set>

#include "ascsim/case_diff.h"
#include "ascsim/report.h"
#include "base/fail.h"
#include "base/parallel.h"

namespace ascsim {
namespace {

struct SweepJob {
  Operator op;
  CallText call;
  std::filesystem::path folder;
};

std::vector<SweepJob> PlanSweeps(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder,
                                 const CompileOptions& options) {
  std::vector<SweepJob> jobs;
  std::set<std::string> names;
  for (const Sweep& sweep : sweeps) {
    const Operator op = Operator::Load(sweep.source, options);
    const std::string wanted = sweep.name.empty() ? op.info().name : sweep.name;
    if (wanted.starts_with('.') || wanted.find('/') != std::string::npos)
      Fail("'{}' cannot be the name of a sweep's folder", wanted);
    std::string name = wanted;
    for (int use = 2; !names.insert(name).second; ++use) name = fmt::format("{}~{}", wanted, use);
    for (SweepCase& one : Expand(sweep, op)) {
      jobs.push_back({op, std::move(one.call), folder / name / one.name});
      CheckCaseDestination(jobs.back().folder);
    }
  }
  return jobs;
}

SweepResult RunSweepJob(const SweepJob& job, const CaseOptions& options) {
  try {
    const GoldenCase golden = job.op.Run(job.call.Parse(), options);
    SaveGoldenCase(golden, job.folder);
    CaseDiff verdict = Judge(golden);
    verdict.name.clear();
    std::string report = Format(golden.findings);
    if (!verdict.passed()) report += verdict.error.empty() ? FormatReport(verdict) : FormatVerdict(verdict);
    return {job.folder, verdict.status(), true, report};
  } catch (const KernelFault& fault) {
    return {job.folder, ExitStatus::kKernelFault, false, Format(fault.diagnostics())};
  } catch (const std::exception& error) {
    const bool refused = dynamic_cast<const CallRefused*>(&error) != nullptr;
    return {job.folder, ExitStatus::kBadInput, false, fmt::format("{}\n", MessageOf(error)), refused};
  }
}

}  // namespace

std::vector<SweepResult> RunSweeps(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder,
                                   const SweepOptions& options) {
  const std::vector<SweepJob> jobs = PlanSweeps(sweeps, folder, options.cases.compile);
  const size_t workers = JobCount(options.jobs, jobs.size());
  CaseOptions each = options.cases;
  if (workers > 1 && each.run.threads == 0) each.run.threads = 1;

  std::vector<SweepResult> results(jobs.size());
  std::mutex reporting;
  size_t done = 0;
  ForEachInParallel(jobs.size(), workers, [&](size_t i) {
    if (each.run.cancel != nullptr && *each.run.cancel) Fail("the sweep was cancelled");
    results[i] = RunSweepJob(jobs[i], each);
    const std::lock_guard lock(reporting);
    if (options.progress) options.progress(results[i], ++done, jobs.size());
  });
  return results;
}

}  // namespace ascsim
