// Vector calls of several arithmetic steps.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/cast.h"

namespace ascsim::facade {

// As IssueBinary, for an instruction that also reads its destination: as the addend, or as the second factor.
void IssueMultiplyAdd(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                      const Operand& src1, const AscendC::BinaryRepeatParams& strides = {});

// For the calls that end in a cast to a narrower type.
void IssueThenCast(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                   const Operand& src1, const AscendC::BinaryRepeatParams& strides = {});

// For AddDeqRelu, which on A2 keeps intermediate values in the top 8 KiB of UB and in both of its sources.
void IssueThroughReservedUb(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src0,
                            const Operand& src1, const AscendC::BinaryRepeatParams& strides = {});

void IssueAxpy(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, uint64_t scalar,
               const AscendC::UnaryRepeatParams& strides = {});

void IssueCastDequant(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, bool scale_per_lane,
                      bool upper_halves, const AscendC::UnaryRepeatParams& strides = {});

inline uint64_t DequantWord(float scale, int16_t offset, bool is_signed) {
  return BitsOf(scale) | (static_cast<uint64_t>(offset) & 0x1FF) << 37 | uint64_t{is_signed} << 46;
}

}  // namespace ascsim::facade

namespace AscendC {

ASCSIM_BINARY_CALL(AddRelu, kAddRelu)
ASCSIM_BINARY_CALL(SubRelu, kSubRelu)

// The variable arguments declare the template's types. The sources are of type `Source`.
#define ASCSIM_COMPOUND_CALL(Name, issue, opcode, Source, ...)                                                      \
  template <__VA_ARGS__, bool isSetMask = true, typename Mask>                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,            \
            const Mask& mask, uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {                    \
    ascsim::facade::issue(ascsim::Opcode::opcode, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),      \
                          dst.operand(), src0.operand(), src1.operand(), strides);                                  \
  }                                                                                                                 \
  template <__VA_ARGS__>                                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,            \
            int32_t count, ASCSIM_SITE) {                                                                           \
    ascsim::facade::issue(ascsim::Opcode::opcode, site, ascsim::Lanes::Count(count), dst.operand(), src0.operand(), \
                          src1.operand());                                                                          \
  }
ASCSIM_COMPOUND_CALL(MulAddDst, IssueMultiplyAdd, kMulAddDst, U, typename T, typename U)
ASCSIM_COMPOUND_CALL(FusedMulAdd, IssueMultiplyAdd, kFusedMulAdd, T, typename T)
ASCSIM_COMPOUND_CALL(MulAddRelu, IssueMultiplyAdd, kMulAddRelu, T, typename T)
ASCSIM_COMPOUND_CALL(FusedMulAddRelu, IssueMultiplyAdd, kMulAddRelu, T, typename T)
ASCSIM_COMPOUND_CALL(MulCast, IssueThenCast, kMulCast, U, typename T, typename U)
ASCSIM_COMPOUND_CALL(AddReluCast, IssueThenCast, kAddReluCast, U, typename T, typename U)
ASCSIM_COMPOUND_CALL(SubReluCast, IssueThenCast, kSubReluCast, U, typename T, typename U)
ASCSIM_COMPOUND_CALL(AddDeqRelu, IssueThroughReservedUb, kAddDeqRelu, U, typename T, typename U)
#undef ASCSIM_COMPOUND_CALL

template <bool isSetMask, typename Mask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                const Mask& mask, uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, strides, site);
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalar, const Mask& mask, uint8_t repeats,
          const UnaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueAxpy(site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(), src.operand(),
                            ascsim::BitsOf(scalar), strides);
}

template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalar, int32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueAxpy(site, ascsim::Lanes::Count(count), dst.operand(), src.operand(), ascsim::BitsOf(scalar));
}

#define ASCSIM_CAST_DEQUANT(Name)                                                                                      \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true, typename Mask> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Mask& mask, uint8_t repeats,                   \
            const UnaryRepeatParams& strides, ASCSIM_SITE) {                                                           \
    ascsim::facade::IssueCastDequant(site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(),       \
                                     src.operand(), isVecDeq, halfBlock, strides);                                     \
  }                                                                                                                    \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, ASCSIM_SITE) {                       \
    ascsim::facade::IssueCastDequant(site, ascsim::Lanes::Count(count), dst.operand(), src.operand(), isVecDeq,        \
                                     halfBlock);                                                                       \
  }
ASCSIM_CAST_DEQUANT(CastDequant)
ASCSIM_CAST_DEQUANT(CastDeq)
#undef ASCSIM_CAST_DEQUANT

constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float scales[], const int16_t offsets[], const bool signs[]) {
    for (int32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = signs[i];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(float scale, int16_t offset, bool is_signed, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetDeqScale, site, ascsim::facade::DequantWord(scale, offset, is_signed));
}

// Writes one word for each lane into `words`, and puts the number of its first block in the register.
template <typename T>
void SetDeqScale(const LocalTensor<T>& words, const VdeqInfo& info, ASCSIM_SITE) {
  for (int32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
    words.SetValue(i, ascsim::facade::DequantWord(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]), site);
  }
  ascsim::Synchronize({ascsim::Pipe::kScalar, ascsim::Pipe::kVector}, site);
  ascsim::IssueControl(ascsim::Opcode::kSetDeqScale, site, static_cast<uint32_t>(words.view().address) / ONE_BLK_SIZE);
}

}  // namespace AscendC
