// Running golden cases again.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "ascsim/case_diff.h"
#include "ascsim/golden_case.h"
#include "ascsim/timing.h"

namespace ascsim {

struct ReplayOptions {
  CaseOptions run = CaseOptions::FromEnvironment();
  bool stored_sources = false;  // Run the case's own copy of the kernel, with its stored tiling.
  // Where the user's sources are, if not where the case says: the folder that stands for kernel/, or the operator's.
  std::filesystem::path source_root;
};

// Runs the stored inputs on the user's sources as they are today, an operator's host code included. Throws Error if
// they cannot be found, and otherwise as RunCase.
GoldenCase Replay(const GoldenCase& golden, const ReplayOptions& options = {});

// The launch that Replay makes.
Case TodaysCase(const GoldenCase& golden, const ReplayOptions& options);

// Whether Replay runs the case's copy: because it is asked to, or because that is the only one there ever was.
bool RunsStoredSources(const GoldenCase& golden, const ReplayOptions& options);

// Part `index` of `count`, from 1.
struct Shard {
  size_t index = 1;
  size_t count = 1;
};

// Such as "5%", which gives 0.05.
double ParseSlowdown(std::string_view text);

// Such as "2/8".
Shard ParseShard(std::string_view text);

// The golden cases at or below `folder`, sorted, and dealt to the shards in turn. Links are followed, and the remains
// of a case count as one. Throws Error if the shard has none.
std::vector<std::filesystem::path> FindCases(const std::filesystem::path& folder, Shard shard = {});

struct RegressOptions {
  ReplayOptions replay;
  bool update = false;  // Rewrite the cases whose outputs, sources or findings have changed.
  Shard shard;
  size_t jobs = 0;  // Cases that run at a time; 0 is one per host CPU.
  // A device's outputs, in one folder for each case, to compare with instead of a replay.
  std::filesystem::path actual;
  DiffChoices choices;           // For those.
  std::filesystem::path bundle;  // A ZIP file for the cases that fail. An earlier one is removed if none does.
  // The share by which a case's predicted time may pass that of its stored sources and tiling.
  std::optional<double> max_slowdown;
  TimingOptions timing;
};

// Replays one case and compares bits, or judges a device's outputs. What goes wrong is in the result, and is not
// thrown.
CaseDiff RegressCase(const std::filesystem::path& folder, const RegressOptions& options = {});

// Every case of the shard. `report` gets each result in order, as soon as it is known, and never two at once.
std::vector<CaseDiff> Regress(const std::filesystem::path& folder, const RegressOptions& options = {},
                              const std::function<void(const CaseDiff&)>& report = {});

// What `ascsim diff CASE ACTUAL` does: `actual` is as for DiffCaseWithRun, or another case. It runs no code of a case,
// so a profile that is not the case's own is refused, unless the case is of a built-in operator.
CaseDiff DiffCaseWithPath(const GoldenCase& golden, const std::filesystem::path& actual, CaseDiffOptions options,
                          const CaseOptions& settings);

}  // namespace ascsim
