// The vendor's internal calls for the vector unit, on raw pointers. One whose name ends in IntrinsicsImpl takes the
// mask from its register.
#pragma once

#include "basic/cast.h"
#include "basic/compare.h"
#include "basic/compound.h"
#include "basic/elementwise.h"
#include "basic/gather.h"
#include "basic/reduce.h"
#include "basic/registers.h"
#include "basic/transpose.h"
#include "internal/tensors.h"

namespace AscendC {

#define ASCSIM_LISTED(...) __VA_ARGS__

// `head` declares the template's `types`. `operands` are the parameters before the mask or the count,
// and `arguments` what the public call gets for them.
#define ASCSIM_LANEWISE(Name, Strides, head, types, operands, arguments)                                            \
  template <ASCSIM_LISTED head, bool isSetMask = true, typename Mask>                                               \
  void Name##Impl(ASCSIM_LISTED operands, const Mask& mask, uint8_t repeats, const Strides& strides, ASCSIM_SITE) { \
    Name<ASCSIM_LISTED types, isSetMask>(ASCSIM_LISTED arguments, mask, repeats, strides, site);                    \
  }                                                                                                                 \
  template <ASCSIM_LISTED head>                                                                                     \
  void Name##IntrinsicsImpl(ASCSIM_LISTED operands, uint8_t repeats, const Strides& strides, ASCSIM_SITE) {         \
    Name<ASCSIM_LISTED types, false>(ASCSIM_LISTED arguments, MASK_PLACEHOLDER, repeats, strides, site);            \
  }
#define ASCSIM_COUNTED(Name, Strides, head, types, operands, arguments) \
  ASCSIM_LANEWISE(Name, Strides, head, types, operands, arguments)      \
  template <ASCSIM_LISTED head>                                         \
  void Name##Impl(ASCSIM_LISTED operands, int32_t count, ASCSIM_SITE) { \
    Name(ASCSIM_LISTED arguments, count, site);                         \
  }

// clang-format off
#define ASCSIM_UNARY(Name) \
  ASCSIM_COUNTED(Name, UnaryRepeatParams, (typename T), (T), (T* dst, T* src), (ASCSIM_UB(dst), ASCSIM_UB(src)))
#define ASCSIM_BINARY(Name) \
  ASCSIM_COUNTED(Name, BinaryRepeatParams, (typename T), (T), (T* dst, T* src0, T* src1), \
                 (ASCSIM_UB(dst), ASCSIM_UB(src0), ASCSIM_UB(src1)))
#define ASCSIM_WITH_SCALAR(Name) \
  ASCSIM_LANEWISE(Name, UnaryRepeatParams, (typename T), (T), (T* dst, T* src, PrimT<T> scalar), \
                  (ASCSIM_UB(dst), ASCSIM_UB(src), scalar)) \
  template <typename T, bool isSetMask = true> \
  void Name##Impl(T* dst, T* src, PrimT<T> scalar, int32_t count, ASCSIM_SITE) { \
    Name<T, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), scalar, count, site); \
  }

ASCSIM_UNARY(Abs) ASCSIM_UNARY(Exp) ASCSIM_UNARY(Ln) ASCSIM_UNARY(Not) ASCSIM_UNARY(Reciprocal) ASCSIM_UNARY(Relu)
ASCSIM_UNARY(Rsqrt) ASCSIM_UNARY(Sqrt)
ASCSIM_BINARY(Add) ASCSIM_BINARY(AddRelu) ASCSIM_BINARY(And) ASCSIM_BINARY(Div) ASCSIM_BINARY(FusedMulAdd)
ASCSIM_BINARY(FusedMulAddRelu) ASCSIM_BINARY(Max) ASCSIM_BINARY(Min) ASCSIM_BINARY(Mul) ASCSIM_BINARY(Or)
ASCSIM_BINARY(Sub) ASCSIM_BINARY(SubRelu)
ASCSIM_WITH_SCALAR(Adds) ASCSIM_WITH_SCALAR(LeakyRelu) ASCSIM_WITH_SCALAR(Maxs) ASCSIM_WITH_SCALAR(Mins)
ASCSIM_WITH_SCALAR(Muls) ASCSIM_WITH_SCALAR(ShiftLeft) ASCSIM_WITH_SCALAR(ShiftRight)
ASCSIM_COUNTED(MulAddDst, BinaryRepeatParams, (typename T, typename U), (T, U), (T* dst, U* src0, U* src1),
               (ASCSIM_UB(dst), ASCSIM_UB(src0), ASCSIM_UB(src1)))
ASCSIM_COUNTED(Axpy, UnaryRepeatParams, (typename T, typename U), (T, U), (T* dst, U* src, PrimT<U> scalar),
               (ASCSIM_UB(dst), ASCSIM_UB(src), scalar))
