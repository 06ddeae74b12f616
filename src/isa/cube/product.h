// Matrix products into L0C: Mmad on the contents of L0A and L0B, and a Matmul object's on its own operands.
#pragma once

#include "isa/cube/fractal.h"

namespace ascsim::isa {

struct MatrixOperand {
  Operand memory;
  num::MatrixLayout layout;
};

// For kMmad, kMatmul and kMatmulFetch. The sources of a lane are the initial value, unless that is zero; then `k`
// values of A; then as many of B. A sparse product has half as many of B, and then an index for each.
// An MX product has the scales of A and then those of B at the end.
struct ProductInstruction : Instruction {
  enum class Start : uint8_t { kZero, kBias, kAccumulator };

  Operand c;
  MatrixOperand a;
  MatrixOperand b;
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  Start start = Start::kZero;
  Operand bias;
  bool sparse = false;    // B holds two of every four values along k.
  MatrixOperand indices;  // Two bits for each of those.
  num::Hf32 hf32 = num::Hf32::kOff;
  Pipe pipe = Pipe::kMatrix;
  const Behaviour* reordering = nullptr;  // Set if the device starts its sums at another k.
  bool has_scales = false;
  MatrixOperand a_scales;
  MatrixOperand b_scales;

  uint32_t scale_depth() const { return has_scales ? DivideUp(k, num::kScaledGroup) : 0; }
  uint32_t b_depth() const { return sparse ? DivideUp(k, 4) * 2 : k; }
  num::MatrixLayout c_layout() const { return Strips(num::kStripColumns, WholeFractalRows(m)); }
};

struct Multiplying {
  using Operands = ProductInstruction;
  static constexpr Shape kShape = {Section::kCube, Form::kProduct};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct Mmad : Multiplying {
  static constexpr Heading kHeading = {Opcode::kMmad, "Mmad", "Multiplies the matrices in L0A and L0B into L0C"};

  static void Decode(Plan& plan);
};

struct MatmulTile : Multiplying {
  static constexpr Heading kHeading = {Opcode::kMatmul, "Matmul",
                                       "Computes one tile of a Matmul object's product into L0C"};
};

struct MatmulFetch {
  using Operands = ProductInstruction;
  static constexpr Heading kHeading = {Opcode::kMatmulFetch, "Matmul",
                                       "Reads a cube core's factors ahead of its earlier products' results"};
  static constexpr Shape kShape = {Section::kCube};

  static void Decode(Plan& plan);
};

}  // namespace ascsim::isa
