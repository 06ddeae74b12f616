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

using UserLine = std::pair<std::string, uint32_t>;

// addr2line prints each address, its "file:line", and then that of each call that it was inlined into.
std::vector<UserLine> ReadUserLines(const std::string& file, std::span<const uintptr_t> offsets) {
  std::vector<UserLine> found;
  const std::string command =
      fmt::format("addr2line -a -i -e {} {:#x} 2>/dev/null", AsShellWord(file), fmt::join(offsets, " "));
  FILE* lines = popen(command.c_str(), "re");  // NOLINT(bugprone-command-processor): its one free word is quoted.
  for (char buffer[4096]; lines != nullptr && std::fgets(buffer, sizeof(buffer), lines) != nullptr;) {
    const std::string_view line = buffer;
    const size_t colon = line.rfind(':');
    if (colon == std::string_view::npos) {
      found.emplace_back();
    } else if (!found.empty() && found.back().second == 0 &&
               !HasAnyOf(line,
                         {"/usr/include/", "/include/c++/", "/include/ascendc/", "/include/ascsim/", "??:", "<"})) {
      found.back() = {std::string(line.substr(0, colon)), std::strtoul(buffer + colon + 1, nullptr, 10)};
    }
  }
  if (lines != nullptr) pclose(lines);
  found.resize(offsets.size());
  return found;
}

// The line of the first address. The others are read with it, for later, if they lie in the same binary.
Site UserLineOf(std::span<const uintptr_t> addresses) {
  // Every block of a launch may fail at one place. The entries also keep the names that the sites point to.
  using Version = std::pair<std::string, std::filesystem::file_time_type>;
  static std::mutex mutex;
  static auto* answers = new std::map<Version, std::map<uintptr_t, UserLine>>;
  static const link_map* const own_binary = BinaryAt(&mutex);  // The search goes through all its symbols.

  const link_map* binary = BinaryAt(reinterpret_cast<const void*>(addresses[0]));
  if (binary == nullptr || binary == own_binary ||
      HasAnyOf(binary->l_name, {"/libc.so", "/libstdc++.so", "/libgcc_s.so"})) {
    return Site();
  }
  const std::string file = FileOf(*binary);
  std::error_code absent;
  const Version version = {file, std::filesystem::last_write_time(file, absent)};
  const std::lock_guard lock(mutex);
  std::map<uintptr_t, UserLine>& lines = (*answers)[version];
  std::vector<uintptr_t> offsets;
  for (const uintptr_t address : addresses) {
    if (!lines.contains(address - binary->l_addr) && BinaryAt(reinterpret_cast<const void*>(address)) == binary)
      offsets.push_back(address - binary->l_addr);
  }
  if (!offsets.empty()) {
    std::vector<UserLine> read = ReadUserLines(file, offsets);
    for (size_t i = 0; i < offsets.size(); ++i) lines.emplace(offsets[i], std::move(read[i]));
  }
  const auto& [name, line] = lines[addresses[0] - binary->l_addr];
  return Site(name.c_str(), line);
}

}  // namespace

Site FirstUserLine(std::span<const uintptr_t> addresses) {
  for (const uintptr_t& address : addresses) {
    if (const Site site = UserLineOf({&address, 1}); site.line() != 0) return site;
  }
  return Site();
}

void PrepareLinesOfCalls(std::span<const uintptr_t> return_addresses) {
  constexpr size_t kMostInOneCommand = 4096;
  std::vector<uintptr_t> calls(return_addresses.begin(), return_addresses.end());
  for (uintptr_t& call : calls) --call;
  for (size_t first = 0; first < calls.size(); first += kMostInOneCommand)
    UserLineOf(std::span(calls).subspan(first, std::min(kMostInOneCommand, calls.size() - first)));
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
