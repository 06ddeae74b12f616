// The common calls of the vendor's host runtime, on one simulated device. Work runs when it is submitted, and the
// checks report a program that does not wait for it as it would have to on a device.
#pragma once

// Sources include it inside extern "C" too.
extern "C++" {

#include <cstddef>
#include <cstdint>

#include "ascsim/kernel/program.h"

using aclError = int;
using aclFloat16 = uint16_t;
using aclrtContext = void*;
using aclrtEvent = void*;
using aclrtStream = void*;
using aclrtHostFunc = void (*)(void* args);

inline constexpr aclError ACL_SUCCESS = 0;
inline constexpr aclError ACL_ERROR_NONE = 0;
inline constexpr aclError ACL_RT_SUCCESS = 0;
inline constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;
inline constexpr aclError ACL_ERROR_REPEAT_INITIALIZE = 100002;
inline constexpr aclError ACL_ERROR_RT_PARAM_INVALID = 107000;
inline constexpr aclError ACL_ERROR_RT_INVALID_DEVICEID = 107001;
inline constexpr aclError ACL_ERROR_BAD_ALLOC = 200000;
inline constexpr aclError ACL_ERROR_RT_MEMORY_ALLOCATION = 207001;
inline constexpr aclError ACL_ERROR_FAILURE = 500000;
inline constexpr aclError ACL_ERROR_RT_AICORE_EXCEPTION = 507015;

inline constexpr uint32_t ACL_EVENT_SYNC = 1;
inline constexpr uint32_t ACL_EVENT_TIME_LINE = 8;

enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };

enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT,
};

enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };

enum aclrtDevAttr {
  ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
  ACL_DEV_ATTR_CUBE_CORE_NUM = 102,
  ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
};

enum aclDeviceInfo { ACL_DEVICE_INFO_AI_CORE_NUM, ACL_DEVICE_INFO_VECTOR_CORE_NUM, ACL_DEVICE_INFO_L2_SIZE };
enum aclSysParamOpt { ACL_OPT_DETERMINISTIC };

// Bindings list them all, so some are here that no tensor can have.
enum aclDataType {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT = 0,
  ACL_FLOAT16 = 1,
  ACL_INT8 = 2,
  ACL_INT32 = 3,
  ACL_UINT8 = 4,
  ACL_INT16 = 6,
  ACL_UINT16 = 7,
  ACL_UINT32 = 8,
  ACL_INT64 = 9,
  ACL_UINT64 = 10,
  ACL_DOUBLE = 11,
  ACL_BOOL = 12,
  ACL_STRING = 13,
  ACL_COMPLEX64 = 16,
  ACL_COMPLEX128 = 17,
  ACL_BF16 = 27,
  ACL_INT4 = 29,
  ACL_UINT1 = 30,
  ACL_COMPLEX32 = 33,
  ACL_HIFLOAT8 = 34,
  ACL_FLOAT8_E5M2 = 35,
  ACL_FLOAT8_E4M3FN = 36,
  ACL_FLOAT8_E8M0 = 37,
  ACL_FLOAT6_E3M2 = 38,
  ACL_FLOAT6_E2M3 = 39,
  ACL_FLOAT4_E2M1 = 40,
  ACL_FLOAT4_E1M2 = 41,
};

aclError aclInit(const char* configPath);
aclError aclFinalize();
const char* aclGetRecentErrMsg();
aclError aclrtGetLastError(aclrtLastErrLevel level);

aclError aclrtSetDevice(int32_t deviceId);
aclError aclrtResetDevice(int32_t deviceId);
aclError aclrtGetDevice(int32_t* deviceId);
aclError aclrtGetDeviceCount(uint32_t* count);
aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value);
aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value);
aclError aclrtGetRunMode(aclrtRunMode* mode);
const char* aclrtGetSocName();
// Every package has the version in version/toolkit_version.h.
extern "C" aclError aclsysGetVersionNum(char* package, int32_t* version);

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtGetCurrentContext(aclrtContext* context);
// Launches are always deterministic here, and tiling is not told of the option.
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);
aclError aclrtDestroyContext(aclrtContext context);

