// The first half of a search, which runs only the host code: calls for which it does something new.
#pragma once

#include "suite/traits.h"

namespace ascsim::sweeps {

struct Candidate {
  Point point;
  uint64_t elements = 0;
  Traits traits;  // Without those that every start has.
};

struct TilingFinds {
  std::vector<Candidate> candidates;
  size_t tilings = 0;
};

struct TilingTask {
  std::vector<Point> starts;
  Tiles tiles;  // If there are any, the search looks only for lengths around their multiples.
  uint64_t seed = 0;
  size_t budget = 0;  // Of tilings.
  uint64_t max_elements = 0;
  std::function<void(size_t tilings)> progress;
};

TilingFinds SearchTilings(const Bench& bench, const TilingTask& task);

// The largest value of a size with which the point has no larger tensor, or about that.
int64_t RoomFor(const Point& point, size_t variable, uint64_t max_elements);

// With one or two sizes drawn anew.
Point Shaken(const Point& point, uint64_t max_elements, Dice& dice);

}  // namespace ascsim::sweeps
