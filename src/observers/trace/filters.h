// Choosing instructions by core and by source line. Each filter passes everything if it has no entries, and its
// constructor throws Error for a malformed one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ascsim/kernel/runtime.h"

namespace ascsim::trace {

// Such as "3" in a vector or cube kernel, and "3.cube" or "3.v1" in a mixed one.
std::string CoreWord(const CoreIdentity& core);

class CoreFilter {
 public:
  explicit CoreFilter(const std::vector<std::string>& entries);
  bool Passes(const CoreIdentity& core) const;

 private:
  std::vector<std::pair<uint32_t, std::string>> cores_;  // The block, and what follows the dot.
};

// FILE, FILE:LINE or FILE:FIRST-LAST.
struct LinePattern {
  // Nothing if the text is malformed.
  static std::optional<LinePattern> Read(std::string_view text);
  static LinePattern Parse(std::string_view text);

  bool Matches(Site site) const;

  std::string file;  // The end of a path.
  uint32_t first = 0;
  uint32_t last = UINT32_MAX;
};

}  // namespace ascsim::trace
