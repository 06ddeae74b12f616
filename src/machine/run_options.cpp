#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>
#include <string_view>

#include "ascsim/launch.h"
#include "ascsim/report.h"
#include "base/fail.h"

namespace ascsim {
namespace {

std::string_view Setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

template <typename Number>
bool Parse(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

void ReadSeconds(const char* variable, double& seconds) {
  const std::string_view text = Setting(variable);
  if (!text.empty() && !(Parse(text, seconds) && seconds >= 0)) {
    Fail("{} must be a number of seconds, or 0 for no limit, not '{}'", variable, text);
  }
}

std::vector<uint32_t> ReadBlocks() {
  std::vector<uint32_t> blocks;
  std::istringstream list{std::string(Setting("ASCSIM_BLOCKS"))};
  for (std::string item; std::getline(list, item, ',');) {
    const size_t dash = item.find('-');
    uint16_t first = 0;
    uint16_t last = 0;
    if (!Parse(item.substr(0, dash), first) || !Parse(item.substr(dash + 1), last) || last < first) {
      Fail("ASCSIM_BLOCKS must list blocks, as in 0,5-7, and '{}' does not", item);
    }
    for (uint32_t block = first; block <= last; ++block) blocks.push_back(block);
  }
  return blocks;
}

// A code by name overrides "all", whichever variable has it.
std::map<Code, std::optional<Severity>> ReadSeverities() {
  constexpr std::pair<const char*, std::optional<Severity>> kVariables[] = {
      {"ASCSIM_SILENCE", std::nullopt}, {"ASCSIM_WARN", Severity::kWarning}, {"ASCSIM_ERROR", Severity::kError}};
  std::map<Code, std::optional<Severity>> named;
  std::map<Code, std::optional<Severity>> others;
  for (const auto& [variable, severity] : kVariables) {
    std::string text(Setting(variable));
    std::ranges::replace(text, ',', ' ');
    std::istringstream list(text);
    for (std::string name; list >> name;) {
      if (name == "all") {
        for (const Code code : AllCodes()) others[code] = severity;
        others.erase(Code::kEmptyCall);
      } else if (named.emplace(ParseCode(name), severity).first->second != severity) {
        Fail("'{}' is in more than one of ASCSIM_SILENCE, ASCSIM_WARN and ASCSIM_ERROR", name);
      }
    }
  }
  named.merge(others);
  return named;
}

}  // namespace

RunOptions RunOptions::FromEnvironment() {
  RunOptions options;
  if (const std::string_view threads = Setting("ASCSIM_THREADS"); !threads.empty()) {
    if (!Parse(threads, options.threads)) Fail("ASCSIM_THREADS must be a whole number, not '{}'", threads);
  }
  if (const std::string_view check = Setting("ASCSIM_CHECK"); !check.empty()) {
    if (check != "on" && check != "off") Fail("ASCSIM_CHECK must be on or off, not '{}'", check);
    options.check = check == "on";
  }
  ReadSeconds("ASCSIM_SPIN_LIMIT", options.spin_limit);
  ReadSeconds("ASCSIM_TIME_LIMIT", options.time_limit);
  options.only_blocks = ReadBlocks();
  options.severities = ReadSeverities();
  WantsJsonDiagnostics();  // A bad value is refused before the kernel runs.
  return options;
}

}  // namespace ascsim
