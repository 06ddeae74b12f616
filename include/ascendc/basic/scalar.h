// The scalar unit's own calls: counting bits, conversions, and its cache.
#pragma once

#include "basic/cast.h"

namespace ascsim::facade {

// float to half with CAST_ODD, or to int32_t with CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND.
uint64_t CastScalar(DType from, DType to, Rounding rounding, uint64_t bits, Site site);

// How many instructions this core has issued.
int64_t InstructionsIssued();

// The model caches no lines of UB, so a flush of those finds none.
inline void FlushCache(const Operand& memory, bool whole_cache, bool lines_of_ub, Site site) {
  constexpr uint32_t kLineBytes = 64;
  if (lines_of_ub) return Issue(ScalarInstruction{{Opcode::kFlushCache, site}, {}, kLineBytes});
  Issue(ScalarInstruction{{Opcode::kFlushCache, site}, memory, whole_cache ? 0 : kLineBytes});
}

}  // namespace ascsim::facade

namespace AscendC {

template <int bit>
int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(bit != 0 ? value : ~value);
}

// The position of the lowest such bit, or -1.
template <int bit>
int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<int64_t>(bit != 0 ? value : ~value)) - 1;
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

// -1 if all bits are alike.
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}

template <int bit>
int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}

inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <typename T, typename U, RoundMode mode>
U Cast(T value, ASCSIM_SITE) {
  return ascsim::FromBits<U>(ascsim::facade::CastScalar(
      ascsim::kDTypeOf<T>, ascsim::kDTypeOf<U>, static_cast<ascsim::Rounding>(mode), ascsim::BitsOf(value), site));
}

template <typename T, typename U, RoundMode mode>
U ScalarCast(T value, ASCSIM_SITE) {
  return Cast<T, U, mode>(value, site);
}

inline bfloat16_t ToBfloat16(float value) {
  return __builtin_isnan(value) ? bfloat16_t::FromBits(0x7FFF) : bfloat16_t(value);
}
inline bfloat16_t Cast(float value) { return ToBfloat16(value); }
inline float Cast(bfloat16_t value) { return ascsim::FromBits<float>(uint32_t{value.bits()} << 16); }

template <typename T>
float ToFloat(const T& value) {
  return static_cast<float>(value);
}

template <typename T>
T ReadGmByPassDCache(T* address, ASCSIM_SITE) {
  const auto memory = ascsim::OperandAt(reinterpret_cast<uintptr_t>(address), ascsim::kDTypeOf<T>, ascsim::Space::kGm);
  std::remove_cv_t<T> value;
  __builtin_memcpy(&value, ascsim::ScalarAccess(ascsim::Opcode::kLoadUncached, memory, sizeof(T), site), sizeof(T));
  return value;
}

template <typename T>
void WriteGmByPassDCache(T* address, std::remove_cv_t<T> value, ASCSIM_SITE) {
  const auto memory = ascsim::OperandAt(reinterpret_cast<uintptr_t>(address), ascsim::kDTypeOf<T>, ascsim::Space::kGm);
  ascsim::ScalarStore(memory, &value, sizeof(T), site, ascsim::Opcode::kStoreUncached);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, ASCSIM_SITE) {
  ascsim::facade::FlushCache(tensor.operand(), lines == CacheLine::ENTIRE_DATA_CACHE, memory == DcciDst::CACHELINE_UB,
                             site);
}

template <typename T, CacheLine lines, DcciDst memory>
void DataCacheCleanAndInvalid(const LocalTensor<T>& tensor, ASCSIM_SITE) {
  ascsim::facade::FlushCache(tensor.operand(), lines == CacheLine::ENTIRE_DATA_CACHE, memory == DcciDst::CACHELINE_UB,
                             site);
}

// Hints that change timing only.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {}
inline void ICachePreLoad(int64_t) {}
inline int64_t GetICachePreloadStatus() { return 0; }

// Time is not modelled, so both count instructions. They never decrease, and are the same on every run.
inline int64_t GetSystemCycle() { return ascsim::facade::InstructionsIssued(); }
inline int64_t GetProgramCounter() { return ascsim::facade::InstructionsIssued(); }

}  // namespace AscendC
