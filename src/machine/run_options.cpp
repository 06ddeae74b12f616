#include <charconv>
#include <cstdlib>
#include <string_view>

#include "ascsim/launch.h"
#include "base/fail.h"

namespace ascsim {
namespace {

std::string_view Setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

}  // namespace

RunOptions RunOptions::FromEnvironment() {
  RunOptions options;
  if (const std::string_view threads = Setting("ASCSIM_THREADS"); !threads.empty()) {
    const auto [end, error] = std::from_chars(threads.begin(), threads.end(), options.threads);
    if (error != std::errc() || end != threads.end()) Fail("ASCSIM_THREADS must be a whole number, not '{}'", threads);
  }
  if (const std::string_view check = Setting("ASCSIM_CHECK"); !check.empty()) {
    if (check != "on" && check != "off") Fail("ASCSIM_CHECK must be on or off, not '{}'", check);
    options.check = check == "on";
  }
  return options;
}

}  // namespace ascsim
