// Where a SIMT thread is in its block and its grid, and the barrier of a block.
#pragma once

#include "ascsim/kernel/simt.h"
#include "basic/debug.h"
#include "basic/scalar.h"

#define __simt_vf__ __aicore__
#define __simt_callee__ __aicore__
#define __SIMT_DEVICE_FUNCTIONS_DECL__ __aicore__
#define LAUNCH_BOUND(...) __launch_bounds__(__VA_ARGS__)
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

// When ascsim compiles, these stay in the text for it to read.
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#endif

struct dim3 {
  constexpr dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

namespace cce {
using ::dim3;
}

// Variables and not macros, as kernels give the same names to their own.
extern __thread const dim3 threadIdx __asm__("ascsim_place_of_thread") __attribute__((tls_model("initial-exec")));
extern __thread const dim3 blockDim __asm__("ascsim_place_threads") __attribute__((tls_model("initial-exec")));
extern __thread const dim3 blockIdx __asm__("ascsim_place_of_block") __attribute__((tls_model("initial-exec")));
extern __thread const dim3 gridDim __asm__("ascsim_place_blocks") __attribute__((tls_model("initial-exec")));
inline constexpr int32_t warpSize = ascsim::simt::kWarpSize;

namespace __asc_simt_vf {

inline int32_t laneid() { return static_cast<int32_t>(ascsim::simt::ThreadNumber() % warpSize); }
inline int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
inline int32_t lanemask_lt() { return static_cast<int32_t>((1U << laneid()) - 1); }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

inline void asc_syncthreads(ASCSIM_SITE) { ascsim::simt::Barrier(site); }
inline void __sync_workitems(ASCSIM_SITE) { ascsim::simt::Barrier(site); }
inline void __syncthreads(ASCSIM_SITE) { ascsim::simt::Barrier(site); }
inline void asc_nop() {}

// Unlike the C library's, it takes a half, and is silent in a replay. Only a pass of the device can tell the two apart.
#if defined(__ASCSIM__) && !defined(ASCSIM_HOST_PASS)
template <typename... Arguments>
int printf(const char* format, const Arguments&... arguments) {
  AscendC::PRINTF(format, arguments...);
  return 0;
}
#endif

// Time is not modelled, so this counts instructions. The pack leaves the host's calls to the C library.
template <typename... None>
uint64_t clock(None...) {
  return AscendC::GetSystemCycle();
}

}  // namespace __asc_simt_vf

using namespace __asc_simt_vf;

namespace ascsim::facade {

template <int32_t axis>
uint32_t AlongAxis(const dim3& extent) {
  static_assert(axis >= 0 && axis <= 2, "an axis of SIMT is 0, 1 or 2");
  return axis == 0 ? extent.x : axis == 1 ? extent.y : extent.z;
}

}  // namespace ascsim::facade

namespace AscendC::Simt {

using Dim3 = dim3;

template <int32_t axis = 0>
uint32_t GetThreadIdx() {
  return ascsim::facade::AlongAxis<axis>(threadIdx);
}

template <int32_t axis = 0>
uint32_t GetThreadNum() {
  return ascsim::facade::AlongAxis<axis>(blockDim);
}

inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
inline int32_t GetWarpSize() { return warpSize; }
inline void ThreadBarrier(ASCSIM_SITE) { ascsim::simt::Barrier(site); }

}  // namespace AscendC::Simt
