// The host's tiling classes of the high-level library.
#pragma once

#include "high_level/options.h"
#include "kernel_tiling/block_sizes.h"
#include "kernel_tiling/library_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

namespace ascsim::op {

// Where a tiling function writes: the kernel's struct, or the host's class.
template <typename Plain, typename Class>
struct TilingResult {
  TilingResult(Plain& result) : plain(&result) {}
  TilingResult(Class& result) : host(&result) {}

  Plain* plain = nullptr;
  Class* host = nullptr;
};

}  // namespace ascsim::op

#define ASCSIM_UINT_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define ASCSIM_TILING_CLASS(Name, FIELDS)                                   \
  namespace optiling {                                                      \
  BEGIN_TILING_DATA_DEF(Name)                                               \
  FIELDS(ASCSIM_UINT_FIELD, TILING_DATA_FIELD_DEF)                          \
  END_TILING_DATA_DEF                                                       \
  }                                                                         \
  namespace ascsim::op {                                                    \
  using Name##Result = TilingResult<AscendC::tiling::Name, optiling::Name>; \
  }
ASCSIM_LIBRARY_TILINGS(ASCSIM_TILING_CLASS)
#undef ASCSIM_TILING_CLASS
#undef ASCSIM_UINT_FIELD
