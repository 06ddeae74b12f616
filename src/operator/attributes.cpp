#include "operator/attributes.h"

#include <strings.h>

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "host/op/attribute_store.h"
#include "host/op/types.h"

namespace ascsim::operators {
namespace {

using AttributeKind = op::AttributeDef::Kind;
using NumberRow = std::vector<long double>;

// In the order of AttributeKind.
constexpr std::pair<const char*, const char*> kAttributeTypes[] = {{"int", "3"},
                                                                   {"float", "0.5"},
                                                                   {"bool", "true"},
                                                                   {"string", ""},
                                                                   {"list of int", "30,41"},
                                                                   {"list of float", "0.5,2"},
                                                                   {"list of bool", "true,false"},
                                                                   {"list of int lists", "0,1;2,3"}};

bool HoldsFloats(AttributeKind kind) { return kind == AttributeKind::kFloat || kind == AttributeKind::kListFloat; }
bool HoldsBools(AttributeKind kind) { return kind == AttributeKind::kBool || kind == AttributeKind::kListBool; }

template <typename T>
std::optional<long double> WholeNumberText(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional<long double>(value) : std::nullopt;
}

std::optional<long double> ParseAttributeElement(AttributeKind kind, const std::string& text) {
  if (HoldsFloats(kind)) return WholeNumberText<float>(text);
  if (HoldsBools(kind)) {
    if (text == "1" || strcasecmp(text.c_str(), "true") == 0) return 1;
    if (text == "0" || strcasecmp(text.c_str(), "false") == 0) return 0;
    return std::nullopt;
  }
  if (const std::optional<long double> number = WholeNumberText<int64_t>(text)) return number;
  try {
    return kind == AttributeKind::kInt ? std::optional<long double>(op::ToGeType(ParseDType(text))) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string AttributeText(const op::AttributeDef& attribute) {
  if (attribute.kind == AttributeKind::kString) return attribute.text;
  std::vector<std::string> rows;
  for (const NumberRow& row : attribute.rows) {
    std::vector<std::string> elements;
    for (const long double value : row) {
      elements.push_back(HoldsFloats(attribute.kind)  ? fmt::to_string(static_cast<float>(value))
                         : HoldsBools(attribute.kind) ? fmt::to_string(value != 0)
                                                      : fmt::to_string(static_cast<int64_t>(value)));
    }
    rows.push_back(fmt::to_string(fmt::join(elements, ",")));
  }
  return fmt::to_string(fmt::join(rows, ";"));
}

// Some definitions leave their attributes to a prototype in the toolkit. A call then gives each as POSITION=TYPE:VALUE.
op::AttributeDef UndeclaredAttribute(const std::string& type, const std::map<std::string, std::string>& given,
                                     size_t position) {
  constexpr std::string_view kKinds[] = {"int", "float", "bool", "string", "ints", "floats", "bools", "int-lists"};
  const auto entry = given.find(std::to_string(position));
  const std::string text = entry != given.end() ? entry->second : "";
  const size_t colon = text.find(':');
  const auto* kind = std::ranges::find(kKinds, text.substr(0, colon));
  if (colon == std::string::npos || kind == std::end(kKinds)) {
    Fail(
        "{} has no attributes, so '{}' cannot be set. If its host code reads some all the same, number them from 0 and "
        "give each a type ({}), as in --attr {}=float:0.5",
        type, entry != given.end() ? entry->first : given.rbegin()->first, fmt::join(kKinds, ", "), position);
  }
  return ParseAttribute({entry->first, true, static_cast<AttributeKind>(kind - kKinds)}, text.substr(colon + 1));
}

}  // namespace

OperatorAttribute DescribeAttribute(const op::AttributeDef& attribute) {
  return {attribute.name, kAttributeTypes[static_cast<size_t>(attribute.kind)].first,
          attribute.required ? std::nullopt : std::optional(AttributeText(attribute))};
}

std::vector<std::string> SplitList(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; !text.empty() && start <= text.size();) {
    std::string_view part = text.substr(start, text.find(separator, start) - start);
    start += part.size() + 1;
    part.remove_prefix(std::min(part.find_first_not_of(" \t"), part.size()));
    parts.emplace_back(part.substr(0, part.find_last_not_of(" \t") + 1));
  }
  return parts;
}

op::AttributeDef ParseAttribute(op::AttributeDef attribute, std::string_view text) {
  attribute.text = text;
  if (attribute.kind == AttributeKind::kString) return attribute;
  const auto refuse = [&] {
    const auto& [type, example] = kAttributeTypes[static_cast<size_t>(attribute.kind)];
    Fail("the attribute {} must be of type {}, such as {}, and not '{}'", attribute.name, type, example, text);
  };

  // Lists may also be written as in Python: [[0, 1], [2, 3]].
  std::string bare(text);
  std::erase(bare, ' ');
  for (const char* between : {"],[", "),("}) {
    for (size_t at; (at = bare.find(between)) != std::string::npos;) bare.replace(at, 3, ";");
  }
  std::erase_if(bare, [](char c) { return c == '[' || c == ']' || c == '(' || c == ')'; });
  if (bare.ends_with(',')) bare.pop_back();
  // Dropping blanks must not join "30 41" into one number.
  for (const std::string& part : SplitList(text, ',')) {
    const size_t blank = part.find(' ');
    const size_t next = part.find_first_not_of(' ', blank);
    if (blank != std::string::npos && std::isalnum(static_cast<unsigned char>(part[blank - 1])) != 0 &&
        std::isalnum(static_cast<unsigned char>(part[next])) != 0) {
      refuse();
    }
  }

  attribute.rows.clear();
  for (const std::string& row : SplitList(bare, ';')) {
    NumberRow& numbers = attribute.rows.emplace_back();
    for (const std::string& element : SplitList(row, ',')) {
      const std::optional<long double> number = ParseAttributeElement(attribute.kind, element);
      if (!number) refuse();
      numbers.push_back(number.value_or(0));
    }
  }
  if (attribute.kind == AttributeKind::kListListInt) return attribute;
  if (attribute.rows.empty()) attribute.rows.emplace_back();
  if (attribute.rows.size() > 1 || (attribute.kind < AttributeKind::kString && attribute.rows[0].size() != 1)) refuse();
  return attribute;
}

AttributeValues::AttributeValues(const Signature& signature, const std::map<std::string, std::string>& given) {
  if (signature.attributes.empty()) {
    for (size_t i = 0; i < given.size(); ++i)
      view_.Append(op::StoreAttribute(UndeclaredAttribute(signature.type, given, i), storage_));
    texts_ = given;
    return;
  }
  std::vector<std::string> known;
  known.reserve(signature.attributes.size());
  for (const op::AttributeDef& attribute : signature.attributes) {
    known.push_back(fmt::format("{} ({})", attribute.name, DescribeAttribute(attribute).type));
  }
  for (const auto& [name, text] : given) {
    if (std::ranges::find(signature.attributes, name, &op::AttributeDef::name) != signature.attributes.end()) continue;
    Fail("{} has no attribute '{}'; its attributes are {}", signature.type, name, fmt::join(known, ", "));
  }
  for (op::AttributeDef attribute : signature.attributes) {
    if (const auto text = given.find(attribute.name); text != given.end()) {
      attribute = ParseAttribute(attribute, text->second);
    } else if (attribute.required) {
      const auto& [type, example] = kAttributeTypes[static_cast<size_t>(attribute.kind)];
      Fail("{0} needs the attribute {1} ({2}), as in --attr {1}={3}", signature.type, attribute.name, type, example);
    }
    view_.Append(op::StoreAttribute(attribute, storage_));
    texts_[attribute.name] = AttributeText(attribute);
  }
}

}  // namespace ascsim::operators
