// The Cube's loads: from the vendor's parameters, in their many units, to instructions in bytes.
#include "ascsim/dtype.h"
#include "basic/cube.h"
#include "isa/cube/load.h"
#include "library/cube/refuse.h"
#include "library/cube/sparse.h"

namespace ascsim::facade {

using isa::kFractalBytes;

CubeRegisters& ThisCubesRegisters() { return Core::Current().State<CubeRegisters>(); }

void CopyNdToNz(const Operand& dst, const Operand& src, const AscendC::Nd2NzParams& params, Site site) {
  // From UB, the device rearranges with the vector unit, and then copies.
  if (src.space == Space::kUb) Synchronize({Pipe::kVector, Pipe::kMte3}, site);
  Issue(isa::NdToNzInstruction{{Opcode::kNdToNz, site},
                               dst,
                               src,
                               params.ndNum,
                               params.nValue,
                               params.dValue,
                               params.srcNdMatrixStride,
                               params.srcDValue,
                               params.dstNzC0Stride,
                               params.dstNzNStride,
                               params.dstNzMatrixStride});
}

// The device copies the bursts to GM, and `params` describe the matrix as it lies there. Here it is read where it was.
void CopyBurstsToNz(const Operand& dst, const Operand& src, const AscendC::DataCopyExtParams& bursts,
                    const AscendC::Nd2NzParams& params, Site site) {
  if (dst.space != Space::kL1 || src.space != Space::kUb || params.ndNum != 1) {
    RefuseCall(Code::kBadArgument, site, "DataCopyPad with Nd2NzParams copies one matrix from UB to L1");
  }
  const uint64_t size = ByteSize(src.type, 1);
  const uint64_t ub_pitch = RoundUp(bursts.blockLen, kBlockBytes) + uint64_t{bursts.srcStride} * kBlockBytes;
  const bool is_one_run = bursts.blockCount == 1 || (bursts.dstStride == 0 && ub_pitch == bursts.blockLen);
  const uint64_t extent = ((params.nValue - uint64_t{1}) * params.srcDValue + params.dValue) * size;
  AscendC::Nd2NzParams in_ub = params;
  if (!is_one_run || extent > uint64_t{bursts.blockCount} * bursts.blockLen) {
    const bool rows_are_bursts = params.nValue <= bursts.blockCount && params.dValue * size <= bursts.blockLen &&
                                 params.srcDValue * size == uint64_t{bursts.blockLen} + bursts.dstStride &&
                                 ub_pitch / size <= UINT16_MAX;
    if (!rows_are_bursts) FailUnsupported("DataCopyPad to L1 of a matrix whose rows are not its blocks", site);
    in_ub.srcDValue = ub_pitch / size;
  }
  CopyNdToNz(dst, src, in_ub, site);
}

void CopyToTable(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params, Site site) {
  const int64_t unit = TableUnit(dst.space);
  const int64_t bytes = params.blockLen * unit;
  const int64_t written = dst.type == src.type ? bytes : 2 * bytes;
  Issue(isa::CubeCopyInstruction{
      {Opcode::kLoadBias, site},
      dst,
      src,
      static_cast<uint64_t>(bytes),
      {params.blockCount, written + params.dstStride * unit, bytes + int64_t{params.srcStride} * kBlockBytes}});
}

void LoadFractals(const Operand& dst, const Operand& src, const AscendC::LoadData2DParams& params, Site site) {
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

void LoadSquares(const Operand& dst, const Operand& src, const AscendC::LoadData2dTransposeParams& params, Site site) {
  const uint64_t side = std::max(isa::kFractalRows, isa::FractalWidth(src.type));
  const auto square = static_cast<int64_t>(ByteSize(src.type, side * side));
  Issue(isa::TransposedLoadInstruction{{Opcode::kLoadDataTransposed, site},
                                       dst,
                                       src + params.startIndex * square,
                                       {params.repeatTimes, (params.dstGap + int64_t{1}) * kFractalBytes,
                                        params.srcStride * (params.addrMode != 0 ? -square : square)},
                                       (params.dstFracGap + int64_t{1}) * kFractalBytes});
}

void LoadSparse(const Operand& dst, const Operand& src, const Operand& indices, const AscendC::LoadData2DParams& params,
                Site site) {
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
  const bool along_k = registers.repeat.repeatMode != 0;
  isa::Im2colInstruction::Part& repeated = along_k ? load.columns : load.rows;
  repeated.repeats = registers.repeat.repeatTime;
  repeated.repeat_stride = registers.repeat.repeatStride * (along_k ? isa::FractalWidth(src.type) : isa::kFractalRows);
  if (load.boundary != 0) load.src.owner = 0;  // Wrapping around leaves the buffer on purpose.
  Issue(load);
}

void LoadWindows(const Operand& dst, const Operand& src, const AscendC::LoadData3DParamsV2Pro& params, Site site) {
  const auto extent = [&](int index) { return static_cast<uint16_t>(params.extConfig >> 16 * index); };
  const auto filter = [&](int index) { return static_cast<uint8_t>(params.filterConfig >> 8 * index); };
  // clang-format off
  LoadWindows(dst, src,
              WindowParams{{}, 0, 0, params.channelSize, extent(0), extent(1), extent(2), extent(3), filter(0),
                           filter(1), filter(2), filter(3), filter(4), filter(5), params.enTranspose, params.enSmallK,
                           params.filterSizeW, params.filterSizeH, params.fMatrixCtrl},
              site);
  // clang-format on
}

void FillFractals(const Operand& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value, Site site) {
  const int64_t unit = dst.space == Space::kL1 ? kBlockBytes : kFractalBytes;
  Issue(isa::CubeCopyInstruction{{Opcode::kInitConstValue, site},
                                 dst,
                                 {},
                                 static_cast<uint64_t>(blocks * unit),
                                 {repeats, (blocks + gap) * unit, 0},
                                 value});
}

}  // namespace ascsim::facade
