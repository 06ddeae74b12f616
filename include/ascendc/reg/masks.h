// Making masks, and computing with them. A lane obeys the bit of its first byte.
#pragma once

#include "reg/registers.h"

namespace AscendC::Reg {

enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

template <typename T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
MaskReg CreateMask() {
  constexpr uint32_t kStep = sizeof(T) / regTrait.REG_NUM;
  constexpr uint32_t kAll = ascsim::reg::kBytes / kStep;
  constexpr uint32_t kLanes[] = {kAll, 1, 2, 3, 4, 8, 16, 32, 64, 128, kAll, kAll, kAll / 2, kAll / 4, 0, 0};
  constexpr uint32_t kOn = kLanes[static_cast<int>(mode)];
  constexpr uint32_t kEvery = mode == MaskPattern::M3 ? 3 : mode == MaskPattern::M4 ? 4 : 1;
  return MaskReg(ascsim::reg::NewMask(kStep * kEvery, kStep * (kOn < kAll ? kOn : kAll)));
}

// Takes a register's lanes off the count.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& count) {
  constexpr uint32_t kStep = sizeof(T) / regTrait.REG_NUM;
  const uint32_t lanes = count < ascsim::reg::kBytes / kStep ? count : ascsim::reg::kBytes / kStep;
  count -= lanes;
  return MaskReg(ascsim::reg::NewLoopMask(kStep, kStep * lanes));
}

template <typename T>
MaskReg MoveMask(ASCSIM_SITE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes types of 16 and 32 bits");
  MaskReg mask;
  ascsim::reg::MaskFromTensorCalls(mask.slot(), sizeof(T), site);
  return mask;
}

template <typename T = DefaultType, int16_t offset, typename U>
void MaskGenWithRegTensor(MaskReg& dst, const U& src, ASCSIM_SITE) {
  constexpr int kSize = sizeof(typename U::ActualT);
  static_assert((kSize == 2 || kSize == 4) && offset >= 0 && offset < 8 * kSize,
                "MaskGenWithRegTensor takes one of 16 parts of a 16-bit register, or of 32 parts of a 32-bit one");
  ascsim::reg::MaskFromRegister(dst.slot(), src.reg[0].slot(), kSize, offset, site);
}

#define ASCSIM_MASK_LOGIC(Name, opcode)                                                                           \
  inline void Name(MaskReg& dst, const MaskReg& x, const MaskReg& y, const MaskReg& mask, ASCSIM_SITE) {          \
    using ascsim::facade::LanesOfMask;                                                                            \
    ascsim::reg::Compute({ascsim::Opcode::opcode, mask.slot()}, LanesOfMask(dst), LanesOfMask(x), LanesOfMask(y), \
                         site);                                                                                   \
  }
ASCSIM_MASK_LOGIC(And, kAnd)
ASCSIM_MASK_LOGIC(Or, kOr)
ASCSIM_MASK_LOGIC(Xor, kXor)
ASCSIM_MASK_LOGIC(MaskAnd, kAnd)
ASCSIM_MASK_LOGIC(MaskOr, kOr)
ASCSIM_MASK_LOGIC(MaskXor, kXor)
#undef ASCSIM_MASK_LOGIC

// Within the mask, that is the opposite.
inline void Not(MaskReg& dst, const MaskReg& x, const MaskReg& mask, ASCSIM_SITE) { Xor(dst, x, mask, mask, site); }

inline void Move(MaskReg& dst, const MaskReg& x, const MaskReg& mask, ASCSIM_SITE) { And(dst, x, mask, mask, site); }

inline void Move(MaskReg& dst, const MaskReg& x, ASCSIM_SITE) { ascsim::reg::Copy(dst.slot(), x.slot(), site); }

inline void Select(MaskReg& dst, const MaskReg& x, const MaskReg& y, const MaskReg& mask, ASCSIM_SITE) {
  using ascsim::facade::LanesOfMask;
  ascsim::reg::Select(LanesOfMask(dst), LanesOfMask(x), LanesOfMask(y), mask.slot(), site);
}

inline void MaskNot(MaskReg& dst, const MaskReg& x, const MaskReg& mask, ASCSIM_SITE) { Not(dst, x, mask, site); }
inline void MaskMov(MaskReg& dst, const MaskReg& x, const MaskReg& mask, ASCSIM_SITE) { Move(dst, x, mask, site); }
inline void MaskMov(MaskReg& dst, const MaskReg& x, ASCSIM_SITE) { Move(dst, x, site); }
inline void MaskSel(MaskReg& dst, const MaskReg& x, const MaskReg& y, const MaskReg& mask, ASCSIM_SITE) {
  Select(dst, x, y, mask, site);
}

#define ASCSIM_MASK_WEAVE(Name, Call)                                                                          \
  template <typename T>                                                                                        \
  void Name(MaskReg& dst0, MaskReg& dst1, const MaskReg& x, const MaskReg& y, ASCSIM_SITE) {                   \
    using ascsim::facade::LanesOfMask;                                                                         \
    ascsim::reg::Call(LanesOfMask<T>(dst0), LanesOfMask<T>(dst1), LanesOfMask<T>(x), LanesOfMask<T>(y), site); \
  }
ASCSIM_MASK_WEAVE(Interleave, Interleave)
ASCSIM_MASK_WEAVE(DeInterleave, Deinterleave)
ASCSIM_MASK_WEAVE(MaskInterleave, Interleave)
ASCSIM_MASK_WEAVE(MaskDeInterleave, Deinterleave)
#undef ASCSIM_MASK_WEAVE

#define ASCSIM_MASK_RESIZE(Name, Call, To, From)                                                       \
  template <HighLowPart part = HighLowPart::LOWEST>                                                    \
  void Name(MaskReg& dst, const MaskReg& x, ASCSIM_SITE) {                                             \
    using ascsim::facade::LanesOfMask;                                                                 \
    ascsim::reg::Call(LanesOfMask<To>(dst), LanesOfMask<From>(x), part == HighLowPart::HIGHEST, site); \
  }
ASCSIM_MASK_RESIZE(Pack, Pack, uint8_t, uint16_t)
ASCSIM_MASK_RESIZE(UnPack, Unpack, uint16_t, uint8_t)
ASCSIM_MASK_RESIZE(MaskPack, Pack, uint8_t, uint16_t)
ASCSIM_MASK_RESIZE(MaskUnPack, Unpack, uint16_t, uint8_t)
#undef ASCSIM_MASK_RESIZE

}  // namespace AscendC::Reg