ASCSIM_COUNTED(Cast, UnaryRepeatParams, (typename T, typename U), (T, U), (T* dst, U* src, RoundMode mode),
               (ASCSIM_UB(dst), ASCSIM_UB(src), mode))

#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_BINARY
#undef ASCSIM_UNARY
#undef ASCSIM_COUNTED
#undef ASCSIM_LANEWISE
#undef ASCSIM_LISTED

template <typename T>
void DuplicateImpl(T* dst, PrimT<T> scalar, int32_t count, ASCSIM_SITE) {
  Duplicate(ASCSIM_UB(dst), scalar, count, site);
}
// clang-format on
template <typename T, bool isSetMask = true, typename Mask>
void DuplicateImpl(T* dst, PrimT<T> scalar, const Mask& mask, uint8_t repeats, uint16_t block_stride,
                   uint8_t repeat_stride, ASCSIM_SITE) {
  Duplicate<T, isSetMask>(ASCSIM_UB(dst), scalar, mask, repeats, block_stride, repeat_stride, site);
}
template <typename T>
void DuplicateIntrinsicsImpl(T* dst, PrimT<T> scalar, uint8_t repeats, uint16_t block_stride, uint8_t repeat_stride,
                             ASCSIM_SITE) {
  DuplicateImpl<T, false>(dst, scalar, MASK_PLACEHOLDER, repeats, block_stride, repeat_stride, site);
}

template <typename T>
void BrcbImpl(T* dst, T* src, uint8_t repeats, const BrcbRepeatParams& strides, ASCSIM_SITE) {
  Brcb(ASCSIM_UB(dst), ASCSIM_UB(src), repeats, strides, site);
}

template <typename T, bool isSetMask = true, typename Mask>
void CopyImpl(T* dst, T* src, const Mask& mask, uint8_t repeats, const CopyRepeatParams& strides, ASCSIM_SITE) {
  Copy<T, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), mask, repeats, strides, site);
}

// The device does not use the length of the source.
template <typename T, typename Mask>
void GatherImpl(T* dst, T* src, uint32_t* offsets, uint32_t /*length*/, uint32_t base, const Mask& mask,
                uint8_t repeats, uint16_t dst_stride, ASCSIM_SITE) {
  Gather(ASCSIM_UB(dst), ASCSIM_UB(src), ASCSIM_UB(offsets), base, mask, repeats, dst_stride, site);
}
template <typename T>
void GatherbImpl(T* dst, T* src, uint32_t* offsets, uint32_t /*length*/, uint8_t repeats,
                 const GatherRepeatParams& strides, ASCSIM_SITE) {
  Gatherb(ASCSIM_UB(dst), ASCSIM_UB(src), ASCSIM_UB(offsets), repeats, strides, site);
}

template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
void GatherMaskCal(T* dst, T* src, U* bits, bool counted, uint32_t count, const GatherMaskParams& params,
                   uint64_t& kept, ASCSIM_SITE) {
  GatherMask(ASCSIM_UB(dst), ASCSIM_UB(src), ASCSIM_UB(bits), counted, count, params, kept, site);
}
template <typename T, GatherMaskMode = defaultGatherMaskMode>
void GatherMaskCal(T* dst, T* src, uint8_t pattern, bool counted, uint32_t count, const GatherMaskParams& params,
                   uint64_t& kept, ASCSIM_SITE) {
  GatherMask(ASCSIM_UB(dst), ASCSIM_UB(src), pattern, counted, count, params, kept, site);
}

// Comparisons and selections

template <typename T, typename U>
void VcmpvImpl(U* dst, T* src0, T* src1, CMPMODE mode, uint32_t count, ASCSIM_SITE) {
  Compare(ASCSIM_UB(dst), ASCSIM_UB(src0), ASCSIM_UB(src1), mode, count, site);
}
template <typename T, typename U, bool isSetMask = true, typename Mask>
void VcmpvImpl(U* dst, T* src0, T* src1, CMPMODE mode, const Mask& mask, uint8_t repeats,
               const BinaryRepeatParams& strides, ASCSIM_SITE) {
  Compare<T, U, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src0), ASCSIM_UB(src1), mode, mask, repeats, strides, site);
}
template <typename T, typename U>
void VcmpvsImpl(U* dst, T* src, PrimT<T> scalar, CMPMODE mode, uint32_t count, ASCSIM_SITE) {
  Compares(ASCSIM_UB(dst), ASCSIM_UB(src), scalar, mode, count, site);
}
template <typename T, typename U, bool isSetMask = true, typename Mask>
void VcmpvsImpl(U* dst, T* src, PrimT<T> scalar, CMPMODE mode, const Mask& mask, uint8_t repeats,
                const UnaryRepeatParams& strides, ASCSIM_SITE) {
  Compares<T, U, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), scalar, mode, mask, repeats, strides, site);
}

