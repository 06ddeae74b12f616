// Looking for calls that take a kernel where no listed case does.
#pragma once

#include "suite/bench.h"

namespace ascsim::sweeps {

// A call that has run with the hooks.
struct Trial {
  Point point;
  Probe probe;  // Without its record.
  Outcome outcome;
};

struct SearchResult {
  std::vector<Trial> trials;  // Without their comparisons.
  size_t tilings = 0;
};

// The bench has to follow the host code. The result depends on the seed, and not on `jobs`.
SearchResult Search(const Bench& bench, const std::vector<Trial>& listed, uint64_t seed, const SweepOptions& options);

}  // namespace ascsim::sweeps
