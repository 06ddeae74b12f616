#include "observers/timing/critical_path.h"

#include <algorithm>

namespace ascsim::timing {

void CriticalPath::Extend(Moment& moment, uint32_t line, bool is_issue, double idle) {
  // A fold copies all totals, and longer chains would leave the host's cache.
  const size_t longest_chain = std::clamp<size_t>(lines_ / 2, 32, 512);
  PathLink* last = moment.cause.get();
  if (last != nullptr && last->line == line && last->is_issue == is_issue && idle == 0) return;
  if (last != nullptr && last->length >= longest_chain) {
    last->totals = std::make_unique<std::vector<PathShare>>(Sum(last->before.get(), last->start));
    last->before = {};
    last->length = 0;
  }
  Pooled<PathLink> link = links_.Make();
  link->before = std::move(moment.cause);
  link->start = moment.time;
  link->idle = static_cast<float>(idle);
  link->line = line;
  link->length = last != nullptr ? last->length + 1 : 0;
  link->is_issue = is_issue;
  moment.cause = std::move(link);
}

// A wait that no work follows, such as the barrier that ends a kernel, has held nothing up.
std::vector<PathShare> CriticalPath::SharesUpTo(const Moment& moment) const {
  std::vector<PathShare> shares = Sum(moment.cause.get(), moment.time);
  for (const PathLink* link = moment.cause.get(); link != nullptr && (link->is_issue || link->idle > 0);
       link = link->before.get())
    shares[link->line].idle -= link->idle;
  return shares;
}

std::vector<PathShare> CriticalPath::Sum(const PathLink* last, double end) const {
  std::vector<PathShare> shares(lines_);
  for (const PathLink* link = last; link != nullptr; end = link->start, link = link->before.get()) {
    PathShare& share = shares[link->line];
    (link->is_issue ? share.issue : share.work) += end - link->start;
    share.idle += link->idle;
    for (size_t line = 0; link->totals && line < lines_; ++line) {
      const PathShare& earlier = (*link->totals)[line];
      shares[line] = {shares[line].work + earlier.work, shares[line].issue + earlier.issue,
                      shares[line].idle + earlier.idle};
    }
  }
  return shares;
}

}  // namespace ascsim::timing
