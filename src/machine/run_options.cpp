#include <algorithm>
#include <charconv>
#include <sstream>
#include <string_view>

#include "ascsim/launch.h"
#include "ascsim/report.h"
#include "base/fail.h"

namespace ascsim {
namespace {

template <typename Number>
bool Parse(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

void ReadSeconds(const Settings& settings, std::string_view name, double& seconds) {
  const std::string text = settings.Text(name);
  if (!text.empty() && !(Parse(text, seconds) && seconds >= 0)) {
    settings.Refuse(name, "a number of seconds, or 0 for no limit");
  }
}

std::vector<uint32_t> ReadBlocks(const Settings& settings) {
  std::vector<uint32_t> blocks;
  for (const std::string& item : settings.List("blocks")) {
    const size_t dash = item.find('-');
    uint16_t first = 0;
    uint16_t last = 0;
    if (!Parse(item.substr(0, dash), first) || !Parse(item.substr(dash + 1), last) || last < first) {
      settings.Refuse("blocks", "a list of blocks, as in 0,5-7");
    }
    for (uint32_t block = first; block <= last; ++block) blocks.push_back(block);
  }
  return blocks;
}

// A code by name overrides "all", whichever setting has it.
std::map<Code, std::optional<Severity>> ReadSeverities(const Settings& settings) {
  constexpr std::pair<const char*, std::optional<Severity>> kLists[] = {
      {"silence", std::nullopt}, {"warn", Severity::kWarning}, {"error", Severity::kError}};
  std::map<Code, std::optional<Severity>> named;
  std::map<Code, std::optional<Severity>> others;
  for (const auto& [setting, severity] : kLists) {
    std::string text = settings.Text(setting);
    std::ranges::replace(text, ',', ' ');
    std::istringstream list(text);
    for (std::string name; list >> name;) {
      if (name == "all") {
        for (const Code code : AllCodes()) others[code] = severity;
        others.erase(Code::kEmptyCall);
      } else if (named.emplace(ParseCode(name), severity).first->second != severity) {
        Fail("'{}' is in more than one of the settings silence, warn and error", name);
      }
    }
  }
  named.merge(others);
  return named;
}

}  // namespace

RunOptions RunOptions::From(const Settings& settings) {
  RunOptions options;
  if (const std::string threads = settings.Text("threads"); !threads.empty() && !Parse(threads, options.threads)) {
    settings.Refuse("threads", "a whole number");
  }
  options.check = !settings.Is("check", "off", "on");
  ReadSeconds(settings, "spin-limit", options.spin_limit);
  ReadSeconds(settings, "time-limit", options.time_limit);
  options.only_blocks = ReadBlocks(settings);
  options.severities = ReadSeverities(settings);
  options.json_diagnostics = settings.Is("diagnostics", "json", "text");
  options.break_at_findings = settings.Is("break");
  return options;
}

}  // namespace ascsim