aclError aclrtCreateStream(aclrtStream* stream);
aclError aclrtDestroyStream(aclrtStream stream);
aclError aclrtDestroyStreamForce(aclrtStream stream);
// It waits for the stream, and calls `fn` at once.
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args);

// These report a fatal fault of any kernel that this thread launched since the last of them.
aclError aclrtSynchronizeStream(aclrtStream stream);
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);
aclError aclrtSynchronizeDevice();

aclError aclrtCreateEvent(aclrtEvent* event);
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
aclError aclrtSynchronizeEvent(aclrtEvent event);
aclError aclrtDestroyEvent(aclrtEvent event);

// Most programs ignore the status of these calls, so a failure is also printed, with the caller's line.
aclError aclrtMallocAtSite(void** devPtr, size_t size, aclrtMemMallocPolicy policy,
                           ascsim::Site site = ascsim::Site::Here());
aclError aclrtFreeAtSite(void* devPtr, ascsim::Site site = ascsim::Site::Here());
aclError aclrtMallocHostAtSite(void** hostPtr, size_t size, ascsim::Site site = ascsim::Site::Here());
aclError aclrtFreeHostAtSite(void* hostPtr, ascsim::Site site = ascsim::Site::Here());
aclError aclrtMemcpyAtSite(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                           ascsim::Site site = ascsim::Site::Here());
aclError aclrtMemcpyAsyncAtSite(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                aclrtStream stream, ascsim::Site site = ascsim::Site::Here());
aclError aclrtMemsetAtSite(void* devPtr, size_t maxCount, int32_t value, size_t count,
                           ascsim::Site site = ascsim::Site::Here());
aclError aclrtMemsetAsyncAtSite(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream,
                                ascsim::Site site = ascsim::Site::Here());

// A call goes through the macro. An address, as for a deleter, is that of a function with the vendor's type.
inline aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMallocAtSite(devPtr, size, policy);
}
inline aclError aclrtFree(void* devPtr) { return aclrtFreeAtSite(devPtr); }
inline aclError aclrtMallocHost(void** hostPtr, size_t size) { return aclrtMallocHostAtSite(hostPtr, size); }
inline aclError aclrtFreeHost(void* hostPtr) { return aclrtFreeHostAtSite(hostPtr); }
inline aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return aclrtMemcpyAtSite(dst, destMax, src, count, kind);
}
inline aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                 aclrtStream stream) {
  return aclrtMemcpyAsyncAtSite(dst, destMax, src, count, kind, stream);
}
inline aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return aclrtMemsetAtSite(devPtr, maxCount, value, count);
}
inline aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return aclrtMemsetAsyncAtSite(devPtr, maxCount, value, count, stream);
}
#define aclrtMalloc(...) aclrtMallocAtSite(__VA_ARGS__)
#define aclrtMallocAlign32(devPtr, size, policy) aclrtMallocAtSite(devPtr, ((size) + 31) / 32 * 32, policy)
#define aclrtFree(...) aclrtFreeAtSite(__VA_ARGS__)
#define aclrtMallocHost(...) aclrtMallocHostAtSite(__VA_ARGS__)
#define aclrtFreeHost(...) aclrtFreeHostAtSite(__VA_ARGS__)
#define aclrtMemcpy(...) aclrtMemcpyAtSite(__VA_ARGS__)
#define aclrtMemcpyAsync(...) aclrtMemcpyAsyncAtSite(__VA_ARGS__)
#define aclrtMemset(...) aclrtMemsetAtSite(__VA_ARGS__)
#define aclrtMemsetAsync(...) aclrtMemsetAsyncAtSite(__VA_ARGS__)

inline float aclFloat16ToFloat(aclFloat16 value) { return ascsim::Half::FromBits(value); }
inline aclFloat16 aclFloatToFloat16(float value) { return ascsim::Half(value).bits(); }

#include "acl/descriptors.h"
#include "acl/error_codes.h"
#include "acl/hardware_sync.h"
#include "acl/virtual_memory.h"

}  // extern "C++"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) ::ascsim::program::ByName(#kernel, ::ascsim::Site::Here())
#endif
