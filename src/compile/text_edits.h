#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compile/tokens.h"

namespace ascsim::compile {

// Changes to a text, which has to outlive them. A change within a part that another replaces is dropped.
class TextEdits {
 public:
  explicit TextEdits(std::string_view text) : text_(text) {}

  // `part` views into the text.
  void Replace(std::string_view part, std::string with) {
    const auto erased = erased_.upper_bound(part.data());
    if (erased == erased_.end() || part.data() < erased->second) edits_.push_back({part, std::move(with)});
  }
  void InsertBefore(std::string_view part, std::string text) { Replace(part.substr(0, 0), std::move(text)); }
  void InsertAt(size_t offset, std::string text) { InsertBefore(text_.substr(offset), std::move(text)); }

  // Token by token, so that the lines and the line markers between them stay.
  void Blank(const TokenStream& tokens, size_t first, size_t last) {
    for (size_t i = first; i <= last && i < tokens.size(); ++i) {
      std::string blank(tokens[i]);
      std::ranges::replace_if(
          blank, [](char c) { return c != '\n'; }, ' ');
      Replace(tokens[i], std::move(blank));
    }
  }

  // Leaves only `kept`, the newlines and the line markers, and drops the changes that are made there later. A pragma
  // goes too, as it would lose the loop that it belongs to.
  void Erase(const TokenStream& tokens, size_t first, size_t last, std::string kept = "") {
    if (first > last || last >= tokens.size()) return;
    const std::string_view part(tokens[first].data(), tokens[last].data() + tokens[last].size());
    for (size_t begin = 0, end = 0; end < part.size(); begin = end + 1) {
      end = std::min(part.find('\n', begin), part.size());
      const std::string_view line = part.substr(begin, end - begin);
      if (line.starts_with("# ") && line.find_first_of("0123456789") == 2) kept += line;
      if (end < part.size()) kept += '\n';
    }
    Replace(part, std::move(kept));
    erased_[part.data() + part.size()] = part.data();
  }

  std::string Apply() {
    std::ranges::stable_sort(edits_, {},
                             [](const Edit& edit) { return std::pair(edit.part.data(), !edit.part.empty()); });
    std::string result;
    const char* copied = text_.data();
    for (const auto& [part, with] : edits_) {
      if (part.data() < copied) continue;
      result.append(copied, part.data()).append(with);
      copied = part.data() + part.size();
    }
    return result.append(copied, text_.data() + text_.size());
  }

 private:
  struct Edit {
    std::string_view part;
    std::string with;
  };

  std::string_view text_;
  std::vector<Edit> edits_;
  std::map<const char*, const char*> erased_;  // The begin of each range, by its end.
};

}  // namespace ascsim::compile
