#pragma once

#include "basic/vector_forms.h"

namespace AscendC {

// In the order of ascsim::Rounding.
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID
};

// The mask and the repeats count elements of the wider type.
template <typename T, typename U, bool isSetMask = true, typename Mask>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, const Mask& mask, uint8_t repeats,
          const UnaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kCast, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),
                             dst.operand(), src.operand(), strides, 0, static_cast<uint8_t>(mode));
}

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kCast, site, ascsim::Lanes::Count(count), dst.operand(), src.operand(), {},
                             0, static_cast<uint8_t>(mode));
}

// The scale of Cast from int32_t to half.
inline void SetDeqScale(half scale, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetDeqScale, site, scale.bits());
}

}  // namespace AscendC
