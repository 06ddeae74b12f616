// How bindings check statuses, and log.
#pragma once

#include <c10/util/Exception.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "acl/acl.h"

#define C10_NPU_API __attribute__((visibility("default")))
#define C10_NPU_EXPORT C10_NPU_API
#define TORCH_NPU_API C10_NPU_API

enum class ErrCode {
  SUC,
  PARAM,
  TYPE,
  VALUE,
  PTR,
  INTERNAL,
  MEMORY,
  NOT_SUPPORT,
  NOT_FOUND,
  UNAVAIL,
  SYSCALL,
  TIMEOUT,
  PERMISSION,
  ACL = 100,
  HCCL = 200,
  GE = 300
};

namespace c10_npu {

namespace acl {
inline const char* AclGetErrMsg() {
  const char* message = aclGetRecentErrMsg();
  return message != nullptr ? message : "";
}
}  // namespace acl

inline std::string ErrorSuffix(ErrCode code) { return c10::str(" [error code ", static_cast<int>(code), "]"); }

}  // namespace c10_npu

#define PTA_ERROR(code) ::c10_npu::ErrorSuffix(code)
#define OPS_ERROR(code) ::c10_npu::ErrorSuffix(code)

#define NPU_CHECK_ERROR(call, ...)                                                                             \
  do {                                                                                                         \
    const int ascsim_status = (call);                                                                          \
    TORCH_CHECK(ascsim_status == 0, #call, " returned ", ascsim_status, ": ", ::c10_npu::acl::AclGetErrMsg()); \
  } while (false)
#define NPU_CHECK_ERROR_WITHOUT_UCE NPU_CHECK_ERROR
#define OPS_CHECK_ERROR NPU_CHECK_ERROR
#define NPU_CHECK_WARN(call)                                                              \
  do {                                                                                    \
    if (const int ascsim_status = (call)) TORCH_WARN(#call, " returned ", ascsim_status); \
  } while (false)
#define TORCH_NPU_WARN TORCH_WARN
#define TORCH_NPU_WARN_ONCE TORCH_WARN_ONCE

// The toolkit's log keeps only errors by default.
#define ASCEND_LOGE(format, ...) std::fprintf(stderr, format "\n", ##__VA_ARGS__)
#define ASCEND_LOGW(...) static_cast<void>(0)
#define ASCEND_LOGI(...) static_cast<void>(0)
#define ASCEND_LOGD(...) static_cast<void>(0)
