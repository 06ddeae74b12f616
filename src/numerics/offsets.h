#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::num {

// What a decoder must know of the offsets of a gather.
struct OffsetBounds {
  // Each offset has 32 bits, and wraps when `base` is added.
  void Add(const void* offsets, size_t count, uint32_t base);

  int32_t lowest = INT32_MAX;
  int32_t highest = INT32_MIN;
  uint32_t any_bits = 0;
};

}  // namespace ascsim::num
