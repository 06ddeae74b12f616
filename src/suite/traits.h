// What sets one call apart from others, and which values of a variable may give a call that is new.
#pragma once

#include <unordered_set>

#include "suite/bench.h"

namespace ascsim::sweeps {

struct Trait {
  // What a search gives for one that it has not seen.
  enum Worth : uint16_t { kDetail = 1, kBoundary = 4, kScale = 8, kBranch = 32, kKernel = 1024 };

  uint64_t name;
  uint16_t worth;
};

using Traits = std::vector<Trait>;

class SeenTraits {
 public:
  bool Has(uint64_t name) const { return names_.contains(name); }
  void Add(const Traits& traits);
  uint64_t WorthOfNew(const Traits& traits) const;

 private:
  std::unordered_set<uint64_t> names_;
};

uint64_t NameOf(std::string_view text);

// The key with the types, which is what is compiled apart.
uint64_t KernelOf(const Probe& probe);

// Comparisons that no code need make, but on which a fault may turn: of each size with the chip's limits, and of each
// size, each number of the tiling and the last core's share with zero and with the multiples of the others.
Comparisons ImpliedComparisons(const Point& point, const Probe& probe, const Soc& soc);

// By KernelOf, the elements of a tile that only the kernel knows.
using Tiles = std::map<uint64_t, int64_t>;

// The same numbers with the multiples of that tile, and the traits of those.
Comparisons ComparisonsWithTile(const Point& point, const Probe& probe, const Tiles& tiles);
Traits TraitsOfTile(const Point& point, const Probe& probe, const Tiles& tiles);

// That a comparison had this gap: at all, and in a `setting` such as a kernel.
Traits TraitsOfGap(uint64_t place, int gap, uint64_t setting, Trait::Worth worth);

// One past a boundary is where a tail is the shortest.
inline Trait::Worth WorthOfImplied(int gap) { return gap == 1 ? Trait::kScale : Trait::kDetail; }

Traits TraitsOfTiling(const Point& point, const Probe& probe, const Soc& soc);

// Tells runs apart by their statements, and roughly by how often a core repeats them.
uint64_t SettingOf(const Probe& probe, const KernelRecord& record);
Traits TraitsOfRun(const Probe& probe, const KernelRecord& record);

// `there` is from a call whose variable is `step` more than `value`. Where a gap moves with the variable, it calls
// `aim` with each value that would put the gap at zero, next to it, or on either side.
void AimAtGaps(const Comparisons& here, const Comparisons& there, int64_t value, int64_t step,
               const std::function<void(int64_t value, uint64_t place, int gap)>& aim);

// How much less a call is wanted because it is large.
double CostOf(uint64_t elements);

// Our own, so that a seed gives the same search with every C++ library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}
  uint64_t Below(uint64_t limit) { return Mix(state_ += 0x9E3779B97F4A7C15, 1) % limit; }

  // Each number of binary digits is equally likely.
  int64_t SizeUpTo(uint64_t limit);

 private:
  uint64_t state_;
};

}  // namespace ascsim::sweeps
