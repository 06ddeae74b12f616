// How the device cuts the rows of a call of the SoftMax family into passes, and what follows from that: the scratch
// that it needs, the bytes that it writes past its statistics, and the calls that the vendor's code gets wrong.
#pragma once

#include "high_level/softmax.h"
#include "library/high_level/call.h"

namespace ascsim::library {

// Which of the vendor's routines runs.
struct SoftMaxRoutine {
  CallId id;
  DType statistic = DType::kFloat32;
  bool is_update = false;
  bool sums_only = false;  // For SoftmaxGrad.
  bool has_statistics = true;
};

struct SoftMaxLayout {
  DType type;
  uint32_t rows;
  uint32_t columns;
  uint32_t live_columns;
  bool is_nz;
  bool is_constant;  // SoftmaxConfig gives the shape.
  bool has_dense_statistics;
  bool in_basic_blocks;
};

class DevicePasses {
 public:
  // `tiled_rows` is the tiling's pass, or 0 if the device makes a tiling of its own.
  DevicePasses(Call& call, const SoftMaxRoutine& routine, const SoftMaxLayout& layout, uint32_t tiled_rows);

  // After all results are stored, since one statistic may run into the next.
  void WritePast(std::initializer_list<TensorArgument> statistics) const;

  uint32_t last_rows() const { return tail() != 0 ? tail() : pass_; }

 private:
  bool is_half() const { return layout_.type == DType::kFloat16; }
  bool is_flash_update() const { return routine_.id == CallId::kSoftmaxFlash && routine_.is_update; }
  uint32_t tail() const { return layout_.rows % pass_; }

  uint32_t RowsThatFit() const;
  uint64_t ScratchFloats() const;
  void CheckBasicBlocks() const;
  void CheckRows() const;
  void CheckDenseStatistics() const;

  Call& call_;
  SoftMaxRoutine routine_;
  SoftMaxLayout layout_;
  uint32_t pass_;
};

}  // namespace ascsim::library
