// Whole matrix products on the best vector target, with the bits of DotProduct.
#pragma once

#include <algorithm>

#include "numerics/cube.h"

namespace ascsim::num {

// Where the indices along one side of a matrix lie, in elements. They come in groups, as in a fractal.
struct Stepping {
  static constexpr uint32_t kUngrouped = 1U << 31;

  int64_t step = 1;  // Inside a group.
  uint32_t group = kUngrouped;
  int64_t jump = 0;    // From a group to the next.
  uint32_t first = 0;  // Index 0 of a tile is this index of its matrix.

  constexpr int64_t Offset(uint32_t index) const {
    const uint32_t whole = first + index;
    return group == kUngrouped ? whole * step : whole / group * jump + whole % group * step;
  }

  // Calls visit(index, count) for each part of [begin, end) that lies in one group.
  template <typename Visit>
  void ForEachRun(uint32_t begin, uint32_t end, Visit&& visit) const {
    for (uint32_t left = group - (first + begin) % group; begin < end; begin += left, left = group) {
      visit(begin, std::min(left, end - begin));
    }
  }
};

// Lines are the rows of A, C and the columns of B. Depth runs along a line.
struct MatrixLayout {
  Stepping line;
  Stepping depth;

  constexpr int64_t Offset(uint32_t line_index, uint32_t depth_index) const {
    return line.Offset(line_index) + depth.Offset(depth_index);
  }

  // The part that starts at these indices.
  constexpr MatrixLayout From(uint32_t line_index, uint32_t depth_index) const {
    MatrixLayout part = *this;
    part.line.first += line_index;
    part.depth.first += depth_index;
    return part;
  }
};

constexpr MatrixLayout Transposed(const MatrixLayout& layout) { return {layout.depth, layout.line}; }

struct Factor {
  DType type;
  const uint8_t* data;
  MatrixLayout layout;
  const uint8_t* scales = nullptr;  // Of an MX product: an e8m0 for each kScaledGroup along the depth.
  MatrixLayout scale_layout;
};

inline constexpr uint32_t kStripColumns = 16;

// C = A * B + C0. C lies as in L0C: strips of 16 columns, each row after row. The columns that pad the last strip may
// be overwritten.
struct MatrixProduct {
  Hf32 hf32;
  uint32_t m;
  uint32_t n;
  uint32_t k;
  Factor a;
  Factor b;
  uint8_t* c;
  uint32_t strip_rows;
  bool accumulate;   // C0 is C. Otherwise each of its rows is the bias, or zero if that is null.
  const void* bias;  // `n` accumulators.
};

// False if no sum of this integer product can reach the limits of int32.
bool MayClamp(const MatrixProduct& product);

// Returns false, having written nothing, where only the scalar definition applies.
bool MultiplyMatrices(const MatrixProduct& product, const Rules& rules);

}  // namespace ascsim::num
