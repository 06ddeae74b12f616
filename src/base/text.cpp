#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace ascsim {

std::string Printable(std::string_view text) {
  // fmt gives a string literal. Its quotes go, and so does the escaping that only they needed.
  const std::string literal = fmt::format("{:?}", text);
  std::string printable;
  for (size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\' && (literal[i + 1] == '\\' || literal[i + 1] == '"')) ++i;
    printable.push_back(literal[i]);
  }
  return printable;
}

std::string ListNames(const std::vector<std::string>& names) {
  constexpr size_t kMostNames = 20;
  std::string list;
  for (size_t i = 0; i < std::min(names.size(), kMostNames); ++i) list += (i == 0 ? "" : ", ") + Printable(names[i]);
  return names.size() > kMostNames ? fmt::format("{} and {} more", list, names.size() - kMostNames) : list;
}

std::string ShellWord(std::string_view text) {
  const auto harmless = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
  };
  if (!text.empty() && std::ranges::all_of(text, harmless)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

void ReplaceAll(std::string& text, std::string_view placeholder, const std::string& with) {
  for (size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += with.size())
    text.replace(at, placeholder.size(), with);
}

std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    literal +=
        c < ' ' || c > '~' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  return literal + '"';
}

}  // namespace ascsim
