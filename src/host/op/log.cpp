#include "log/log.h"

#include <atomic>

#include "ascsim/settings.h"
#include "base/fail.h"
#include "host/op/host_call.h"
#include "host/op/log_lines.h"

namespace ascsim::op {
namespace {

// A loop that logs on every turn must not bury the first message.
constexpr size_t kMaxKeptErrors = 20;

std::atomic<int32_t> chosen_log_level = -1;

std::string_view WithoutLineEnds(std::string_view text) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  return text;
}

}  // namespace

std::string LogText(const char* format, va_list arguments) {
  char text[2048] = "";
  std::vsnprintf(text, sizeof(text), format, arguments);
  return text;
}

void Record(LogLevel level, const char* file, int line, std::string_view text) {
  std::string entry = file != nullptr ? fmt::format("{}:{}: ", file, line) : "";
  entry += WithoutLineEnds(text);
  HostCall* call = HostCall::Current();
  if (level != LogLevel::kError || call == nullptr) {
    fmt::print(stderr, "{}\n", entry);
  } else if (call->errors.size() < kMaxKeptErrors) {
    call->errors.push_back(std::move(entry));
  }
}

bool LastErrorHas(std::string_view text) {
  const HostCall* call = HostCall::Current();
  return call != nullptr && !call->errors.empty() &&
         call->errors.back().find(WithoutLineEnds(text)) != std::string::npos;
}

bool LogEnabled(LogLevel level) {
  if (level == LogLevel::kError) return true;
  if (chosen_log_level >= 0) return static_cast<int>(level) >= chosen_log_level;
  const std::string threshold = EnvironmentVariable("ASCEND_GLOBAL_LOG_LEVEL");
  return threshold[0] >= '0' && static_cast<int>(level) >= threshold[0] - '0';
}

void Log(LogLevel level, const char* file, int line, LogSubject, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string text = LogText(format, arguments);
  va_end(arguments);
  Record(level, file, line, text);
}

void LogWords(const char* file, int line, LogSubject, std::initializer_list<std::string> words) {
  Record(LogLevel::kError, file, line, fmt::format("{}", fmt::join(words, " ")));
}

void LogInvalid(const char* file, int line, const char* what, const char* link, LogSubject,
                const std::string& parameter, const std::string& value, const std::string& detail) {
  Record(LogLevel::kError, file, line, fmt::format("invalid {} {} of {}{}{}", what, value, parameter, link, detail));
}

void LogInvalid(const char* file, int line, const char* what, const char* link, LogSubject subject,
                const std::string& parameter, int64_t value, const std::string& detail) {
  LogInvalid(file, line, what, link, subject, parameter, std::to_string(value), detail);
}

}  // namespace ascsim::op

extern "C" {

int32_t CheckLogLevel(int32_t, int32_t level) {
  const bool known = level >= DLOG_DEBUG && level <= DLOG_ERROR;
  return known && ascsim::op::LogEnabled(static_cast<ascsim::op::LogLevel>(level)) ? 1 : 0;
}

int32_t AlogCheckDebugLevel(uint32_t, int32_t level) { return CheckLogLevel(0, level); }

int32_t dlog_getlevel(int32_t module, int32_t* events) {
  if (events != nullptr) *events = 0;
  int32_t level = DLOG_DEBUG;
  while (CheckLogLevel(module, level) == 0) ++level;
  return level;
}

int32_t dlog_setlevel(int32_t, int32_t level, int32_t) {
  if (level < DLOG_DEBUG || level > DLOG_ERROR + 1) return -1;
  ascsim::op::chosen_log_level = level;
  return 0;
}

void DlogVaList(int32_t module, int32_t level, const char* format, va_list arguments) {
  if (CheckLogLevel(module, level) == 0) return;
  ascsim::op::Record(static_cast<ascsim::op::LogLevel>(level), nullptr, 0, ascsim::op::LogText(format, arguments));
}

void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  DlogVaList(module, level, format, arguments);
  va_end(arguments);
}

int32_t AlogRecord(uint32_t, uint32_t, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  DlogVaList(0, level, format, arguments);
  va_end(arguments);
  return 0;
}

}  // extern "C"

namespace Ops::Base {

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

std::string ToString(const gert::Shape& shape) {
  return fmt::format("[{}]",
                     fmt::join(&shape[0], &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum), ", "));
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::vector<std::string> texts;
  texts.reserve(shapes.size());
  for (const gert::Shape* shape : shapes) texts.push_back(ToString(*shape));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace Ops::Base
