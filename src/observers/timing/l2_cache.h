// Which lines L2 holds.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "observers/timing/step.h"

namespace ascsim::timing {

// What one transfer does, in lines.
struct Traffic {
  uint64_t requests = 0;
  uint64_t misses = 0;
  uint64_t evicted_misses = 0;  // Of those: lines that were in L2 before.
  uint64_t extra_lines = 0;     // Requests that rows make only because they start within a line.
  uint64_t refetches = 0;       // Of those: hits, in rows that also miss.
  uint64_t shared = 0;          // Requests for lines that another core has read last; past L2, just now.
  double write_backs = 0;
};

// The least recently used lines leave first. Their order is kept only by ages, each a small part of the whole.
class L2Cache {
 public:
  L2Cache(uint64_t bytes, const std::vector<std::pair<std::string, uint64_t>>& allocations);

  Traffic Touch(const Step& transfer, uint32_t core, double now, bool bypasses);

  // Of the lines that were first read, and of those that were written.
  std::pair<double, double> DistinctBytes() const;

 private:
  static constexpr uint32_t kAges = 1024;

  struct Stamp {
    uint32_t age = 0;   // Of its last use, or 0.
    uint16_t time = 0;  // Of that, in ticks that come round.
    uint8_t reader = 0;
    bool is_dirty : 1 = false;
    uint8_t roles : 2 = 0;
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
