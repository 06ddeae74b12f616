// The forms of the loads and stores. memory.h includes this once for each spelling of their names.

#define ASCSIM_LOAD ASCSIM_SPELLING(LoadAlign, DataCopy)
#define ASCSIM_STORE ASCSIM_SPELLING(StoreAlign, DataCopy)
#define ASCSIM_LOAD_UNALIGNED ASCSIM_SPELLING(LoadUnAlign, DataCopyUnAlign)
#define ASCSIM_STORE_UNALIGNED ASCSIM_SPELLING(StoreUnAlign, DataCopyUnAlign)
#define ASCSIM_FINISH_STORES ASCSIM_SPELLING(StoreUnAlignPost, DataCopyUnAlignPost)

namespace AscendC::Reg {

// One register.

template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U, typename = typename U::ActualT>
void ASCSIM_LOAD(U& dst, __ubuf__ T* src, AddrReg offset = {}, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Load(facade::LanesOf(dst), facade::AddressOf(src, offset), facade::DistributionFor<dist, U>(), site);
}

template <typename T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, typename U,
          typename = typename U::ActualT>
void ASCSIM_LOAD(U& dst, __ubuf__ T*& src, int32_t stride, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Load(facade::LanesOf(dst), facade::Stepped<postMode>(src, facade::BytesIn<T>(stride)),
                    facade::DistributionFor<dist, U>(), site);
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U, typename = typename U::ActualT>
void ASCSIM_STORE(__ubuf__ T* dst, const U& src, AddrReg offset, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Store(facade::AddressOf(dst, offset), facade::LanesOf(src), mask.slot(),
                     facade::DistributionFor<dist, U>(), site);
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U, typename = typename U::ActualT>
void ASCSIM_STORE(__ubuf__ T* dst, const U& src, const MaskReg& mask, ASCSIM_SITE) {
  ASCSIM_STORE<T, dist>(dst, src, AddrReg(), mask, site);
}

template <typename T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, typename U>
void ASCSIM_STORE(__ubuf__ T*& dst, const U& src, int32_t stride, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Store(facade::Stepped<postMode>(dst, facade::BytesIn<T>(stride)), facade::LanesOf(src), mask.slot(),
                     facade::DistributionFor<dist, U>(), site);
}

// Two registers, for the even elements and the odd ones. A store ignores its mask.

template <typename T = DefaultType, LoadDist dist, typename U>
void ASCSIM_LOAD(U& even, U& odd, __ubuf__ T* src, AddrReg offset = {}, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadPair(facade::LanesOf(even), facade::LanesOf(odd), facade::AddressOf(src, offset),
                        facade::WovenBytesFor<dist>(), site);
}

template <typename T = DefaultType, PostLiteral postMode, LoadDist dist, typename U>
void ASCSIM_LOAD(U& even, U& odd, __ubuf__ T*& src, int32_t stride, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadPair(facade::LanesOf(even), facade::LanesOf(odd),
                        facade::Stepped<postMode>(src, facade::BytesIn<T>(stride)), facade::WovenBytesFor<dist>(),
                        site);
}

template <typename T = DefaultType, StoreDist dist, typename U>
void ASCSIM_STORE(__ubuf__ T* dst, const U& even, const U& odd, AddrReg offset, const MaskReg& /*mask*/, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::StorePair(facade::AddressOf(dst, offset), facade::LanesOf(even), facade::LanesOf(odd),
                         facade::WovenBytesFor<dist>(), site);
}

template <typename T = DefaultType, StoreDist dist, typename U>
void ASCSIM_STORE(__ubuf__ T* dst, const U& even, const U& odd, const MaskReg& mask, ASCSIM_SITE) {
  ASCSIM_STORE<T, dist>(dst, even, odd, AddrReg(), mask, site);
}

// Blocks with a stride. Both strides count blocks.

template <typename T = DefaultType, DataCopyMode dataMode, typename U>
void ASCSIM_LOAD(U& dst, __ubuf__ T* src, uint32_t block_stride, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadBlocks(facade::LanesOf(dst), facade::AddressOf(src), block_stride, mask.slot(), site);
}

template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>
void ASCSIM_LOAD(U& dst, __ubuf__ T*& src, uint32_t block_stride, uint32_t repeat_stride, const MaskReg& mask,
                 ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadBlocks(facade::LanesOf(dst), facade::Stepped<postMode>(src, facade::BytesInBlocks(repeat_stride)),
                          block_stride, mask.slot(), site);
}

template <typename T = DefaultType, DataCopyMode dataMode, typename U>
void ASCSIM_STORE(__ubuf__ T* dst, const U& src, uint32_t block_stride, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::StoreBlocks(facade::AddressOf(dst), facade::LanesOf(src), block_stride, mask.slot(), site);
}

template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>
void ASCSIM_STORE(__ubuf__ T*& dst, const U& src, uint32_t block_stride, uint32_t repeat_stride, const MaskReg& mask,
                  ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::StoreBlocks(facade::Stepped<postMode>(dst, facade::BytesInBlocks(repeat_stride)), facade::LanesOf(src),
                           block_stride, mask.slot(), site);
}

// Masks. Their strides count bytes.

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void ASCSIM_LOAD(MaskReg& dst, __ubuf__ T* src, AddrReg offset = {}, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadMask(dst.slot(), facade::AddressOf(src, offset), facade::SpreadOf(dist), site);
}

template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void ASCSIM_LOAD(MaskReg& dst, __ubuf__ T*& src, int32_t stride, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadMask(dst.slot(), facade::Stepped<postMode>(src, stride), facade::SpreadOf(dist), site);
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void ASCSIM_STORE(__ubuf__ T* dst, const MaskReg& src, AddrReg offset = {}, ASCSIM_SITE) {
  ascsim::reg::StoreMask(ascsim::facade::AddressOf(dst, offset), src.slot(), dist == MaskDist::DIST_PACK ? 2 : 1, site);
}

template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void ASCSIM_STORE(__ubuf__ T*& dst, const MaskReg& src, int32_t stride, ASCSIM_SITE) {
  ascsim::reg::StoreMask(ascsim::facade::Stepped<postMode>(dst, stride), src.slot(),
                         dist == MaskDist::DIST_PACK ? 2 : 1, site);
}

// Any address.

template <typename T>
void ASCSIM_SPELLING(LoadUnAlignPre, DataCopyUnAlignPre)(UnalignReg& carry, __ubuf__ T* src, AddrReg offset = {},
                                                         ASCSIM_SITE) {
  ascsim::reg::PrepareLoad(carry.slot(), ascsim::facade::AddressOf(src, offset), site);
}

template <typename T = DefaultType, typename U, typename = typename U::ActualT>
void ASCSIM_LOAD_UNALIGNED(U& dst, UnalignReg& carry, __ubuf__ T* src, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::LoadUnaligned(facade::LanesOf(dst), carry.slot(), facade::AddressOf(src), ascsim::reg::kBytes, site);
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void ASCSIM_LOAD_UNALIGNED(U& dst, UnalignReg& carry, __ubuf__ T*& src, uint32_t stride, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  static_assert(postMode == PostLiteral::POST_MODE_UPDATE, "an unaligned load steps its pointer");
  const int64_t bytes = facade::BytesIn<T>(stride);
  ascsim::reg::LoadUnaligned(facade::LanesOf(dst), carry.slot(), facade::Stepped<postMode>(src, bytes), bytes, site);
}

template <typename T = DefaultType, typename U>
void ASCSIM_LOAD_UNALIGNED(U& dst, UnalignReg& carry, __ubuf__ T* src, AddrReg offset, uint32_t inc, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  if (inc != 0) ascsim::FailUnsupported("LoadUnAlign with an inc other than 0", site);
  ascsim::reg::LoadUnaligned(facade::LanesOf(dst), carry.slot(), facade::AddressOf(src, offset), ascsim::reg::kBytes,
                             site);
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void ASCSIM_STORE_UNALIGNED(__ubuf__ T*& dst, const U& src, UnalignReg& carry, uint32_t count, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  static_assert(postMode == PostLiteral::POST_MODE_UPDATE, "an unaligned store steps its pointer");
  const int64_t bytes = facade::BytesIn<T>(count);
  ascsim::reg::StoreUnaligned(facade::Stepped<postMode>(dst, bytes), facade::LanesOf(src), carry.slot(), bytes, site);
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void ASCSIM_STORE_UNALIGNED(__ubuf__ T* dst, const U& src, UnalignReg& carry, AddrReg offset, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::StoreUnaligned(facade::AddressOf(dst, offset), facade::LanesOf(src), carry.slot(), ascsim::reg::kBytes,
                              site);
}

// What the last Squeeze kept.
template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U,
          typename = typename U::ActualT>
void ASCSIM_STORE_UNALIGNED(__ubuf__ T* dst, const U& src, UnalignReg& carry, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::StoreSqueezed(facade::AddressOf(dst), facade::LanesOf(src), carry.slot(),
                             postMode == PostLiteral::POST_MODE_UPDATE, site);
}

// One bit for each lane of T.
template <typename T>
void ASCSIM_STORE_UNALIGNED(__ubuf__ T*& dst, const MaskReg& src, UnalignReg& carry, ASCSIM_SITE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask is stored for lanes of 16 or 32 bits");
  const uintptr_t address =
      ascsim::facade::Stepped<PostLiteral::POST_MODE_UPDATE>(dst, ascsim::reg::kBytes / 8 / sizeof(T));
  ascsim::reg::StoreMaskUnaligned(address, src.slot(), sizeof(T), carry.slot(), site);
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
void ASCSIM_FINISH_STORES(__ubuf__ T*& dst, UnalignReg& carry, int32_t stride, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::FinishStores(facade::Stepped<postMode>(dst, facade::BytesIn<T>(stride)), carry.slot(), site);
}

template <typename T>
void ASCSIM_FINISH_STORES(__ubuf__ T* /*dst*/, UnalignReg& carry, AddrReg /*offset*/ = {}, ASCSIM_SITE) {
  ascsim::reg::FinishStores(0, carry.slot(), site);
}

// By indices.

template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, typename T3, typename T4>
void ASCSIM_SPELLING(Gather, DataCopyGather)(T3& dst, __ubuf__ T1* base, const T4& indices, const MaskReg& mask,
                                             ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  static_assert(sizeof(T1) <= sizeof(typename T3::ActualT) && sizeof(typename T3::ActualT) > 1,
                "Gather gives lanes of at least 16 bits");
  static_assert(T3::REG_NUM * sizeof(typename T4::ActualT) <= T4::REG_NUM * sizeof(typename T3::ActualT),
                "each lane needs an index");
  ascsim::reg::Gather(facade::LanesOf(dst), facade::AddressOf(base), facade::kLaneType<T1>, facade::LanesOf(indices),
                      mask.slot(), false, site);
}

template <typename T = DefaultType, typename U, typename S>
void ASCSIM_SPELLING(GatherB, DataCopyGatherB)(U& dst, __ubuf__ T* base, const S& offsets, const MaskReg& mask,
                                               ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Gather(facade::LanesOf(dst), facade::AddressOf(base), facade::kLaneType<typename U::ActualT>,
                      facade::LanesOf(offsets), mask.slot(), true, site);
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
void ASCSIM_SPELLING(Scatter, DataCopyScatter)(__ubuf__ T* base, const S& src, const V& indices, const MaskReg& mask,
                                               ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  static_assert(S::REG_NUM * sizeof(typename V::ActualT) <= V::REG_NUM * (sizeof(T) < 2 ? 2 : sizeof(T)),
                "each lane needs an index");
  ascsim::reg::Scatter(facade::AddressOf(base), facade::LanesOf(src), facade::LanesOf(indices), mask.slot(), site);
}

}  // namespace AscendC::Reg

#undef ASCSIM_FINISH_STORES
#undef ASCSIM_STORE_UNALIGNED
#undef ASCSIM_LOAD_UNALIGNED
#undef ASCSIM_STORE
#undef ASCSIM_LOAD
