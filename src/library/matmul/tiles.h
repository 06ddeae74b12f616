// The two steps of a Matmul object: a tile of the product into L0C, and out of it.
#pragma once

#include "isa/cube/product.h"
#include "lib/matmul/engine.h"

namespace ascsim::facade {

struct MatmulTile {
  uint32_t row;
  uint32_t column;
  uint32_t k;
  uint32_t rows;
  uint32_t columns;
  uint32_t depth;
};

// One product's matrices, as they lie in memory.
struct MatmulMatrices {
  isa::MatrixOperand a;
  isa::MatrixOperand b;
  Operand bias;
  isa::MatrixOperand a_scales;
  isa::MatrixOperand b_scales;
};

// `a_pitch` and `b_pitch`, unless 0, replace the row lengths of the original shape.
MatmulMatrices MatricesOf(const MatmulState& state, Site site, int64_t a_pitch = 0, int64_t b_pitch = 0);

// The layout of C, were it `rows` by `columns`.
num::MatrixLayout ResultLayout(const MatmulState& state, int64_t rows, int64_t columns);

// The part of L0C that the kernel has not reserved.
Operand MatmulAccumulators(const MatmulState& state, uint32_t& bytes, Site site);

void ComputeTile(const MatmulState& state, const MatmulMatrices& matrices, const MatmulTile& tile,
                 const Operand& accumulators, bool accumulate, Site site);

// `layout` is that of all of C, unless the output is sequential.
void StoreTile(const MatmulState& state, const MatmulTile& tile, const Operand& accumulators,
               const MatmulOutput& output, num::MatrixLayout layout, Site site);

// A place in L1 that belongs to this object, for one of its inputs.
Operand PrivateL1(const MatmulState& state, MatmulInput input, uint32_t bytes, Site site);

// Any other value of a tiling's dbL0 fields means one buffer.
constexpr int64_t BuffersOf(int32_t double_buffering) { return double_buffering == 2 ? 2 : 1; }

inline bool HasScales(const MatmulTraits& traits) {
  return traits.a_scales.type != DType::kOpaque || traits.b_scales.type != DType::kOpaque;
}

// Both are false on a chip that cannot do so. A tile that is cut goes to two vector cores, half to each.
bool IsColumnMajor(const MatmulSide& side);
bool CutsTiles(const MatmulState& state);

inline bool OnVectorCore() { return ThisCore().kind == CoreKind::kVector; }

inline void Barrier(Pipe pipe, Site site) { IssueControl(Opcode::kPipeBarrier, site, 0, 0, pipe); }

}  // namespace ascsim::facade
