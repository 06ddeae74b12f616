// Logging and checking in host code. Error lines are kept, and shown when the function that wrote them fails.
#pragma once

#include <functional>
#include <sstream>

#include "register/op_impl_registry.h"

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

// Logs "invalid <what> <value> of <parameter><link><detail>".
void LogInvalid(const char* file, int line, const char* what, const char* link, LogSubject subject,
                const std::string& parameter, const std::string& value, const std::string& detail);
void LogInvalid(const char* file, int line, const char* what, const char* link, LogSubject subject,
                const std::string& parameter, int64_t value, const std::string& detail);

}  // namespace ascsim::op

namespace Ops::Base {

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#define ASCSIM_OP_LOG(level, ...)                                                          \
  (::ascsim::op::LogEnabled(::ascsim::op::LogLevel::level)                                 \
       ? ::ascsim::op::Log(::ascsim::op::LogLevel::level, __FILE__, __LINE__, __VA_ARGS__) \
       : void())
#define OP_LOGD(...) ASCSIM_OP_LOG(kDebug, __VA_ARGS__)
#define OP_LOGI(...) ASCSIM_OP_LOG(kInfo, __VA_ARGS__)
#define OP_LOGW(...) ASCSIM_OP_LOG(kWarning, __VA_ARGS__)
#define OP_LOGE(...) ASCSIM_OP_LOG(kError, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(...) OP_LOGE(__VA_ARGS__)

#define OP_CHECK_IF(condition, log, ...) \
  do {                                   \
    if (condition) {                     \
      log;                               \
      __VA_ARGS__;                       \
    }                                    \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ::ge::GRAPH_FAILED)

#define ASCSIM_OP_EXPECTED(what, ...) ::ascsim::op::LogInvalid(__FILE__, __LINE__, what, "; expected ", __VA_ARGS__)
#define ASCSIM_OP_REASON(what, ...) ::ascsim::op::LogInvalid(__FILE__, __LINE__, what, ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCSIM_OP_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCSIM_OP_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCSIM_OP_EXPECTED("list size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCSIM_OP_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCSIM_OP_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCSIM_OP_EXPECTED("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) ASCSIM_OP_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) ASCSIM_OP_EXPECTED("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCSIM_OP_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCSIM_OP_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCSIM_OP_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCSIM_OP_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCSIM_OP_REASON("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCSIM_OP_REASON("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCSIM_OP_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCSIM_OP_REASON("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCSIM_OP_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCSIM_OP_REASON("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCSIM_OP_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCSIM_OP_REASON("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCSIM_OP_REASON("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCSIM_OP_REASON("element counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCSIM_OP_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCSIM_OP_REASON("values", __VA_ARGS__)
