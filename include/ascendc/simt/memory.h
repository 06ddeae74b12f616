// A thread's atomics, its loads and stores with a hint for the cache, and its address spaces.
#pragma once

#include "pointers/intrinsics.h"
#include "simt/warps.h"

namespace ascsim::facade {

// What a pointer leads to. As a parameter's type it takes no part in deduction.
template <typename T>
using Pointed = std::remove_cv_t<T>;

template <typename T, typename = void>
inline constexpr DType kTypeOfParts = kDTypeOf<T>;
template <typename T>
inline constexpr DType kTypeOfParts<T, std::void_t<decltype(T::y)>> = sizeof(T) == 4 ? kDTypeOf<decltype(T::y)>
                                                                                     : DType::kOpaque;

template <typename T>
Pointed<T> UpdateByThread(simt::Update update, T* address, Pointed<T> value, uint64_t expected, Site site) {
  constexpr DType kType = kTypeOfParts<Pointed<T>>;
  const simt::Atomic atomic = {update, kType, kType == kDTypeOf<Pointed<T>> ? 1U : 2U, BitsOfLane(value), expected};
  return LaneFromBits<Pointed<T>>(simt::UpdateAtomically(const_cast<Pointed<T>*>(address), atomic, site));
}

}  // namespace ascsim::facade

#define ASCSIM_ATOMIC(name, update)                                                               \
  template <typename T>                                                                           \
  ascsim::facade::Pointed<T> name(T* address, ascsim::facade::Pointed<T> value, ASCSIM_SITE) {    \
    return ascsim::facade::UpdateByThread(ascsim::simt::Update::update, address, value, 0, site); \
  }

#define ASCSIM_ATOMICS(add, sub, max, min, inc, dec, and_bits, or_bits, xor_bits, exchange, compare_and_swap) \
  ASCSIM_ATOMIC(add, kAdd)                                                                                    \
  ASCSIM_ATOMIC(sub, kSub)                                                                                    \
  ASCSIM_ATOMIC(max, kMax)                                                                                    \
  ASCSIM_ATOMIC(min, kMin)                                                                                    \
  ASCSIM_ATOMIC(inc, kInc)                                                                                    \
  ASCSIM_ATOMIC(dec, kDec)                                                                                    \
  ASCSIM_ATOMIC(and_bits, kAnd)                                                                               \
  ASCSIM_ATOMIC(or_bits, kOr)                                                                                 \
  ASCSIM_ATOMIC(xor_bits, kXor)                                                                               \
  ASCSIM_ATOMIC(exchange, kExchange)                                                                          \
  template <typename T>                                                                                       \
  ascsim::facade::Pointed<T> compare_and_swap(T* address, ascsim::facade::Pointed<T> expected,                \
                                              ascsim::facade::Pointed<T> value, ASCSIM_SITE) {                \
    return ascsim::facade::UpdateByThread(ascsim::simt::Update::kCompareAndSwap, address, value,              \
                                          ascsim::facade::BitsOfLane(expected), site);                        \
  }

namespace AscendC::Simt {

ASCSIM_ATOMICS(AtomicAdd, AtomicSub, AtomicMax, AtomicMin, AtomicInc, AtomicDec, AtomicAnd, AtomicOr, AtomicXor,
               AtomicExch, AtomicCas)

}  // namespace AscendC::Simt

namespace __asc_simt_vf {

ASCSIM_ATOMICS(asc_atomic_add, asc_atomic_sub, asc_atomic_max, asc_atomic_min, asc_atomic_inc, asc_atomic_dec,
               asc_atomic_and, asc_atomic_or, asc_atomic_xor, asc_atomic_exch, asc_atomic_cas)
ASCSIM_ATOMICS(atomicAdd, atomicSub, atomicMax, atomicMin, atomicInc, atomicDec, atomicAnd, atomicOr, atomicXor,
               atomicExch, atomicCAS)

template <typename T>
ascsim::facade::Pointed<T> asc_ldcg(T* address, ASCSIM_SITE) {
  ascsim::facade::Pointed<T> value;
  ascsim::simt::LoadUncached(&value, const_cast<ascsim::facade::Pointed<T>*>(address), sizeof(value), site);
  return value;
}

// Inline, so that the checks see these at the caller's line. The model has no cache for them to steer.
template <typename T>
__attribute__((always_inline)) inline ascsim::facade::Pointed<T> asc_ldca(T* address) {
  return *address;
}

template <typename T>
__attribute__((always_inline)) inline void asc_stcg(T* address, ascsim::facade::Pointed<T> value) {
  *address = value;
}

template <typename T>
__attribute__((always_inline)) inline void asc_stwt(T* address, ascsim::facade::Pointed<T> value) {
  *address = value;
}

inline void asc_dcci_entire(void* address, ASCSIM_SITE) { dcci(address, ENTIRE_DATA_CACHE, CACHELINE_ALL, site); }
inline void asc_dcci_single(void* address, ASCSIM_SITE) { dcci(address, SINGLE_CACHE_LINE, CACHELINE_ALL, site); }

inline unsigned __isGlobal(const void* address) { return ascsim::simt::IsIn(ascsim::Space::kGm, address); }
inline unsigned __isUbuf(const void* address) { return ascsim::simt::IsIn(ascsim::Space::kUb, address); }
inline unsigned __isLocal(const void* address) {
  return address != nullptr && !__isGlobal(address) && !__isUbuf(address);
}

inline size_t __cvta_generic_to_global(const void* address) { return reinterpret_cast<size_t>(address); }
inline size_t __cvta_generic_to_local(const void* address) { return reinterpret_cast<size_t>(address); }
inline size_t __cvta_generic_to_ubuf(const void* address) {
  return static_cast<uint32_t>(reinterpret_cast<size_t>(address));
}
inline void* __cvta_global_to_generic(size_t bits) { return reinterpret_cast<void*>(bits); }
inline void* __cvta_local_to_generic(size_t bits) { return reinterpret_cast<void*>(bits); }
inline void* __cvta_ubuf_to_generic(size_t offset) {
  return reinterpret_cast<void*>(ascsim::LocalAddress(ascsim::Space::kUb, static_cast<uint32_t>(offset)));
}

}  // namespace __asc_simt_vf

#undef ASCSIM_ATOMICS
#undef ASCSIM_ATOMIC
