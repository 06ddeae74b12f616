// The C API's loads from UB into registers.
#pragma once

#include "pointers/a950/addresses.h"

// A lane has `widening` times the bytes of an element in UB, and `sizes` adds up the elements' sizes that are allowed.
#define ASCSIM_LOADS(name, stepping_name, spread, widening, sizes)                                               \
  template <typename T>                                                                                          \
  void name(ASCSIM_VECTOR& dst, ASCSIM_ELEMENT* src, ASCSIM_OFFSET(T) offset = {}, ASCSIM_SITE) {                \
    constexpr uint8_t kLaneBytes = (widening)*ascsim::pointers::SizeAmong<T, sizes>();                           \
    ascsim::reg::Load(ascsim::facade::LanesOf(dst), offset.From(src), {ascsim::reg::Spread::spread, kLaneBytes}, \
                      site);                                                                                     \
  }                                                                                                              \
  template <typename T>                                                                                          \
  void stepping_name(ASCSIM_VECTOR& dst, ASCSIM_ELEMENT*& src, int32_t step, ASCSIM_SITE) {                      \
    name(dst, src, {}, site);                                                                                    \
    src += step;                                                                                                 \
  }
// clang-format off
ASCSIM_LOADS(asc_loadalign,                    asc_loadalign_postupdate,                    kPlain,        1, 1+2+4+8)
ASCSIM_LOADS(asc_loadalign_brc_elem,           asc_loadalign_brc_elem_postupdate,           kOneElement,   1, 1+2+4)
ASCSIM_LOADS(asc_loadalign_brc,                asc_loadalign_brc_postupdate,                kOneElement,   1, 1+2+4)
ASCSIM_LOADS(asc_loadalign_brc_datablock,      asc_loadalign_brc_datablock_postupdate,      kOneBlock,     1, 1+2+4)
ASCSIM_LOADS(asc_loadalign_brc_v2,             asc_loadalign_brc_postupdate_v2,             kOneBlock,     1, 1+2+4)
ASCSIM_LOADS(asc_loadalign_brc_elem2datablock, asc_loadalign_brc_elem2datablock_postupdate, kToEachBlock,  1, 2+4)
ASCSIM_LOADS(asc_loadalign_brc_v3,             asc_loadalign_brc_postupdate_v3,             kToEachBlock,  1, 2+4)
ASCSIM_LOADS(asc_loadalign_upsample,           asc_loadalign_upsample_postupdate,           kTwice,        1, 1+2)
ASCSIM_LOADS(asc_loadalign_downsample,         asc_loadalign_downsample_postupdate,         kEveryOther,   1, 1+2)
ASCSIM_LOADS(asc_loadalign_unpack,             asc_loadalign_unpack_postupdate,             kHalfLanes,    2, 1+2+4)
ASCSIM_LOADS(asc_loadalign_unpack4,            asc_loadalign_unpack4_postupdate,            kQuarterLanes, 4, 1)
ASCSIM_LOADS(asc_loadalign_unpack_v2,          asc_loadalign_unpack_postupdate_v2,          kQuarterLanes, 4, 1)
// clang-format on
#undef ASCSIM_LOADS

template <typename T>
void asc_loadalign_deintlv(ASCSIM_VECTOR& even, ASCSIM_VECTOR& odd, ASCSIM_ELEMENT* src, ASCSIM_OFFSET(T) offset = {},
                           ASCSIM_SITE) {
  ascsim::reg::LoadPair(ascsim::facade::LanesOf(even), ascsim::facade::LanesOf(odd), offset.From(src),
                        ascsim::pointers::SizeAmong<T, 1 + 2 + 4>(), site);
}

template <typename T>
void asc_loadalign_deintlv_postupdate(ASCSIM_VECTOR& even, ASCSIM_VECTOR& odd, ASCSIM_ELEMENT*& src, int32_t step,
                                      ASCSIM_SITE) {
  asc_loadalign_deintlv(even, odd, src, {}, site);
  src += step;
}

// Blocks with a stride. The offset and the step count blocks too.

template <typename T>
void asc_loadalign(ASCSIM_VECTOR& dst, ASCSIM_ELEMENT* src, uint16_t block_stride, uint16_t offset,
                   const vector_bool& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadBlocks(facade::LanesOf(dst), facade::AddressOf(src) + facade::BytesInBlocks(offset), block_stride,
                          mask.slot(), site);
}

