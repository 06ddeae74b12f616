// What all cores share on their way to GM: L2, and the bandwidth of it and of HBM.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "observers/timing/step.h"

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

// What one transfer does, in lines.
struct Traffic {
  uint64_t requests = 0;
  uint64_t misses = 0;
  uint64_t evicted_misses = 0;  // Of those: lines that were in L2 before.
  uint64_t extra_lines = 0;     // Requests that rows make only because they start within a line.
  uint64_t refetches = 0;       // Of those: hits, in rows that also miss.
  uint64_t shared_hits = 0;     // On lines that another core has read last.
  double write_backs = 0;
};

// The least recently used lines leave first. Their order is kept only by ages, each a small part of the whole.
class L2Cache {
 public:
  L2Cache(uint64_t bytes, const std::vector<std::pair<std::string, uint64_t>>& allocations);

  Traffic Touch(const Step& transfer, uint32_t core, bool bypasses);

  // Of the lines that were first read, and of those that were written.
  std::pair<double, double> DistinctBytes() const;

 private:
  static constexpr uint32_t kAges = 1024;

  struct Stamp {
    uint32_t age = 0;  // Of its last use, or 0.
    uint16_t reader = 0;
    bool is_dirty = false;
    uint8_t roles = 0;
  };

  struct Age {
    uint32_t lines = 0;
    uint32_t dirty = 0;
  };

  void BeginAge();
  bool Use(Stamp& stamp, bool writes, Traffic& traffic);

  uint64_t capacity_;
  uint32_t lines_of_an_age_;
  std::vector<uint64_t> sizes_;
  std::vector<std::vector<Stamp>> stamps_;  // By allocation and line.
  std::array<Age, kAges> ages_;
  uint32_t evicted_ = 0;  // Ages up to this have left.
  uint32_t oldest_ = 1;   // It also counts the lines of earlier ages that have not.
  uint32_t newest_ = 1;
  uint64_t held_ = 0;
  double owed_ = 0;         // Write-backs of the ages that have left. The lines that take their place pay for them,
  double dirty_share_ = 0;  // this many each.
};

}  // namespace ascsim::timing
