// The macros that the vendor's headers leave defined.
#pragma once

#include "basic/debug.h"

#ifndef UB_ADDR
#define UB_ADDR __ubuf__ uint8_t*
#endif
#if !defined(__local_mem__) && (!defined(ASCSIM_ARCH) || ASCSIM_ARCH == 2201)
#define __local_mem__ __ubuf__
#endif
#ifndef QBUF_MAX_LEN
#define QBUF_MAX_LEN 64
#endif
#ifndef QBUFPOOL_MAX_LEN
#define QBUFPOOL_MAX_LEN 16
#endif
#ifndef ONE_CORE_DUMP_SIZE
#define ONE_CORE_DUMP_SIZE (1024 * 1024)
#endif

// The rank and the sizes of a ShapeInfo.
#define ASCENDC_SHAPE(rank, ...) rank, ::ascsim::facade::Sizes{{__VA_ARGS__}}.at

namespace ascsim::facade {
struct Sizes {
  uint32_t at[8];
};
}  // namespace ascsim::facade

#define ASSERT_MSG ascendc_assert

// A hint for the instruction cache, which changes timing only.
#define PRELOAD(length) static_cast<void>(length)

// A device's build leaves these empty.
#define DEBUG_CODE(...)
#define MIX_LOG(...)
#define KERNEL_LOG_INTERNAL(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define ASCENDC_DEBUG_WARNING(...)
#define ASCENDC_REPORT_NOT_SUPPORT(...)
#define ASCENDC_REPORT_CHECK_ERROR(...)
#define ASCENDC_REPORT_OVERFLOW_MEM(...)
#define ASCENDC_CHECK_VALUE_RANGE(...)
#define ASCENDC_CHECK_TENSOR_PTR_ALIGN(...)
#define ASCENDC_CHECK_TPOSITION(...)

// These only leave a note for the vendor's build.
#define ENABLE_FEATURE_FOR_COMPILE(...)
#define ENABLE_DETERMINISTIC()
