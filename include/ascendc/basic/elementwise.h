// Vector calls whose operands all have one type.
#pragma once

#include "basic/vector_forms.h"

namespace ascsim::facade {

// With a count, A2 takes 32-bit integers too, and then still counts 16-bit lanes.
template <bool kCountsElements = kIsAscend950>
void IssueLogic(Opcode opcode, Site site, int32_t count, const Operand& dst, const Operand& src0, const Operand& src1) {
  const DType type =
      !kCountsElements && (dst.type == DType::kInt32 || dst.type == DType::kUint32) ? DType::kUint16 : dst.type;
  IssueBinary(opcode, site, Lanes::Count(count), dst.As(type), src0.As(type), src1.As(type));
}

// The Ascend950 fills with pairs of 4-bit floats, and counts the pairs.
template <bool kTakesPairs = kIsAscend950>
Operand FilledBy(const Operand& dst) {
  return kTakesPairs && IsFloat(dst.type) && BitWidth(dst.type) == 4 ? dst.As(DType::kUint8) : dst;
}

}  // namespace ascsim::facade

namespace AscendC {

ASCSIM_UNARY_CALL(Abs, kAbs)
ASCSIM_UNARY_CALL(Relu, kRelu)
ASCSIM_UNARY_CALL(Exp, kExp)
ASCSIM_UNARY_CALL(Ln, kLn)
ASCSIM_UNARY_CALL(Sqrt, kSqrt)
ASCSIM_UNARY_CALL(Rsqrt, kRsqrt)
ASCSIM_UNARY_CALL(Reciprocal, kReciprocal)
ASCSIM_UNARY_CALL(Not, kNot)

ASCSIM_BINARY_CALL(Add, kAdd)
ASCSIM_BINARY_CALL(Sub, kSub)
ASCSIM_BINARY_CALL(Mul, kMul)
ASCSIM_BINARY_CALL(Div, kDiv)
ASCSIM_BINARY_CALL(Max, kMax)
ASCSIM_BINARY_CALL(Min, kMin)
ASCSIM_MASKED_BINARY_CALL(And, kAnd)
ASCSIM_MASKED_BINARY_CALL(Or, kOr)

ASCSIM_SCALAR_CALL(Adds, kAdds)
ASCSIM_SCALAR_CALL(Muls, kMuls)
ASCSIM_SCALAR_CALL(Maxs, kMaxs)
ASCSIM_SCALAR_CALL(Mins, kMins)
ASCSIM_SCALAR_CALL(LeakyRelu, kLeakyRelu)
ASCSIM_SCALAR_CALL(ShiftLeft, kShiftLeft)
ASCSIM_SCALAR_CALL(ShiftRight, kShiftRight)

template <typename T>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
         ASCSIM_SITE) {
  ascsim::facade::IssueLogic(ascsim::Opcode::kAnd, site, count, dst.operand(), src0.operand(), src1.operand());
}

template <typename T>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueLogic(ascsim::Opcode::kOr, site, count, dst.operand(), src0.operand(), src1.operand());
}

// Only signed types round, and only on A2.
template <typename T, bool isSetMask = true, typename Mask>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> distance, const Mask& mask,
                uint8_t repeats, const UnaryRepeatParams& strides, bool round, ASCSIM_SITE) {
  const auto opcode = round && std::is_signed_v<PrimT<T>> && !ascsim::facade::kIsAscend950
                          ? ascsim::Opcode::kShiftRightRounded
                          : ascsim::Opcode::kShiftRight;
  ascsim::facade::IssueUnary(opcode, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(),
                             src.operand(), strides, ascsim::BitsOf(distance));
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<U> distance, const Mask& mask,
                uint8_t repeats, const UnaryRepeatParams& strides, bool round, ASCSIM_SITE) {
  ShiftRight<T, isSetMask>(dst, src, distance, mask, repeats, strides, round, site);
}

template <typename T, bool isSetMask = true, typename Mask>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalar, const Mask& mask, uint8_t repeats, uint16_t block_stride,
               uint8_t repeat_stride, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kDuplicate, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),
                             ascsim::facade::FilledBy(dst.operand()), {}, {block_stride, 0, repeat_stride, 0},
                             ascsim::BitsOf(scalar));
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, PrimT<T> scalar, int32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kDuplicate, site, ascsim::Lanes::Count(count),
                             ascsim::facade::FilledBy(dst.operand()), {}, {}, ascsim::BitsOf(scalar));
}

}  // namespace AscendC
