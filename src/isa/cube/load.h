// Loads that bring the Cube its operands.
#pragma once

#include <optional>

#include "isa/cube/fractal.h"
#include "isa/definition.h"

namespace ascsim::isa {

// For kNdToNz. Strides count elements in the source and blocks in the destination, unless they say otherwise.
struct NdToNzInstruction : Instruction {
  Operand dst;
  Operand src;
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  int64_t src_matrix_stride;
  int64_t src_row_stride;
  int64_t dst_strip_stride;
  int64_t dst_row_stride;
  int64_t dst_matrix_elements;
};

// For kLoadData2d, kLoadSparse, kLoadBias and kInitConstValue: bursts, in bytes from start to start.
struct CubeCopyInstruction : Instruction {
  Operand dst;
  Operand src;
  uint64_t bytes;  // Of a burst in the source.
  Loop bursts;
  uint64_t value = 0;  // Of a fill.
};

// For kLoadDataTransposed. A square is as many fractals as make one: 1, 2 or 4.
struct TransposeInstruction : Instruction {
  Operand dst;
  Operand src;
  Loop squares;
  int64_t dst_fractal_bytes;  // Between the fractals of a square.
};

// For kLoadData3d. The windows of a feature map form a matrix, with a row for each window and a column for each
// channel of each tap. Part of that matrix is loaded.
struct WindowInstruction : Instruction {
  struct Side {
    int64_t size;
    int64_t pad_before;
    int64_t pad_after;
    int64_t filter;
    int64_t stride;
    int64_t dilation;

    int64_t Windows() const;
  };

  // `repeats` times, `count` rows or columns.
  struct Part {
    uint32_t start;
    uint32_t count;
    uint32_t repeats = 1;
    uint32_t repeat_stride = 0;
  };

  Operand dst;
  Operand src;
  Side height;
  Side width;
  uint32_t channels;
  Part rows;
  Part columns;
  bool transpose;
  uint64_t pad_value;
  uint32_t boundary;  // Offsets into L1 wrap around here, unless it is 0.
};

// Elements that a rearranging load moves together. Offsets count elements from the operands.
struct LoadedRun {
  std::optional<int64_t> src;  // Nothing for padding. The run is contiguous there.
  int64_t dst;
  int64_t dst_step;
  uint32_t count;
};

// Replace `runs` with those of the instruction.
void ListRuns(const TransposeInstruction& load, std::vector<LoadedRun>& runs);
void ListRuns(const WindowInstruction& load, std::vector<LoadedRun>& runs);

// The lanes of a load with these runs. Padding has no source.
void VisitRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, LaneVisitor& visitor);

}  // namespace ascsim::isa
