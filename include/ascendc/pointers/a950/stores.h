// The C API's stores from registers into UB.
#pragma once

#include "pointers/a950/addresses.h"

#define asc_mem_bar mem_bar

#define ASCSIM_STORES(name, stepping_name, spread, sizes)                                                    \
  template <typename T>                                                                                      \
  void name(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, ASCSIM_OFFSET(T) offset, const vector_bool& mask, \
            ASCSIM_SITE) {                                                                                   \
    ascsim::reg::Store(offset.From(dst), ascsim::facade::LanesOf(src), mask.slot(),                          \
                       {ascsim::reg::Spread::spread, ascsim::pointers::SizeAmong<T, sizes>()}, site);        \
  }                                                                                                          \
  template <typename T>                                                                                      \
  void name(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, const vector_bool& mask, ASCSIM_SITE) {           \
    name(dst, src, 0, mask, site);                                                                           \
  }                                                                                                          \
  template <typename T>                                                                                      \
  void stepping_name(ASCSIM_ELEMENT*& dst, const ASCSIM_VECTOR& src, int32_t step, const vector_bool& mask,  \
                     ASCSIM_SITE) {                                                                          \
    name(dst, src, 0, mask, site);                                                                           \
    dst += step;                                                                                             \
  }
// clang-format off
ASCSIM_STORES(asc_storealign,              asc_storealign_postupdate,              kPlain,        1 + 2 + 4)
ASCSIM_STORES(asc_storealign_pack,         asc_storealign_pack_postupdate,         kHalfLanes,    2 + 4 + 8)
ASCSIM_STORES(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, kQuarterLanes, 4)
ASCSIM_STORES(asc_storealign_pack_v2,      asc_storealign_pack_postupdate_v2,      kQuarterLanes, 4)
// clang-format on
#undef ASCSIM_STORES

template <typename T>
void asc_storealign_1st(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, ASCSIM_OFFSET(T) offset = {}, ASCSIM_SITE) {
  ascsim::reg::Store(offset.From(dst), ascsim::facade::LanesOf(src), ascsim::reg::kNoSlot,
                     {ascsim::reg::Spread::kOneElement, ascsim::pointers::SizeAmong<T, 1 + 2 + 4>()}, site);
}

template <typename T>
void asc_storealign_1st_postupdate(ASCSIM_ELEMENT*& dst, const ASCSIM_VECTOR& src, int32_t step, ASCSIM_SITE) {
  asc_storealign_1st(dst, src, {}, site);
  dst += step;
}

template <typename T>
void asc_storealign_intlv(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& even, const ASCSIM_VECTOR& odd,
                          ASCSIM_OFFSET(T) offset = {}, ASCSIM_SITE) {
  ascsim::reg::StorePair(offset.From(dst), ascsim::facade::LanesOf(even), ascsim::facade::LanesOf(odd),
                         ascsim::pointers::SizeAmong<T, 1 + 2 + 4>(), site);
}

// Blocks with a stride. The offset counts blocks too.

template <typename T>
void asc_storealign(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, uint16_t block_stride, uint16_t offset,
                    const vector_bool& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::StoreBlocks(facade::AddressOf(dst) + facade::BytesInBlocks(offset), facade::LanesOf(src), block_stride,
                           mask.slot(), site);
}

// The vendor's signature takes the pointer by value, so the caller's is never stepped.
template <typename T>
void asc_storealign_postupdate(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, uint16_t block_stride, uint16_t /*step*/,
                               const vector_bool& mask, ASCSIM_SITE) {
  asc_storealign(dst, src, block_stride, 0, mask, site);
}

// Masks. Their offsets and steps count bytes.

#define ASCSIM_MASK_STORES(name, bit_step)                                                                 \
  template <typename Word>                                                                                 \
  void name(__ubuf__ Word* dst, const vector_bool& src, ASCSIM_OFFSET(uint8_t) offset = {}, ASCSIM_SITE) { \
    ascsim::reg::StoreMask(offset.From(dst), src.slot(), bit_step, site);                                  \
  }                                                                                                        \
  template <typename Word>                                                                                 \
  void name##_postupdate(__ubuf__ Word*& dst, const vector_bool& src, int32_t step, ASCSIM_SITE) {         \
    ascsim::reg::StoreMask(ascsim::pointers::Step(dst, step), src.slot(), bit_step, site);                 \
  }
