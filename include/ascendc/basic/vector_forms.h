// The forms that most vector calls come in: with a count, or with a mask, repeats and strides.
#pragma once

#include "basic/registers.h"
#include "basic/tensor.h"

namespace AscendC {

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat,
                    bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat,
                     uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

}  // namespace AscendC

namespace ascsim::facade {

// `mask` is a number of lanes, or an array of two words. A 32-bit type's array may have only one.
template <bool kSetsMask, typename Mask>
Lanes MaskedLanes(const Mask& mask, uint32_t repeats) {
  if constexpr (!kSetsMask) {
    return {Lanes::Kind::kRegister, repeats};
  } else if constexpr (std::extent_v<Mask> == 1) {
    return {Lanes::Kind::kBits, repeats, mask[0]};
  } else if constexpr (std::is_pointer_v<std::decay_t<Mask>>) {
    return {Lanes::Kind::kBits, repeats, mask[0], mask[1]};
  } else {
    return Lanes::Masked(static_cast<uint64_t>(mask), repeats);
  }
}

inline void IssueUnary(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src,
                       const AscendC::UnaryRepeatParams& strides = {}, uint64_t scalar = 0, uint8_t mode = 0) {
  Issue(VectorInstruction{{opcode, site},
                          lanes,
                          dst.Strided(strides.dstBlkStride, strides.dstRepStride),
                          src.Strided(strides.srcBlkStride, strides.srcRepStride),
                          {},
                          {},
                          scalar,
                          mode});
}

inline void IssueBinary(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                        const Operand& src1, const AscendC::BinaryRepeatParams& strides = {}, uint8_t mode = 0) {
  Issue(VectorInstruction{{opcode, site},
                          lanes,
                          dst.Strided(strides.dstBlkStride, strides.dstRepStride),
                          src0.Strided(strides.src0BlkStride, strides.src0RepStride),
                          src1.Strided(strides.src1BlkStride, strides.src1RepStride),
                          {},
                          0,
                          mode});
}

}  // namespace ascsim::facade

// Kernels give these calls explicit template arguments, so each name has to be a function template of its own.

#define ASCSIM_UNARY_CALL(Name, opcode)                                                                             \
  template <typename T, bool isSetMask = true, typename Mask>                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, uint8_t repeats,                \
            const UnaryRepeatParams& strides, ASCSIM_SITE) {                                                        \
    ascsim::facade::IssueUnary(ascsim::Opcode::opcode, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), \
                               dst.operand(), src.operand(), strides);                                              \
  }                                                                                                                 \
  template <typename T>                                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, ASCSIM_SITE) {                     \
    ascsim::facade::IssueUnary(ascsim::Opcode::opcode, site, ascsim::Lanes::Count(count), dst.operand(),            \
                               src.operand());                                                                      \
  }

// The forms for a TensorTrait, whose second template argument is the scalar's type.
#define ASCSIM_NAMING_THE_SCALAR_TYPE(Name)                                                                           \
  template <typename T, typename U, bool isSetMask = true, typename Mask>                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<U> scalar, const Mask& mask, uint8_t repeats, \
            const UnaryRepeatParams& strides, ASCSIM_SITE) {                                                          \
    Name<T, isSetMask>(dst, src, scalar, mask, repeats, strides, site);                                               \
  }                                                                                                                   \
  template <typename T, typename U, bool isSetMask = true>                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<U> scalar, int32_t count, ASCSIM_SITE) {      \
    Name<T, isSetMask>(dst, src, scalar, count, site);                                                                \
  }

#define ASCSIM_SCALAR_CALL(Name, opcode)                                                                              \
  template <typename T, bool isSetMask = true, typename Mask>                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> scalar, const Mask& mask, uint8_t repeats, \
            const UnaryRepeatParams& strides, ASCSIM_SITE) {                                                          \
    ascsim::facade::IssueUnary(ascsim::Opcode::opcode, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),   \
                               dst.operand(), src.operand(), strides, ascsim::BitsOf(scalar));                        \
  }                                                                                                                   \
  template <typename T, bool isSetMask = true>                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> scalar, int32_t count, ASCSIM_SITE) {      \
    const ascsim::Lanes lanes = isSetMask || ascsim::facade::kIsAscend950                                             \
                                    ? ascsim::Lanes::Count(count)                                                     \
                                    : ascsim::Lanes{ascsim::Lanes::Kind::kRegister, 1};                               \
    ascsim::facade::IssueUnary(ascsim::Opcode::opcode, site, lanes, dst.operand(), src.operand(), {},                 \
                               ascsim::BitsOf(scalar));                                                               \
  }                                                                                                                   \
  ASCSIM_NAMING_THE_SCALAR_TYPE(Name)

#define ASCSIM_MASKED_BINARY_CALL(Name, opcode)                                                                      \
  template <typename T, bool isSetMask = true, typename Mask>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const Mask& mask,     \
            uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {                                       \
    ascsim::facade::IssueBinary(ascsim::Opcode::opcode, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), \
                                dst.operand(), src0.operand(), src1.operand(), strides);                             \
  }

#define ASCSIM_BINARY_CALL(Name, opcode)                                                                      \
  ASCSIM_MASKED_BINARY_CALL(Name, opcode)                                                                     \
  template <typename T>                                                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count, \
            ASCSIM_SITE) {                                                                                    \
    ascsim::facade::IssueBinary(ascsim::Opcode::opcode, site, ascsim::Lanes::Count(count), dst.operand(),     \
                                src0.operand(), src1.operand());                                              \
  }
