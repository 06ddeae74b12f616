#include "base/line_table.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <vector>

namespace ascsim {
namespace {

const link_map* BinaryAt(const void* address) {
  Dl_info info{};
  void* binary = nullptr;
  return dladdr1(address, &info, &binary, RTLD_DL_LINKMAP) != 0 ? static_cast<const link_map*>(binary) : nullptr;
}

bool HasAnyOf(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

// As another process finds it.
std::string FileOf(const link_map& binary) {
  constexpr std::string_view kSelf = "/proc/self/";
  const std::string name = *binary.l_name != '\0' ? binary.l_name : "/proc/self/exe";
  return name.starts_with(kSelf) ? fmt::format("/proc/{}/{}", getpid(), name.substr(kSelf.size())) : name;
}

std::string AsShellWord(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

// addr2line prints "file:line" for the address, and then for each call that it was inlined into.
std::pair<std::string, uint32_t> ReadUserLine(const std::string& command) {
  std::pair<std::string, uint32_t> found;
  FILE* lines = popen(command.c_str(), "re");  // NOLINT(bugprone-command-processor): its one free word is quoted.
  if (lines == nullptr) return found;
  for (char buffer[4096]; std::fgets(buffer, sizeof(buffer), lines) != nullptr;) {
    const std::string_view line = buffer;
    const size_t colon = line.rfind(':');
    if (found.second != 0 || colon == std::string_view::npos ||
        HasAnyOf(line, {"/usr/include/", "/include/c++/", "/include/ascendc/", "/include/ascsim/", "??:", "<"})) {
      continue;
    }
    found = {std::string(line.substr(0, colon)), std::strtoul(buffer + colon + 1, nullptr, 10)};
  }
  pclose(lines);
  return found;
}

}  // namespace

Site FirstUserLine(std::span<const uintptr_t> addresses) {
  // Every block of a launch may fail at one place. The entries also keep the names that the sites point to.
  using Query = std::pair<std::string, std::filesystem::file_time_type>;
  static std::mutex mutex;
  static auto* answers = new std::map<Query, std::pair<std::string, uint32_t>>;

  for (const uintptr_t address : addresses) {
    const link_map* binary = BinaryAt(reinterpret_cast<const void*>(address));
    if (binary == nullptr || binary == BinaryAt(&mutex) ||
        HasAnyOf(binary->l_name, {"/libc.so", "/libstdc++.so", "/libgcc_s.so"})) {
      continue;
    }
    const std::string file = FileOf(*binary);
    std::error_code absent;
    const Query query = {
        fmt::format("addr2line -i -e {} {:#x} 2>/dev/null", AsShellWord(file), address - binary->l_addr),
        std::filesystem::last_write_time(file, absent)};
    const std::lock_guard lock(mutex);
    const auto [answer, is_new] = answers->try_emplace(query);
    if (is_new) answer->second = ReadUserLine(query.first);
    if (answer->second.second != 0) return Site(answer->second.first.c_str(), answer->second.second);
  }
  return Site();
}

Site LineOfCaller() {
  std::vector<uintptr_t> addresses;
  const auto add_frame = [](_Unwind_Context* frame, void* argument) {
    auto& frames = *static_cast<std::vector<uintptr_t>*>(argument);
    int is_exact = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    frames.push_back(is_exact != 0 ? address : address - 1);
    return frames.size() < 32 ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add_frame, &addresses);
  return FirstUserLine(addresses);
}

Site LineOfCall(uintptr_t return_address) {
  const uintptr_t within_call = return_address - 1;
  return FirstUserLine({&within_call, 1});
}

}  // namespace ascsim
