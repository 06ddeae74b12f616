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

}  // namespace ascsim::operators
