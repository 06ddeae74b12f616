#include "golden/json_reader.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <set>

#include "base/files.h"
#include "golden/number_text.h"

namespace ascsim::golden {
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
  if (found == '\'' || text.substr(position - 1).starts_with("\xE2\x80")) return "; JSON takes plain double quotes";
  return "";
}

}  // namespace

Json ReadJsonFile(const std::filesystem::path& file) {
  const SharedBytes bytes = MapFile(file);
  if (bytes.size == 0) Fail("{} is empty", file.string());
  if (bytes.size > kMaxJsonBytes)
    Fail("{} has {} bytes; a case's JSON may have {}", file.string(), bytes.size, kMaxJsonBytes);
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

void JsonNode::Refuse(std::string_view reason) const {
  Fail("{}: {}{}{}", file_, path_, path_.empty() ? "" : ": ", reason);
}

void JsonNode::Expect(bool holds, std::string_view what) const {
  if (!holds) Refuse(fmt::format("expected {}, found {:.40}", what, value_->dump()));
}

void JsonNode::AllowKeys(const std::vector<std::string_view>& keys) const {
  for (const auto& member : Members()) {
    const std::string& key = member.first;
    // JSON has no comments of its own, so tools that keep them use such keys.
    if (std::ranges::count(keys, key) > 0 || key == "comment" || key == "$schema") continue;
    const auto distance = [&](std::string_view known) { return EditDistance(key, known); };
    const std::string_view nearest = std::ranges::min(keys, {}, distance);
    Refuse(distance(nearest) <= 2 ? fmt::format("unknown key '{}'; did you mean '{}'?", key, nearest)
                                  : fmt::format("unknown key '{}'; the keys here are {}", key, fmt::join(keys, ", ")));
  }
}

std::optional<JsonNode> JsonNode::Find(const std::string& key) const {
  Expect(value_->is_object(), "an object in braces");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return JsonNode(*found, file_, path_.empty() ? key : path_ + "." + key);
}

JsonNode JsonNode::operator[](const std::string& key) const {
  if (std::optional<JsonNode> found = Find(key)) return *found;
  Refuse(fmt::format("'{}' is missing", key));
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::Members() const {
  Expect(value_->is_object(), "an object in braces");
  std::vector<std::pair<std::string, JsonNode>> members;
  for (const auto& member : value_->items()) members.emplace_back(member.key(), (*this)[member.key()]);
  return members;
}

std::vector<JsonNode> JsonNode::Items() const {
  if (!value_->is_array()) return {*this};
  std::vector<JsonNode> items;
  for (const Json& item : *value_) items.emplace_back(item, file_, fmt::format("{}[{}]", path_, items.size()));
  return items;
}

std::vector<JsonNode> JsonNode::ItemsOf(const std::string& key) const {
  const std::optional<JsonNode> list = Find(key);
  return list ? list->Items() : std::vector<JsonNode>();
}

std::string JsonNode::Text() const {
  Expect(value_->is_string(), "text in quotes");
  return value_->get<std::string>();
}

std::string JsonNode::TextOf(const std::string& key) const {
  const std::optional<JsonNode> node = Find(key);
  return node ? node->Text() : "";
}

std::string JsonNode::NumberText() const {
  Expect(value_->is_number() || value_->is_boolean() || value_->is_string(), "a number");
  return value_->is_string() ? Text() : value_->dump();
}

uint64_t JsonNode::Unsigned(DType range) const {
  Expect(!value_->is_boolean(), "a number");
  const std::string text = NumberText();
  const WideInt value = Try([&] { return ParseWhole(text, range); });
  Expect(value >= 0, "a number that is not negative");
  return static_cast<uint64_t>(value);
}

bool JsonNode::Switch() const {
  Expect(value_->is_boolean() || *value_ == "on" || *value_ == "off", "true or false");
  return *value_ == true || *value_ == "on";
}

DType JsonNode::AsDType() const {
  const std::string name = Text();
  return Try([&] { return ParseDType(name); });
}

Shape JsonNode::AsShape() const {
  if (value_->is_string()) return Try([&] { return ParseShape(Text()); });
  Shape shape;
  for (const JsonNode& size : Items()) shape.push_back(static_cast<int64_t>(size.Unsigned(DType::kInt64)));
  Try([&] { return ElementCount(shape); });
  return shape;
}

std::vector<uint8_t> JsonNode::HexBytes() const {
  std::string digits = Text();
  std::erase(digits, ' ');
  std::vector<uint8_t> bytes(digits.size() / 2);
  Expect(digits.size() % 2 == 0 && digits.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos,
         "pairs of hexadecimal digits");
  for (size_t i = 0; i < bytes.size(); ++i) std::from_chars(&digits[2 * i], &digits[2 * i + 2], bytes[i], 16);
  return bytes;
}

std::vector<ByteRange> JsonNode::RangesOf(const std::string& key) const {
  std::vector<ByteRange> ranges;
  for (const JsonNode& range : ItemsOf(key)) {
    const std::vector<JsonNode> ends = range.Items();
    range.Expect(ends.size() == 2, "a range of bytes such as [96, 128]");
    ranges.push_back({ends[0].Unsigned(), ends[1].Unsigned()});
  }
  return ranges;
}

}  // namespace ascsim::golden
