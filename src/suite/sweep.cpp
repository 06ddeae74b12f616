#include "ascsim/sweep.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "base/fail.h"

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
    const bool faulty = Reaches(golden.findings, Severity::kError);
    return {job.folder, faulty ? ExitStatus::kKernelFault : ExitStatus::kSuccess, true, Format(golden.findings)};
  } catch (const KernelFault& fault) {
    return {job.folder, ExitStatus::kKernelFault, false, Format(fault.diagnostics())};
  } catch (const std::exception& error) {
    return {job.folder, ExitStatus::kBadInput, false, fmt::format("{}\n", error.what())};
  }
}

}  // namespace

std::vector<SweepResult> RunSweeps(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder,
                                   const SweepOptions& options) {
  const std::vector<SweepJob> jobs = PlanSweeps(sweeps, folder, options.cases.compile);
  const size_t workers = std::min<size_t>(
      options.jobs != 0 ? options.jobs : std::max(std::thread::hardware_concurrency(), 1U), jobs.size());
  CaseOptions each = options.cases;
  if (workers > 1 && each.run.threads == 0) each.run.threads = 1;

  std::vector<SweepResult> results(jobs.size());
  std::atomic<size_t> next = 0;
  std::mutex reporting;
  size_t done = 0;
  const auto work = [&] {
    for (size_t i = next++; i < jobs.size(); i = next++) {
      if (each.run.cancel != nullptr && *each.run.cancel) Fail("the sweep was cancelled");
      results[i] = RunSweepJob(jobs[i], each);
      const std::lock_guard lock(reporting);
      if (options.progress) options.progress(results[i], ++done, jobs.size());
    }
  };
  std::vector<std::future<void>> running(workers);
  for (std::future<void>& worker : running) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : running) worker.get();
  return results;
}

}  // namespace ascsim
