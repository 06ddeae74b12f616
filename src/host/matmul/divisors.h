// The search likes blocks that divide their side evenly, and pads a side that has too few divisors for that.
#pragma once

#include <cstdint>
#include <vector>

namespace ascsim::matmul_planner {

// The largest divisor of `count` that is at most `limit`; 0 if the limit is below 1.
int64_t DivisorUpTo(int64_t count, int64_t limit);

// The divisors in [first, last], in rising order.
std::vector<int64_t> DivisorsIn(int64_t count, int64_t first, int64_t last);

// The power of two toward which a count of fractals is padded. A count below 16 is left alone.
int64_t RoundCount(int64_t count);

// The first count on the way from `count` to `goal` that has divisors enough, or else the goal.
int64_t DivisibleCount(int64_t count, int64_t goal);

// Whether a long k has too few divisors to be split between cores as it is.
bool SplitsBadly(int64_t count);

}  // namespace ascsim::matmul_planner
