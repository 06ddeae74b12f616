// The Cube's unit of data, and the layouts made of it.
#pragma once

#include "base/align.h"
#include "isa/definition.h"
#include "numerics/matrix.h"

namespace ascsim::isa {

// A fractal is 16 rows of one block. In L0C a row is 16 accumulators instead.
inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;
inline constexpr uint32_t kAccumulatorRowBytes = num::kStripColumns * 4;

// The vendor's C0: the elements in a row of a fractal.
constexpr uint32_t FractalWidth(DType type) { return 8 * kBlockBytes / BitWidth(type); }

constexpr uint32_t WholeFractalRows(uint64_t rows) { return RoundUp(rows, kFractalRows); }

// Row after row.
constexpr num::MatrixLayout RowMajor(int64_t pitch) { return {{pitch}, {1}}; }

// Strips of `width` columns, each of `rows` rows: the vendor's NZ.
constexpr num::MatrixLayout Strips(uint32_t width, int64_t rows) { return {{width}, {1, width, rows * width}}; }

// Fractals in row-major order, each row-major inside: the vendor's ZZ.
constexpr num::MatrixLayout FractalRowMajor(uint32_t width, int64_t columns) {
  return {{width, kFractalRows, kFractalRows * columns}, {1, width, int64_t{kFractalRows} * width}};
}

// The scales of an MX product have fractals of 16 lines by 2, which stand for 64 values along k.
inline constexpr uint32_t kScaleFractalDepth = 2 * num::kScaledGroup;
constexpr num::MatrixLayout ScaleFractals(int64_t k) {
  return FractalRowMajor(2, 2 * static_cast<int64_t>(DivideUp(k, kScaleFractalDepth)));
}

using num::Transposed;

// Adds the bytes of a matrix to the footprint, and none of its padding. `extra` repeats it.
void AddMatrix(Plan& plan, AccessKind kind, const Operand& operand, uint32_t element_bits,
               const num::MatrixLayout& layout, uint32_t lines, uint32_t depth, Axis extra = {1, 0});

// Reports an operand in local memory that is not on a boundary larger than a block.
void DemandBoundary(Plan& plan, const Operand& operand, std::string_view role, uint32_t bytes);

// Whether a bias of this type becomes float on its way to the bias table.
bool IsWidenedBias(const Soc& soc, DType type);

inline uint8_t* DataOf(const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); }

}  // namespace ascsim::isa
