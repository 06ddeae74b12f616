// Moves of matrices between their layouts and plain rows, on the best vector target. Nothing outside them is touched.
#pragma once

#include <cstddef>

#include "numerics/matrix.h"

namespace ascsim::num {

// The address need not lie in any memory.
inline void PrefetchAt(const uint8_t* base, int64_t offset) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + offset));
}

// Lines that lie `pitch` bytes apart, each with its elements side by side.
struct PlainRows {
  uint8_t* data;
  int64_t pitch;
  uint32_t lines;
  uint32_t depth;
};

// Elements have 2, 4, 8, 16 or 32 bits. One of less than a byte takes the low bits of a byte in the rows, which
// do not overlap.
void GatherRows(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout, uint32_t bits);

// The same for 32-bit elements that lie along the depth, into rows that will not be read again soon.
void StreamRows(const PlainRows& to, const uint8_t* data, const MatrixLayout& layout);

// Elements have 8, 16 or 32 bits, and no two have one place.
void ScatterRows(uint8_t* data, const MatrixLayout& layout, const PlainRows& from, uint32_t bits);

// Line i of `to` is column i of the source, whose rows are `pitch` bytes apart. Elements have 4, 8, 16 or 32 bits.
// Those of 4 bits are packed on both sides, and come in even numbers.
void TransposeRows(const PlainRows& to, const uint8_t* from, int64_t pitch, uint32_t bits);

// A sparse factor holds two of every four int8 along the depth, and each has an index of two bits. Both values of a
// pair may claim one place, so this fills two dense factors, whose products add up. Their lines are `pitch` bytes
// apart, and so are those of `values` and `indices`, which have two bytes of zeros before them. The pitch is a multiple
// of
// 64. Returns whether the second factor has anything but zeros.
bool SpreadSparseRows(const PlainRows& first, uint8_t* second, const uint8_t* values, const uint8_t* indices);

}  // namespace ascsim::num
