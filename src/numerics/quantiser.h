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

// Gives the bits of Narrow, without its ReLU, through the vector loops.
class Quantiser {
 public:
  static constexpr size_t kMostLanes = 256;

  // Lane i takes words[i % words.size()].
  Quantiser(std::span<const uint64_t> words, size_t lanes);

  // From int16, int32 or float, to a float of 16 bits or an integer of 8. `dst` may be `x`.
  void Run(DType from, DType to, void* dst, const void* x, const Rules& rules) const;

 private:
  size_t lanes_;
  bool uniform_ = true;  // All words agree on the shift and on the result's sign.
  std::array<uint64_t, kMostLanes> words_;
  std::array<float, kMostLanes> scales_;
  std::array<int16_t, kMostLanes> offsets_;
};

}  // namespace ascsim::num
