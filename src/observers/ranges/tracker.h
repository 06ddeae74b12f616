// Carries a range beside each value of one launch.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>

#include "machine/observer.h"
#include "observers/ranges/atomics.h"
#include "observers/ranges/thread_sums.h"

namespace ascsim::ranges {

struct TrackerOptions {
  // Which end the kernel's own C++ gets of a value that has a range. The numbers of a core's reads are consecutive. Any
  // end but kModel changes what the launch computes.
  std::function<End(uint64_t read)> end_of_read;
  bool finds_wide_lines = false;      // It then looks at every result.
  uint64_t most_writes = UINT64_MAX;  // Instructions of one core, after it was given an end.
  bool fuses = false;                 // Whether SIMT threads fuse each product with its sum.
};

class Tracker final : public Observer {
 public:
  Tracker(Causes& causes, TrackerOptions options) : causes_(causes), options_(std::move(options)) {}

  void OnStart(Machine& machine) override;
  std::unique_ptr<CoreObserver> Watch(Core& core) override;

  // About how often the kernel's own C++ read a value that has a range.
  uint64_t ranged_reads() const { return ranged_reads_; }

  // Whether that would have changed a result.
  bool may_fuse() const { return may_fuse_; }

  RangeMemory& MemoryOf(const GmAllocation& allocation) { return gm_.at(&allocation).memory; }

 private:
  class Watcher;

  struct Allocation {
    explicit Allocation(ByteRange range) : memory(range, true) {}

    RangeMemory memory;
    AtomicFollower atomics{memory};
  };

  Causes& causes_;
  const TrackerOptions options_;
  std::atomic<uint64_t> ranged_reads_ = 0;
  std::atomic<bool> gm_has_ends_ = false;
  std::atomic<bool> may_fuse_ = false;
  std::map<const GmAllocation*, Allocation> gm_;
  std::mutex mutex_;
  ThreadSums sums_in_gm_;
  std::multimap<Space, std::unique_ptr<RangeMemory>> spare_;  // Of cores that have ended, with their pages mapped.
};

}  // namespace ascsim::ranges
