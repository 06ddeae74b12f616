// For each moment of a replay, the chain of work that made it no earlier. The chain of the last moment is the critical
// path. Old parts of a chain are folded into totals, so that memory does not grow with its length.
#pragma once

#include <memory>
#include <vector>

#include "observers/timing/pooled.h"

namespace ascsim::timing {

// Of one line, in cycles.
struct PathShare {
  double work = 0;
  double issue = 0;
  double idle = 0;  // Of a wait. It lies beside the work that it waits for.
};

// An activity, which lasts until the next one of the chain starts.
struct PathLink {
  Pooled<PathLink> before;
  std::unique_ptr<std::vector<PathShare>> totals;  // By line. It stands for all that came before.
  double start = 0;
  float idle = 0;
  uint32_t line = 0;
  uint32_t length = 0;
  bool is_issue = false;
};

struct Moment {
  double time = 0;
  Pooled<PathLink> cause;

  void Reach(const Moment& other) {
    if (other.time > time) *this = other;
  }
};

class CriticalPath {
 public:
  explicit CriticalPath(size_t lines) : lines_(lines) {}

  // The line's activity starts at this moment.
  void Extend(Moment& moment, uint32_t line, bool is_issue, double idle = 0);

  std::vector<PathShare> SharesUpTo(const Moment& moment) const;

 private:
  std::vector<PathShare> Sum(const PathLink* last, double end) const;

  size_t lines_;
  Pool<PathLink> links_;
};

}  // namespace ascsim::timing
