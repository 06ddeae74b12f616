// The winner among candidates whose comparison has tolerances, and so is no order. The winner then depends on the
// sorting algorithm, and std::sort would be undefined. This is the one that the vendor's library is built with:
// quicksort around a median of three down to runs of 16, and then insertion.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace ascsim::matmul_planner {

constexpr size_t kRun = 16;

template <typename T, typename Before>
void SortIntoRuns(std::vector<T>& items, size_t begin, size_t end, const Before& before) {
  while (end - begin > kRun) {
    size_t low = begin + 1, high = begin + (end - begin) / 2;
    const size_t last = end - 1;
    if (!before(items[low], items[high])) std::swap(low, high);
    const size_t median = before(items[high], items[last]) ? high : before(items[low], items[last]) ? last : low;
    std::swap(items[begin], items[median]);
    size_t left = begin + 1;
    for (size_t right = last;; ++left, --right) {
      while (left < last && before(items[left], items[begin])) ++left;
      while (right > begin && before(items[begin], items[right])) --right;
      if (left >= right) break;
      std::swap(items[left], items[right]);
    }
    SortIntoRuns(items, left, end, before);
    end = left;
  }
}

template <typename T, typename Before>
T FirstInRank(std::vector<T> items, const Before& before) {
  SortIntoRuns(items, 0, items.size(), before);
  for (size_t i = 1; i < items.size(); ++i) {
    const bool leads = i < kRun && before(items[i], items[0]);
    for (size_t at = i; at > 0 && (leads || before(items[at], items[at - 1])); --at)
      std::swap(items[at], items[at - 1]);
  }
  return items[0];
}

}  // namespace ascsim::matmul_planner
