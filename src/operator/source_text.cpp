#include "operator/source_text.h"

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

SourceText::SourceText(const std::filesystem::path& file) {
  const std::string content = ReadFile(file);
  for (std::string_view rest = content; !rest.empty();) {
    std::string_view token = rest.substr(0, LeadingLength(rest));
    const bool after_include = tokens_.size() >= 2 && tokens_.back() == "include" && tokens_.end()[-2] == "#";
    if (after_include && token == "<") token = rest.substr(0, std::min(rest.find_first_of(">\n"), rest.size()) + 1);
    rest.remove_prefix(token.size());
    if (std::isspace(static_cast<unsigned char>(token[0])) != 0 || token == "\\") continue;
    if (token.starts_with("//") || token.starts_with("/*")) continue;
    if (after_include && token.size() > 2 && !IsWordCharacter(token[0]))
      includes_.emplace_back(token.substr(1, token.size() - 2));
    tokens_.emplace_back(token);
  }
}

std::vector<std::string> SourceText::After(std::initializer_list<std::string_view> sequence) const {
  std::vector<std::string> found;
  for (auto at = tokens_.begin();
       (at = std::search(at, tokens_.end(), sequence.begin(), sequence.end())) != tokens_.end();) {
    at += static_cast<ptrdiff_t>(sequence.size());
    found.push_back(at != tokens_.end() ? *at : "");
  }
  return found;
}

bool SourceText::HasTemplateEntry() const {
  bool in_template = false;
  for (const std::string& token : tokens_) {
    if (token == "__global__" && in_template) return true;
    in_template = token == "template" || (in_template && token != ";" && token != "{");
  }
  return false;
}

void IncludeClosure::Add(const std::filesystem::path& file, const std::vector<std::filesystem::path>& include_dirs,
                         const Fallback& fallback) {
  const std::filesystem::path path = file.lexically_normal();
  if (files.contains(path)) return;
  for (const std::string& name : files.emplace(path, path).first->second.includes()) {
    std::error_code ignored;
    std::filesystem::path found = path.parent_path() / name;
    for (size_t i = 0; i < include_dirs.size() && !is_regular_file(found, ignored); ++i) found = include_dirs[i] / name;
    if (!is_regular_file(found, ignored) && fallback) found = fallback(path, name);
    if (is_regular_file(found, ignored)) Add(found, include_dirs, fallback);
  }
}

SourceText IncludeClosure::AllText() const {
  SourceText all;
  for (const auto& [path, text] : files) all.Append(text);
  return all;
}

}  // namespace ascsim::operators
