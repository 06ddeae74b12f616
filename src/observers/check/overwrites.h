// Tells whether GM bytes that a launch wrote twice got the same value both times. Such a race is only a warning.
#pragma once

#include <mutex>
#include <vector>

#include "base/byte_set.h"
#include "isa/plan.h"
#include "machine/gm_allocation.h"

namespace ascsim::check {

// The position of an allocation among those of the launch.
size_t IndexOf(const GmView& gm, const GmAllocation& allocation);

class Overwrites {
 public:
  explicit Overwrites(const GmView& gm) : gm_(gm), allocations_(gm.allocations().size()) {}

  // For each plain write within an allocation. `phase` counts the barriers of all cores that the writer has passed:
  // writes of different phases cannot race, so they are not compared.
  void BeforeWrite(const isa::Plan& plan, const isa::Access& write, uint64_t phase);
  void AfterStore(const isa::Access& store, const void* old_bytes, uint64_t phase);

  // Whether a write has replaced what an earlier one put into these addresses with something else.
  bool HasChanged(const GmAllocation& allocation, ByteRange bytes);

 private:
  struct History {
    std::mutex mutex;
    uint64_t phase = 0;
    ByteSet written;  // In that phase.
    ByteSet changed;
  };

  // `other` holds the bytes on the other side of the write, in the same runs. Null stands for unknown ones.
  void Compare(const isa::Access& write, const isa::Region* other, uint64_t phase);

  const GmView& gm_;
  std::vector<History> allocations_;
};

}  // namespace ascsim::check
