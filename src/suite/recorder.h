// What code with coverage hooks has run and compared.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "ascsim/launch.h"

namespace ascsim::sweeps {

// Stirs values into a name for their combination, which is the same in every run.
template <typename... Values>
constexpr uint64_t Mix(Values... values) {
  uint64_t state = 0;
  ((state = (state ^ (state >> 31) ^ static_cast<uint64_t>(values)) * 0x9E3779B97F4A7C15 + 0x632BE59BD9B4E019), ...);
  return state ^ (state >> 29);
}

// One place that compares two integers, over all the times that it ran. A gap is the first less the second.
struct Comparison {
  enum Gap : uint8_t { kFirst, kLast, kLeastAbove, kLeastBelow, kGaps };  // Above 1, and below -1.
  static constexpr int kFar = 2;                                          // Stands for every gap from there on.

  void Add(int64_t gap);
  bool Saw(int gap) const { return (seen >> (gap + kFar) & 1) != 0; }
  bool Has(int which) const { return which == kLeastAbove ? Saw(kFar) : which != kLeastBelow || Saw(-kFar); }

  std::array<int64_t, kGaps> gaps{};
  uint8_t seen = 0;
};

using Comparisons = std::map<uint64_t, Comparison>;  // By a name for the place.

struct StatementId {
  std::string file;
  uint32_t line = 0;
  uint32_t ordinal = 0;

  auto operator<=>(const StatementId&) const = default;
};

struct KernelRecord {
  std::map<StatementId, uint64_t> statements;  // How often each began.
  Comparisons comparisons;
  uint64_t longest_copy = 0;  // From GM, in bytes.
};

// For a launch on one thread, with `observer` among its observers.
class KernelRecorder {
 public:
  KernelRecorder();
  std::shared_ptr<Observer> observer() const;
  KernelRecord Result() const;

 private:
  class Watcher;
  std::shared_ptr<Watcher> watcher_;
};

struct HostRecord {
  std::set<uint64_t> blocks;  // Of code.
  Comparisons comparisons;
  std::set<std::pair<std::string, std::string>> rivals;  // A watched value, and a text or float that it met.
};

inline constexpr char kEndlessHostCode[] = "does not seem to end";

// Adds what `work` does on this thread, also if it throws. After `max_steps` blocks it fails with those words.
void RecordHostCode(const std::set<std::string>& watched, uint64_t max_steps, HostRecord& record,
                    const std::function<void()>& work);

}  // namespace ascsim::sweeps
