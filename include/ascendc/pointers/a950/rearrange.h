// The C API's calls that make masks, fill lanes, or move them between registers.
#pragma once

#include "pointers/a950/types.h"

#define ASCSIM_ANY ::AscendC::Reg::DefaultType

// Macros in the vendor's header too.
#define asc_create_mask_b8 pset_b8
#define asc_create_mask_b16 pset_b16
#define asc_create_mask_b32 pset_b32

#define ASCSIM_MASK_CALLS(bits)                                                                                    \
  inline vector_bool asc_update_mask_b##bits(uint32_t& count) {                                                    \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                                                        \
  }                                                                                                                \
  inline void asc_intlv_b##bits(vector_bool& low, vector_bool& high, const vector_bool& x, const vector_bool& y,   \
                                ASCSIM_SITE) {                                                                     \
    AscendC::Reg::MaskInterleave<uint##bits##_t>(low, high, x, y, site);                                           \
  }                                                                                                                \
  inline void asc_deintlv_b##bits(vector_bool& even, vector_bool& odd, const vector_bool& x, const vector_bool& y, \
                                  ASCSIM_SITE) {                                                                   \
    AscendC::Reg::MaskDeInterleave<uint##bits##_t>(even, odd, x, y, site);                                         \
  }
ASCSIM_MASK_CALLS(8)
ASCSIM_MASK_CALLS(16)
ASCSIM_MASK_CALLS(32)
#undef ASCSIM_MASK_CALLS

inline vector_bool asc_get_mask_spr_b16(ASCSIM_SITE) { return AscendC::Reg::MoveMask<uint16_t>(site); }
inline vector_bool asc_get_mask_spr_b32(ASCSIM_SITE) { return AscendC::Reg::MoveMask<uint32_t>(site); }

// Lanes that are off keep their value, but in a mask they become zero.
template <typename V>
void asc_copy(V& dst, const V& x, const vector_bool& mask, ASCSIM_SITE) {
  AscendC::Reg::Move(dst, x, mask, site);
}

inline void asc_copy(vector_bool& dst, const vector_bool& x, ASCSIM_SITE) { AscendC::Reg::Move(dst, x, site); }

// A part has one bit for each lane.
template <typename T>
void asc_copy(vector_bool& dst, const ASCSIM_VECTOR& x, int16_t part, ASCSIM_SITE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask comes from lanes of 16 or 32 bits");
  if (part < 0 || part >= int16_t{8 * sizeof(T)})
    ascsim::FailBadArgument("asc_copy takes one of 16 parts of a 16-bit register, or of 32 parts of a 32-bit one",
                            site);
  ascsim::reg::MaskFromRegister(dst.slot(), x.reg[0].slot(), sizeof(T), part, site);
}

template <typename V>
void asc_select(V& dst, const V& x, const V& y, const vector_bool& mask, ASCSIM_SITE) {
  AscendC::Reg::Select(dst, x, y, mask, site);
}

template <typename V>
void asc_duplicate(V& dst, const V& x, const vector_bool& mask, ASCSIM_SITE) {
  AscendC::Reg::Duplicate(dst, x, mask, site);
}

template <typename V>
void asc_duplicate_scalar(V& dst, typename V::ActualT value, ASCSIM_SITE) {
  AscendC::Reg::Duplicate(dst, value, site);
}

template <typename V>
void asc_duplicate_scalar(V& dst, typename V::ActualT value, const vector_bool& mask, ASCSIM_SITE) {
  AscendC::Reg::Duplicate(dst, value, mask, site);
}

template <typename V>
void asc_intlv(V& low, V& high, const V& x, const V& y, ASCSIM_SITE) {
  AscendC::Reg::Interleave(low, high, x, y, site);
}

template <typename V>
void asc_deintlv(V& even, V& odd, const V& x, const V& y, ASCSIM_SITE) {
  AscendC::Reg::DeInterleave(even, odd, x, y, site);
}

template <typename V, typename Indices>
void asc_gather(V& dst, const V& x, const Indices& indices, ASCSIM_SITE) {
  AscendC::Reg::Gather(dst, x, indices, site);
}

#define ASCSIM_RESIZE(name, Call, part)                                                        \
  template <typename To, typename From>                                                        \
  void name(To& dst, const From& x, ASCSIM_SITE) {                                             \
    AscendC::Reg::Call<ASCSIM_ANY, ASCSIM_ANY, AscendC::Reg::HighLowPart::part>(dst, x, site); \
  }                                                                                            \
  inline void name(vector_bool& dst, const vector_bool& x, ASCSIM_SITE) {                      \
    AscendC::Reg::Mask##Call<AscendC::Reg::HighLowPart::part>(dst, x, site);                   \
  }
ASCSIM_RESIZE(asc_pack, Pack, LOWEST)
ASCSIM_RESIZE(asc_pack_v2, Pack, HIGHEST)
ASCSIM_RESIZE(asc_unpack_lower, UnPack, LOWEST)
ASCSIM_RESIZE(asc_unpack_upper, UnPack, HIGHEST)
#undef ASCSIM_RESIZE

#define ASCSIM_SQUEEZE(name, store)                                                             \
  template <typename V>                                                                         \
  void name(V& dst, const V& x, const vector_bool& mask, ASCSIM_SITE) {                         \
    AscendC::Reg::Squeeze<ASCSIM_ANY, AscendC::Reg::GatherMaskMode::store>(dst, x, mask, site); \
  }
ASCSIM_SQUEEZE(asc_squeeze, NO_STORE_REG)
ASCSIM_SQUEEZE(asc_squeeze_with_status, STORE_REG)
ASCSIM_SQUEEZE(asc_squeeze_v2, STORE_REG)
#undef ASCSIM_SQUEEZE

template <typename V>
void asc_unsqueeze(V& dst, const vector_bool& mask, ASCSIM_SITE) {
  AscendC::Reg::Unsqueeze(dst, mask, site);
}

inline int64_t asc_get_squeeze_status() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
inline int64_t asc_get_ar_spr() { return asc_get_squeeze_status(); }
inline void asc_clear_ar_spr() { AscendC::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }

#undef ASCSIM_ANY
