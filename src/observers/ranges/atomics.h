// Atomic writes to one GM allocation. Floats that were added since the last plain write may have come in any order.
#pragma once

#include <optional>
#include <vector>

#include "observers/ranges/step.h"

namespace ascsim::ranges {

// The machine runs one atomic instruction at a time.
class AtomicFollower {
 public:
  explicit AtomicFollower(RangeMemory& memory) : memory_(memory) {}

  // `write_ends` writes the ends of what arrives, as if the write were plain.
  void Follow(Step& step, const std::function<void()>& write_ends);

  // After a plain write.
  void Forget(ByteRange bytes);
  bool has_sums() const { return has_sums_.load(std::memory_order_acquire); }

 private:
  // All zeros until the first addition.
  struct Sum {
    double low;  // Of the terms, exactly.
    double high;
    float magnitudes;
    uint16_t terms;  // One more than those that are not zero, up to the limit.
    int16_t grid;    // The exponent of the lowest bit of any term.
  };

  void AddFloats(DType type, ByteRange run, const uint8_t* old_low, const uint8_t* old_high, const num::Rules& rules);
  Sum* SumAt(uintptr_t address) const;

  RangeMemory& memory_;
  std::mutex mutex_;
  std::atomic<bool> has_sums_ = false;
  std::optional<Mapping> sums_;
  DType type_ = DType::kOpaque;
  ByteRange summed_ = {UINT64_MAX, 0};
};

}  // namespace ascsim::ranges
