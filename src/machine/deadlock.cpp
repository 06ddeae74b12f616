#include "machine/deadlock.h"

#include <algorithm>

#include "base/fail.h"

namespace ascsim {
namespace {

// Such as "blocks 0-3, 7", or "vector cores 0-3 and cube core 0" in a mixed kernel.
std::string ListOfCores(const Machine& machine, const std::vector<uint32_t>& cores) {
  const KernelType type = machine.config().kernel_type;
  const bool mixed = type == KernelType::kMix1To1 || type == KernelType::kMix1To2;
  std::vector<std::string> lists;
  for (const CoreKind kind : {CoreKind::kVector, CoreKind::kCube}) {
    std::vector<uint32_t> numbers;
    for (const uint32_t core : cores) {
      const CoreIdentity& identity = machine.cores()[core];
      if (identity.kind == kind) numbers.push_back(identity.block * identity.sub_blocks + identity.sub_block);
    }
    if (numbers.empty()) continue;
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
      while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
      runs.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
    }
    const char* noun = !mixed ? "block" : kind == CoreKind::kCube ? "cube core" : "vector core";
    lists.push_back(fmt::format("{}{} {}", noun, numbers.size() > 1 ? "s" : "", fmt::join(runs, ", ")));
  }
  return fmt::format("{}", fmt::join(lists, " and "));
}

}  // namespace

void ReportDeadlock(Machine& machine) {
  const std::vector<CoreEnd>& ends = machine.ends();
  std::vector<std::vector<uint32_t>> waits;  // Cores that wait at one line for one thing.
  std::vector<uint32_t> returned;
  std::vector<uint32_t> never_started;
  for (uint32_t core = 0; core < ends.size(); ++core) {
    const CoreEnd& end = ends[core];
    if (end.kind != CoreEnd::Kind::kStuck) {
      (end.kind == CoreEnd::Kind::kReturned ? returned : never_started).push_back(core);
      continue;
    }
    const auto same = std::ranges::find_if(waits, [&](const std::vector<uint32_t>& cores) {
      return ends[cores[0]].wait == end.wait && LineOf(ends[cores[0]].site) == LineOf(end.site);
    });
    (same == waits.end() ? waits.emplace_back() : *same).push_back(core);
  }
  if (waits.empty()) return;

  const uint32_t first = waits[0][0];
  Diagnostic& deadlock = *machine.findings().Add({Code::kDeadlock, Severity::kFatal, ends[first].site});
  deadlock.core = first;
  deadlock.instruction = UINT64_MAX;
  deadlock.text = fmt::format("{} can never complete", ends[first].wait);
  deadlock.context = fmt::format("on {}", machine.NameOf(first));
  for (const std::vector<uint32_t>& cores : waits) {
    const CoreEnd& end = ends[cores[0]];
    deadlock.notes.push_back(
        {LineOf(end.site), fmt::format("waiting in {}: {}", end.wait, ListOfCores(machine, cores))});
  }
  if (!returned.empty()) deadlock.notes.push_back({{}, "already returned: " + ListOfCores(machine, returned)});
  deadlock.help = "every core that takes part must signal or reach the barrier, idle ones too";
  if (!never_started.empty()) {
    deadlock.notes.push_back({{}, "never started: " + ListOfCores(machine, never_started)});
    deadlock.help =
        fmt::format("{} holds {} blocks of this kernel at a time; launch no more when they wait for each other",
                    machine.config().soc.name, machine.resident_blocks());
  }
}

}  // namespace ascsim
