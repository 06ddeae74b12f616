// The rows that a call of the SoftMax family works on, and how their tensors are laid out.
#pragma once

#include "high_level/softmax.h"
#include "library/high_level/device_passes.h"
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

// The SoftMaxShapeInfo of the call, or else the shape of its source.
AscendC::SoftMaxShapeInfo GivenShape(const SoftMaxSource& source);

// The first step of SoftmaxFlashV3, in place. Returns the mean of each row.
Value ShiftEighthsToMean(const Value& x, const AscendC::SoftMaxParams& params);

class SoftMaxRows {
 public:
  SoftMaxRows(Call& call, const SoftMaxSource& source, const SoftMaxRoutine& routine);

  bool in_basic_blocks() const { return layout_.in_basic_blocks; }
  bool has_dense_statistics() const { return layout_.has_dense_statistics; }
  uint32_t rows() const { return layout_.rows; }
  uint32_t live_columns() const { return layout_.live_columns; }
  const DevicePasses& passes() const { return passes_; }

  // Matrices come as float, and go back with CAST_ROUND. Padding is computed with the rest, but is not reduced.
  Value Load(const TensorArgument& tensor) const;
  void Save(const TensorArgument& tensor, const Value& x) const;

  // In NZ the device skips the padding of the last strip, which so keeps the elements of `kept`.
  Value WithNzPadding(const Value& x, const TensorArgument& kept) const;

  // A statistic is a float for each row. Saving a missing tensor does nothing.
  Value LoadStatistic(const TensorArgument& tensor) const;
  void SaveStatistic(const TensorArgument& tensor, const Value& statistic) const;

  Value Max(const Value& x) const;
  Value Sum(const Value& x, RowSumOrder order) const;

 private:
  uint32_t stored_rows_;
  SoftMaxLayout layout_;
  DevicePasses passes_;
};

}  // namespace ascsim::library
