// The tiling macros that an operator's build supplies, for a kernel that is launched directly.
#pragma once

#include "kernel_operator.h"

namespace exported {

template <class T>
struct Tiling {
  __aicore__ inline void Load(const __gm__ void* address, uint64_t offset) {
    const __gm__ uint8_t* from = static_cast<const __gm__ uint8_t*>(address) + offset;
    uint8_t* to = reinterpret_cast<uint8_t*>(&value);
    for (uint32_t i = 0; i < sizeof(T); ++i) to[i] = from[i];
  }

  T value;
};

}  // namespace exported

#undef REGISTER_TILING_DEFAULT
#undef REGISTER_TILING_FOR_TILINGKEY
#undef GET_TILING_DATA
#undef GET_TILING_DATA_WITH_STRUCT
#undef GET_TILING_DATA_PTR_WITH_STRUCT
#undef GET_TILING_DATA_MEMBER

#ifndef ASCSIM_TILING_TYPE
#define ASCSIM_TILING_TYPE AscsimDefaultTiling
#endif
#ifndef __tiling_data_ptr__
#define __tiling_data_ptr__
#endif

#define REGISTER_TILING_DEFAULT(...) using AscsimDefaultTiling = __VA_ARGS__;
#define REGISTER_TILING_FOR_TILINGKEY(...)

#define EXPORTED_TILING(Type, name, address, offset) \
  exported::Tiling<Type> exported_##name;            \
  exported_##name.Load(address, offset);             \
  auto& name = exported_##name.value;

#define GET_TILING_DATA(name, address) EXPORTED_TILING(ASCSIM_TILING_TYPE, name, address, 0)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address) EXPORTED_TILING(Struct, name, address, 0)
#define GET_TILING_DATA_MEMBER(Struct, member, name, address) \
  EXPORTED_TILING(decltype(Struct::member), name, address, __builtin_offsetof(Struct, member))
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address) \
  EXPORTED_TILING(Struct, value_of_##name, address, 0)         \
  Struct* name = &value_of_##name;
