// What the loader reads from the vendor's build files.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "base/fail.h"
#include "base/files.h"
#include "operator/cmake_words.h"
#include "operator/folder.h"

namespace ascsim::operators {
namespace {

constexpr const char* kCMakeFiles[] = {"op_kernel/CMakeLists.txt", "op_host/CMakeLists.txt", "CMakeLists.txt"};

// The word after `keyword`, in the first add_kernel_sources that has one and applies to the chip.
std::optional<std::string> KernelSetting(const std::vector<std::string>& words, std::string_view keyword,
                                         const std::string& chip) {
  for (auto call = words.begin(); call != words.end(); ++call) {
    if (!IsWord(*call, "add_kernel_sources")) continue;
    const auto end = std::find(call, words.end(), ")");
    const auto find = [&](std::string_view wanted) {
      return std::find_if(call, end, [&](const std::string& word) { return IsWord(word, wanted); });
    };
    if (end - find(keyword) > 1 && (find(chip) != end || find("compute_units") == end)) return find(keyword)[1];
  }
  return std::nullopt;
}

// In the operator's CMake files: the compiler's flag, or add_kernel_sources(... AUTO_SYNC false).
std::optional<bool> AutoSyncInCMake(const std::filesystem::path& file, const std::string& chip) {
  const std::vector<std::string> words = CMakeWords(file);
  const auto turns_off = [](const std::string& word) { return word.find("--cce-auto-sync=off") != std::string::npos; };
  if (std::ranges::any_of(words, turns_off)) return false;
  const std::optional<std::string> setting = KernelSetting(words, "auto_sync", chip);
  return setting ? std::optional(!IsWord(*setting, "false")) : std::nullopt;
}

// In the repository's list: a flag, or one per chip.
std::optional<bool> AutoSyncInList(const std::filesystem::path& file, const std::string& type,
                                   const std::string& chip) {
  if (!is_regular_file(file)) return std::nullopt;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(ReadFile(file))) {
      if (entry.value("name", "") != type || !entry.contains("auto_sync")) continue;
      const auto chips = entry.value("compute_units", std::vector{chip});
      if (std::ranges::find(chips, chip) == chips.end()) continue;
      const nlohmann::json& setting = entry["auto_sync"];
      return setting.is_object() ? setting.value(chip, true) : setting.get<bool>();
    }
  } catch (const nlohmann::json::exception& error) {
    Fail("cannot read the auto-sync setting in {} ({}); give it with --auto-sync", file.string(), error.what());
  }
  return std::nullopt;
}

// Other macros switch code on or off, under conditions that only CMake can work out.
void AddTextMacros(const std::filesystem::path& file, std::map<std::string, std::string>& macros) {
  static const std::regex text_macro(R"re((\w+)=(?:\$<.*,)?("[^"$\\]*")>?)re");
  constexpr std::string_view kCall = "target_compile_definitions";
  constexpr size_t kLongestWord = 200;
  if (!is_regular_file(file)) return;
  const std::string text = ReadFile(file);
  for (size_t call = text.find(kCall); call != std::string::npos; call = text.find(kCall, call + 1)) {
    const size_t begin = text.find('(', call) + 1;
    std::istringstream words(text.substr(begin, text.find(')', begin) - begin));
    std::string word;
    if (!(words >> word) || Folded(word).find("tiling") == std::string::npos) continue;
    for (std::smatch match; words >> word;) {
      if (word.size() <= kLongestWord && std::regex_match(word, match, text_macro)) macros.emplace(match[1], match[2]);
    }
  }
}

}  // namespace

std::string ProjectTextMacros(const OperatorFolder& folder) {
  std::map<std::string, std::string> macros;
  for (const std::filesystem::path& level : folder.repository().levels()) {
    std::error_code absent;
    std::set<std::filesystem::path> files(std::filesystem::directory_iterator(level / "cmake", absent), {});
    for (const char* part : {".", "op_host", "common", "utils"}) files.insert(level / part / "CMakeLists.txt");
    for (const std::filesystem::path& file : files) AddTextMacros(file, macros);
  }
  std::string lines;
  for (const auto& [name, text] : macros) lines += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, text);
  return lines;
}

std::filesystem::path ProjectKernelFile(const OperatorFolder& folder) {
  for (const char* file : kCMakeFiles) {
    const auto name = KernelSetting(CMakeWords(folder.path() / file), "kernel_src", folder.soc().config_name);
    if (name && is_regular_file(folder.path() / "op_kernel" / *name)) return folder.path() / "op_kernel" / *name;
  }
  return {};
}

bool ProjectAutoSync(const OperatorFolder& folder) {
  const std::string chip = folder.soc().config_name;
  for (const char* file : kCMakeFiles) {
    if (const std::optional<bool> setting = AutoSyncInCMake(folder.path() / file, chip)) return *setting;
  }
  for (const std::filesystem::path& level : folder.repository().levels()) {
    const std::filesystem::path list = level / "scripts/kernel/binary_config/ascendc_config.json";
    if (const std::optional<bool> setting = AutoSyncInList(list, folder.type(), chip)) return *setting;
  }
  return true;
}

}  // namespace ascsim::operators
