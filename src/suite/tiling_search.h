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

// `progress` gets the count of tilings, which is at most `budget`.
TilingFinds SearchTilings(const Bench& bench, const std::vector<Point>& starts, uint64_t seed, size_t budget,
                          uint64_t max_elements, const std::function<void(size_t)>& progress);

// The largest value of a size with which the point has no larger tensor, or about that.
int64_t RoomFor(const Point& point, size_t variable, uint64_t max_elements);

// With one or two sizes drawn anew.
Point Shaken(const Point& point, uint64_t max_elements, Dice& dice);

}  // namespace ascsim::sweeps
