// The bytes of GM that a launch's polls wait on.
#pragma once

#include <map>
#include <string_view>

#include "ascsim/kernel/types.h"
#include "base/byte_set.h"
#include "machine/gm_allocation.h"

namespace ascsim::check {

// A source line as a key.
using Line = std::pair<uint32_t, std::string_view>;

inline Line KeyOf(Site site) { return {site.line(), site.file()}; }

// Ranges are host addresses.
class PolledWords {
 public:
  bool empty() const { return flags_.empty(); }

  void AddPoll(Site site, const GmAllocation& allocation, ByteRange range) {
    polls_[{&allocation, KeyOf(site)}].Add(Offsets(allocation, range));
    AddFlag(allocation, range);
  }
  // A flag is often written with a whole block around it.
  void AddFlag(const GmAllocation& allocation, ByteRange range) { flags_[&allocation].Add(Offsets(allocation, range)); }

  // Whether the line polls all these bytes.
  bool IsPoll(Site site, const GmAllocation& allocation, ByteRange range) const {
    const auto bytes = polls_.find({&allocation, KeyOf(site)});
    return bytes != polls_.end() && bytes->second.Contains(Offsets(allocation, range));
  }
  bool IsFlag(const GmAllocation& allocation, ByteRange range) const {
    const auto bytes = flags_.find(&allocation);
    return bytes != flags_.end() && bytes->second.Contains(Offsets(allocation, range));
  }
  bool TouchesFlag(const GmAllocation& allocation, ByteRange range) const {
    const auto bytes = flags_.find(&allocation);
    return bytes != flags_.end() && bytes->second.Touches(Offsets(allocation, range));
  }

 private:
  static ByteRange Offsets(const GmAllocation& allocation, ByteRange range) {
    return {range.begin - allocation.range().begin, range.end - allocation.range().begin};
  }

  std::map<std::pair<const GmAllocation*, Line>, ByteSet> polls_;
  std::map<const GmAllocation*, ByteSet> flags_;
};

}  // namespace ascsim::check
