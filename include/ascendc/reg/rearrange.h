// The register calls that fill lanes, or move them between registers.
#pragma once

#include "reg/arithmetic.h"

namespace AscendC {

enum class SpecialPurposeReg { AR };

// How many bytes the stores after Squeeze have written.
template <SpecialPurposeReg spr>
int64_t GetSpr() {
  return static_cast<int64_t>(ascsim::reg::SqueezeOffset());
}

template <SpecialPurposeReg spr>
void ClearSpr() {
  ascsim::reg::SqueezeOffset() = 0;
}

}  // namespace AscendC

namespace AscendC::Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class StoreMode { NOSTORED, STORED };

template <typename T = DefaultType, typename U, typename S>
void Duplicate(S& dst, U scalar, ASCSIM_SITE) {
  ascsim::reg::ComputeWithScalar({ascsim::Opcode::kDuplicate}, ascsim::facade::LanesOf(dst), {},
                                 ascsim::facade::ScalarFor<S>(scalar), site);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U, typename S,
          typename = std::enable_if_t<!std::is_same_v<U, S>>>
void Duplicate(S& dst, const U& scalar, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::ComputeWithScalar(facade::Under(facade::CallOf(ascsim::Opcode::kDuplicate, mode), mask),
                                 facade::LanesOf(dst), {}, facade::ScalarFor<S>(scalar), site);
}

template <typename T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename S>
void Duplicate(S& dst, const S& x, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Broadcast(facade::Under(facade::CallOf({}, mode), mask), facade::LanesOf(dst), facade::LanesOf(x),
                         pos == HighLowPart::HIGHEST, site);
}

template <typename T = DefaultType, typename U>
void Select(U& dst, const U& x, const U& y, const MaskReg& mask, ASCSIM_SITE) {
  using ascsim::facade::LanesOf;
  ascsim::reg::Select(LanesOf(dst), LanesOf(x), LanesOf(y), mask.slot(), site);
}

#define ASCSIM_REG_MOVE(Name)                                                                         \
  template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename U>        \
  void Name(U& dst, const U& x, const MaskReg& mask, ASCSIM_SITE) {                                   \
    static_assert(mode == MaskMergeMode::MERGING, #Name " only merges");                              \
    Select(dst, x, dst, mask, site);                                                                  \
  }                                                                                                   \
  template <typename T = DefaultType, typename U>                                                     \
  void Name(U& dst, const U& x, ASCSIM_SITE) {                                                        \
    for (int i = 0; i < U::REG_NUM; ++i) ascsim::reg::Copy(dst.reg[i].slot(), x.reg[i].slot(), site); \
  }
ASCSIM_REG_MOVE(Move)
ASCSIM_REG_MOVE(Copy)
#undef ASCSIM_REG_MOVE

template <typename T = DefaultType, typename U>
void Interleave(U& low, U& high, const U& x, const U& y, ASCSIM_SITE) {
  using ascsim::facade::LanesOf;
  ascsim::reg::Interleave(LanesOf(low), LanesOf(high), LanesOf(x), LanesOf(y), site);
}

template <typename T = DefaultType, typename U>
void DeInterleave(U& even, U& odd, const U& x, const U& y, ASCSIM_SITE) {
  using ascsim::facade::LanesOf;
  ascsim::reg::Deinterleave(LanesOf(even), LanesOf(odd), LanesOf(x), LanesOf(y), site);
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S,
          typename V>
void Pack(S& dst, const V& x, ASCSIM_SITE) {
  static_assert(2 * sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "Pack halves the width");
  static_assert(V::REG_NUM == 1 || part == HighLowPart::LOWEST, "a pair of registers fills the whole result");
  ascsim::reg::Pack(ascsim::facade::LanesOf(dst), ascsim::facade::LanesOf(x), part == HighLowPart::HIGHEST, site);
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S,
          typename V>
void UnPack(S& dst, const V& x, ASCSIM_SITE) {
  static_assert(sizeof(typename S::ActualT) == 2 * sizeof(typename V::ActualT), "UnPack doubles the width");
  static_assert(S::REG_NUM == 1 || part == HighLowPart::LOWEST, "a pair of registers takes the whole source");
  ascsim::reg::Unpack(ascsim::facade::LanesOf(dst), ascsim::facade::LanesOf(x), part == HighLowPart::HIGHEST, site);
}

// An index wraps at the number of lanes.
template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
void Gather(S& dst, const S& x, const V& indices, ASCSIM_SITE) {
  using ascsim::facade::LanesOf;
  static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "the indices have the values' width");
  ascsim::reg::Permute(LanesOf(dst), LanesOf(x), LanesOf(indices), site);
}

#define ASCSIM_REG_SQUEEZE(SqueezeName, UnsqueezeName)                                                     \
  template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, typename U>     \
  void SqueezeName(U& dst, const U& x, const MaskReg& mask, ASCSIM_SITE) {                                 \
    using ascsim::facade::LanesOf;                                                                         \
    ascsim::reg::Squeeze(LanesOf(dst), LanesOf(x), mask.slot(), store == GatherMaskMode::STORE_REG, site); \
  }                                                                                                        \
  template <typename T = DefaultType, typename U>                                                          \
  void UnsqueezeName(U& dst, const MaskReg& mask, ASCSIM_SITE) {                                           \
    ascsim::reg::CountActiveBefore(ascsim::facade::ValueOf(dst), mask.slot(), site);                       \
  }
ASCSIM_REG_SQUEEZE(Squeeze, Unsqueeze)
ASCSIM_REG_SQUEEZE(GatherMask, PrefixSum)
#undef ASCSIM_REG_SQUEEZE

}  // namespace AscendC::Reg
