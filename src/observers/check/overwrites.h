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

  // For each plain write within an allocation, before it happens.
  void OnWrite(const isa::Plan& plan, const isa::Access& write);

  // Whether a write has replaced what an earlier one put into these addresses with something else.
  bool HasChanged(const GmAllocation& allocation, ByteRange bytes);

 private:
  struct History {
    std::mutex mutex;
    ByteSet written;
    ByteSet changed;
  };

  const GmView& gm_;
  std::vector<History> allocations_;
};

}  // namespace ascsim::check
