// Logging and checking in host code. Error lines are kept, and shown when the function that wrote them fails.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cinttypes>
#include <functional>
#include <sstream>

#include "base/err_msg.h"
#include "log/record.h"
#include "register/op_impl_registry.h"
#include "util/opbase_export.h"

#ifndef OP_SUBMOD_NAME
#define OP_SUBMOD_NAME "OPS_BASE"
#endif

constexpr int32_t OP_MODULE_ID = 63;

namespace ascsim::op {

// Logs "invalid <what> <value> of <parameter><link><detail>".
void LogInvalid(const char* file, int line, const char* what, const char* link, LogSubject subject,
                const std::string& parameter, const std::string& value, const std::string& detail);
void LogInvalid(const char* file, int line, const char* what, const char* link, LogSubject subject,
                const std::string& parameter, int64_t value, const std::string& detail);

// Logs the words with spaces between them.
void LogWords(const char* file, int line, LogSubject subject, std::initializer_list<std::string> words);

}  // namespace ascsim::op

namespace Ops::Base {

inline uint64_t GetTid() { return static_cast<uint64_t>(syscall(SYS_gettid)); }
inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

template <typename T>
constexpr bool IsContextType() {
  return !std::is_convertible_v<T, std::string>;
}

inline const std::string& GetOpInfo(const std::string& name) { return name; }
inline const char* GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
template <typename Context>
std::enable_if_t<IsContextType<Context>(), std::string> GetOpInfo(Context context) {
  return context != nullptr ? std::string(context->GetNodeType()) + ":" + context->GetNodeName() : "nil:nil";
}

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#define OP_LOGD(...) ASCSIM_OP_LOG(kDebug, __VA_ARGS__)
#define OP_LOGI(...) ASCSIM_OP_LOG(kInfo, __VA_ARGS__)
#define OP_LOGW(...) ASCSIM_OP_LOG(kWarning, __VA_ARGS__)
#define OP_LOGE(...) ASCSIM_OP_LOG(kError, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(...) ASCSIM_OP_LOG(kError, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(...) ASCSIM_OP_LOG(kError, __VA_ARGS__)
#define D_OP_LOGD(...) ASCSIM_OP_LOG(kDebug, __VA_ARGS__)
#define D_OP_LOGI(...) ASCSIM_OP_LOG(kInfo, __VA_ARGS__)
#define D_OP_LOGW(...) ASCSIM_OP_LOG(kWarning, __VA_ARGS__)
#define D_OP_LOGE(...) ASCSIM_OP_LOG(kError, __VA_ARGS__)
#define OpLogSub(module, level, ...) ASCSIM_OP_LOG_AT(level, __VA_ARGS__)
#define OpLogErrSub(module, level, ...) ASCSIM_OP_LOG_AT(level, __VA_ARGS__)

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
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) ASCSIM_OP_REASON("tensor counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) ASCSIM_OP_REASON("list size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) ASCSIM_OP_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(subject, index, ...) \
  ASCSIM_OP_EXPECTED("shape", subject, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(subject, index, ...) \
  ASCSIM_OP_EXPECTED("element count", subject, "input " + std::to_string(index), __VA_ARGS__)

#define ASCSIM_OP_WORDS(subject, ...) ::ascsim::op::LogWords(__FILE__, __LINE__, subject, {__VA_ARGS__})
#define OP_LOGE_WITH_INVALID_INPUT(subject, name) ASCSIM_OP_WORDS(subject, name, "is required, but absent")
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(subject, name, reason) \
  ASCSIM_OP_WORDS(subject, name, "is invalid:", reason)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(name, reason) ASCSIM_OP_WORDS(name, "the node", name, "is invalid:", reason)
#define OP_LOGE_FOR_FILE_PATH(subject, file, reason) ASCSIM_OP_WORDS(subject, "the path", file, "is invalid:", reason)
#define OP_LOGE_FOR_FILE_OPEN(subject, file, reason) ASCSIM_OP_WORDS(subject, file, "cannot be opened:", reason)
#define OP_LOGE_FOR_FILE_PARSE(subject, file, reason) ASCSIM_OP_WORDS(subject, file, "cannot be parsed:", reason)
#define OP_LOGE_FOR_INVALID_CONFIG(subject, file, item, value, expected) \
  ASCSIM_OP_WORDS(subject, item, "in", file, "is", value, "and not", expected)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(subject, file, item, value, reason) \
  ASCSIM_OP_WORDS(subject, item, "in", file, "is", value, "and invalid:", reason)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(...) OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(__VA_ARGS__)