#define ASCSIM_SELECT(Second, second)                                                                     \
  template <typename T, typename U>                                                                       \
  void VselImpl(T* dst, U* bits, T* src0, Second src1, SELMODE mode, uint32_t count, ASCSIM_SITE) {       \
    Select(ASCSIM_UB(dst), ASCSIM_UB(bits), ASCSIM_UB(src0), second, mode, count, site);                  \
  }                                                                                                       \
  template <typename T, typename U, typename Mask>                                                        \
  void VselImpl(T* dst, U* bits, T* src0, Second src1, SELMODE mode, const Mask& mask, uint8_t repeats,   \
                const BinaryRepeatParams& strides, ASCSIM_SITE) {                                         \
    Select(ASCSIM_UB(dst), ASCSIM_UB(bits), ASCSIM_UB(src0), second, mode, mask, repeats, strides, site); \
  }
ASCSIM_SELECT(T*, ASCSIM_UB(src1))
ASCSIM_SELECT(T, src1)
#undef ASCSIM_SELECT

// Reductions

#define ASCSIM_REDUCE_STEPS_OF int32_t dst_stride, int32_t block_stride, int32_t repeat_stride
#define ASCSIM_PARTIAL_REDUCTION(Name)                                                                                \
  template <typename T, bool isSetMask = true, typename Mask>                                                         \
  void Name##Impl(T* dst, T* src, int32_t repeats, const Mask& mask, ASCSIM_REDUCE_STEPS_OF, ASCSIM_SITE) {           \
    Name<T, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), repeats, mask, dst_stride, block_stride, repeat_stride, site); \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  void Name##IntrinsicsImpl(T* dst, T* src, int32_t repeats, ASCSIM_REDUCE_STEPS_OF, ASCSIM_SITE) {                   \
    Name##Impl<T, false>(dst, src, repeats, MASK_PLACEHOLDER, dst_stride, block_stride, repeat_stride, site);         \
  }
ASCSIM_PARTIAL_REDUCTION(BlockReduceSum)
ASCSIM_PARTIAL_REDUCTION(BlockReduceMax)
ASCSIM_PARTIAL_REDUCTION(BlockReduceMin)
ASCSIM_PARTIAL_REDUCTION(PairReduceSum)
#undef ASCSIM_PARTIAL_REDUCTION

#define ASCSIM_EXTREME(Name)                                                                                          \
  template <typename T, bool isSetMask = true, typename Mask>                                                         \
  void Name##Impl(T* dst, T* src, const Mask& mask, int32_t repeats, ASCSIM_REDUCE_STEPS_OF, ReduceOrder order,       \
                  ASCSIM_SITE) {                                                                                      \
    Name<T, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), mask, repeats, dst_stride, block_stride, repeat_stride, order, \
                       site);                                                                                         \
  }
ASCSIM_EXTREME(WholeReduceMax)
ASCSIM_EXTREME(WholeReduceMin)
#undef ASCSIM_EXTREME

template <typename T, bool isSetMask = true, typename Mask>
void WholeReduceSumImpl(T* dst, T* src, const Mask& mask, int32_t repeats, ASCSIM_REDUCE_STEPS_OF, ASCSIM_SITE) {
  WholeReduceSum<T, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), mask, repeats, dst_stride, block_stride, repeat_stride,
                               site);
}
#undef ASCSIM_REDUCE_STEPS_OF

template <typename T, bool isSetMask = true>
void ReduceSumImpl(T* dst, T* src, uint32_t count, ASCSIM_SITE) {
  ReduceSum<T, isSetMask>(ASCSIM_UB(dst), ASCSIM_UB(src), {}, static_cast<int32_t>(count), site);
}

// Transposes

template <typename T>
void TransposeImpl(T* dst, T* src, ASCSIM_SITE) {
  Transpose(ASCSIM_UB(dst), ASCSIM_UB(src), site);
}

template <typename T>
void TransDataTo5HDImpl(const uint64_t dst[], const uint64_t src[], const TransDataTo5HDParams& params, ASCSIM_SITE) {
  TransDataTo5HD<T>(dst, src, params, site);
}
template <typename T>
void TransDataTo5HDImpl(T* const dst[], T* const src[], const TransDataTo5HDParams& params, ASCSIM_SITE) {
  uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int32_t i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    lists[0][i] = reinterpret_cast<uintptr_t>(dst[i]);
    lists[1][i] = reinterpret_cast<uintptr_t>(src[i]);
  }
  TransDataTo5HD<T>(lists[0], lists[1], params, site);
}

}  // namespace AscendC