ASCSIM_MASK_STORES(asc_storealign, 1)
ASCSIM_MASK_STORES(asc_storealign_pack, 2)
#undef ASCSIM_MASK_STORES

// Any address.

namespace ascsim::pointers {

// The types whose pointer the vendor's unaligned stores do not step.
template <typename T>
inline constexpr bool kStoresStepACopy = IsFloat(kDTypeOf<T>) && sizeof(T) == 1 && !std::is_same_v<T, hifloat8_t>;

}  // namespace ascsim::pointers

template <typename T>
void asc_store(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, uint32_t count = ascsim::reg::kBytes / sizeof(T),
               ASCSIM_SITE) {
  AscendC::Reg::Store(dst, src, count, site);
}

template <typename T>
void asc_storeunalign(ASCSIM_ELEMENT* dst, vector_store_unalign& carry, const ASCSIM_VECTOR& src, uint32_t count,
                      ASCSIM_SITE) {
  AscendC::Reg::StoreUnAlign(dst, src, carry, count, site);
}

template <typename T>
void asc_storeunalign_postupdate(ASCSIM_ELEMENT*& dst, vector_store_unalign& carry, const ASCSIM_VECTOR& src,
                                 uint32_t count, ASCSIM_SITE) {
  asc_storeunalign(dst, carry, src, count, site);
  ascsim::pointers::StepUnless(ascsim::pointers::kStoresStepACopy<T>, dst, ascsim::facade::BytesIn<T>(count));
}

template <typename T>
void asc_storeunalign_postupdate(ASCSIM_ELEMENT* dst, vector_store_unalign& carry, const ASCSIM_VECTOR& src,
                                 addr_reg& offset, ASCSIM_SITE) {
  AscendC::Reg::StoreUnAlign(dst, src, carry, offset, site);
}

// What the last asc_squeeze_with_status kept.
template <typename T>
void asc_storeunalign_postupdate(ASCSIM_ELEMENT* dst, vector_store_unalign& carry, const ASCSIM_VECTOR& src,
                                 ASCSIM_SITE) {
  AscendC::Reg::StoreUnAlign(dst, src, carry, site);
}

// One bit for each lane of 16 bits if the pointer has that width, and otherwise for each of 32.
template <typename Word>
void asc_storeunalign_postupdate(__ubuf__ Word*& dst, vector_store_unalign& carry, const vector_bool& src,
                                 ASCSIM_SITE) {
  constexpr uint32_t kLaneBytes = sizeof(Word) == 2 ? 2 : 4;
  ascsim::reg::StoreMaskUnaligned(ascsim::pointers::Step(dst, ascsim::reg::kBytes / 8 / kLaneBytes), src.slot(),
                                  kLaneBytes, carry.slot(), site);
}

template <typename Element>
void asc_storeunalign_post(__ubuf__ Element* dst, const vector_store_unalign& carry, int32_t offset, ASCSIM_SITE) {
  ascsim::reg::FinishStores(ascsim::facade::AddressOf(dst + offset), carry.slot(), site);
}

template <typename Element>
void asc_storeunalign_post(__ubuf__ Element* /*dst*/, const vector_store_unalign& carry, addr_reg /*offset*/ = {},
                           ASCSIM_SITE) {
  ascsim::reg::FinishStores(0, carry.slot(), site);
}

template <typename Element>
void asc_storeunalign_post_postupdate(__ubuf__ Element*& dst, const vector_store_unalign& carry, int32_t step,
                                      ASCSIM_SITE) {
  asc_storeunalign_post(dst, carry, 0, site);
  ascsim::pointers::StepUnless(ascsim::pointers::kStoresStepACopy<Element>, dst,
                               ascsim::facade::BytesIn<Element>(step));
}

// By indices. The second is the earlier order of the parameters.

template <typename T, typename Indices>
void asc_scatter(ASCSIM_ELEMENT* dst, const ASCSIM_VECTOR& src, const Indices& indices, const vector_bool& mask,
                 ASCSIM_SITE) {
  AscendC::Reg::Scatter(dst, src, indices, mask, site);
}

template <typename T, typename Indices>
void asc_scatter(const ASCSIM_VECTOR& src, ASCSIM_ELEMENT* dst, const Indices& indices, const vector_bool& mask,
                 ASCSIM_SITE) {
  AscendC::Reg::Scatter(dst, src, indices, mask, site);
}
