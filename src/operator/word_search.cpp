#include "operator/word_search.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"

namespace ascsim::operators {
namespace {

bool IsWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The length of the token or comment that `text` starts with.
size_t LeadingLength(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return length + 1;
  }
  while (IsWordCharacter(text[0]) && length < text.size() && IsWordCharacter(text[length])) ++length;
  return length;
}

}  // namespace

WordSearch::WordSearch(const std::filesystem::path& file) { Add(ReadFile(file)); }

void WordSearch::Add(std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, LeadingLength(text));
    text.remove_prefix(word.size());
    if (std::isspace(static_cast<unsigned char>(word[0])) != 0 || word == "\\") continue;
    if (!word.starts_with("//") && !word.starts_with("/*")) words_.emplace_back(word);
  }
}

std::vector<std::string> WordSearch::After(std::initializer_list<std::string_view> sequence) const {
  std::vector<std::string> found;
  for (auto at = words_.begin();
       (at = std::search(at, words_.end(), sequence.begin(), sequence.end())) != words_.end();) {
    at += static_cast<ptrdiff_t>(sequence.size());
    found.push_back(at != words_.end() ? *at : "");
  }
  return found;
}

// Whether parameters follow, and then a body or a constructor's initializers.
bool WordSearch::StartsFunction(size_t name) const {
  size_t i = name + 1;
  if (i >= words_.size() || words_[i] != "(") return false;
  for (int depth = 0; i < words_.size() && (depth > 0 || i == name + 1); ++i)
    depth += words_[i] == "(" ? 1 : words_[i] == ")" ? -1 : 0;
  while (i < words_.size() && (words_[i] == "const" || words_[i] == "noexcept")) ++i;
  return i < words_.size() && (words_[i] == "{" || words_[i] == ":" || words_[i] == "=" || words_[i] == "-");
}

bool WordSearch::SeemsToDefineFunction(std::string_view name) const {
  for (size_t i = 1; i < words_.size(); ++i) {
    const bool is_call = words_[i - 1] == "." || (i > 1 && words_[i - 2] == "-" && words_[i - 1] == ">");
    if (words_[i] == name && !is_call && StartsFunction(i)) return true;
  }
  return false;
}

bool WordSearch::SeemsToDefineMemberOf(std::string_view type) const {
  for (size_t i = 0; i + 3 < words_.size(); ++i) {
    if (words_[i] == type && words_[i + 1] == ":" && StartsFunction(words_[i + 3] == "~" ? i + 4 : i + 3)) return true;
  }
  return false;
}

bool WordSearch::SeemsToDefineVariable(std::string_view name) const {
  int depth = 0;  // Of parentheses, within which a name is only used.
  for (size_t i = 1; i + 1 < words_.size(); ++i) {
    depth += words_[i] == "(" ? 1 : words_[i] == ")" ? -1 : 0;
    if (words_[i] != name) continue;
    const bool follows_type = IsWordCharacter(words_[i - 1][0]) || words_[i - 1].find_first_of(":>*&") == 0;
    if (depth <= 0 && follows_type && words_[i - 1] != "return" && words_[i + 1].find_first_of("={[(;") == 0)
      return true;
  }
  return false;
}

}  // namespace ascsim::operators
