// Scalar functions that the vendor's compiler has built in, and helpers from inside the vendor's headers that public
// kernels call.
#pragma once

#include "basic/data_copy.h"

using float16_t = half;
using float32_t = float;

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

template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params, ASCSIM_SITE) {
  const auto at = [](T* pointer, ascsim::Space space) {
    return ascsim::OperandAt(reinterpret_cast<uintptr_t>(pointer), ascsim::kDTypeOf<T>, space);
  };
  ascsim::facade::CopyBlocks(at(dst, ascsim::Space::kGm), at(src, ascsim::Space::kUb), params, site);
}

}  // namespace AscendC
