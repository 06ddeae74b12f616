// Loads and stores between UB and the registers.
#pragma once

#include "reg/registers.h"

namespace AscendC::Reg {

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

// clang-format off
enum class LoadDist {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16, DIST_BDINTLV,
  DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
  DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8, DIST_SPLT4CHN_B8, DIST_SPLT2CHN_B8, DIST_SPLT2CHN_B16,
};

enum class StoreDist {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32,
  DIST_MRG4CHN_B8, DIST_MRG2CHN_B8, DIST_MRG2CHN_B16, DIST_NORM,
};
// clang-format on

enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = 1 };

}  // namespace AscendC::Reg

namespace ascsim::facade {

// Its lanes have no bytes if one register cannot take it.
constexpr reg::Distribution DistributionOf(AscendC::Reg::LoadDist dist, uint8_t element_bytes) {
  using Dist = AscendC::Reg::LoadDist;
  using reg::Spread;
  switch (dist) {
    case Dist::DIST_NORM: return {Spread::kPlain, element_bytes};
    case Dist::DIST_BRC_B8: return {Spread::kOneElement, 1};
    case Dist::DIST_BRC_B16: return {Spread::kOneElement, 2};
    case Dist::DIST_BRC_B32: return {Spread::kOneElement, 4};
    case Dist::DIST_US_B8: return {Spread::kTwice, 1};
    case Dist::DIST_US_B16: return {Spread::kTwice, 2};
    case Dist::DIST_DS_B8: return {Spread::kEveryOther, 1};
    case Dist::DIST_DS_B16: return {Spread::kEveryOther, 2};
    case Dist::DIST_UNPACK_B8: return {Spread::kHalfLanes, 2};
    case Dist::DIST_UNPACK_B16: return {Spread::kHalfLanes, 4};
    case Dist::DIST_UNPACK_B32: return {Spread::kHalfLanes, 8};
    case Dist::DIST_UNPACK4_B8: return {Spread::kQuarterLanes, 4};
    case Dist::DIST_BLK: return {Spread::kOneBlock, element_bytes};
    case Dist::DIST_E2B_B16: return {Spread::kToEachBlock, 2};
    case Dist::DIST_E2B_B32: return {Spread::kToEachBlock, 4};
    default: return {};
  }
}

constexpr reg::Distribution DistributionOf(AscendC::Reg::StoreDist dist, uint8_t element_bytes) {
  using Dist = AscendC::Reg::StoreDist;
  using reg::Spread;
  switch (dist) {
    case Dist::DIST_NORM: return {Spread::kPlain, element_bytes};
    case Dist::DIST_NORM_B8: return {Spread::kPlain, 1};
    case Dist::DIST_NORM_B16: return {Spread::kPlain, 2};
    // The vendor's code gives both halves of a 64-bit lane its bit of the mask.
    case Dist::DIST_NORM_B32: return {Spread::kPlain, element_bytes == 8 ? element_bytes : uint8_t{4}};
    case Dist::DIST_FIRST_ELEMENT_B8: return {Spread::kOneElement, 1};
    case Dist::DIST_FIRST_ELEMENT_B16: return {Spread::kOneElement, 2};
    case Dist::DIST_FIRST_ELEMENT_B32: return {Spread::kOneElement, 4};
    case Dist::DIST_PACK_B16: return {Spread::kHalfLanes, 2};
    case Dist::DIST_PACK_B32: return {Spread::kHalfLanes, 4};
    case Dist::DIST_PACK_B64: return {Spread::kHalfLanes, 8};
    case Dist::DIST_PACK4_B32: return {Spread::kQuarterLanes, 4};
    default: return {};
  }
}

// The bytes of an element that two registers share, or 0.
constexpr uint32_t WovenBytes(AscendC::Reg::LoadDist dist) {
  using Dist = AscendC::Reg::LoadDist;
  return dist == Dist::DIST_DINTLV_B8 ? 1 : dist == Dist::DIST_DINTLV_B16 ? 2 : dist == Dist::DIST_DINTLV_B32 ? 4 : 0;
}

constexpr uint32_t WovenBytes(AscendC::Reg::StoreDist dist) {
  using Dist = AscendC::Reg::StoreDist;
  return dist == Dist::DIST_INTLV_B8 ? 1 : dist == Dist::DIST_INTLV_B16 ? 2 : dist == Dist::DIST_INTLV_B32 ? 4 : 0;
}

template <typename T>
__attribute__((always_inline)) inline uintptr_t AddressOf(T* pointer, AscendC::Reg::AddrReg offset = {}) {
  return reinterpret_cast<uintptr_t>(pointer) + static_cast<int32_t>(offset.bytes);
}

// The address of an access with a stride: it either steps the pointer afterwards, or is added to it.
template <AscendC::Reg::PostLiteral kMode, typename T>
__attribute__((always_inline)) inline uintptr_t Stepped(T*& pointer, int64_t bytes) {
  const uintptr_t address = AddressOf(pointer);
  if (kMode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return address + bytes;
  pointer = reinterpret_cast<T*>(address + bytes);
  return address;
}

template <typename T>
constexpr int64_t BytesIn(int32_t elements) {
  return int64_t{elements} * int64_t{sizeof(T)};
}

// The instruction has 16 bits for it.
constexpr int64_t BytesInBlocks(uint32_t blocks) { return int64_t{static_cast<int16_t>(blocks)} * kBlockBytes; }

template <auto kDist, typename Tensor>
constexpr reg::Distribution DistributionFor() {
  constexpr reg::Distribution kForm = DistributionOf(kDist, sizeof(ActualOf<Tensor>));
  static_assert(kForm.lane_bytes != 0, "this distribution is not one for a single register");
  static_assert(Tensor::REG_NUM == 1 || kForm.spread == reg::Spread::kPlain,
                "a pair of registers takes only DIST_NORM");
  return kForm;
}

template <auto kDist>
constexpr uint32_t WovenBytesFor() {
  static_assert(WovenBytes(kDist) != 0, "two registers need a distribution that weaves them");
  return WovenBytes(kDist);
}

constexpr reg::Spread SpreadOf(AscendC::Reg::MaskDist dist) {
  using AscendC::Reg::MaskDist;
  return dist == MaskDist::DIST_US   ? reg::Spread::kTwice
         : dist == MaskDist::DIST_DS ? reg::Spread::kEveryOther
                                     : reg::Spread::kPlain;
}

constexpr uint8_t SideOf(AscendC::Reg::MemType type) {
  using AscendC::Reg::MemType;
  return (type == MemType::VEC_LOAD || type == MemType::VEC_ALL ? reg::kVectorLoads : 0) |
         (type == MemType::VEC_STORE || type == MemType::VEC_ALL ? reg::kVectorStores : 0);
}

}  // namespace ascsim::facade

namespace AscendC::Reg {

// The sum of index times stride, for up to four loops.
template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0, uint16_t index2 = 0,
                      uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0) {
  return {
      static_cast<uint32_t>((index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3) * sizeof(T))};
}

template <MemType src, MemType dst>
void LocalMemBar(ASCSIM_SITE) {
  ascsim::reg::Barrier(ascsim::facade::SideOf(src), ascsim::facade::SideOf(dst), site);
}

template <typename T = DefaultType, typename U>
void Load(U& dst, __ubuf__ T* src, ASCSIM_SITE) {
  const UnalignReg carry;
  ascsim::reg::PrepareLoad(carry.slot(), ascsim::facade::AddressOf(src), site);
  ascsim::reg::LoadUnaligned(ascsim::facade::LanesOf(dst), carry.slot(), ascsim::facade::AddressOf(src), 0, site);
}

template <typename T = DefaultType, typename U>
void Store(__ubuf__ T* dst, const U& src, uint32_t count = ascsim::reg::kBytes / sizeof(T), ASCSIM_SITE) {
  const UnalignReg carry;
  ascsim::reg::StoreUnaligned(ascsim::facade::AddressOf(dst), ascsim::facade::LanesOf(src), carry.slot(),
                              count * sizeof(T), site);
  ascsim::reg::FinishStores(0, carry.slot(), site);
}

}  // namespace AscendC::Reg

// Each of the other calls has two names, and kernels give both explicit template arguments.
#define ASCSIM_SPELLING(name, older) name
#include "reg/memory_forms.h"
#undef ASCSIM_SPELLING
#define ASCSIM_SPELLING(name, older) older
#include "reg/memory_forms.h"
#undef ASCSIM_SPELLING
