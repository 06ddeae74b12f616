// What the Cube's calls ask of the runtime, on any chip.
#pragma once

#include "basic/cube_params.h"
#include "basic/data_copy.h"

namespace ascsim::facade {

// ND or DN to NZ. Strides count elements, except those of strips and rows in the destination, which count blocks.
struct NzCopy {
  uint32_t matrices = 0;
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint64_t src_matrix_stride = 0;
  uint64_t src_stride = 0;
  uint32_t dst_strip_stride = 0;
  uint32_t dst_row_stride = 0;
  uint32_t dst_matrix_stride = 0;
  bool packs_rows = false;
  bool from_columns = false;
};

template <typename Params>
NzCopy NzCopyOf(const Params& p, bool packs_rows = false) {
  return {p.ndNum,     p.nValue,        p.dValue,       p.srcNdMatrixStride,
          p.srcDValue, p.dstNzC0Stride, p.dstNzNStride, p.dstNzMatrixStride,
          packs_rows};
}

// The bursts of a DataCopyPad out of UB.
struct UbBursts {
  uint32_t count;
  uint32_t bytes;
  int64_t gap_in_blocks;
  int64_t dst_gap;
};

// A transposing load. Everything counts fractals, and steps go from start to start.
struct SquareLoad {
  int64_t first;
  uint32_t repeats;
  int64_t src_step;
  int64_t dst_step;
  int64_t dst_fractal_step;
  int64_t src_fractal_step;
};

// Part of a matrix of scales. Everything counts their fractals, which are blocks.
struct ScaleLoad {
  uint32_t first_line;
  uint32_t first_depth;
  uint32_t lines;
  uint32_t depth;
  uint32_t src_stride;
  uint32_t dst_stride;
};

// A Fixpipe. Strides count elements in the destination, and rows of 16 accumulators in L0C.
struct AccumulatorCopy {
  enum Halves : uint8_t { kWhole, kByRows, kByColumns };

  uint32_t columns = 0;
  uint32_t rows = 0;
  uint32_t src_strip_rows = 0;
  uint64_t dst_stride = 0;
  AscendC::CO2Layout layout = AscendC::CO2Layout::ROW_MAJOR;
  QuantMode_t mode = NoQuant;
  bool relu = false;
  uint8_t unit_flag = 0;
  bool splits_channels = false;
  uint8_t halves = kWhole;  // These two are for UB. Each vector core gets one half, or one core gets the whole.
  uint8_t vector_core = 0;
  // A plain instruction takes the rest from registers.
  uint64_t word = 0;
  uint32_t matrices = 1;
  uint32_t src_matrix_rows = 0;
  uint64_t dst_matrix_stride = 0;
  uint32_t src_row_step = 1;
};

// What the Cube's setters hold for later calls.
struct CubeRegisters {
  struct FeatureMap {
    uint16_t height = 0;
    uint16_t width = 0;
    uint8_t pads[4] = {};
  };

  // The last two count fractals of the destination.
  struct StridedRepeat {
    AscendC::LoadDataRepeatParam repeat;
    uint16_t dst_stride = 0;
    uint16_t dst_first = 0;
  };

  struct CopyLoop {
    uint64_t count = 1;
    uint64_t src_stride = 0;
    uint64_t dst_stride = 0;
  };

  FeatureMap maps[2];
  uint64_t pad_value = 0;
  uint32_t boundary = 0;
  AscendC::LoadDataRepeatParam repeat;
  StridedRepeat strided_repeats[2];
  uint16_t matrices = 0;
  uint16_t src_matrix_stride = 0;
  uint32_t dst_matrix_stride = 0;
  uint16_t src_row_step = 0;
  uint64_t word = 0;
  Operand words;
  // These are for copies from GM to L1.
  uint64_t nz_config = 0;
  int32_t gm_fractal_stride = 0;
  uint32_t copy_pad_value = 0;
  CopyLoop copy_loops[2];
};
CubeRegisters& ThisCubesRegisters();

// The storage of an array that is declared in one of the Cube's memories. A line gets the same block each time it runs.
void* AllocateStatic(Space space, size_t bytes, Site site);

void CopyNdToNz(const Operand& dst, const Operand& src, const NzCopy& copy, Site site);
void CopyBurstsToNz(const Operand& dst, const Operand& src, const UbBursts& bursts, const NzCopy& copy, Site site);
// Lengths, and gaps in the table, count `unit` bytes.
void CopyUnitsToTable(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params, uint32_t unit,
                      Site site);
void CopyToVectorCore(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params,
                      uint32_t vector_core, Site site);

void LoadFractals(const Operand& dst, const Operand& src, const AscendC::LoadData2DParams& params, Site site);
void LoadGrid(const Operand& dst, const Operand& src, const AscendC::LoadData2DParamsV2& params, Site site);
void LoadSquares(const Operand& dst, const Operand& src, const AscendC::LoadData2dTransposeParams& params, Site site);
void LoadSteppedSquares(const Operand& dst, const Operand& src, const SquareLoad& load, Site site);
// `factor` is the place in L0A or L0B of the matrix that they scale.
void LoadScales(const Operand& factor, const Operand& src, const ScaleLoad& load, Site site);
void LoadSparse(const Operand& dst, const Operand& src, const Operand& indices, const AscendC::LoadData2DParams& params,
                Site site);
// These three take the map's size and its padding from the registers. The last two also take the strips' height.
void LoadWindows(const Operand& dst, const Operand& src, const WindowParams& params, Site site);
void LoadWindows(const Operand& dst, const Operand& src, const AscendC::LoadData3DParamsV2Pro& params, Site site);
void LoadStridedWindows(const Operand& dst, const Operand& src, const WindowParams& params, Site site);
void SetLoadBoundary(uint32_t bytes, Site site);
void FillFractals(const Operand& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value, Site site);

enum class Product : uint8_t { kPlain, kSparse, kScaled };

// `bias` and `words` may be null.
void MultiplyFractals(const Operand& c, const Operand& a, const Operand& b, const Operand* bias,
                      const AscendC::MmadParams& params, Product kind, Site site);
void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words, const AccumulatorCopy& copy,
                      Site site);
void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words,
                      const AscendC::FixpipeParamsV220& params, AscendC::CO2Layout layout, Site site);
void CopyAccumulators(const Operand& dst, const Operand& src, const AscendC::DataCopyCO12DstParams& params, Site site);
void CopyAccumulators(const Operand& dst, const Operand& src, const Operand* words, const StripParams& params,
                      Site site);
void CopyAccumulatorsByRegisters(const Operand& dst, const Operand& src, AccumulatorCopy copy, Site site);
void ClearUnitFlags();

// The type that a tensor of `T` has in an MX product, if `T` asks for one by itself.
template <typename T>
inline constexpr DType kScaledTypeOf = IsFloat(kDTypeOf<T>) && BitWidth(kDTypeOf<T>) < 8 ? kDTypeOf<T> : DType::kOpaque;

template <typename T>
Operand FactorOf(const AscendC::LocalTensor<T>& factor) {
  constexpr DType kScaled = kScaledTypeOf<AscendC::PrimT<T>>;
  return kScaled == DType::kOpaque ? factor.operand() : factor.operand().As(kScaled);
}

template <typename T>
inline constexpr Product kProductOf =
    kScaledTypeOf<AscendC::PrimT<T>> == DType::kOpaque ? Product::kPlain : Product::kScaled;

}  // namespace ascsim::facade
