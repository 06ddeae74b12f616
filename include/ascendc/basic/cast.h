#pragma once

#include "basic/vector_forms.h"

namespace AscendC {

// In the order of ascsim::Rounding, up to CAST_HYBRID.
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  CAST_EVEN,
  CAST_ZERO,
  UNKNOWN = 0xFF
};

}  // namespace AscendC

namespace ascsim::facade {

// Keeps a mode that no Cast takes from reading as the flags of one.
constexpr uint8_t TensorCastMode(AscendC::RoundMode mode) {
  return static_cast<uint8_t>(mode <= AscendC::RoundMode::CAST_HYBRID ? mode : AscendC::RoundMode::UNKNOWN);
}

}  // namespace ascsim::facade

namespace AscendC {

// The mask and the repeats count elements of the wider type.
template <typename T, typename U, bool isSetMask = true, typename Mask>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, const Mask& mask, uint8_t repeats,
          const UnaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kCast, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),
                             dst.operand(), src.operand(), strides, 0, ascsim::facade::TensorCastMode(mode));
}

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::IssueUnary(ascsim::Opcode::kCast, site, ascsim::Lanes::Count(count), dst.operand(), src.operand(), {},
                             0, ascsim::facade::TensorCastMode(mode));
}

// The scale of Cast from int32_t to half.
inline void SetDeqScale(half scale, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetDeqScale, site, scale.bits());
}

}  // namespace AscendC
