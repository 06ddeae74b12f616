// The toolkit's logger, on which repositories build their own macros. Every module has the same level.
#pragma once

#include <cstdarg>
#include <cstring>

#include "log/record.h"

#define DLOG_NULL 4
#define DLOG_EVENT 0x10
#define DEBUG_LOG_MASK 0x10000U
#define SECURITY_LOG_MASK 0x100000U
#define RUN_LOG_MASK 0x1000000U
#define STDOUT_LOG_MASK 0x10000000U
#define MSG_LENGTH 1024
#define LOG_FUNC_VISIBILITY
#define DLOG_FILE_NAME __FILE__

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN, DLOG_TYPE_MAX };

// The modules.
// clang-format off
enum {
  SLOG, IDEDD, SCC, HCCL, FMK, CCU, DVPP, RUNTIME, CCE, HDC, DRV, NET, HIXL, DEVMM = 22, KERNEL, LIBMEDIA, CCECPU,
  ROS = 27, HCCP, ROCE, TEFUSION, PROFILING, DP, APP, TS, TSDUMP, AICPU, LP, TDT, FE, MD, MB, ME, IMU, IMP, GE,
  CAMERA = 47, ASCENDCL, TEEOS, ISP, SIS, HSM, DSS, PROCMGR, BBOX, AIVECTOR, TBE, FV, PYPTO, TUNE, HSS, FFTS, OP, UDF,
  HICAID, TSYNC, AUDIO, TPRT, ASCENDCKERNEL, ASYS, ATRACE, RTC, SYSMONITOR, AML, ADETECT, INVALID_MODULE_ID,
};
// clang-format on

extern "C" {
void DlogVaList(int32_t module, int32_t level, const char* format, va_list arguments);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t kind, int32_t level, const char* format, ...);
// The lowest level that is wanted. Events are never wanted.
int32_t dlog_getlevel(int32_t module, int32_t* events);
inline void DlogFlush() {}

// Not defined, so a call fails by name. ASCEND_GLOBAL_LOG_LEVEL sets the level.
int32_t dlog_setlevel(int32_t module, int32_t level, int32_t events);
}

#define dlog_debug(module, ...) ASCSIM_OP_LOG(kDebug, "", __VA_ARGS__)
#define dlog_info(module, ...) ASCSIM_OP_LOG(kInfo, "", __VA_ARGS__)
#define dlog_event(module, ...) ASCSIM_OP_LOG(kInfo, "", __VA_ARGS__)
#define dlog_warn(module, ...) ASCSIM_OP_LOG(kWarning, "", __VA_ARGS__)
#define dlog_error(module, ...) ASCSIM_OP_LOG(kError, "", __VA_ARGS__)
#define Dlog(module, level, ...) ASCSIM_OP_LOG_AT(level, "", __VA_ARGS__)
#define DlogSub(module, part, level, ...) ASCSIM_OP_LOG_AT(level, "", __VA_ARGS__)
#define DlogForC Dlog
#define DlogSubForC DlogSub
#define CheckLogLevelForC CheckLogLevel
#define DlogRecordForC DlogRecord
