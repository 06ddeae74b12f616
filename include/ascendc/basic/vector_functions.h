// The Ascend950's vector functions. Those on registers run. SIMT is not modelled: its commonest names are declared, so
// that a kernel's other paths can run, and reaching one ends the launch with its name.
#pragma once

#include <utility>

#include "reg/memory.h"
#include "reg/rearrange.h"

#define __simt_vf__ __aicore__
#define __simt_callee__ __aicore__
#define LAUNCH_BOUND(threads)
#define __launch_bounds__(threads)

struct dim3 {
  constexpr dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

// Only the body of a SIMT function reads these, and none ever runs.
inline constexpr dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace ascsim::facade {

// A SIMT function's first argument.
template <typename First = void, typename... Rest>
inline constexpr bool kCountsThreads = std::is_same_v<std::decay_t<First>, dim3>;

}  // namespace ascsim::facade

#define ASCSIM_VECTOR_CALL(Name)                                                                 \
  template <auto function, typename... Arguments>                                                \
  __attribute__((noinline)) void Name([[maybe_unused]] Arguments&&... arguments) {               \
    if constexpr (ascsim::facade::kCountsThreads<Arguments...>) {                                \
      ascsim::FailUnsupported("SIMT's " #Name, ascsim::SiteOfCall(__builtin_return_address(0))); \
    } else {                                                                                     \
      __VEC_SCOPE__ { function(std::forward<Arguments>(arguments)...); }                         \
    }                                                                                            \
  }

ASCSIM_VECTOR_CALL(asc_vf_call)

namespace AscendC {

using ::asc_vf_call;
ASCSIM_VECTOR_CALL(VF_CALL)

namespace Simt {

using Dim3 = dim3;
using AscendC::VF_CALL;

#define ASCSIM_SIMT_QUERY(Name)                    \
  template <int32_t axis = 0>                      \
  [[noreturn]] uint32_t Name(ASCSIM_SITE) {        \
    ascsim::FailUnsupported("Simt::" #Name, site); \
  }
ASCSIM_SIMT_QUERY(GetThreadIdx)
ASCSIM_SIMT_QUERY(GetThreadNum)
ASCSIM_SIMT_QUERY(GetBlockIdx)
ASCSIM_SIMT_QUERY(GetBlockNum)
#undef ASCSIM_SIMT_QUERY

template <typename T>
[[noreturn]] T UintDiv(T, T, T, ASCSIM_SITE) {
  ascsim::FailUnsupported("Simt::UintDiv", site);
}

}  // namespace Simt

}  // namespace AscendC

#undef ASCSIM_VECTOR_CALL
