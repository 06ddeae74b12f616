// The vendor's error manager. A report becomes one of the running function's error lines.
#include <cstdarg>

#include "base/error_manager.h"
#include "base/fail.h"
#include "host/op/log_lines.h"

namespace {

// Most macros log a sentence and then report it too.
int32_t ReportOnce(const char* file, uint32_t line, const std::string& text) {
  if (!ascsim::op::LastErrorHas(text))
    ascsim::op::Record(ascsim::op::LogLevel::kError, file, static_cast<int>(line), text);
  return 0;
}

template <typename Texts>
int32_t ReportValues(std::string text, const Texts& keys, const Texts& values) {
  for (size_t i = 0; i < keys.size() && i < values.size(); ++i)
    text += fmt::format("{} {}={}", i == 0 ? ":" : ",", keys[i], values[i]);
  return ReportOnce(nullptr, 0, text);
}

}  // namespace

namespace error_message {

int32_t ReportInnerErrMsg(const char* file, const char*, uint32_t line, const char*, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string text = ascsim::op::LogText(format, arguments);
  va_end(arguments);
  return ReportOnce(file, line, text);
}

int32_t ReportUserDefinedErrMsg(const char*, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string text = ascsim::op::LogText(format, arguments);
  va_end(arguments);
  return ReportOnce(nullptr, 0, text);
}

int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& keys,
                               const std::vector<const char*>& values) {
  return ReportValues(code, keys, values);
}

}  // namespace error_message

ErrorManager& ErrorManager::GetInstance() {
  static ErrorManager manager;
  return manager;
}

void ErrorManager::ATCReportErrMessage(const std::string& code, const std::vector<std::string>& keys,
                                       const std::vector<std::string>& values) {
  ReportValues(code, keys, values);
}

int32_t ErrorManager::ReportErrMessage(const std::string& code, const std::map<std::string, std::string>& values) {
  std::vector<std::string> keys;
  std::vector<std::string> texts;
  for (const auto& [key, text] : values) {
    keys.push_back(key);
    texts.push_back(text);
  }
  return ReportValues(code, keys, texts);
}
