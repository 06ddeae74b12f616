// Keeping or replacing elements by a mask.
#pragma once

#include "high_level/call.h"

namespace AscendC {

// As in the vendor's headers, the constructors of these two rule out a list of values in braces.
struct DropOutShapeInfo {
  DropOutShapeInfo() {}  // NOLINT(modernize-use-equals-default)

  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

struct SelectWithBytesMaskShapeInfo {
  SelectWithBytesMaskShapeInfo() {}  // NOLINT(modernize-use-equals-default)

  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

// Whether the mask has a byte or a bit for each element, and whether its rows are as long as the source's.
constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace ascsim::library {

// Mode 0 follows from the shape.
void DropOut(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const TensorArgument& mask,
             float keep_probability, const AscendC::DropOutShapeInfo& shape, uint32_t mode);

// The scalar takes the places where the mask is zero, or else the others.
void SelectByMask(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, uint64_t scalar,
                  const TensorArgument& mask, const AscendC::SelectWithBytesMaskShapeInfo& shape, bool scalar_at_zeros,
                  bool reuses_mask);

}  // namespace ascsim::library

namespace AscendC {

ASCSIM_OPTIONAL_TMP((template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0> void DropOut),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask),
                    (float keep_probability, const DropOutShapeInfo& shape),
                    ascsim::library::DropOut(caller, dst, src, mask, keep_probability, shape, dropOutMode))

#define ASCSIM_SELECT_BY_MASK(Name, sources, scalar_at_zeros)                                          \
  ASCSIM_WITH_TMP((template <typename T, typename U, bool isReuseMask = true> void Name),              \
                  (const LocalTensor<T>& dst, ASCSIM_UNWRAP sources, const LocalTensor<U>& mask),      \
                  (const SelectWithBytesMaskShapeInfo& shape),                                         \
                  ascsim::library::SelectByMask(caller, dst, src, ascsim::BitsOf(scalar), mask, shape, \
                                                scalar_at_zeros, isReuseMask))
ASCSIM_SELECT_BY_MASK(Select, (const LocalTensor<T>& src, T scalar), false)
ASCSIM_SELECT_BY_MASK(Select, (T scalar, const LocalTensor<T>& src), true)
ASCSIM_SELECT_BY_MASK(SelectWithBytesMask, (const LocalTensor<T>& src, T scalar), false)
ASCSIM_SELECT_BY_MASK(SelectWithBytesMask, (T scalar, const LocalTensor<T>& src), true)
#undef ASCSIM_SELECT_BY_MASK

}  // namespace AscendC
