#include "basic/transpose.h"

#include <fmt/format.h>

#include "library/steps.h"

namespace ascsim::facade {

// The device keeps only the low 32 bits of an address, which are its offset.
void TransposeAtAddresses(Site site, DType type, const uint64_t* dst, const uint64_t* src,
                          const AscendC::TransDataTo5HDParams& params) {
  TransposeInstruction transpose = BlockListTranspose(params, site);
  const Operand ub = OperandAt(0, type, Space::kUb);
  for (uint32_t i = 0; i < TransposeInstruction::kBlocks; ++i) {
    transpose.dst[i] = ub + static_cast<uint32_t>(dst[i]);
    transpose.src[i] = ub + static_cast<uint32_t>(src[i]);
  }
  Issue(transpose);
}

void TransposeTensor(Site site, const Operand& dst, const Operand& src, const Operand& work,
                     const AscendC::TransposeParamsExt& params) {
  using AscendC::TransposeType;
  if (params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    const bool is_square = params.hSize == TransposeInstruction::kBlocks && params.wSize == params.hSize;
    if (work.address != 0 && !is_square) {
      return ReportQuirk(site,
                         fmt::format("Transpose with TRANSPOSE_ND2ND_B16 has {}x{} elements, for which the vendor's "
                                     "code does nothing",
                                     params.hSize, params.wSize),
                         "set hSize and wSize to 16");
    }
    TransposeInstruction transpose = BlockListTranspose({}, site);
    transpose.opcode = Opcode::kTranspose;
    for (int64_t i = 0; i < TransposeInstruction::kBlocks; ++i) {
      transpose.dst[i] = dst + i * kBlockBytes;
      transpose.src[i] = src + i * kBlockBytes;
    }
    return Issue(transpose);
  }

  const bool to_nhwc = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (!to_nhwc && params.transposeType != TransposeType::TRANSPOSE_NHWC2NCHW) {
    FailBadArgument("Transpose with TransposeParamsExt takes ND2ND_B16, NCHW2NHWC or NHWC2NCHW", site);
  }
  const uint32_t channels = params.cSize;
  const uint32_t plane = uint32_t{params.hSize} * params.wSize;
  if (ByteSize(dst.type, plane) % kBlockBytes != 0)
    FailBadArgument("Transpose needs hSize * wSize to fill whole blocks", site);
  // One channel is a plain copy, which needs no scratch.
  const uint32_t tile_bytes = channels == 1 ? 0 : (BitWidth(dst.type) == 8 ? 32 : 16) * kBlockBytes;
  Issue(PermuteInstruction{{Opcode::kPermute, site},
                           dst,
                           src,
                           work,
                           params.nSize,
                           to_nhwc ? channels : plane,
                           to_nhwc ? plane : channels,
                           (to_nhwc ? channels + 2 : 2 * channels + 1) * tile_bytes});
}

}  // namespace ascsim::facade
