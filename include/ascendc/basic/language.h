// What the vendor's compiler has built in: qualifiers, number types, pipes and event ids.
#pragma once

// For the headers that kernels share with tiling code.
#define ASCSIM_KERNEL_LANGUAGE

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ascsim/kernel/instruction.h"
#include "ascsim/kernel/numbers.h"
#include "ascsim/kernel/runtime.h"
#include "kernel_tiling/block_sizes.h"

// When ascsim compiles, these stay in the text for it to read. It then defines ASCSIM_ARCH in every pass, also in the
// host's, and ASCSIM_CORE_TYPE wherever g_coreType is a constant.
#ifndef __global__
#define __global__
#define __vector__
#define __cube__
#define __aiv__
#define __aic__
#define __mix__(cubes, vectors)
#define __kfc_workspace__
#define __aicore__
#define __host_aicore__
#define __host__
#define __forceinline__ inline
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __ssbuf__
#endif

#if !defined(ASCSIM_ARCH) && defined(__NPU_ARCH__)
#define ASCSIM_ARCH __NPU_ARCH__
#endif

#define ASCENDC_HOST __host__
#define ASCENDC_AICORE __aicore__
#define ASCENDC_HOST_AICORE __host_aicore__
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __disable_kernel_type_autoinfer__
#define __schedmode__(mode)
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __BLOCK_LOCAL__ thread_local
#define __WORKGROUP_LOCAL__ thread_local

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

using half = ascsim::Half;
using bfloat16_t = ascsim::Bfloat16;

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "basic/number_formats.h"
#endif

// In the order of ascsim::Pipe.
enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };

enum event_t : int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

#if !defined(ASCSIM_ARCH) || ASCSIM_ARCH == 2201
constexpr uint64_t ASC_UB_SIZE = 192 * 1024 - 256;
constexpr uint64_t ASC_L1_SIZE = 512 * 1024 - 256;
constexpr uint64_t ASC_L0A_SIZE = 64 * 1024;
constexpr uint64_t ASC_L0B_SIZE = 64 * 1024;
constexpr uint64_t ASC_L0C_SIZE = 128 * 1024;
constexpr uint64_t ASC_BT_SIZE = 1024;
#endif

// The last parameter of each call. It records the line of the caller. See also basic/addresses.h.
#define ASCSIM_SITE ::ascsim::Site site = ::ascsim::Site::Here()

// For a config that a call takes by reference. If that is a member of a class template, clang 14 may give it no symbol.
// It is a macro because libclang 14 crashes on a template that takes such a reference as `const auto&`.
#define ASCSIM_COPY_OF(config)    \
  [] {                            \
    constexpr auto copy = config; \
    return copy;                  \
  }()

namespace AscendC {

using int4b_t = ascsim::Int4;

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;

static_assert(ONE_BLK_SIZE == ascsim::kBlockBytes);
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = ascsim::kRepeatBytes;
constexpr int32_t DEFAULT_BLK_NUM = ascsim::kBlocksPerRepeat;
constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = ascsim::kBlocksPerRepeat;
constexpr uint8_t MAX_REPEAT_TIMES = 255;

}  // namespace AscendC
