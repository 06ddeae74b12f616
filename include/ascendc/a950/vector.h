// The vector calls that only the Ascend950 has, and its further forms of the others.
#pragma once

#include "a950/operands.h"
#include "a950/precision.h"
#include "basic/cast.h"
#include "basic/reduce.h"

namespace ascsim::facade {

// Only with a mask does Rsqrt's software round its steps correctly.
template <typename T, typename Algo>
constexpr uint8_t ModeOfPrecision(Algo algo, bool has_mask) {
  const Precision precision = PrecisionOf(algo);
  const bool is_exact = std::is_same_v<Algo, AscendC::RsqrtAlgo> && std::is_same_v<T, float> && has_mask &&
                        precision != Precision::kIntrinsic;
  return static_cast<uint8_t>(is_exact ? Precision::kExactWithSubnormals : precision);
}

inline void IssueToTwoTensors(Opcode opcode, Site site, int32_t count, const Operand& dst0, const Operand& dst1,
                              const Operand& src0, const Operand& src1) {
  Issue(VectorInstruction{{opcode, site}, Lanes::Count(count), dst0, src0, src1, dst1});
}

}  // namespace ascsim::facade

namespace AscendC {

#define ASCSIM_WITH_PRECISION(Name)                                                                                  \
  template <typename T, bool isSetMask, const Name##Config& config, typename Mask>                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, uint8_t repeats,                 \
            const UnaryRepeatParams& strides, ASCSIM_SITE) {                                                         \
    ascsim::facade::IssueUnary(ascsim::Opcode::k##Name, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), \
                               dst.operand(), src.operand(), strides, 0,                                             \
                               ascsim::facade::ModeOfPrecision<PrimT<T>>(config.algo, true));                        \
  }                                                                                                                  \
  template <typename T, const Name##Config& config>                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, ASCSIM_SITE) {                      \
    ascsim::facade::IssueUnary(ascsim::Opcode::k##Name, site, ascsim::Lanes::Count(count), dst.operand(),            \
                               src.operand(), {}, 0, ascsim::facade::ModeOfPrecision<PrimT<T>>(config.algo, false)); \
  }
ASCSIM_WITH_PRECISION(Exp)
ASCSIM_WITH_PRECISION(Ln)
ASCSIM_WITH_PRECISION(Sqrt)
ASCSIM_WITH_PRECISION(Rsqrt)
ASCSIM_WITH_PRECISION(Reciprocal)
#undef ASCSIM_WITH_PRECISION

template <typename T, bool isSetMask, const DivConfig& config, typename Mask>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const Mask& mask,
         uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueBinary(ascsim::Opcode::kDiv, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),
                              dst.operand(), src0.operand(), src1.operand(), strides,
                              ascsim::facade::ModeOfPrecision<PrimT<T>>(config.algo, true));
}

template <typename T, const DivConfig& config>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         ASCSIM_SITE) {
  ascsim::facade::IssueBinary(ascsim::Opcode::kDiv, site, ascsim::Lanes::Count(count), dst.operand(), src0.operand(),
                              src1.operand(), {}, ascsim::facade::ModeOfPrecision<PrimT<T>>(config.algo, false));
}

template <typename T>
void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kNeg, site, ascsim::Lanes::Count(count), dst.operand(), src.operand());
}

// Of complex numbers.
template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kComplexAbs, site, ascsim::Lanes::Count(count), dst.operand(),
                             src.operand());
}

template <typename T, RoundMode mode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  Cast(dst, src, mode, count, site);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kCopy, site, ascsim::Lanes::Count(count), dst.operand(), src.operand());
}

// The variable arguments declare the template's types. The sources are of type `Source`.
#define ASCSIM_COUNTED_CALL(Name, opcode, Source, ...)                                                    \
  template <__VA_ARGS__>                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,  \
            uint32_t count, ASCSIM_SITE) {                                                                \
    ascsim::facade::IssueBinary(ascsim::Opcode::opcode, site, ascsim::Lanes::Count(count), dst.operand(), \
                                src0.operand(), src1.operand());                                          \
  }
ASCSIM_COUNTED_CALL(Prelu, kPrelu, T, typename T)
ASCSIM_COUNTED_CALL(AbsSub, kAbsSub, T, typename T)
ASCSIM_COUNTED_CALL(FusedAbsSub, kAbsSub, T, typename T)
ASCSIM_COUNTED_CALL(ExpSub, kExpSub, U, typename T, typename U)
ASCSIM_COUNTED_CALL(FusedExpSub, kExpSub, U, typename T, typename U)
#undef ASCSIM_COUNTED_CALL

#define ASCSIM_SHIFT_BY_LANES(Name)                                                                               \
  template <typename T, typename U>                                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& distances, int32_t count, \
            ASCSIM_SITE) {                                                                                        \
    static_assert(std::is_same_v<PrimT<U>, std::make_signed_t<PrimT<T>>>,                                         \
                  "the distances must be signed, and as wide as the elements");                                   \
    ascsim::facade::IssueBinary(ascsim::Opcode::k##Name##By, site, ascsim::Lanes::Count(count), dst.operand(),    \
                                src.operand(), distances.operand().As(src.operand().type));                       \
  }
ASCSIM_SHIFT_BY_LANES(ShiftLeft)
ASCSIM_SHIFT_BY_LANES(ShiftRight)
#undef ASCSIM_SHIFT_BY_LANES

template <typename T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          uint32_t count, ASCSIM_SITE) {
  ascsim::facade::MultiplyInFull(site, ascsim::Lanes::Count(count), low.operand(), high.operand(), src0.operand(),
                                 src1.operand());
}

template <typename T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueToTwoTensors(ascsim::Opcode::kInterleave, site, count, dst0.operand(), dst1.operand(),
                                    src0.operand(), src1.operand());
}

template <typename T>
void DeInterleave(const LocalTensor<T>& even, const LocalTensor<T>& odd, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, int32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueToTwoTensors(ascsim::Opcode::kDeInterleave, site, count, even.operand(), odd.operand(),
                                    src0.operand(), src1.operand());
}

template <typename T>
void DeInterleave(const LocalTensor<T>& even, const LocalTensor<T>& odd, const LocalTensor<T>& src, int32_t src_count,
                  ASCSIM_SITE) {
  if (src_count % 2 != 0) ascsim::FailBadArgument("DeInterleave needs an even count", site);
  const ascsim::Operand none = {0, 0, src.operand().type};
  ascsim::facade::IssueToTwoTensors(ascsim::Opcode::kDeInterleave, site, src_count / 2, even.operand(), odd.operand(),
                                    src.operand(), none);
}

// Integers of 16 bits sum to 32.
template <typename T, bool isSetMask = true, typename U, typename Mask,
          std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, const Mask& mask, int32_t repeats,
                    int32_t dst_stride, int32_t block_stride, int32_t repeat_stride, ASCSIM_SITE) {
  ReduceRepeat<ReduceType::SUM, U, T, isSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, {},
                                                 site);
}

template <typename T, bool isSetMask = true, typename U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask,
                     int32_t /*dst_block_stride*/, int32_t block_stride, int32_t dst_stride, int32_t repeat_stride,
                     ASCSIM_SITE) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, site);
}

}  // namespace AscendC
