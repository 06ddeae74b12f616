// Products of plain float matrices, for working out how far a device's product may lie from the model's.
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

}  // namespace ascsim::num
