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
};

struct Factor {
  const uint8_t* data;
  MatrixLayout layout;
};

inline constexpr uint32_t kStripColumns = 16;

// C = A * B + C0. C lies as in L0C: strips of 16 columns, each row after row. The columns that pad the last strip may
// be overwritten. Narrow floats come as doubles, with their scales applied.
struct MatrixProduct {
  DType type;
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

// Returns false, having written nothing, where only the scalar definition applies.
bool MultiplyMatrices(const MatrixProduct& product, const Rules& rules);

}  // namespace ascsim::num
