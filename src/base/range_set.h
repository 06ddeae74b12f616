#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

#include "ascsim/global_memory.h"

namespace ascsim {

// A set of bytes, kept as ranges that neither overlap nor touch.
class RangeSet {
 public:
  void Add(ByteRange range) {
    if (range.begin >= range.end) return;
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin() && std::prev(next)->second >= range.begin) --next;
    while (next != ends_.end() && next->first <= range.end) {
      range = {std::min(range.begin, next->first), std::max(range.end, next->second)};
      next = ends_.erase(next);
    }
    ends_.emplace_hint(next, range.begin, range.end);
  }

  // In ascending order.
  template <typename Visit>
  void ForEach(Visit&& visit) const {
    for (const auto& [begin, end] : ends_) visit(ByteRange{begin, end});
  }

 private:
  std::map<uint64_t, uint64_t> ends_;  // By beginning.
};

}  // namespace ascsim
