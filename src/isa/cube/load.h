// Loads that bring the Cube its operands.
#pragma once

#include <optional>

#include "isa/cube/fractal.h"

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
  bool from_columns = false;  // The source is column-major, and `src_row_stride` parts its columns.
  bool packs_rows = false;    // A row takes four elements, and not a block.
};

// For kLoadData2d, kLoadSparse, kLoadScales, kLoadBias and kInitConstValue: bursts, in bytes from start to start.
struct CubeCopyInstruction : Instruction {
  Operand dst;
  Operand src;
  uint64_t bytes;  // Of a burst in the source.
  Loop bursts;
  uint64_t value = 0;  // Of a fill.
};

// For kLoadDataTransposed. A square is as many fractals as make one: 1, 2 or 4.
struct TransposedLoadInstruction : Instruction {
  Operand dst;
  Operand src;
  Loop squares;
  int64_t dst_fractal_bytes;  // Between the fractals of a square.
  int64_t src_fractal_bytes = kFractalBytes;
  Loop outer = {1, 0, 0};  // Repeats all the squares.
};

// For kLoadData3d. The windows of a feature map form a matrix, with a row for each window and a column for each
// channel of each tap. Part of that matrix is loaded.
struct Im2colInstruction : Instruction {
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
  uint32_t boundary;            // Offsets into L1 wrap around here, unless it is 0.
  uint32_t dst_strip_rows = 0;  // Where the Cube works in strips, their height.
};

// Elements that a rearranging load moves together. Offsets count elements from the operands.
struct LoadedRun {
  std::optional<int64_t> src;  // Nothing for padding. The run is contiguous there.
  int64_t dst;
  int64_t dst_step;
  uint32_t count;
  uint32_t repeats = 1;  // Each is this much further on. If `dst_step` is not 1, `dst_jump` is.
  int64_t src_jump = 0;
  int64_t dst_jump = 0;
};

// Replace `runs` with those of the instruction.
void ListRuns(const TransposedLoadInstruction& load, std::vector<LoadedRun>& runs);
void ListRuns(const Im2colInstruction& load, std::vector<LoadedRun>& runs);

// The lanes of a load with these runs. Padding has no source.
void VisitRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, LaneVisitor& visitor);

// Their fast path.
void MoveRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, uint64_t pad_value);

struct NdToNz {
  using Operands = NdToNzInstruction;
  static constexpr Heading kHeading = {Opcode::kNdToNz, "DataCopy",
                                       "Copies row-major matrices into strips of one block (ND to NZ)"};
  static constexpr Shape kShape = {Section::kCopy};

  static void Decode(Plan& plan);
  static bool RunFast(const Plan& plan);
};

struct CubeCopying {
  using Operands = CubeCopyInstruction;
  static constexpr Shape kShape = {Section::kCube};
};

struct LoadData2d : CubeCopying {
  static constexpr Heading kHeading = {Opcode::kLoadData2d, "LoadData", "Copies fractals to L1, L0A or L0B"};

  static void Decode(Plan& plan);
};

struct LoadSparse : CubeCopying {
  static constexpr Heading kHeading = {Opcode::kLoadSparse, "LoadDataWithSparse",
                                       "Copies the indices of a sparse B to their buffer"};

  static void Decode(Plan& plan);
};

struct LoadScales : CubeCopying {
  static constexpr Heading kHeading = {Opcode::kLoadScales, "LoadData",
                                       "Copies the scales of an MX product to L0A_MX or L0B_MX"};

  static void Decode(Plan& plan);
};

struct LoadBias : CubeCopying {
  static constexpr Heading kHeading = {Opcode::kLoadBias, "DataCopy",
                                       "Copies from L1 to the bias table or the Fixpipe buffer"};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct InitConstValue : CubeCopying {
  static constexpr Heading kHeading = {Opcode::kInitConstValue, "InitConstValue", "Fills part of L1, L0A or L0B"};

  static void Decode(Plan& plan);
};

struct LoadDataTransposed {
  using Operands = TransposedLoadInstruction;
  static constexpr Heading kHeading = {Opcode::kLoadDataTransposed, "LoadDataWithTranspose",
                                       "Transposes squares of fractals from L1 into L0A or L0B"};
  static constexpr Shape kShape = {Section::kCube};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
  static constexpr auto Evaluate = EvaluateMove;
};

struct LoadData3d {
  using Operands = Im2colInstruction;
  static constexpr Heading kHeading = {Opcode::kLoadData3d, "LoadData",
                                       "Loads the windows of a feature map as a matrix (image to column)"};
  static constexpr Shape kShape = {Section::kCube};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

}  // namespace ascsim::isa
