// Tiling data, tiling keys and kernel types. A build may define any of these macros beforehand.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "ascsim/kernel/runtime.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace ascsim {

// A local copy of tiling data, which may be an array.
template <class T>
struct TilingCopy {
  TilingCopy(const void* gm, size_t offset, Site site) {
    LoadTiling(&value, static_cast<const uint8_t*>(gm) + offset, sizeof(T), site);
  }

  T value;
};

// The COPY_TILING macros take a member of such a copy, or its address.
template <class T, class Source>
void CopyTilingMember(T& copy, const Source& source) {
  if constexpr (std::is_pointer_v<Source>) {
    __builtin_memcpy(static_cast<void*>(&copy), source, sizeof(T));
  } else {
    __builtin_memcpy(static_cast<void*>(&copy), &source, sizeof(T));
  }
}

inline bool IsAmong(uint64_t key, std::initializer_list<uint64_t> keys) {
  for (const uint64_t candidate : keys) {
    if (candidate == key) return true;
  }
  return false;
}

// The type has to be known before the launch, so ascsim finds these calls in the syntax tree.
constexpr bool DeclareKernelType(KernelMetaType) { return true; }
constexpr bool DeclareKernelType(uint64_t /*tiling_key*/, KernelMetaType) { return true; }

}  // namespace ascsim

// The vendor's expand to nothing, so a source may leave out the semicolon.
#define KERNEL_TASK_TYPE_DEFAULT(type) static_assert(::ascsim::DeclareKernelType(type));
#define KERNEL_TASK_TYPE(key, type) static_assert(::ascsim::DeclareKernelType(key, type));

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::ascsim::ThisCore().tiling_key)
#endif
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#define TILING_KEY_LIST(...) ::ascsim::IsAmong(TILING_KEY_VAR, {__VA_ARGS__})

#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) using AscsimDefaultTiling [[maybe_unused]] = __VA_ARGS__;
#endif
// These two only tell the vendor's build how much to allocate.
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(condition) > 0);
#define REGISTER_NONE_TILING static_assert(true);

#ifndef ASCSIM_TILING_TYPE
#define ASCSIM_TILING_TYPE AscsimDefaultTiling
#endif

#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address)                                              \
  ::ascsim::TilingCopy<Struct> ascsim_tiling_##name((const void*)(address), 0, ::ascsim::Site::Here()); \
  [[maybe_unused]] auto& name = ascsim_tiling_##name.value;
#endif
#ifndef GET_TILING_DATA
#define GET_TILING_DATA(name, address)                           \
  GET_TILING_DATA_WITH_STRUCT(ASCSIM_TILING_TYPE, name, address) \
  ::ascsim::CheckTilingSize((const void*)(address), sizeof(name), ::ascsim::Site::Here());
#endif
#ifndef GET_TILING_DATA_MEMBER
#define GET_TILING_DATA_MEMBER(Struct, member, name, address)                                 \
  ::ascsim::TilingCopy<decltype(static_cast<Struct*>(nullptr)->member)> ascsim_member_##name( \
      (const void*)(address), __builtin_offsetof(Struct, member), ::ascsim::Site::Here());    \
  [[maybe_unused]] auto& name = ascsim_member_##name.value;
#endif

#ifndef GET_TILING_DATA_PTR_WITH_STRUCT
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address)      \
  GET_TILING_DATA_WITH_STRUCT(Struct, ascsim_value_##name, address) \
  Struct* name = &ascsim_value_##name;
#endif
#ifndef __tiling_data_ptr__
#define __tiling_data_ptr__
#endif

#ifndef COPY_TILING_WITH_STRUCT
#define COPY_TILING_WITH_STRUCT(Struct, source, name)      \
  Struct ascsim_value_##name;                              \
  ::ascsim::CopyTilingMember(ascsim_value_##name, source); \
  auto* name = &ascsim_value_##name;
#endif
#ifndef COPY_TILING_WITH_ARRAY
#define COPY_TILING_WITH_ARRAY(Element, count, source, name) \
  Element ascsim_value_##name[count];                        \
  ::ascsim::CopyTilingMember(ascsim_value_##name, source);   \
  auto* name = &ascsim_value_##name;
#endif
