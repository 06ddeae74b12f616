// From a call that fails to the smallest that fails for the same cause.
#pragma once

#include "suite/bench.h"

namespace ascsim::sweeps {

struct Shrunk {
  Point point;
  bool is_proven = false;     // See SweepFailure.
  std::vector<Cause> causes;  // All that it has. Empty if it is the known call.
};

// `known` has calls of one space that fail so. It makes at most `budget` launches.
Shrunk Shrink(const Bench& bench, const std::vector<Point>& known, const Cause& cause, size_t budget);

}  // namespace ascsim::sweeps
