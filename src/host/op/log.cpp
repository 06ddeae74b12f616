#include "log/log.h"
#include "ascsim/settings.h"

#include "base/fail.h"
#include "host/op/host_call.h"

namespace ascsim::op {
namespace {

// A loop that logs on every turn must not bury the first message.
constexpr size_t kMaxKeptErrors = 20;

void Record(LogLevel level, const char* file, int line, std::string_view text) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  std::string entry = fmt::format("{}:{}: {}", file, line, text);
  HostCall* call = HostCall::Current();
  if (level != LogLevel::kError || call == nullptr) {
    fmt::print(stderr, "{}\n", entry);
  } else if (call->errors.size() < kMaxKeptErrors) {
    call->errors.push_back(std::move(entry));
  }
}

}  // namespace

bool LogEnabled(LogLevel level) {
  if (level == LogLevel::kError) return true;
  const std::string threshold = EnvironmentVariable("ASCEND_GLOBAL_LOG_LEVEL");
  return threshold[0] >= '0' && static_cast<int>(level) >= threshold[0] - '0';
}

void Log(LogLevel level, const char* file, int line, LogSubject, const char* format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof(text), format, arguments);
  va_end(arguments);
  Record(level, file, line, text);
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
