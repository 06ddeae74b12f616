#include "host/matmul/divisors.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace ascsim::matmul_planner {
namespace {

// The most fractals along one side of a block in L0, and of a panel in L1.
constexpr int64_t kBlockReach = 64;
constexpr int64_t kPanelReach = 128;

// In how many ways the most divisible part of a size in [first, last] can be cut again.
int64_t MostCuts(int64_t count, int64_t first, int64_t last) {
  int64_t most = 0;
  for (const int64_t part : DivisorsIn(count, first, last)) {
    most = std::max<int64_t>(most, std::ssize(DivisorsIn(part, 1, part)));
  }
  return most;
}

bool HasDivisorsEnough(int64_t count) {
  if (count <= 8) return true;
  const int64_t cuts = MostCuts(count, 1, kBlockReach);
  return cuts > 2 && (count <= kPanelReach || cuts + MostCuts(count, kBlockReach + 1, kPanelReach) > 4);
}

}  // namespace

int64_t DivisorUpTo(int64_t count, int64_t limit) {
  int64_t divisor = std::clamp<int64_t>(limit, 0, count);
  while (divisor > 0 && count % divisor != 0) --divisor;
  return divisor;
}

std::vector<int64_t> DivisorsIn(int64_t count, int64_t first, int64_t last) {
  std::vector<int64_t> divisors;
  for (int64_t divisor = first; divisor <= std::min(last, count); ++divisor) {
    if (count % divisor == 0) divisors.push_back(divisor);
  }
  return divisors;
}

// That exactly 16 goes to 2048 is the vendor's quirk. It shows in which shares of 256 lines are padded.
int64_t RoundCount(int64_t count) {
  if (count < 16) return count;
  return count == 16 || count > 1024 ? 2048 : static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count)));
}

int64_t DivisibleCount(int64_t count, int64_t goal) {
  while (count != goal && !HasDivisorsEnough(count)) count += count < goal ? 1 : -1;
  return count;
}

bool SplitsBadly(int64_t count) {
  return (count > kBlockReach && DivisorsIn(count, 1, kBlockReach).size() <= 2) ||
         (count > kPanelReach && DivisorsIn(count, 1, kPanelReach).size() <= 4);
}

}  // namespace ascsim::matmul_planner
