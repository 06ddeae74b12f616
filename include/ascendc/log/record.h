// What all the logging macros of host code end in.
#pragma once

#include <cstdarg>
#include <cstdint>
#include <string>

namespace ascsim::op {

// The numbers of ASCEND_GLOBAL_LOG_LEVEL.
enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

bool LogEnabled(LogLevel level);

// The first argument of a log macro: a context or a name. Messages name the operator anyway.
struct LogSubject {
  LogSubject(const void*) {}
  LogSubject(const std::string&) {}
};

void Log(LogLevel level, const char* file, int line, LogSubject subject, const char* format = "", ...);

}  // namespace ascsim::op

#define ASCSIM_OP_LOG(level, ...)                                                          \
  (::ascsim::op::LogEnabled(::ascsim::op::LogLevel::level)                                 \
       ? ::ascsim::op::Log(::ascsim::op::LogLevel::level, __FILE__, __LINE__, __VA_ARGS__) \
       : void())

// The levels of the vendor's logger.
#ifndef DLOG_DEBUG
#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#endif

// The module of operators. Older toolkits' log/log.h names it, and every module has the same level here.
enum { OP = 63 };

extern "C" {
// 1 if lines of this level are wanted.
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
void DlogVaList(int32_t module, int32_t level, const char* format, va_list arguments);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t kind, int32_t level, const char* format, ...);
// The lowest level that is wanted. Events are never wanted.
int32_t dlog_getlevel(int32_t module, int32_t* events);
inline void DlogFlush() {}
// For all modules. It replaces the level of ASCEND_GLOBAL_LOG_LEVEL, and errors are always wanted.
int32_t dlog_setlevel(int32_t module, int32_t level, int32_t events);
}

#define ASCSIM_OP_LOG_AT(level, ...)                                                                    \
  (::CheckLogLevel(0, level) == 1                                                                       \
       ? ::ascsim::op::Log(static_cast<::ascsim::op::LogLevel>(level), __FILE__, __LINE__, __VA_ARGS__) \
       : void())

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
