// The older way to report errors. It ends where base/err_msg.h does.
#pragma once

#include <cinttypes>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "base/err_msg.h"

constexpr size_t LIMIT_PER_MESSAGE = error_message::LIMIT_PER_MSG;

class ErrorManager {
 public:
  static ErrorManager& GetInstance();

  int32_t Init() { return 0; }
  int32_t ReportErrMessage(const std::string& code, const std::map<std::string, std::string>& values);
  void ATCReportErrMessage(const std::string& code, const std::vector<std::string>& keys = {},
                           const std::vector<std::string>& values = {});
  int32_t ReportInterErrMessage(const std::string& code, const std::string& text) {
    return error_message::ReportUserDefinedErrMsg(code.c_str(), "%s", text.c_str());
  }
  int32_t ReportErrMsgWithoutTpl(const std::string& code, const std::string& text) {
    return ReportInterErrMessage(code, text);
  }

  // These are not defined, so a call fails by name.
  std::string GetErrorMessage();
  std::string GetWarningMessage();
  const std::string& GetLogHeader();
  int32_t OutputErrMessage(int32_t file);
  int32_t OutputMessage(int32_t file);
};

#define REPORT_INPUT_ERROR(...) ::ErrorManager::GetInstance().ATCReportErrMessage(__VA_ARGS__)
#define REPORT_ENV_ERROR(...) REPORT_INPUT_ERROR(__VA_ARGS__)
#define REPORT_INNER_ERROR(code, ...) REPORT_INNER_ERR_MSG(std::string(code).c_str(), __VA_ARGS__)
#define REPORT_CALL_ERROR REPORT_INNER_ERROR
