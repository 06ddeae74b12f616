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
  return b < a ? b : a;
}

template <typename T, typename U, typename... None>
constexpr std::common_type_t<T, U> max(T a, U b, None...) {
  return a < b ? b : a;
}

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
