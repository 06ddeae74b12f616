#include "ascsim/report.h"

#include <cstdio>
#include <nlohmann/json.hpp>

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

void PrintDiagnostics(const std::vector<Diagnostic>& diagnostics, bool as_json) {
  if (diagnostics.empty()) return;
  std::fflush(stdout);
  for (const Diagnostic& diagnostic : diagnostics) {
    std::fputs((as_json ? FormatJson(diagnostic) : Format(diagnostic)).c_str(), stderr);
  }
}

}  // namespace ascsim
