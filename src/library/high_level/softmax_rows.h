// The rows that a call of the SoftMax family works on, and how their tensors are laid out.
#pragma once

#include "high_level/softmax.h"
#include "library/high_level/rows.h"

namespace ascsim::library {

// The device has several routines for the sum of a row. Each ends in a tree over the lanes that are left.
enum class RowSumOrder : uint8_t {
  kUsual,      // As kFolded, but a row of 512 or more starts from the block sums of its first 512 elements.
  kFolded,     // The repeats are added lane by lane.
  kByBlocks,   // The block sums of the repeats are added. A last, partial repeat joins at the very end.
  kFlashBlock  // As kUsual, but a row of 1024 is two trees of 512, down to their last 8 sums.
};

// One repeat for each row of at least 512: the block sums of those 512, plus the later repeats.
Value FoldLongRows(const Value& x);

class SoftMaxRows {
 public:
  SoftMaxRows(Call& call, const SoftMaxSource& source);

  bool in_basic_blocks() const { return in_basic_blocks_; }
  uint32_t rows() const { return rows_; }
  uint32_t live_columns() const { return live_columns_; }

  // Matrices come as float, and go back with CAST_ROUND. Padding is computed with the rest, but is not reduced.
  Value Load(const TensorArgument& tensor) const;
  void Save(const TensorArgument& tensor, const Value& x) const;

  // A statistic is a float for each row. Saving a missing tensor does nothing.
  Value LoadStatistic(const TensorArgument& tensor) const;
  void SaveStatistic(const TensorArgument& tensor, const Value& statistic) const;

  Value Max(const Value& x) const;
  Value Sum(const Value& x, RowSumOrder order) const;

 private:
  bool is_nz_;
  bool has_dense_statistics_;
  bool in_basic_blocks_;
  uint32_t stored_rows_;
  uint32_t rows_;
  uint32_t columns_;
  uint32_t live_columns_;
};

}  // namespace ascsim::library
