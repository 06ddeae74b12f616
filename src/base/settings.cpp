#include "ascsim/settings.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim {
namespace {

using SettingScope = SettingInfo::Scope;

constexpr SettingInfo kSettings[] = {
    {"cxx", SettingScope::kCompiler, "PROGRAM", "The C++ compiler for host code: g++ or clang++"},
    {"clang", SettingScope::kCompiler, "PROGRAM", "The clang++ for device code"},
    {"dialect", SettingScope::kCompiler, "on|off", "Whether to refuse what the device's compiler refuses"},
    {"sanitize", SettingScope::kCompiler, "", "Report overflow in the kernel's own C++"},
    {"encoding", SettingScope::kCompiler, "NAME", "The encoding of the source lines that reports quote, such as GBK"},
    {"profile", SettingScope::kJudge, "FILE|ieee",
     "A device's arithmetic from `ascsim probe fit`, or correct rounding"},
    {"accept", SettingScope::kJudge, "NAMES", "Errors to accept, such as out-of-bounds@add.cpp:31"},
    {"cache-dir", SettingScope::kCase, "DIR", "Where compiled kernels are kept"},
    {"debug", SettingScope::kCase, "", "Compile kernels for a debugger"},
    {"threads", SettingScope::kCase, "N", "Cores that run at a time"},
    {"check", SettingScope::kCase, "on|off", "Whether to look for faults in the kernel"},
    {"ranges", SettingScope::kCase, "on|off", "Whether to work out what a device may give for each element"},
    {"silence", SettingScope::kCase, "CODES", "Findings to leave out, such as overlap,cache-line or all"},
    {"warn", SettingScope::kCase, "CODES", "Findings to make warnings"},
    {"error", SettingScope::kCase, "CODES", "Findings to make errors"},
    {"diagnostics", SettingScope::kCase, "text|json", "How findings are printed"},
    {"break", SettingScope::kCase, "", "Under a debugger, stop at each new finding"},
    {"spin-limit", SettingScope::kCase, "SECONDS", "Stop when no core writes GM or returns; 30 by default"},
    {"time-limit", SettingScope::kCase, "SECONDS", "Stop a launch; 3600 by default"},
    {"trap", SettingScope::kCase, "LIST", "Stop at the first such result: nan,inf,saturate"},
    {"max-bytes", SettingScope::kCase, "SIZE", "The largest case, such as 64G; 16G by default"},
    {"simd", SettingScope::kProcess, "TARGET", "The host's vector target, or 'scalar'"},
    {"blocks", SettingScope::kBlocks, "LIST", "Only look for faults in these blocks, such as 0,5-7"},
    {"l2", SettingScope::kProgram, "cold|warm", "Whether timing starts with what the same launch leaves in L2"},
    {"costs", SettingScope::kProgram, "FILE", "A device's costs from `ascsim probe fit`, for timing"},
    {"timing", SettingScope::kProgram},
    {"timing-dir", SettingScope::kProgram},
    {"malloc", SettingScope::kProgram},
    {"falsify", SettingScope::kProgram},
    {"name-chips", SettingScope::kProgram},
    {"explain", SettingScope::kProgram},
    {"explain-open", SettingScope::kProgram},
    {"explain-follow-reads", SettingScope::kProgram},
    {"precision", SettingScope::kProgram},
    {"trace", SettingScope::kProgram},
    {"trace-core", SettingScope::kProgram},
    {"trace-line", SettingScope::kProgram},
    {"trace-buffer", SettingScope::kProgram},
    {"dump", SettingScope::kProgram},
    {"dump-dir", SettingScope::kProgram},
};

std::string_view KnownSetting(std::string_view name) {
  const auto* found = std::ranges::find(kSettings, name, &SettingInfo::name);
  if (found == std::end(kSettings)) Fail("there is no setting '{}'", Printable(name));
  return found->name;
}

}  // namespace

std::string SettingInfo::Variable() const {
  std::string variable = "ASCSIM_";
  for (const unsigned char c : name) variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return variable;
}

std::span<const SettingInfo> AllSettings() { return kSettings; }

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Settings Settings::FromEnvironment() {
  Settings settings;
  for (const SettingInfo& setting : kSettings) {
    const std::string variable = setting.Variable();
    std::string text = EnvironmentVariable(variable.c_str());
    if (!text.empty()) settings.Set(setting.name, std::move(text), variable);
  }
  return settings;
}

void Settings::Set(std::string_view name, std::string text, std::string spelling) {
  values_[KnownSetting(name)] = {std::move(text), std::move(spelling)};
}

std::string Settings::Text(std::string_view name) const {
  const auto found = values_.find(KnownSetting(name));
  return found == values_.end() ? "" : found->second.text;
}

std::vector<std::string> Settings::List(std::string_view name) const {
  std::vector<std::string> items;
  std::istringstream list(Text(name));
  for (std::string item; std::getline(list >> std::ws, item, ',');) items.push_back(item);
  return items;
}

bool Settings::Is(std::string_view name, std::string_view yes, std::string_view no) const {
  const std::string text = Text(name);
  if (!text.empty() && text != yes && text != no) Refuse(name, fmt::format("{} or {}", yes, no));
  return text == yes;
}

void Settings::Refuse(std::string_view name, std::string_view expected) const {
  const Value& value = values_.at(name);
  Fail("{} must be {}, not '{}'", value.spelling, expected, Printable(value.text));
}

}  // namespace ascsim
