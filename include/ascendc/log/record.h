// What all the logging macros of host code end in.
#pragma once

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

extern "C" {
// 1 if lines of this level are wanted.
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
}

#define ASCSIM_OP_LOG_AT(level, ...)                                                                    \
  (::CheckLogLevel(0, level) == 1                                                                       \
       ? ::ascsim::op::Log(static_cast<::ascsim::op::LogLevel>(level), __FILE__, __LINE__, __VA_ARGS__) \
       : void())
