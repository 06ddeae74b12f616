// Ranges as the steps from each element down to its lowest value and up to its highest, packed a block at a time.
// A complex output has those of its parts.
#pragma once

#include <array>
#include <vector>

#include "ascsim/ranges.h"
#include "numerics/interval.h"

namespace ascsim {

inline constexpr uint64_t kRangeBlock = 32;

// Throws Error unless these are the packed ranges of so many elements.
void CheckPackedRanges(const Tensor& packed, uint64_t elements);

// Reads the ranges of an output, which outlives it, as the ranges do. Positions must not go back.
class RangeReader {
 public:
  RangeReader(const Tensor& output, const Tensor& packed);

  // No element of the position's block has more steps than this between its ends.
  uint64_t MostSteps(uint64_t position) const;

  // Between the ends.
  uint64_t Steps(uint64_t position) {
    Seek(position);
    return below_[position % kRangeBlock] + above_[position % kRangeBlock];
  }

  // Where any value may come, the ends are the outermost bit patterns, which for a float are NaNs.
  num::Interval At(uint64_t position);

  bool Holds(uint64_t position, uint64_t bits);

 private:
  void Seek(uint64_t position) {
    if (position / kRangeBlock != block_) Load(position / kRangeBlock);
  }
  void Load(uint64_t block);

  const Tensor& output_;
  const uint8_t* codes_;  // Null if nothing is packed.
  const uint8_t* data_;   // Of the block `next_`.
  uint64_t next_ = 0;
  uint64_t block_ = UINT64_MAX;
  std::array<uint64_t, kRangeBlock> below_{};
  std::array<uint64_t, kRangeBlock> above_{};
};

// Packs ranges that hold an output, its earlier ranges, and the intervals that are added.
class RangePacker {
 public:
  RangePacker(const Tensor& output, const Tensor& earlier);

  // The ends of the next elements. All calls but the last bring whole blocks.
  void Add(const uint8_t* low, const uint8_t* high, uint64_t count);

  bool grew() const { return grew_; }  // Beyond the earlier ranges.
  Tensor Finish();

 private:
  template <class T>
  void AddAs(DType type, const uint8_t* values, const uint8_t* low, const uint8_t* high, uint64_t count);

  const Tensor& output_;
  const uint8_t* earlier_codes_;  // Null if there are none.
  const uint8_t* earlier_data_;
  uint64_t done_ = 0;
  bool grew_ = false;
  std::shared_ptr<std::vector<uint8_t>> bytes_;
};

}  // namespace ascsim
