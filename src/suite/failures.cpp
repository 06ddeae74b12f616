#include "suite/failures.h"

#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/parallel.h"
#include "suite/shrink.h"

namespace ascsim::sweeps {
namespace {

// A tile has another length in another type, so the smallest call need not be of the type that failed first.
constexpr size_t kMostSpaces = 3;

struct Group {
  Cause cause;
  std::vector<const FailedCall*> calls;  // The smallest first.
  const FailedCall* origin = nullptr;    // Of `smallest`.
  std::optional<Shrunk> smallest;
};

struct ShrinkJob {
  Group* group;
  const FailedCall* origin;
  std::vector<Point> known;
  std::optional<Shrunk> result;
};

bool IsOfOperator(const Group& group, const FailedCall& call) {
  return group.calls[0]->bench->op().info().name == call.bench->op().info().name;
}

bool Shows(const Group& group, const Cause& cause) {
  const bool is_shrunk = group.smallest && !group.smallest->causes.empty();
  return std::ranges::count(is_shrunk ? group.smallest->causes : group.origin->outcome.causes, cause) > 0;
}

// By each call's first cause that the case of no earlier group shows.
std::vector<Group> GroupsOf(const std::vector<FailedCall>& calls, const std::vector<Group>& earlier) {
  std::vector<Group> groups;
  for (const FailedCall& call : calls) {
    const auto cause = std::ranges::find_if(call.outcome.causes, [&](const Cause& one) {
      return std::ranges::none_of(earlier,
                                  [&](const Group& group) { return IsOfOperator(group, call) && Shows(group, one); });
    });
    if (cause == call.outcome.causes.end()) continue;
    auto group = std::ranges::find_if(
        groups, [&](const Group& other) { return other.cause == *cause && IsOfOperator(other, call); });
    if (group == groups.end()) group = groups.insert(group, {*cause});
    group->calls.push_back(&call);
  }
  for (Group& group : groups) {
    std::ranges::stable_sort(group.calls, [](const FailedCall* a, const FailedCall* b) {
      return a->point && (!b->point || a->point->IsSmallerThan(*b->point));
    });
    group.origin = group.calls[0];
  }
  return groups;
}

void AddJobs(Group& group, std::vector<ShrinkJob>& jobs) {
  std::map<std::pair<const Bench*, std::string>, size_t> by_space;
  for (const FailedCall* call : group.calls) {
    if (!call->point || !call->point->is_valid() || call->may_be_bad_usage) continue;
    const std::pair space(call->bench, call->point->space().Name());
    if (!by_space.contains(space)) {
      if (by_space.size() == kMostSpaces) continue;
      by_space[space] = jobs.size();
      jobs.push_back({&group, call});
    }
    std::vector<Point>& known = jobs[by_space[space]].known;
    if (known.empty() || known[0].values().size() == call->point->values().size()) known.push_back(*call->point);
  }
}

void ShrinkAll(std::vector<Group>& groups, const SweepOptions& options) {
  std::vector<ShrinkJob> jobs;
  for (Group& group : groups) AddJobs(group, jobs);
  std::mutex mutex;
  size_t done = 0;
  ForEachInParallel(jobs.size(), JobCount(options.jobs, jobs.size()), [&](size_t i) {
    jobs[i].result = Shrink(*jobs[i].origin->bench, jobs[i].known, jobs[i].group->cause, options.shrink_budget);
    const std::lock_guard lock(mutex);
    if (options.progress) options.progress("shrink", ++done, jobs.size());
  });
  for (const ShrinkJob& job : jobs) {
    Group& group = *job.group;
    if (group.smallest && !job.result.value().point.IsSmallerThan(group.smallest->point)) continue;
    group.smallest = job.result;
    group.origin = job.origin;
  }
}

// Such as "out-of-bounds_add.cpp-31".
std::string FolderNameOf(const Cause& cause) {
  constexpr size_t kLongest = 80;
  std::string name;
  for (const char c : cause.text.substr(0, kLongest))
    name += std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '-' ? c : c == ':' ? '-' : '_';
  return cause.key ? fmt::format("{}_key-{}", name, *cause.key) : name;
}

SweepFailure Conclude(const Group& group, std::set<std::filesystem::path>& used) {
  const FailedCall& origin = *group.origin;
  SweepFailure failure{origin.bench->op().info().name, group.cause.text, group.cause.key};
  for (const FailedCall* call : group.calls) {
    failure.status = std::max(failure.status, call->outcome.result.status);
    ++(call->is_listed ? failure.listed_calls : failure.searched_calls);
  }
  failure.smallest = group.smallest ? group.smallest->point.Call() : origin.call;
  failure.is_shrunk = group.smallest.has_value();
  failure.is_proven = group.smallest && group.smallest->is_proven;
  failure.report = origin.outcome.ReportOf(group.cause);
  if (failure.report.find(kEndlessHostCode) != std::string::npos) return failure;

  std::filesystem::path folder = origin.folder / FolderNameOf(group.cause);
  while (!used.insert(folder).second) folder += "~";
  const Outcome outcome = origin.bench->Run(failure.smallest, Bench::Purpose::kFailingCase, folder);
  if (outcome.result.written) failure.folder = folder;
  failure.element = outcome.element;
  if (std::ranges::count(outcome.causes, group.cause) > 0) {
    failure.report = outcome.ReportOf(group.cause);
  } else if (outcome.causes.empty()) {
    failure.report += "note: it fails only with the hooks for coverage, as when a variable has no initial value\n";
  } else {
    failure.report += outcome.ReportOf(outcome.causes[0]);
  }
  return failure;
}

}  // namespace

std::vector<SweepFailure> GroupAndShrink(const std::vector<FailedCall>& calls, const SweepOptions& options) {
  // The second round is for a rare error that always comes after a common one.
  std::vector<Group> groups;
  for (int round = 0; round < 2; ++round) {
    std::vector<Group> more = GroupsOf(calls, groups);
    if (options.shrink_budget > 0) ShrinkAll(more, options);
    groups.insert(groups.end(), more.begin(), more.end());
  }
  // One fault may bring several errors, in an order that changes with the shape.
  std::vector<Group> merged;
  for (const Group& group : groups) {
    const auto same = std::ranges::find_if(merged, [&](const Group& other) {
      return group.smallest && other.smallest && other.origin->bench == group.origin->bench &&
             other.smallest->point.Name() == group.smallest->point.Name();
    });
    if (same == merged.end()) {
      merged.push_back(group);
    } else {
      const std::set<const FailedCall*> known(same->calls.begin(), same->calls.end());
      std::ranges::copy_if(group.calls, std::back_inserter(same->calls),
                           [&](const FailedCall* call) { return !known.contains(call); });
    }
  }
  std::set<std::filesystem::path> used;
  std::vector<SweepFailure> failures;
  failures.reserve(merged.size());
  for (const Group& group : merged) failures.push_back(Conclude(group, used));
  return failures;
}

}  // namespace ascsim::sweeps
