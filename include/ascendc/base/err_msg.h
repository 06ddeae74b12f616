// Error reports. They join the error lines of the running host function, unless the last line says the same.
#pragma once

#include <memory>
#include <vector>

#include "graph/error_codes.h"

namespace error_message {

using char_t = char;
constexpr size_t LIMIT_PER_MSG = 1024;

// Each returns 0.
int32_t ReportInnerErrMsg(const char* file, const char* function, uint32_t line, const char* code, const char* format,
                          ...);
int32_t ReportUserDefinedErrMsg(const char* code, const char* format, ...);
// The vendor's sentence for the code is not known here, so the report lists the keys and values.
int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& keys = {},
                               const std::vector<const char*>& values = {});
inline int32_t RegisterFormatErrorMessage(const char* /*sentences*/, size_t /*length*/) { return 0; }

}  // namespace error_message

namespace ge {
using error_message::ReportInnerErrMsg;
using error_message::ReportPredefinedErrMsg;
using error_message::ReportUserDefinedErrMsg;
}  // namespace ge

#define REPORT_INNER_ERR_MSG(code, ...) \
  static_cast<void>(::error_message::ReportInnerErrMsg(__FILE__, __func__, __LINE__, code, __VA_ARGS__))
#define REPORT_USER_DEFINED_ERR_MSG(...) ::error_message::ReportUserDefinedErrMsg(__VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::error_message::ReportPredefinedErrMsg(__VA_ARGS__)
#define REG_FORMAT_ERROR_MSG(...) static_assert(true)
