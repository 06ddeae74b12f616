// Copies to and from the Cube's L1 that change the layout, or count in units of their own.
#include "ascsim/dtype.h"
#include "basic/cube.h"
#include "isa/cube/load.h"
#include "library/cube/refuse.h"
#include "library/cube/to_vector_core.h"
#include "library/steps.h"

namespace ascsim::facade {
namespace {

uint32_t TableUnit(Space table) {
  return table == Space::kFixBuffer ? kFixBufferUnit : CubeWorksInStrips() ? kBlockBytes : 2 * kBlockBytes;
}

// On the direct path, the vendor's code rearranges a dense matrix into dense strips, whatever the strides say.
void ReportIgnoredStrides(const Operand& src, const NzCopy& copy, Site site) {
  if (!CubeWorksInStrips() || ThisCore().kind != CoreKind::kVector || ThisCore().kernel_type != KernelType::kMix1To2)
    return;
  const uint64_t row_bytes = copy.columns * ByteSize(src.type, 1);
  const bool is_dense = row_bytes % kBlockBytes == 0 &&
                        (copy.rows == 1 || (copy.src_stride == copy.columns && copy.dst_row_stride == 1)) &&
                        (row_bytes == kBlockBytes || copy.dst_strip_stride == copy.rows);
  if (is_dense && copy.matrices <= 1) return;
  ReportQuirk(site,
              "DataCopy from UB to L1 with Nd2NzParams has gaps or several matrices, which the vendor's code ignores",
              "copy one matrix of whole blocks, with srcDValue equal to dValue, dstNzC0Stride to nValue, and "
              "dstNzNStride to 1");
}

void IssueNdToNz(const Operand& dst, const Operand& src, const NzCopy& copy, Site site) {
  if (copy.packs_rows && !CubeWorksInStrips())
    RefuseCall(Code::kBadArgument, site, "DataCopy has no enableSmallC0 on this chip");
  // From UB, the device rearranges with the vector unit, and then copies.
  if (src.space == Space::kUb) Synchronize({Pipe::kVector, Pipe::kMte3}, site);
  Issue(isa::NdToNzInstruction{{Opcode::kNdToNz, site},
                               dst,
                               src,
                               copy.matrices,
                               copy.rows,
                               copy.columns,
                               static_cast<int64_t>(copy.src_matrix_stride),
                               static_cast<int64_t>(copy.src_stride),
                               copy.dst_strip_stride,
                               copy.dst_row_stride,
                               copy.dst_matrix_stride,
                               copy.from_columns,
                               copy.packs_rows});
}

}  // namespace

void CopyNdToNz(const Operand& dst, const Operand& src, const NzCopy& copy, Site site) {
  if ((copy.from_columns || copy.packs_rows) && dst.space != Space::kL1)
    RefuseCall(Code::kBadArgument, site, "DataCopy with Dn2NzParams or enableSmallC0 copies to L1 only");
  if (src.space == Space::kUb) ReportIgnoredStrides(src, copy, site);
  IssueNdToNz(dst, src, copy, site);
}

// The device copies the bursts to GM, and `copy` describes the matrix as it lies there. Here it is read where it was.
void CopyBurstsToNz(const Operand& dst, const Operand& src, const UbBursts& bursts, const NzCopy& copy, Site site) {
  if (dst.space != Space::kL1 || src.space != Space::kUb || copy.matrices != 1) {
    RefuseCall(Code::kBadArgument, site, "DataCopyPad with Nd2NzParams copies one matrix from UB to L1");
  }
  const uint64_t size = ByteSize(src.type, 1);
  const uint64_t ub_pitch = RoundUp(bursts.bytes, kBlockBytes) + bursts.gap_in_blocks * kBlockBytes;
  const bool is_one_run = bursts.count == 1 || (bursts.dst_gap == 0 && ub_pitch == bursts.bytes);
  const uint64_t extent = ((copy.rows - uint64_t{1}) * copy.src_stride + copy.columns) * size;
  NzCopy in_ub = copy;
  if (!is_one_run || extent > uint64_t{bursts.count} * bursts.bytes) {
    const bool rows_are_bursts = copy.rows <= bursts.count && copy.columns * size <= bursts.bytes &&
                                 copy.src_stride * size == uint64_t{bursts.bytes} + bursts.dst_gap &&
                                 ub_pitch / size <= UINT16_MAX;
    if (!rows_are_bursts) FailUnsupported("DataCopyPad to L1 of a matrix whose rows are not its blocks", site);
    in_ub.src_stride = ub_pitch / size;
  }
  IssueNdToNz(dst, src, in_ub, site);
}

void CopyUnitsToTable(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params, uint32_t unit,
                      Site site) {
  // The table has no bfloat16, so the device widens it whatever the destination's type is.
  const bool must_widen = dst.space == Space::kBiasTable && src.type == DType::kBfloat16 && CubeWorksInStrips();
  const Operand table = must_widen ? dst.As(DType::kFloat32) : dst;
  const int64_t bytes = int64_t{params.blockLen} * unit;
  const int64_t written = table.type == src.type ? bytes : 2 * bytes;
  if (written % (2 * kBlockBytes) != 0 && ThisCore().kind == CoreKind::kCube) {
    ReportQuirkOnAnyCore(site,
                         fmt::format("DataCopy to the bias table: blockLen is {}, but must be even", params.blockLen),
                         "round the bias up to a multiple of 16 elements");
  }
  Issue(isa::CubeCopyInstruction{{Opcode::kLoadBias, site},
                                 table,
                                 src,
                                 static_cast<uint64_t>(bytes),
                                 {params.blockCount, written + int64_t{params.dstStride} * unit,
                                  bytes + int64_t{params.srcStride} * kBlockBytes}});
}

void CopyToTable(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params, Site site) {
  CopyUnitsToTable(dst, src, params, TableUnit(dst.space), site);
}

void CopyRunToTable(const Operand& dst, const Operand& src, uint64_t bytes, Site site) {
  CopyToTable(dst, src, {1, static_cast<uint16_t>(bytes / TableUnit(dst.space)), 0, 0}, site);
}

void CopyToVectorCore(const Operand& dst, const Operand& src, const AscendC::DataCopyParams& params,
                      uint32_t vector_core, Site site) {
  if (dst.space != Space::kUb || src.space != Space::kL1)
    RefuseCall(Code::kBadArgument, site, "DataCopyL1ToUB copies from L1 to UB only");
  IssueForVectorCore(CopyInstruction{{Opcode::kDataCopy, site},
                                     dst,
                                     src,
                                     params.blockCount,
                                     uint64_t{params.blockLen} * kBlockBytes,
                                     params.srcStride,
                                     params.dstStride},
                     Pipe::kMte1, vector_core);
}

}  // namespace ascsim::facade
