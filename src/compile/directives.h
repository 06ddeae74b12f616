// Where source text names a header, before it is preprocessed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::compile {

// An #include or a __has_include. It may be in a comment, or in a branch that is skipped.
struct Mention {
  std::string_view operand;  // "name", <name>, or what a macro will turn into one.
  std::string_view next;     // The "_next" of its keyword, if it has one.
  uint32_t line = 0;         // On which its directive starts.
  bool is_test = false;

  bool is_literal() const { return operand.starts_with('"') || operand.starts_with('<'); }
  std::string_view name() const { return operand.substr(1, operand.size() - 2); }
};

// In the order of the text, into which they view.
std::vector<Mention> FindMentions(std::string_view text);

struct Condition {
  std::string_view text;
  uint32_t line = 0;
};

// What follows each #if and #elif.
std::vector<Condition> FindConditions(std::string_view text);

}  // namespace ascsim::compile
