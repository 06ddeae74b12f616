// Products of plain float matrices, which measure the Cube's sums. No bit of a kernel's result comes from here.
#pragma once

#include <cstdint>
#include <vector>

#include "numerics/matrix.h"

namespace ascsim::num {

// A is rows of `k`, and their number is a multiple of kPanelRows. B and the results are strips of kStripColumns, each
// row after row.
struct PanelShape {
  static constexpr uint32_t kPanelRows = 4;

  size_t ASize() const { return size_t{rows} * k; }
  size_t BSize() const { return size_t{strips} * k * kStripColumns; }
  size_t CSize() const { return size_t{strips} * rows * kStripColumns; }

  size_t InA(size_t row, size_t depth) const { return row * k + depth; }
  size_t InB(size_t depth, size_t column) const { return InStrips(k, depth, column); }
  size_t InC(size_t row, size_t column) const { return InStrips(rows, row, column); }
  static size_t InStrips(size_t height, size_t row, size_t column) {
    return (column / kStripColumns * height + row) * kStripColumns + column % kStripColumns;
  }

  uint32_t rows;
  uint32_t strips;
  uint32_t k;
};

// c += a * b
void AddPanelProduct(PanelShape shape, const float* a, const float* b, float* c);

// Follows the sums of a * b + initial, a block at a time. The peak of a block is the largest magnitude among its
// products and the sums before and after it. `peaks` gets the sum of the blocks' peaks, and `highest` the largest.
void MeasurePanelSums(PanelShape shape, uint32_t block, const float* a, const float* b, const float* initial,
                      float* peaks, float* highest);

// What the roundings of a product's accumulators lose, as in ascsim/precision.h.
struct SumLosses {
  uint64_t rounded = 0;
  uint64_t absorbed = 0;
  uint64_t cancelled = 0;
  int most_cancelled_bits = 0;
  double worst_ulps = 0;
  double total_relative_error = 0;
  bool is_ordinary =
      true;  // No sum overflowed or was flushed, and none was NaN or infinite. Otherwise the rest is void.
};

// Each block's sum is rounded to nearest even. `sums` comes with the initial values, and gets each result's total
// error.
SumLosses MeasurePanelLosses(PanelShape shape, uint32_t block, const float* a, const float* b, double* sums);

}  // namespace ascsim::num
