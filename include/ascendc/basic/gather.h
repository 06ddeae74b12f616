// Vector calls that move elements to other lanes, or make indices for that.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/vector_forms.h"

namespace AscendC {

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(uint16_t dst_block, uint16_t dst_repeat) : dstRepStride(dst_repeat), dstBlkStride(dst_block) {}

  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  // The device ignores the rest.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct GatherRepeatParams : BrcbRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(uint8_t dst_block, uint8_t dst_repeat) : BrcbRepeatParams(dst_block, dst_repeat) {}
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t src_block, uint16_t repeats, uint16_t src_repeat, uint8_t pattern_repeat)
      : src0BlockStride(src_block),
        repeatTimes(repeats),
        src0RepeatStride(src_repeat),
        src1RepeatStride(pattern_repeat) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

}  // namespace AscendC

namespace ascsim::facade {

void IssueGather(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, const Operand& offsets,
                 uint32_t base, uint32_t dst_repeat_stride = kBlocksPerRepeat);
void GatherElements(Site site, uint32_t count, const Operand& dst, const Operand& src, const Operand& offsets,
                    uint32_t base);
void IssueGatherBlocks(Site site, uint32_t repeats, const Operand& dst, const Operand& src, const Operand& offsets,
                       const AscendC::GatherRepeatParams& strides);

void IssueScatter(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, const Operand& offsets,
                  uint32_t base);

// `bits` is empty with a built-in pattern. Returns how many elements were kept.
uint64_t IssueGatherMask(Site site, const Operand& dst, const Operand& src, const Operand& bits, uint8_t pattern,
                         bool counted, uint32_t count, const AscendC::GatherMaskParams& params);

// By the last one. Reading it needs no event.
uint64_t KeptByGatherMask();

// The destination carries its strides.
void FillWithIndices(Site site, const Lanes& lanes, const Operand& dst, uint64_t first);

struct Bilinear {
  Lanes lanes;
  uint32_t terms;  // Of each sum.
  uint32_t rows;
  bool weight_per_block;
  uint16_t dst_block_stride;
  uint32_t row_pitch;  // In elements.
  uint32_t weights;    // The size of their tensor. The device spreads all of it.
};
void InterpolateBlocks(Site site, const Bilinear& shape, const Operand& dst, const Operand& src, const Operand& offsets,
                       const Operand& weights, const Operand& work);

}  // namespace ascsim::facade

namespace AscendC {

template <typename T, bool isSetMask = true, typename Mask>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, uint8_t repeats,
          const CopyRepeatParams& strides, ASCSIM_SITE) {
  ascsim::Issue(ascsim::VectorInstruction{{ascsim::Opcode::kCopy, site},
                                          ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),
                                          dst.operand().Strided(strides.dstStride, strides.dstRepeatSize),
                                          src.operand().Strided(strides.srcStride, strides.srcRepeatSize),
                                          {},
                                          {}});
}

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats, const BrcbRepeatParams& strides,
          ASCSIM_SITE) {
  ascsim::Issue(ascsim::VectorInstruction{{ascsim::Opcode::kBrcb, site},
                                          {ascsim::Lanes::Kind::kRegister, repeats},
                                          dst.operand().Strided(strides.dstBlkStride, strides.dstRepStride),
                                          src.operand(),
                                          {},
                                          {}});
}

// Offsets count bytes.
template <typename T, typename Mask>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            const Mask& mask, uint8_t repeats, uint16_t dst_repeat_stride, ASCSIM_SITE) {
  ascsim::facade::IssueGather(site, ascsim::facade::MaskedLanes<true>(mask, repeats), dst.operand(), src.operand(),
                              offsets.operand(), base, dst_repeat_stride);
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, ASCSIM_SITE) {
  ascsim::facade::GatherElements(site, count, dst.operand(), src.operand(), offsets.operand(), base);
}

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             uint8_t repeats, const GatherRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueGatherBlocks(site, repeats, dst.operand(), src.operand(), offsets.operand(), strides);
}

// With `counted`, a repeat has `count` elements; otherwise 256 bytes. Either way, `count` stays in the mask register.
template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, bool counted,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept, ASCSIM_SITE) {
  kept = ascsim::facade::IssueGatherMask(site, dst.operand(), src.operand(), bits.operand(), 0, counted, count, params);
}

template <typename T, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counted, uint32_t count,
                const GatherMaskParams& params, uint64_t& kept, ASCSIM_SITE) {
  kept = ascsim::facade::IssueGatherMask(site, dst.operand(), src.operand(), {}, pattern, counted, count, params);
}

// A2 declares it too, as kernels for several chips name it in branches that A2 does not take.
template <typename T, typename Mask>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             const Mask& mask, uint8_t repeats, uint8_t src_repeat_stride, ASCSIM_SITE) {
  ascsim::facade::IssueScatter(site, ascsim::facade::MaskedLanes<true>(mask, repeats), dst.operand(),
                               src.operand().Strided(1, src_repeat_stride), offsets.operand(), base);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueScatter(site, ascsim::Lanes::Count(count), dst.operand(), src.operand(), offsets.operand(),
                               base);
}

template <typename T, typename Mask>
void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> first, const Mask& mask, uint8_t repeats, uint16_t block_stride,
                    uint8_t repeat_stride, ASCSIM_SITE) {
  ascsim::facade::FillWithIndices(site, ascsim::facade::MaskedLanes<true>(mask, repeats),
                                  dst.operand().Strided(block_stride, repeat_stride), ascsim::BitsOf(first));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, PrimT<T> first, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::FillWithIndices(site, ascsim::Lanes::Count(count), dst.operand(), ascsim::BitsOf(first));
}

// Each row is the sum of `terms` repeats of gathered blocks, times their weights.
template <typename T, typename Mask>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                           const LocalTensor<T>& weights, const Mask& mask, uint8_t terms, bool weight_per_block,
                           uint16_t dst_block_stride, uint16_t row_pitch, uint8_t rows,
                           const LocalTensor<uint8_t>& work, ASCSIM_SITE) {
  ascsim::facade::InterpolateBlocks(site,
                                    {ascsim::facade::MaskedLanes<true>(mask, 1), terms, rows, weight_per_block,
                                     dst_block_stride, row_pitch, weights.GetSize()},
                                    dst.operand(), src.operand(), offsets.operand(), weights.operand(), work.operand());
}

}  // namespace AscendC
