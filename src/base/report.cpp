#include "ascsim/report.h"

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/limits.h"

namespace ascsim {

std::string FormatJson(const Diagnostic& diagnostic) {
  using Json = nlohmann::ordered_json;
  constexpr const char* kSeverities[] = {"warning", "error", "fatal"};
  Json notes = Json::array();
  for (const Note& note : diagnostic.notes) {
    notes.push_back({{"file", note.where.file}, {"line", note.where.line}, {"text", note.text}});
  }
  const Json json = {
      {"code", Name(diagnostic.code)}, {"severity", kSeverities[static_cast<size_t>(diagnostic.severity)]},
      {"file", diagnostic.where.file}, {"line", diagnostic.where.line},
      {"text", diagnostic.text},       {"context", diagnostic.context},
      {"count", diagnostic.count},     {"notes", notes},
      {"help", diagnostic.help}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string MessageOf(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return "out of memory: " + DescribeFailure(ENOMEM, Resource::kMemory);
  }
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again) {
    return "cannot start a thread: " + DescribeFailure(EAGAIN, Resource::kThread);
  }
  if (system != nullptr && system->code() == std::errc::file_too_large) return DescribeFailure(EFBIG, Resource::kFile);
  return error.what();
}

void PrintDiagnostics(const std::vector<Diagnostic>& diagnostics, bool as_json) {
  if (diagnostics.empty()) return;
  std::fflush(stdout);
  for (const Diagnostic& diagnostic : diagnostics) {
    std::fputs((as_json ? FormatJson(diagnostic) : Format(diagnostic)).c_str(), stderr);
  }
}

}  // namespace ascsim
