// Scaling whole rows by quantisation words, as Fixpipe and CastDequant do.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "numerics/ops.h"

namespace ascsim::num {

// The fields of a quantisation word. Its scale is a float with 10 bits of fraction.
struct QuantisationWord {
  static constexpr uint64_t kShifts = uint64_t{1} << 36;

  uint64_t bits;

  uint32_t scale_bits() const { return bits & 0xFFFFE000; }
  float scale() const { return std::bit_cast<float>(scale_bits()); }
  int shift() const { return static_cast<int>(bits >> 32 & 0xF) + 1; }
  bool shifts() const { return (bits & kShifts) != 0; }
  int offset() const { return static_cast<int>((bits >> 37 & 0x1FF) ^ 0x100) - 0x100; }
  bool is_signed() const { return (bits >> 46 & 1) != 0; }
};

// Gives the bits of Narrow, without its ReLU, in one vector loop.
class Quantiser {
 public:
  static constexpr size_t kMostLanes = 256;
  static constexpr size_t kMostValues = 4096;

  // The words, lane by lane.
  struct Fields {
    size_t lanes = 0;
    bool shifts_any = false;
    std::array<int32_t, kMostLanes> shifts;
    std::array<int32_t, kMostLanes> most_shifted;
    std::array<float, kMostLanes> scales;
    std::array<int32_t, kMostLanes> offsets;
    std::array<int32_t, kMostLanes> least;  // Of the result, which is signed or not.
  };

  // Lane i takes words[i % words.size()].
  Quantiser(std::span<const uint64_t> words, size_t lanes);

  // From int16, int32 or float, to a float or an integer of 8 bits. The rows follow each other without a gap, and have
  // at most kMostValues in all. `dst` may be `x`, if it is no wider.
  void RunRows(Conversion conversion, void* dst, const void* x, size_t rows, const Rules& rules) const;

  void Run(DType from, DType to, void* dst, const void* x, const Rules& rules) const {
    RunRows({from, to, Rounding::kNearestEven}, dst, x, 1, rules);
  }

 private:
  Fields fields_;
  std::array<uint64_t, kMostLanes> words_;
};

}  // namespace ascsim::num
