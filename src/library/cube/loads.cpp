// The Cube's loads: from the vendor's parameters, in their many units, to instructions in bytes.
#include "ascsim/dtype.h"
#include "basic/cube.h"
#include "isa/cube/load.h"
#include "library/cube/refuse.h"
#include "library/cube/side_buffers.h"

namespace ascsim::facade {

using isa::kFractalBytes;

namespace {

int64_t FractalsInSquare(DType type) {
  const uint64_t side = std::max(isa::kFractalRows, isa::FractalWidth(type));
  return static_cast<int64_t>(ByteSize(type, side * side) / kFractalBytes);
}

// The vendor's code passes the older parameters on as one row of a grid.
void LoadFractalsAsGrid(const Operand& dst, const Operand& src, const AscendC::LoadData2DParams& params, Site site) {
  const bool from_gm = src.space == Space::kGm;
  AscendC::LoadData2DParamsV2 grid(0, params.startIndex, from_gm ? static_cast<uint8_t>(params.srcStride) : 1,
                                   params.repeatTimes, static_cast<int16_t>(params.srcStride), params.dstGap + 1,
                                   params.ifTranspose, 0);
  if (!params.ifTranspose || from_gm || dst.space != Space::kL0B) return LoadGrid(dst, src, grid, site);
  // That code's own loop forgets startIndex.
  grid.kStep = 1;
  for (grid.kStartPosition = 0; grid.kStartPosition < params.repeatTimes; ++grid.kStartPosition)
    LoadGrid(dst + int64_t{grid.kStartPosition} * grid.dstStride * kFractalBytes, src, grid, site);
}

isa::Im2colInstruction WindowsOf(const Operand& dst, const Operand& src, const WindowParams& params,
                                 const AscendC::LoadDataRepeatParam& repeat, Site site) {
  if (params.enSmallK) FailUnsupported("LoadData with enSmallK", site);
  const CubeRegisters& registers = ThisCubesRegisters();
  const CubeRegisters::FeatureMap& map = registers.maps[params.fMatrixCtrl ? 1 : 0];
  isa::Im2colInstruction load = {{Opcode::kLoadData3d, site},
                                 dst,
                                 src,
                                 {map.height, map.pads[2], map.pads[3], params.filterH + (params.filterSizeH ? 256 : 0),
                                  params.strideH, params.dilationFilterH},
                                 {map.width, map.pads[0], map.pads[1], params.filterW + (params.filterSizeW ? 256 : 0),
                                  params.strideW, params.dilationFilterW},
                                 params.channelSize,
                                 {params.mStartPt, params.mExtension},
                                 {params.kStartPt, params.kExtension},
                                 params.enTranspose,
                                 registers.pad_value & LowBits(BitWidth(src.type)),
                                 registers.boundary};
  const bool along_k = repeat.repeatMode != 0;
  isa::Im2colInstruction::Part& repeated = along_k ? load.columns : load.rows;
  repeated.repeats = repeat.repeatTime;
  repeated.repeat_stride = repeat.repeatStride * (along_k ? isa::FractalWidth(src.type) : isa::kFractalRows);
  if (load.boundary != 0) load.src.owner = 0;  // Wrapping around leaves the buffer on purpose.
  return load;
}

}  // namespace

CubeRegisters& ThisCubesRegisters() { return Core::Current().State<CubeRegisters>(); }

void LoadFractals(const Operand& dst, const Operand& src, const AscendC::LoadData2DParams& params, Site site) {
  if (CubeWorksInStrips()) return LoadFractalsAsGrid(dst, src, params, site);
  if (params.ifTranspose && src.space != Space::kGm) {
    if (BitWidth(src.type) != 16) {
      RefuseCall(Code::kBadArgument, site, "LoadData cannot transpose {}; use LoadDataWithTranspose",
                 KernelName(src.type));
    }
    return LoadSquares(
        dst, src, {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, 0, params.addrMode}, site);
  }
  const int64_t step = params.addrMode != 0 ? -int64_t{kFractalBytes} : kFractalBytes;
  Issue(isa::CubeCopyInstruction{
      {Opcode::kLoadData2d, site},
      dst,
      src + int64_t{params.startIndex} * kFractalBytes,
      kFractalBytes,
      {params.repeatTimes, (params.dstGap + int64_t{1}) * kFractalBytes, params.srcStride * step}});
}

void LoadGrid(const Operand& dst, const Operand& src, const AscendC::LoadData2DParamsV2& params, Site site) {
  if (src.space == Space::kGm && dst.space != Space::kL1)
    RefuseIfInStrips("LoadData from GM to L0", "copy to L1 first", site);
  const auto require = [&](bool holds, const char* text, uint32_t value) {
    if (!holds) RefuseCall(Code::kBadArgument, site, "LoadData of {}: {} {}", KernelName(src.type), text, value);
  };
  require(src.space == Space::kGm || std::max(params.mStep, params.kStep) <= UINT8_MAX, "mStep or kStep is above",
          UINT8_MAX);
  const int64_t src_stride = int64_t{params.srcStride} * kFractalBytes;
  const int64_t dst_stride = int64_t{params.dstStride} * kFractalBytes;
  const Operand first =
      src + (params.kStartPosition * std::abs(src_stride) + int64_t{params.mStartPosition} * kFractalBytes);
  if (!params.ifTranspose || src.space == Space::kGm) {
    return Issue(isa::CubeCopyInstruction{{Opcode::kLoadData2d, site},
                                          dst,
                                          first,
                                          uint64_t{params.mStep} * kFractalBytes,
                                          {params.kStep, dst_stride, src_stride}});
  }
  // The fractals of a square lie along m if they are wide, and along k if they are narrow.
  const auto in_square = static_cast<uint32_t>(FractalsInSquare(src.type));
  const bool is_narrow = isa::FractalWidth(src.type) < isa::kFractalRows;
  const auto [along_m, along_k] = is_narrow ? std::pair(1U, in_square) : std::pair(in_square, 1U);
  require(params.mStep % along_m == 0, "to transpose, mStep must be a multiple of", along_m);
  require(params.kStep % along_k == 0, "to transpose, kStep must be a multiple of", along_k);
  const int64_t stacked_bytes = int64_t{along_m} * kFractalBytes;
  Issue(isa::TransposedLoadInstruction{{Opcode::kLoadDataTransposed, site},
                                       dst,
                                       first,
                                       {params.kStep / along_k, stacked_bytes, along_k * src_stride},
                                       is_narrow ? dst_stride : kFractalBytes,
                                       is_narrow ? src_stride : kFractalBytes,
                                       {params.mStep / along_m, along_k * dst_stride, stacked_bytes}});
}

void LoadSquares(const Operand& dst, const Operand& src, const AscendC::LoadData2dTransposeParams& params, Site site) {
  const int64_t square = FractalsInSquare(src.type);
  const bool backwards = params.addrMode != 0 && !CubeWorksInStrips();
  LoadSteppedSquares(dst, src,
                     {params.startIndex * square, params.repeatTimes, params.srcStride * (backwards ? -square : square),
                      params.dstGap + 1, params.dstFracGap + 1, 1},
                     site);
}

void LoadSteppedSquares(const Operand& dst, const Operand& src, const SquareLoad& load, Site site) {
  if (dst.space == Space::kL0A) RefuseIfInStrips("LoadDataWithTranspose to L0A", "use LoadData with ifTranspose", site);
  Issue(isa::TransposedLoadInstruction{{Opcode::kLoadDataTransposed, site},
                                       dst,
                                       src + load.first * kFractalBytes,
                                       {load.repeats, load.dst_step * kFractalBytes, load.src_step * kFractalBytes},
                                       load.dst_fractal_step * kFractalBytes,
                                       load.src_fractal_step * kFractalBytes});
}

void LoadScales(const Operand& factor, const Operand& src, const ScaleLoad& load, Site site) {
  if (factor.space != Space::kL0A && factor.space != Space::kL0B)
    RefuseCall(Code::kBadArgument, site, "LoadData with scales loads into L0A or L0B only");
  constexpr int64_t kUnit = kBlockBytes;
  Issue(isa::CubeCopyInstruction{{Opcode::kLoadScales, site},
                                 ScalesOf(factor),
                                 src + (int64_t{load.first_line} * load.src_stride + load.first_depth) * kUnit,
                                 uint64_t{load.depth} * kBlockBytes,
                                 {load.lines, load.dst_stride * kUnit, load.src_stride * kUnit}});
}

void LoadSparse(const Operand& dst, const Operand& src, const Operand& indices, const AscendC::LoadData2DParams& params,
                Site site) {
  RefuseIfInStrips("LoadDataWithSparse", "multiply the dense matrix", site);
  if (dst.space != Space::kL0B || dst.type != DType::kInt8) {
    RefuseCall(Code::kBadArgument, site, "LoadDataWithSparse loads int8_t into L0B only");
  }
  constexpr int64_t kIndexBytes = kFractalBytes / kValuesPerIndexByte;
  LoadFractals(dst, src, {params.startIndex, params.repeatTimes, 1, 0, 0, false, 0}, site);
  Issue(isa::CubeCopyInstruction{{Opcode::kLoadSparse, site},
                                 IndicesOf(dst),
                                 indices + params.startIndex * kIndexBytes,
                                 kIndexBytes,
                                 {params.repeatTimes, kIndexBytes, kIndexBytes}});
}

void LoadWindows(const Operand& dst, const Operand& src, const WindowParams& params, Site site) {
  CubeRegisters& registers = ThisCubesRegisters();
  if (!CubeWorksInStrips()) return Issue(WindowsOf(dst, src, params, registers.repeat, site));
  const uint16_t height = params.enTranspose ? params.kExtension : params.mExtension;
  registers.strided_repeats[0] = {registers.repeat, static_cast<uint16_t>(DivideUp(height, isa::kFractalRows))};
  LoadStridedWindows(dst, src, params, site);
}

void LoadStridedWindows(const Operand& dst, const Operand& src, const WindowParams& params, Site site) {
  if (!CubeWorksInStrips()) return LoadWindows(dst, src, params, site);
  const CubeRegisters::StridedRepeat& strided = ThisCubesRegisters().strided_repeats[params.fMatrixCtrl ? 1 : 0];
  if (strided.dst_stride == 0 && params.kExtension != 0 && params.mExtension != 0 && ThisCore().kind == CoreKind::kCube)
    RefuseCall(Code::kBadArgument, site,
               "LoadData: the destination's stride is 0; give it to SetLoadDataRepeatWithStride first");
  isa::Im2colInstruction load =
      WindowsOf(dst + int64_t{strided.dst_first} * kFractalBytes, src, params, strided.repeat, site);
  load.dst_strip_rows = std::max<uint32_t>(strided.dst_stride, 1) * isa::kFractalRows;
  Issue(load);
}

void LoadWindows(const Operand& dst, const Operand& src, const AscendC::LoadData3DParamsV2Pro& params, Site site) {
  const auto extent = [&](int index) { return static_cast<uint16_t>(params.extConfig >> 16 * index); };
  const auto filter = [&](int index) { return static_cast<uint8_t>(params.filterConfig >> 8 * index); };
  // clang-format off
  LoadStridedWindows(dst, src,
              WindowParams{{}, 0, 0, params.channelSize, extent(0), extent(1), extent(2), extent(3), filter(0),
                           filter(1), filter(2), filter(3), filter(4), filter(5), params.enTranspose, params.enSmallK,
                           params.filterSizeW, params.filterSizeH, params.fMatrixCtrl},
              site);
  // clang-format on
}

void SetLoadBoundary(uint32_t bytes, Site site) {
  RefuseIfInStrips("SetLoadDataBoundary", "split the load where L1 would wrap around", site);
  ThisCubesRegisters().boundary = bytes;
}

void FillFractals(const Operand& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value, Site site) {
  if (dst.space != Space::kL1) RefuseIfInStrips("Fill of L0A or L0B", "fill L1, and load that", site);
  const int64_t unit = dst.space == Space::kL1 ? kBlockBytes : kFractalBytes;
  Issue(isa::CubeCopyInstruction{{Opcode::kInitConstValue, site},
                                 dst,
                                 {},
                                 static_cast<uint64_t>(blocks * unit),
                                 {repeats, (blocks + gap) * unit, 0},
                                 value});
}

}  // namespace ascsim::facade
