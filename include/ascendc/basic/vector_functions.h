// Calling the Ascend950's vector functions: those on registers, and those of SIMT threads.
#pragma once

#include <utility>

#include "reg/memory.h"
#include "reg/rearrange.h"
#include "simt/memory.h"

namespace ascsim::facade {

template <typename Closure>
void CallClosure(void* closure) {
  (*static_cast<Closure*>(closure))();
}

// Only ascsim's own compiler keeps __launch_bounds__.
#ifdef __ASCSIM__
constexpr bool kSeesLaunchBounds = true;
#else
constexpr bool kSeesLaunchBounds = false;
#endif

// A SIMT function's first argument.
template <typename First = void, typename... Rest>
inline constexpr bool kCountsThreads = std::is_same_v<std::decay_t<First>, dim3>;

template <auto function, typename... Arguments>
void StartThreads(Site site, dim3 threads, Arguments&... arguments) {
  auto body = [&] { function(arguments...); };
  simt::RunThreads({threads.x, threads.y, threads.z}, CallClosure<decltype(body)>, &body, kSeesLaunchBounds, site);
}

}  // namespace ascsim::facade

#define ASCSIM_VECTOR_CALL(Name)                                                                             \
  template <auto function, typename... Arguments>                                                            \
  __attribute__((noinline)) void Name(Arguments&&... arguments) {                                            \
    if constexpr (ascsim::facade::kCountsThreads<Arguments...>) {                                            \
      ascsim::facade::StartThreads<function>(ascsim::SiteOfCall(__builtin_return_address(0)), arguments...); \
    } else {                                                                                                 \
      __VEC_SCOPE__ { function(std::forward<Arguments>(arguments)...); }                                     \
    }                                                                                                        \
  }

ASCSIM_VECTOR_CALL(asc_vf_call)

namespace AscendC {

using ::asc_vf_call;
ASCSIM_VECTOR_CALL(VF_CALL)

namespace Simt {
using AscendC::PRINTF;
using AscendC::printf;
using AscendC::VF_CALL;
}  // namespace Simt

}  // namespace AscendC

#undef ASCSIM_VECTOR_CALL
