#include "basic/composed_copy.h"

#include <algorithm>

#include "basic/vector_forms.h"
#include "library/register_loops.h"
#include "machine/core.h"

namespace ascsim::facade {
namespace {

// A gap in bytes, as a copy counts it on this side.
int64_t GapOf(const Operand& side, int64_t bytes) { return side.space == Space::kGm ? bytes : bytes / kBlockBytes; }

uint64_t PiecesOf(const AscendC::SliceInfo& slice, uint64_t length) {
  return (uint64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride) / (length + slice.stride);
}

// The start of a slice's `row`th run of bursts, in elements.
uint64_t RowStart(const SlicedTensor& tensor, uint32_t rank, uint64_t row) {
  uint64_t start = tensor.slices[0].startIndex;
  uint64_t pitch = 1;
  for (uint32_t axis = 1; axis < rank; ++axis) {
    const AscendC::SliceInfo& slice = tensor.slices[axis];
    pitch *= tensor.slices[0].shapeValue != 0 ? tensor.slices[axis - 1].shapeValue : tensor.shape.shape[axis - 1];
    start += (slice.startIndex + row % PiecesOf(slice, 1) * (1 + uint64_t{slice.stride})) * pitch;
    row /= PiecesOf(slice, 1);
  }
  return start;
}

}  // namespace

void CopySlices(const SlicedTensor& dst, const SlicedTensor& src, uint32_t rank, Site site) {
  if (rank < 1 || rank > AscendC::ShapeInfo::kMostDimensions)
    FailBadArgument("DataCopy takes slices of 1 to 8 dimensions", site);
  uint64_t rows = 1;
  for (uint32_t axis = 0; axis < rank; ++axis) {
    for (const AscendC::SliceInfo& slice : {dst.slices[axis], src.slices[axis]}) {
      if (slice.endIndex < slice.startIndex || slice.burstLen == 0 || (axis > 0 && slice.burstLen != 1)) {
        FailBadArgument("DataCopy: a slice needs startIndex <= endIndex, and a burstLen that is 1 in outer dimensions",
                        site);
      }
    }
    if (axis > 0) rows *= PiecesOf(src.slices[axis], 1);
  }
  const int64_t size = BitWidth(src.operand.type) / 8;
  const uint64_t burst_bytes = uint64_t{src.slices[0].burstLen} * kBlockBytes;
  for (uint64_t row = 0; row < rows; ++row) {
    Issue(CopyInstruction{{Opcode::kDataCopy, site},
                          dst.operand + static_cast<int64_t>(RowStart(dst, rank, row)) * size,
                          src.operand + static_cast<int64_t>(RowStart(src, rank, row)) * size,
                          static_cast<uint32_t>(PiecesOf(src.slices[0], burst_bytes / std::max<int64_t>(size, 1))),
                          burst_bytes,
                          GapOf(src.operand, src.slices[0].stride * size),
                          GapOf(dst.operand, dst.slices[0].stride * size)});
  }
}

// One copy for each strip of 16 columns. Only a chip whose copies count bytes takes a narrower last strip.
void CopyNzToNd(const Operand& dst, const Operand& src, const AscendC::Nz2NdParamsFull& params, Site site) {
  constexpr int64_t kStrip = 16;
  constexpr uint32_t kMostRows = 4095;
  const int64_t size = BitWidth(src.type) / 8;
  if ((size != 2 && size != 4) || (params.dValue % kStrip != 0 && !LoopsOverRegisters())) {
    FailBadArgument("DataCopy from NZ to ND needs 16-bit or 32-bit elements, and a dValue that is a multiple of 16",
                    site);
  }
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (int64_t strip = 0; strip * kStrip < params.dValue; ++strip) {
      const int64_t columns = std::min(kStrip, params.dValue - strip * kStrip);
      for (int64_t row = 0; row < params.nValue; row += kMostRows) {
        Issue(CopyInstruction{
            {columns == kStrip ? Opcode::kDataCopy : Opcode::kDataCopyPad, site},
            dst + (matrix * params.dstNdMatrixStride + row * params.dstDStride + strip * kStrip) * size,
            src + (matrix * params.srcNdMatrixStride * kStrip + strip * params.srcNStride + row) * kStrip * size,
            std::min<uint32_t>(params.nValue - row, kMostRows),
            static_cast<uint64_t>(columns * size),
            (kStrip - columns) * size / kBlockBytes,
            (params.dstDStride - columns) * size});
      }
    }
  }
}

void FillGm(const Operand& dst, uint64_t count, uint64_t value, Site site) {
  if (ThisCore().kind == CoreKind::kCube || count == 0) return;
  constexpr uint64_t kMostBytes = uint64_t{255} * kBlockBytes;
  const LocalView spare = SpareLocal(Space::kUb, site);
  if (spare.bytes < kBlockBytes) {
    Core::Current().Fault(Code::kOutOfMemory, site, [](Diagnostic& found) {
      found.text = "filling GM needs spare UB, but InitBuffer has handed out all of it";
      found.help = "fill GM before the calls to InitBuffer";
    });
  }
  const uint64_t total = ByteSize(dst.type, count);
  const uint64_t piece = std::min<uint64_t>({total, kMostBytes, spare.bytes});
  const Operand values = {spare.address, spare.owner, dst.type, Space::kUb};
  IssueUnary(Opcode::kDuplicate, site, Lanes::Count(static_cast<int64_t>(8 * piece / BitWidth(dst.type))), values, {},
             {}, value);
  Synchronize({Pipe::kVector, Pipe::kMte3}, site);
  for (uint64_t done = 0; done < total; done += piece) {
    Issue(CopyInstruction{
        {Opcode::kDataCopyPad, site}, dst + static_cast<int64_t>(done), values, 1, std::min(piece, total - done)});
  }
}

}  // namespace ascsim::facade
