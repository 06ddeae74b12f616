#include "device/run_record.h"

#include <algorithm>
#include <sstream>

#include "base/fail.h"
#include "base/files.h"

namespace ascsim::golden {

std::optional<RunRecord> RunRecord::Read(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "run.txt";
  std::error_code absent;
  if (folder.empty() || !is_regular_file(file, absent)) return std::nullopt;
  // Others keep files of this name too.
  if (MapFile(file).view().find("fingerprint=") == std::string_view::npos) return std::nullopt;
  RunRecord record;
  std::istringstream lines(ReadFile(file));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const std::string key = line.substr(0, line.find('='));
    const std::string value = line.substr(std::min(key.size() + 1, line.size()));
    if (key == "fingerprint") {
      std::istringstream(value) >> record.fingerprint >> record.case_fingerprint;
    } else if (key == "run") {
      record.runs.push_back({record.runs.empty() ? folder : folder / fmt::format("run{}", record.runs.size() + 1),
                             value == "finished" ? "" : value});
    } else if (!value.empty()) {
      record.device[key] = value;
    }
  }
  if (record.fingerprint.empty() || record.runs.empty()) Fail("{} is cut short or damaged", file.string());
  return record;
}

std::string RunRecord::DescribeDevice() const {
  std::string text = device.contains("chip") ? device.at("chip") : "an unknown chip";
  if (device.contains("simulator"))
    return fmt::format("{} as {} simulates it, and no NPU", text, device.at("simulator"));
  for (const char* part : {"toolkit", "driver"}) {
    text += fmt::format(", {} {}", part, device.contains(part) ? device.at(part) : "unknown");
  }
  return text;
}

}  // namespace ascsim::golden
