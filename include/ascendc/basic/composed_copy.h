// Calls that are loops of plain copies: slices, NZ to ND, and filling GM.
#pragma once

#include "basic/data_copy.h"

namespace AscendC {

// One dimension; the innermost comes first. Pieces of `burstLen` blocks, or of one row in outer dimensions, lie
// `stride` apart between the two indices.
struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t length, uint32_t size = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(length), shapeValue(size) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = ONE_BLK_SIZE - 1;
  uint32_t stride = 0;
  uint32_t burstLen = ONE_BLK_SIZE;
  uint32_t shapeValue = 0;  // If it is 0, the tensor's ShapeInfo tells.
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t src_matrix, uint16_t src_strip,
                  uint16_t dst_row, uint16_t dst_matrix)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix),
        srcNStride(src_strip),
        dstDStride(dst_row),
        dstNdMatrixStride(dst_matrix) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;  // In 256 elements.
  uint16_t srcNStride = 0;         // In 16 elements.
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

}  // namespace AscendC

namespace ascsim::facade {

struct SlicedTensor {
  Operand operand;
  const AscendC::SliceInfo* slices;
  AscendC::ShapeInfo shape;
};

void CopySlices(const SlicedTensor& dst, const SlicedTensor& src, uint32_t rank, Site site);
void CopyNzToNd(const Operand& dst, const Operand& src, const AscendC::Nz2NdParamsFull& params, Site site);

// It goes through the UB that InitBuffer has not handed out.
void FillGm(const Operand& dst, uint64_t count, uint64_t value, Site site);

}  // namespace ascsim::facade

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dst_slices[],
              const SliceInfo src_slices[], uint32_t rank = 1, ASCSIM_SITE) {
  ascsim::facade::CopySlices({dst.operand(), dst_slices, dst.GetShapeInfo()},
                             {src.operand(), src_slices, src.GetShapeInfo()}, rank, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dst_slices[],
              const SliceInfo src_slices[], uint32_t rank = 1, ASCSIM_SITE) {
  ascsim::facade::CopySlices({dst.operand(), dst_slices, dst.GetShapeInfo()},
                             {src.operand(), src_slices, src.GetShapeInfo()}, rank, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params, ASCSIM_SITE) {
  ascsim::facade::CopyNzToNd(dst.operand(), src.operand(), params, site);
}

template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, PrimT<T> value = 0, ASCSIM_SITE) {
  ascsim::facade::FillGm(dst.operand(), count, ascsim::BitsOf(value), site);
}

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value, ASCSIM_SITE) {
  ascsim::facade::FillGm(dst.operand(), count, ascsim::BitsOf(value), site);
  ascsim::IssueControl(ascsim::Opcode::kPipeBarrier, site, 0, 0, ascsim::Pipe::kMte3);
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value, ASCSIM_SITE) {
  Fill(dst, count, value, site);
}

}  // namespace AscendC