template <typename T>
void asc_loadalign_postupdate(ASCSIM_VECTOR& dst, ASCSIM_ELEMENT*& src, uint16_t block_stride, uint16_t step,
                              const vector_bool& mask, ASCSIM_SITE) {
  asc_loadalign(dst, src, block_stride, 0, mask, site);
  ascsim::pointers::StepUnless(std::is_same_v<T, int4x2_t>, src, ascsim::facade::BytesInBlocks(step));
}

// Masks. Their offsets and steps count bytes.

#define ASCSIM_MASK_LOADS(name, spread)                                                                         \
  inline void name(vector_bool& dst, __ubuf__ uint32_t* src, ASCSIM_OFFSET(uint8_t) offset = {}, ASCSIM_SITE) { \
    ascsim::reg::LoadMask(dst.slot(), offset.From(src), ascsim::reg::Spread::spread, site);                     \
  }                                                                                                             \
  inline void name##_postupdate(vector_bool& dst, __ubuf__ uint32_t*& src, int32_t step, ASCSIM_SITE) {         \
    ascsim::reg::LoadMask(dst.slot(), ascsim::pointers::Step(src, step), ascsim::reg::Spread::spread, site);    \
  }
ASCSIM_MASK_LOADS(asc_loadalign, kPlain)
ASCSIM_MASK_LOADS(asc_loadalign_upsample, kTwice)
ASCSIM_MASK_LOADS(asc_loadalign_downsample, kEveryOther)
#undef ASCSIM_MASK_LOADS

// Any address.

template <typename T>
void asc_load(ASCSIM_VECTOR& dst, ASCSIM_ELEMENT* src, ASCSIM_SITE) {
  AscendC::Reg::Load(dst, src, site);
}

template <typename Element>
void asc_loadunalign_pre(vector_load_unalign& carry, __ubuf__ Element* src, addr_reg offset = {}, ASCSIM_SITE) {
  AscendC::Reg::LoadUnAlignPre(carry, src, offset, site);
}

template <typename T>
void asc_loadunalign(ASCSIM_VECTOR& dst, vector_load_unalign& carry, ASCSIM_ELEMENT* src, ASCSIM_SITE) {
  AscendC::Reg::LoadUnAlign(dst, carry, src, site);
}

template <typename T>
void asc_loadunalign_postupdate(ASCSIM_VECTOR& dst, vector_load_unalign& carry, ASCSIM_ELEMENT*& src, uint32_t step,
                                ASCSIM_SITE) {
  AscendC::Reg::LoadUnAlign(dst, carry, src, step, site);
}

template <typename T>
void asc_loadunalign_postupdate(ASCSIM_VECTOR& dst, vector_load_unalign& carry, ASCSIM_ELEMENT* src, addr_reg& offset,
                                uint32_t increment, ASCSIM_SITE) {
  if (increment != 0) ascsim::FailUnsupported("asc_loadunalign_postupdate with an inc other than 0", site);
  AscendC::Reg::LoadUnAlign(dst, carry, src, offset, increment, site);
}

// By indices.

// Bytes go into lanes of 16 bits, even in a register of 8-bit floats.
template <typename T, typename Element, typename Index>
void asc_gather(ASCSIM_VECTOR& dst, __ubuf__ Element* src, const AscendC::Reg::RegTensor<Index>& indices,
                const vector_bool& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  using Lane = std::conditional_t<sizeof(T) == 1, uint16_t, T>;
  static_assert(sizeof(Element) <= sizeof(Lane) && sizeof(Lane) <= sizeof(Index), "each lane needs an index");
  // No manual says where its 64 elements go.
  if (sizeof(Index) != sizeof(Lane)) ascsim::FailUnsupported("asc_gather of 16-bit elements by 32-bit indices", site);
  ascsim::reg::Gather(facade::ValueOf(dst, facade::kLaneType<Lane>), facade::AddressOf(src), facade::kLaneType<Element>,
                      facade::LanesOf(indices), mask.slot(), false, site);
}

template <typename T>
void asc_gather_datablock(ASCSIM_VECTOR& dst, ASCSIM_ELEMENT* src, const vector_uint32_t& offsets,
                          const vector_bool& mask = pset_b8(PAT_ALL), ASCSIM_SITE) {
  AscendC::Reg::GatherB(dst, src, offsets, mask, site);
}
