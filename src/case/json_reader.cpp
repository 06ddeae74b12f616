#include "case/json_reader.h"

#include <algorithm>
#include <charconv>

#include "tensor/number_text.h"

namespace ascsim::golden {

void JsonNode::Refuse(std::string_view reason) const {
  Fail("{}: {}{}{}", file_, path_, path_.empty() ? "" : ": ", reason);
}

void JsonNode::Expect(bool holds, std::string_view what) const {
  if (!holds) Refuse(fmt::format("expected {}, found {:.40}", what, value_->dump()));
}

void JsonNode::AllowKeys(const std::vector<std::string_view>& keys) const {
  Expect(value_->is_object(), "an object in braces");
  Try([&] { CheckKeys(*value_, keys); });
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

bool JsonNode::SwitchOf(const std::string& key, bool otherwise) const {
  const std::optional<JsonNode> value = Find(key);
  return value ? value->Switch() : otherwise;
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
