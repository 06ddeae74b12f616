// The kernel's type for a number of ge::DataType, which a template argument may carry.
#pragma once

#include "basic/language.h"
#include "graph/c_types.h"

template <int dataTypeId>
struct TypeFromId {
  using type = void;
};

#define ASCSIM_TYPE_FROM_ID(name, Type) \
  template <>                           \
  struct TypeFromId<C_DT_##name> {      \
    using type = Type;                  \
  };
ASCSIM_TYPE_FROM_ID(BOOL, bool)
ASCSIM_TYPE_FROM_ID(INT4, ascsim::Int4)
ASCSIM_TYPE_FROM_ID(INT8, int8_t)
ASCSIM_TYPE_FROM_ID(UINT8, uint8_t)
ASCSIM_TYPE_FROM_ID(INT16, int16_t)
ASCSIM_TYPE_FROM_ID(UINT16, uint16_t)
ASCSIM_TYPE_FROM_ID(INT32, int32_t)
ASCSIM_TYPE_FROM_ID(UINT32, uint32_t)
ASCSIM_TYPE_FROM_ID(INT64, int64_t)
ASCSIM_TYPE_FROM_ID(UINT64, uint64_t)
ASCSIM_TYPE_FROM_ID(FLOAT16, half)
ASCSIM_TYPE_FROM_ID(BF16, bfloat16_t)
ASCSIM_TYPE_FROM_ID(FLOAT, float)
ASCSIM_TYPE_FROM_ID(DOUBLE, double)
#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
ASCSIM_TYPE_FROM_ID(COMPLEX32, complex32)
ASCSIM_TYPE_FROM_ID(COMPLEX64, complex64)
ASCSIM_TYPE_FROM_ID(HIFLOAT8, hifloat8_t)
ASCSIM_TYPE_FROM_ID(FLOAT8_E5M2, float8_e5m2_t)
ASCSIM_TYPE_FROM_ID(FLOAT8_E4M3FN, float8_e4m3_t)
ASCSIM_TYPE_FROM_ID(FLOAT4_E2M1, float4_e2m1x2_t)
ASCSIM_TYPE_FROM_ID(FLOAT4_E1M2, float4_e1m2x2_t)
#endif
#undef ASCSIM_TYPE_FROM_ID
