// Running golden cases again.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "ascsim/diff.h"
#include "ascsim/golden_case.h"

namespace ascsim {

struct ReplayOptions {
  CaseOptions run = CaseOptions::FromEnvironment();
  bool stored_sources = false;        // Use the case's own copy, even if the user's sources are there.
  std::filesystem::path source_root;  // Where the user's sources are, if not where the case says.
};

// Runs the stored inputs on the user's sources if they are there, and otherwise on the stored copy. Throws as RunCase.
GoldenCase Replay(const GoldenCase& golden, const ReplayOptions& options = {});

// Part `index` of `count`, from 1.
struct Shard {
  size_t index = 1;
  size_t count = 1;
};

// Such as "2/8".
Shard ParseShard(std::string_view text);

// The golden cases at or below `folder`, sorted, and dealt to the shards in turn. Throws Error if the folder has none.
std::vector<std::filesystem::path> FindCases(const std::filesystem::path& folder, Shard shard = {});

struct RegressOptions {
  ReplayOptions replay;
  bool update = false;  // Rewrite the cases whose outputs, sources or findings have changed.
  Shard shard;
  size_t jobs = 0;  // Cases that run at a time; 0 is one per host CPU.
  // A device's outputs, in one folder for each case, to compare with instead of a replay.
  std::filesystem::path actual;
  DiffChoices choices;           // For those.
  std::filesystem::path bundle;  // A ZIP file for the cases that fail. It is removed if none does.
};

// Among the notes of a case that was rewritten.
inline constexpr std::string_view kUpdatedNote = "updated";

// Replays one case and compares bits, or judges a device's outputs. What goes wrong is in the result, and is not
// thrown.
CaseDiff RegressCase(const std::filesystem::path& folder, const RegressOptions& options = {});

// Every case of the shard. `report` gets each result in order, as soon as it is known, and never two at once.
std::vector<CaseDiff> Regress(const std::filesystem::path& folder, const RegressOptions& options = {},
                              const std::function<void(const CaseDiff&)>& report = {});

}  // namespace ascsim
