// How long a transfer to or from GM takes, while all cores share L2 and HBM.
#pragma once

#include <algorithm>

#include "observers/timing/l2_cache.h"
#include "observers/timing/replay.h"

namespace ascsim::timing {

// Serves requests in the order in which they come.
class SharedLink {
 public:
  // With `depth` bytes in its queue, it reaches half of its rate.
  SharedLink(double bytes_per_cycle, double depth) : rate_(bytes_per_cycle), depth_(depth) {}

  // Returns when the last byte has passed.
  double Serve(double now, double bytes, double depth_share = 1) {
    if (bytes == 0) return now;
    const double queued = std::max(free_ - now, 0.0) * rate_ + bytes;
    return free_ = std::max(free_, now) + bytes / rate_ * (1 + depth_share * depth_ / queued);
  }

 private:
  double rate_;
  double depth_;
  double free_ = 0;
};

class GmPath {
 public:
  // It counts the traffic in `outcome`.
  GmPath(const Request& request, L2Cache& cache, Outcome& outcome);

  // Transfers must come in the order of time. Returns for how long the pipe is held, and when the bytes are there.
  // Under a change, only a share of the core's own time remains, and another of the fixed costs.
  std::pair<double, double> Transfer(const Step& step, uint32_t core, double now, double own_share, double fixed_share);

 private:
  void Count(const Step& step, const Traffic& traffic);
  Traffic Changed(const Step& step, Traffic traffic) const;
  double CyclesAlone(const Step& step, double bytes, double missed_share) const;

  const chips::CostValues& costs_;
  const Change& change_;
  L2Cache& cache_;
  Outcome& outcome_;
  SharedLink l2_;
  SharedLink hbm_;
};

}  // namespace ascsim::timing
