// Fixpipe: accumulators leave L0C, with a change of type and of layout.
#pragma once

#include "isa/cube/fractal.h"

namespace ascsim::isa {

// The sources of a lane are the accumulator and, with `per_column`, its column's quantisation word.
struct FixpipeInstruction : Instruction {
  Operand dst;
  Operand src;
  num::MatrixLayout dst_layout;
  uint32_t src_strip_rows = 0;
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t matrices = 1;
  int64_t dst_matrix_bytes = 0;
  int64_t src_matrix_bytes = 0;
  bool relu = false;
  bool per_column = false;
  uint64_t word = 0;
  Operand words;
  Pipe pipe = Pipe::kFixpipe;
  uint32_t zero_columns = 0;  // Follow each row of a row-major result.
  uint32_t src_row_step = 1;
  bool always_scales = false;
  Rounding rounding = Rounding::kNearestEven;

  num::Narrowing narrowing() const { return {src.type, dst.type, relu, always_scales, rounding}; }
  num::MatrixLayout src_layout() const {
    return {{int64_t{num::kStripColumns} * src_row_step}, Strips(num::kStripColumns, src_strip_rows).depth};
  }
};

struct Fixpipe {
  using Operands = FixpipeInstruction;
  static constexpr Heading kHeading = {
      Opcode::kFixpipe, "Fixpipe", "Copies accumulators out of L0C, with ReLU, quantisation and a change of layout"};
  static constexpr Shape kShape = {Section::kCube};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

}  // namespace ascsim::isa
