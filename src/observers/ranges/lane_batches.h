// The ends of a lane-wise instruction's operands, some repeats at a time and without gaps.
#pragma once

#include "isa/vector/spans.h"
#include "observers/ranges/step.h"

namespace ascsim::ranges {

class LaneBatches {
 public:
  static constexpr uint64_t kMostRepeats = 16;
  static constexpr size_t kMostBytes = kMostRepeats * kRepeatBytes;

  struct Source {
    bool is_ranged() const { return low != high; }

    const uint8_t* low;
    const uint8_t* high;  // The same pointer where each lane has one value.
  };

  explicit LaneBatches(Step& step);

  // Stores the results of the last batch, and fetches the next. Returns false when there is none.
  bool Next();

  const isa::Grid& grid() const { return grid_; }

  // Lanes outside the mask count too, and hold leftovers.
  size_t count = 0;
  std::array<Source, 3> sources{};
  alignas(64) uint8_t low[kMostBytes];  // For the results.
  alignas(64) uint8_t high[kMostBytes];

 private:
  bool HasNoGaps(const Operand& operand) const;
  bool RepeatsAreIndependent() const;
  const uint8_t* Fetch(const Operand& operand, End end, uint8_t* buffer);
  void Store(End end, const uint8_t* results);

  Step& step_;
  const VectorInstruction& vector_;
  const isa::Grid grid_;
  uint64_t batch_ = 1;
  uint64_t first_ = 0;
  uint64_t repeats_ = 0;
  alignas(64) uint8_t gathered_[3][2][kMostBytes];
};

}  // namespace ascsim::ranges
