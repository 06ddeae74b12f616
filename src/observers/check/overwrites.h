// What a launch overwrites in GM. A replay needs the bytes that were there at first. And if bytes that were written
// twice got the same value both times, their race is only a warning.
#pragma once

#include <mutex>
#include <vector>

#include "base/byte_set.h"
#include "isa/plan.h"
#include "machine/gm_allocation.h"
#include "observers/check/saved_bytes.h"

namespace ascsim::check {

// The position of an allocation among those of the launch.
size_t IndexOf(const GmView& gm, const GmAllocation& allocation);

class Overwrites {
 public:
  explicit Overwrites(const GmView& gm) : gm_(gm), allocations_(gm.allocations().size()) {}

  // For each write within an allocation. `phase` counts the barriers of all cores that the writer has passed:
  // writes of different phases cannot race, so they are not compared.
  void BeforeWrite(const isa::Plan& plan, const isa::Access& write, uint64_t phase);

  // A scalar store's value is known only after it. Its old bytes are saved before, as another core may see the new
  // value and overwrite it at once. Afterwards, null stands for unknown ones.
  void BeforeStore(const isa::Access& store, const void* old_bytes);
  void AfterStore(const isa::Access& store, const void* old_bytes, uint64_t phase);
  void BeforeStoreOf(const isa::Access& store, const void* value, uint64_t phase);  // In place of those two.

  // Whether a write has replaced what an earlier one put into these addresses with something else.
  bool HasChanged(const GmAllocation& allocation, ByteRange bytes);

  // When all cores have ended. It holds what small writes have replaced, such as flags and counters, but only the
  // beginning of what large ones have, since keeping all that would double the memory of a kernel that works in place.
  const SavedBytes& InitialBytes(const GmAllocation& allocation) const {
    return allocations_[IndexOf(gm_, allocation)].initial;
  }

 private:
  struct History {
    std::mutex mutex;
    uint64_t phase = 0;
    ByteSet written;  // In that phase.
    ByteSet changed;
    SavedBytes initial;
    uint64_t large_bytes_seen = 0;
  };

  // `old` holds the bytes that the write replaces, and `other` those on its other side from memory, both in the same
  // runs. Null stands for unknown ones.
  void Add(const isa::Access& write, const isa::Region* old, const isa::Region* other, uint64_t phase);
  static void SaveInitial(History& history, const isa::Access& write, const isa::Region& old);

  const GmView& gm_;
  std::vector<History> allocations_;
};

}  // namespace ascsim::check
