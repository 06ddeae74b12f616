// Scalar functions that the vendor's compiler has built in.
#pragma once

#include "basic/debug.h"
#include "basic/scalar.h"
#include "basic/system_registers.h"

using float16_t = half;
using float32_t = float;
using float_t = float;  // As in <cmath>.

// The unused packs make each of these the worse match beside the C library's, std's or a kernel's own.
namespace ascsim::facade::builtin {

template <typename T, typename... None, std::enable_if_t<std::is_same_v<T, float>, int> = 0>
T sqrt(T value, None...) {
  return __builtin_sqrtf(value);
}

template <typename T, typename... None, std::enable_if_t<std::is_signed_v<T>, int> = 0>
constexpr T abs(T value, None...) {
  return value <= 0 ? 0 - value : value;
}

template <typename T, typename U, typename... None>
constexpr std::common_type_t<T, U> min(T a, U b, None...) {
  const std::common_type_t<T, U> first = a, second = b;
  return second < first ? second : first;
}

template <typename T, typename U, typename... None>
constexpr std::common_type_t<T, U> max(T a, U b, None...) {
  const std::common_type_t<T, U> first = a, second = b;
  return first < second ? second : first;
}

inline int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
inline int64_t bcnt0(uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline int64_t bcnt1(uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline int64_t sff0(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline int64_t sff1(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline int64_t sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }

#define ASCSIM_SCALAR_CONVERSION(name, Result, mode)                            \
  inline Result name(float value, ASCSIM_SITE) {                                \
    return AscendC::Cast<float, Result, AscendC::RoundMode::mode>(value, site); \
  }
ASCSIM_SCALAR_CONVERSION(conv_f322f16o, half, CAST_ODD)
ASCSIM_SCALAR_CONVERSION(conv_f322s32a, int32_t, CAST_ROUND)
ASCSIM_SCALAR_CONVERSION(conv_f322s32c, int32_t, CAST_CEIL)
ASCSIM_SCALAR_CONVERSION(conv_f322s32f, int32_t, CAST_FLOOR)
ASCSIM_SCALAR_CONVERSION(conv_f322s32r, int32_t, CAST_RINT)
#undef ASCSIM_SCALAR_CONVERSION

// Past the cache. The vendor's own calls give no offset, so its unit is not known.
template <typename T>
T ld_dev(T* address, int16_t offset, ASCSIM_SITE) {
  if (offset != 0) FailUnsupported("ld_dev with an offset", site);
  return AscendC::ReadGmByPassDCache(address, site);
}
template <typename T>
void st_dev(std::remove_cv_t<T> value, T* address, int16_t offset, ASCSIM_SITE) {
  if (offset != 0) FailUnsupported("st_dev with an offset", site);
  AscendC::WriteGmByPassDCache(address, value, site);
}

[[noreturn]] inline void trap(ASCSIM_SITE) { AscendC::Trap(site); }
inline int64_t get_sys_cnt() { return AscendC::GetSystemCycle(); }
inline int64_t get_pc() { return AscendC::GetProgramCounter(); }
inline int64_t get_coreid(ASCSIM_SITE) { FailUnsupported("get_coreid", site); }
inline int64_t get_arch_ver(ASCSIM_SITE) { FailUnsupported("get_arch_ver", site); }

// The model keeps the flags between cores itself, wherever this points.
inline void set_ffts_base_addr(uint64_t address) { ThisCoresSystemRegisters().flags_address = address; }

// Hints that change timing only.
inline void dc_preload(const void*, int64_t) {}
inline void preload(const void*, int64_t = 0) {}
inline int64_t get_icache_prl_st() { return AscendC::GetICachePreloadStatus(); }

// From the tiling header that the vendor's build generates.
template <typename... None>
void copy_data_align64(uint8_t* dst, const uint8_t* src, size_t bytes, None...) {
  __builtin_memcpy(dst, src, bytes);
}

// The direction in which a load steps through its source.
enum addr_cal_mode_t : uint8_t { inc, dec };

// A constant struct from its bytes, as for tiling data that is known at compile time. It needs g++ 11 or clang.
#if __has_builtin(__builtin_bit_cast)
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t at[sizeof(T)];
  } copy = {};
  for (size_t i = 0; i < sizeof(T); ++i) copy.at[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}
#endif

}  // namespace ascsim::facade::builtin

using namespace ascsim::facade::builtin;

namespace AscendC {

// It stops only the compiler from reordering.
inline void Barrier() { __asm__ __volatile__("" ::: "memory"); }

}  // namespace AscendC
