// The constants of the toolkit's logger, on which repositories build their own macros. log/record.h has its functions.
#pragma once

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

// The modules, besides OP.
// clang-format off
enum {
  SLOG, IDEDD, SCC, HCCL, FMK, CCU, DVPP, RUNTIME, CCE, HDC, DRV, NET, HIXL, DEVMM = 22, KERNEL, LIBMEDIA, CCECPU,
  ROS = 27, HCCP, ROCE, TEFUSION, PROFILING, DP, APP, TS, TSDUMP, AICPU, LP, TDT, FE, MD, MB, ME, IMU, IMP, GE,
  CAMERA = 47, ASCENDCL, TEEOS, ISP, SIS, HSM, DSS, PROCMGR, BBOX, AIVECTOR, TBE, FV, PYPTO, TUNE, HSS, FFTS, UDF = 64,
  HICAID, TSYNC, AUDIO, TPRT, ASCENDCKERNEL, ASYS, ATRACE, RTC, SYSMONITOR, AML, ADETECT, INVALID_MODULE_ID,
};
// clang-format on
