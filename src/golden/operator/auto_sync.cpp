#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/files.h"
#include "golden/operator/folder.h"

namespace ascsim::operators {
namespace {

// In the operator's CMake files: the compiler's flag, or add_kernel_sources(... AUTO_SYNC false).
std::optional<bool> AutoSyncInCMake(const std::filesystem::path& file, const std::string& chip) {
  if (!is_regular_file(file)) return std::nullopt;
  std::string text = ReadFile(file);
  for (size_t comment; (comment = text.find('#')) != std::string::npos;)
    text.erase(comment, text.find('\n', comment) - comment);
  std::ranges::transform(text, text.begin(),
                         [](unsigned char c) { return std::isspace(c) != 0 ? ' ' : std::tolower(c); });
  std::erase_if(text, [](char c) { return c == ' ' || c == '"'; });
  if (text.find("--cce-auto-sync=off") != std::string::npos) return false;
  for (size_t at = 0; (at = text.find("add_kernel_sources(", at)) != std::string::npos; ++at) {
    const std::string call = text.substr(at, text.find(')', at) - at);
    const auto has = [&](std::string_view part) { return call.find(part) != std::string::npos; };
    if (has("auto_sync") && (has(chip) || !has("compute_units"))) return !has("auto_syncfalse");
  }
  return std::nullopt;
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

}  // namespace

bool ProjectAutoSync(const OperatorFolder& folder) {
  const std::string chip = ConfigName(folder.soc());
  for (const char* file : {"op_kernel/CMakeLists.txt", "op_host/CMakeLists.txt", "CMakeLists.txt"}) {
    if (const std::optional<bool> setting = AutoSyncInCMake(folder.path() / file, chip)) return *setting;
  }
  if (folder.project().empty()) return true;
  return AutoSyncInList(folder.project() / "scripts/kernel/binary_config/ascendc_config.json", folder.type(), chip)
      .value_or(true);
}

}  // namespace ascsim::operators
