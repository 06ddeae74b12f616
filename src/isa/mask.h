// One bit for each lane of a repeat, which has up to 256.
#pragma once

#include <bit>
#include <cstdint>

#include "base/align.h"

namespace ascsim::isa {

// Only 8-bit elements reach the upper half.
struct MaskBits {
  using Half = unsigned __int128;
  static constexpr uint32_t kHalfLanes = 128;

  static constexpr MaskBits FromWords(uint64_t first, uint64_t second) { return {Half{second} << 64 | first}; }

  static constexpr uint32_t Population(Half bits) {
    return std::popcount(static_cast<uint64_t>(bits)) + std::popcount(static_cast<uint64_t>(bits >> 64));
  }
  static constexpr uint32_t TrailingZeros(Half bits) {
    const auto first = static_cast<uint64_t>(bits);
    return first != 0 ? std::countr_zero(first) : 64 + std::countr_zero(static_cast<uint64_t>(bits >> 64));
  }

  constexpr uint64_t Word(uint32_t index) const {
    return static_cast<uint64_t>((index < 2 ? lower : upper) >> (index % 2 * 64));
  }
  constexpr bool Has(uint32_t lane) const { return ((Word(lane / 64) >> (lane % 64)) & 1) != 0; }
  constexpr uint32_t Count() const { return Population(lower) + (upper != 0 ? Population(upper) : 0); }

  // How many lanes are set, if they are the first ones, and otherwise 0.
  constexpr uint32_t PrefixLength() const {
    if (upper == 0) return (lower & (lower + 1)) == 0 ? TrailingZeros(~lower) : 0;
    return ~lower == 0 && (upper & (upper + 1)) == 0 ? kHalfLanes + TrailingZeros(~upper) : 0;
  }

  constexpr MaskBits operator&(const MaskBits& other) const { return {lower & other.lower, upper & other.upper}; }
  constexpr MaskBits operator~() const { return {~lower, ~upper}; }
  constexpr bool operator==(const MaskBits&) const = default;

  // Calls visit(first, end) for each unbroken run of set lanes in each half.
  template <typename Visit>
  void ForEachRun(Visit&& visit) const {
    Half rest = lower;
    for (uint32_t base = 0;; base = kHalfLanes, rest = upper) {
      while (rest != 0) {
        const uint32_t first = TrailingZeros(rest);
        rest += rest & -rest;  // The carry clears the run, and sets the bit after it.
        const uint32_t end = TrailingZeros(rest);
        rest &= rest - 1;
        visit(base + first, base + end);
      }
      if (base != 0 || upper == 0) return;
    }
  }

  Half lower = 0;
  Half upper = 0;
};

constexpr MaskBits FirstLanes(uint64_t count) {
  constexpr uint64_t kWord = ~uint64_t{0};
  if (count <= 64) return {LowBits(count)};
  if (count <= 128) return MaskBits::FromWords(kWord, LowBits(count - 64));
  return {~MaskBits::Half{0}, MaskBits::FromWords(LowBits(count - 128), count > 192 ? LowBits(count - 192) : 0).lower};
}

}  // namespace ascsim::isa
