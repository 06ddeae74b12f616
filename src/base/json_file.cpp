#include "base/json_file.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/files.h"

namespace ascsim {
namespace {

constexpr int kMaxJsonDepth = 32;
constexpr uint64_t kMaxJsonBytes = 64 << 20;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (std::tolower(c) != b[j - 1])}));
    }
  }
  return row.back();
}

// The slips that the parser's own words do not explain.
std::string_view ExplainSyntaxError(std::string_view text, size_t position) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.substr(0, 2).find('\0') != std::string::npos) {
    return "; the file is UTF-16, so save it as UTF-8";
  }
  if (position == 0 || position > text.size()) return "";
  const char found = text[position - 1];
  const size_t before = position < 2 ? std::string::npos : text.find_last_not_of(" \t\r\n", position - 2);
  const char previous = before == std::string::npos ? ' ' : text[before];
  if ((found == '}' || found == ']') && previous == ',') return "; remove the comma before this bracket";
  if (previous == '\\') return "; write paths with '/'";
  if (found == 'N' || found == 'I') return R"(; write NaN and infinity as text: "nan", "inf")";
  if (found == '`') return "; remove the Markdown fence";
  if (found == '\'' || text.substr(position - 1).starts_with("\xE2\x80")) return "; JSON takes plain double quotes";
  return "";
}

}  // namespace

Json ReadJsonFile(const std::filesystem::path& file) {
  const SharedBytes bytes = MapFile(file);
  if (bytes.size == 0) Fail("{} is empty", file.string());
  if (bytes.size > kMaxJsonBytes)
    Fail("{} has {} bytes; a JSON file may have {}", file.string(), bytes.size, kMaxJsonBytes);
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kMaxJsonDepth) Fail("{} is nested more than {} deep", file.string(), kMaxJsonDepth);
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second) {
      Fail("{}: the key {} stands twice in one object", file.string(), parsed.dump());
    }
    return true;
  };
  const auto without_id = [](std::string_view message) { return message.substr(message.find("] ") + 2); };
  try {
    return Json::parse(bytes.view(), check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    Fail("{}: {:.300}{}", file.string(), without_id(error.what()), ExplainSyntaxError(bytes.view(), error.byte));
  } catch (const Json::exception& error) {
    Fail("{}: {:.300}", file.string(), without_id(error.what()));
  }
}

void CheckKeys(const Json& object, const std::vector<std::string_view>& keys) {
  for (const auto& member : object.items()) {
    const std::string& key = member.key();
    // JSON has no comments of its own, so tools that keep them use such keys.
    if (std::ranges::count(keys, key) > 0 || key == "comment" || key == "$schema") continue;
    const auto distance = [&](std::string_view known) { return EditDistance(key, known); };
    const std::string_view nearest = std::ranges::min(keys, {}, distance);
    if (distance(nearest) <= 2) Fail("unknown key '{}'; did you mean '{}'?", key, nearest);
    Fail("unknown key '{}'; the keys here are {}", key, fmt::join(keys, ", "));
  }
}

}  // namespace ascsim
