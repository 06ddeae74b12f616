// Compare and Select. Element i of a comparison is bit i % 8 of byte i / 8.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/vector_forms.h"

namespace AscendC {

// In the order of ascsim::Comparison.
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

// In the order of ascsim::SelectBits.
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascsim::facade {

// On A2, a comparison into memory ignores its mask.
template <bool kSetsMask, typename Mask>
Lanes ComparedLanes(const Mask& mask, uint32_t repeats) {
  return MaskedLanes<(kSetsMask && kIsAscend950)>(mask, repeats);
}

// With a scalar, `src1` is empty, or is the compare register that holds the scalar.
void IssueSelect(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& bits,
                 const Operand& src0, const Operand& src1, uint64_t scalar, AscendC::SELMODE mode,
                 const AscendC::BinaryRepeatParams& strides = {});

// The bits of a Select that is given none: the compare register, or the UB address that it holds.
Operand SelectBitsInRegister(AscendC::SELMODE mode);

}  // namespace ascsim::facade

namespace AscendC {

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             const Mask& mask, uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueBinary(ascsim::Opcode::kCompare, site, ascsim::facade::ComparedLanes<isSetMask>(mask, repeats),
                              dst.operand().As(ascsim::DType::kUint8), src0.operand(), src1.operand(), strides,
                              static_cast<uint8_t>(mode));
}

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueBinary(ascsim::Opcode::kCompare, site, ascsim::Lanes::Count(count),
                              dst.operand().As(ascsim::DType::kUint8), src0.operand(), src1.operand(), {},
                              static_cast<uint8_t>(mode));
}

// One repeat, into the compare register.
template <typename T, bool isSetMask = true, typename Mask>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, const Mask& mask,
             const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueBinary(ascsim::Opcode::kCompareToRegister, site, ascsim::facade::MaskedLanes<isSetMask>(mask, 1),
                              ascsim::OperandOf(ascsim::ResultRegister::kCompareMask, ascsim::DType::kUint8),
                              src0.operand(), src1.operand(), strides, static_cast<uint8_t>(mode));
}

#define ASCSIM_COMPARE_SCALAR(Name)                                                                                \
  template <typename T, typename U, bool isSetMask = true, typename Mask>                                          \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, PrimT<T> scalar, CMPMODE mode, const Mask& mask, \
            uint8_t repeats, const UnaryRepeatParams& strides, ASCSIM_SITE) {                                      \
    ascsim::facade::IssueUnary(ascsim::Opcode::kCompareScalar, site,                                               \
                               ascsim::facade::ComparedLanes<isSetMask>(mask, repeats),                            \
                               dst.operand().As(ascsim::DType::kUint8), src.operand(), strides,                    \
                               ascsim::BitsOf(scalar), static_cast<uint8_t>(mode));                                \
  }                                                                                                                \
  template <typename T, typename U>                                                                                \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, PrimT<T> scalar, CMPMODE mode, uint32_t count,   \
            ASCSIM_SITE) {                                                                                         \
    ascsim::facade::IssueUnary(ascsim::Opcode::kCompareScalar, site, ascsim::Lanes::Count(count),                  \
                               dst.operand().As(ascsim::DType::kUint8), src.operand(), {}, ascsim::BitsOf(scalar), \
                               static_cast<uint8_t>(mode));                                                        \
  }
ASCSIM_COMPARE_SCALAR(Compares)
ASCSIM_COMPARE_SCALAR(CompareScalar)
#undef ASCSIM_COMPARE_SCALAR

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, ASCSIM_SITE) {
  const ascsim::Operand bits = ascsim::OperandOf(ascsim::ResultRegister::kCompareMask, ascsim::DType::kUint8);
  ascsim::IssueMove(ascsim::Opcode::kMoveRegister, site, dst.operand(), bits, ascsim::kCompareMaskBytes);
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, ASCSIM_SITE) {
  const ascsim::Operand bits = ascsim::OperandOf(ascsim::ResultRegister::kCompareMask, ascsim::DType::kUint8);
  ascsim::IssueMove(ascsim::Opcode::kMoveRegister, site, bits, src.operand(), ascsim::kCompareMaskBytes);
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, const Mask& mask, uint8_t repeats,
            const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueSelect(ascsim::Opcode::kSelect, site, ascsim::facade::MaskedLanes<true>(mask, repeats),
                              dst.operand(), bits.operand(), src0.operand(), src1.operand(), 0, mode, strides);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueSelect(ascsim::Opcode::kSelect, site, ascsim::Lanes::Count(count), dst.operand(), bits.operand(),
                              src0.operand(), src1.operand(), 0, mode);
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, PrimT<T> scalar,
            SELMODE mode, const Mask& mask, uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueSelect(ascsim::Opcode::kSelectScalar, site, ascsim::facade::MaskedLanes<true>(mask, repeats),
                              dst.operand(), bits.operand(), src0.operand(), {}, ascsim::BitsOf(scalar), mode, strides);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, PrimT<T> scalar,
            SELMODE mode, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueSelect(ascsim::Opcode::kSelectScalar, site, ascsim::Lanes::Count(count), dst.operand(),
                              bits.operand(), src0.operand(), {}, ascsim::BitsOf(scalar), mode);
}

// The last two use the mask register as it is, and take the bits or the scalar from the compare register.
template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeats,
            const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueSelect(ascsim::Opcode::kSelect, site, {ascsim::Lanes::Kind::kRegister, repeats}, dst.operand(),
                              ascsim::facade::SelectBitsInRegister(mode), src0.operand(), src1.operand(), 0, mode,
                              strides);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, uint8_t repeats,
            const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueSelect(ascsim::Opcode::kSelectScalar, site, {ascsim::Lanes::Kind::kRegister, repeats},
                              dst.operand(), bits.operand(), src0.operand(),
                              ascsim::OperandOf(ascsim::ResultRegister::kCompareMask, dst.operand().type), 0,
                              SELMODE::VSEL_TENSOR_SCALAR_MODE, strides);
}

}  // namespace AscendC
