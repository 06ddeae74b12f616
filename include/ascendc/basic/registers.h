// Control registers: the vector mask, saturation, and the atomic mode of copies.
#pragma once

#include "basic/language.h"

namespace ascsim::facade {

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
constexpr bool kIsAscend950 = true;
constexpr int8_t kSaturationBits[] = {48, 50, 53, 59};  // Of CTRL, by SaturationMode.
#else
constexpr bool kIsAscend950 = false;
constexpr int8_t kSaturationBits[] = {48, 59};
#endif

// What a new TPipe puts back on the Ascend950: the atomic mode, the scale, and CTRL but for bit 48.
void ResetChipState(Site site);

}  // namespace ascsim::facade

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };
#else
enum class SaturationMode : uint8_t { FLOAT, CAST };
#endif

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

inline void SetMaskCount(ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kSetMaskMode, site, 1); }
inline void SetMaskNorm(ASCSIM_SITE) { ascsim::IssueControl(ascsim::Opcode::kSetMaskMode, site, 0); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetMask, site, low, high);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t count, ASCSIM_SITE) {
  const auto first = [](int32_t bits) { return bits >= 64 ? ~uint64_t{0} : bits <= 0 ? 0 : (uint64_t{1} << bits) - 1; };
  if (mode == MaskMode::COUNTER) return SetVectorMask<T>(0, count, site);
  SetVectorMask<T>(first(count - 64), first(count), site);
}

inline void ResetMask(ASCSIM_SITE) { SetVectorMask<half>(~uint64_t{0}, ~uint64_t{0}, site); }

// Bits `startBit` to `endBit` of CTRL, inclusive.
template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, ASCSIM_SITE) {
  constexpr uint64_t kField = ~uint64_t{0} >> (63 - (endBit - startBit)) << startBit;
  ascsim::IssueControl(ascsim::Opcode::kSetControl, site, static_cast<uint64_t>(value) << startBit, kField);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
  return static_cast<int64_t>(ascsim::ControlRegister() << (63 - endBit) >> (63 - endBit + startBit));
}

// A clear bit saturates, except for that of integer arithmetic.
template <SaturationMode mode>
void SetSaturationFlag(bool saturate, ASCSIM_SITE) {
  constexpr int8_t kBit = ascsim::facade::kSaturationBits[static_cast<int>(mode)];
  SetCtrlSpr<kBit, kBit>(saturate == (kBit == 53) ? 1 : 0, site);
}

template <SaturationMode mode>
bool GetSaturationFlag() {
  constexpr int8_t kBit = ascsim::facade::kSaturationBits[static_cast<int>(mode)];
  return (GetCtrlSpr<kBit, kBit>() != 0) == (kBit == 53);
}

template <typename T>
void SetAtomicType(ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetAtomicType, site, static_cast<uint64_t>(ascsim::kDTypeOf<T>));
}

#define ASCSIM_ATOMIC_MODE(Name, op)                                                                       \
  template <typename T>                                                                                    \
  void Name(ASCSIM_SITE) {                                                                                 \
    SetAtomicType<T>(site);                                                                                \
    ascsim::IssueControl(ascsim::Opcode::kSetAtomicOp, site, static_cast<uint64_t>(ascsim::AtomicOp::op)); \
  }
ASCSIM_ATOMIC_MODE(SetAtomicAdd, kAdd)
ASCSIM_ATOMIC_MODE(SetAtomicMax, kMax)
ASCSIM_ATOMIC_MODE(SetAtomicMin, kMin)
#undef ASCSIM_ATOMIC_MODE

inline void SetAtomicNone(ASCSIM_SITE) {
  ascsim::IssueControl(ascsim::Opcode::kSetAtomicOp, site, static_cast<uint64_t>(ascsim::AtomicOp::kNone));
}
inline void DisableDmaAtomic(ASCSIM_SITE) { SetAtomicNone(site); }

// Puts the atomic mode and the mask into their default states.
inline void InitSocState(ASCSIM_SITE) {
  SetAtomicNone(site);
  SetMaskNorm(site);
  ResetMask(site);
  ascsim::facade::ResetChipState(site);
}

}  // namespace AscendC
