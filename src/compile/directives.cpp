#include "compile/directives.h"

#include <algorithm>
#include <cctype>

namespace ascsim::compile {
namespace {

bool Consume(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

// Also skips comments and joined lines.
void SkipBlanks(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\\"), text.size()));
    if (!Consume(text, "/*")) return;
    text.remove_prefix(std::min(text.find("*/"), text.size()));
    Consume(text, "*/");
  }
}

bool ConsumeWord(std::string_view& text, std::string_view word) {
  const bool goes_on = text.size() > word.size() &&
                       (std::isalnum(static_cast<unsigned char>(text[word.size()])) != 0 || text[word.size()] == '_');
  return !goes_on && Consume(text, word);
}

// The length of the line that `text` starts with. A backslash or a comment carries it on to the next.
size_t LineLength(std::string_view text) {
  for (size_t at = 0; (at = text.find_first_of("\n/", at)) != std::string_view::npos; ++at) {
    const std::string_view before = text.substr(0, at);
    if (text[at] == '\n' && !before.ends_with('\\') && !before.ends_with("\\\r")) return at;
    if (text.substr(at).starts_with("/*")) at = std::min(text.find("*/", at), text.size());
  }
  return text.size();
}

// Calls visit(what follows the '#', line).
template <class Visit>
void ForEachDirective(std::string_view text, Visit visit) {
  Consume(text, "\xEF\xBB\xBF");
  for (uint32_t line = 1; !text.empty(); ++line) {
    std::string_view rest = text.substr(0, text.find('\n'));
    SkipBlanks(rest);
    if (Consume(rest, "#")) {
      rest = text.substr(rest.data() - text.data());
      rest = rest.substr(0, LineLength(rest));
      SkipBlanks(rest);
      visit(rest, line);
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
}

// What `text` starts with: a literal name, or else all up to a ')' that closes nothing in it.
std::string_view OperandOf(std::string_view text) {
  SkipBlanks(text);
  if (text.starts_with('"') || text.starts_with('<')) {
    return text.substr(0, text.find(text[0] == '"' ? '"' : '>', 1) + 1);
  }
  size_t end = 0;
  for (int depth = 0; end < text.size() && (text[end] != ')' || depth-- > 0); ++end) depth += text[end] == '(' ? 1 : 0;
  return text.substr(0, end - (text.substr(0, end).ends_with('\r') ? 1 : 0));
}

// Takes the keyword or its "_next" form from `text`.
bool ConsumeKeyword(std::string_view& text, std::string_view keyword, Mention& mention) {
  if (!Consume(text, keyword)) return false;
  if (text.starts_with("_next")) mention.next = text.substr(0, 5);
  return ConsumeWord(text, mention.next);
}

bool ConsumeConditional(std::string_view& directive) {
  return ConsumeWord(directive, "if") || ConsumeWord(directive, "elif");
}

}  // namespace

std::vector<Mention> FindMentions(std::string_view text) {
  constexpr std::string_view kTest = "__has_include";
  std::vector<Mention> mentions;
  ForEachDirective(text, [&](std::string_view directive, uint32_t line) {
    if (Mention include{.line = line}; ConsumeKeyword(directive, "include", include)) {
      include.operand = OperandOf(directive);
      mentions.push_back(include);
    } else if (ConsumeConditional(directive)) {
      for (size_t at = 0; (at = directive.find(kTest)) != std::string_view::npos;) {
        directive.remove_prefix(at);
        Mention test{.line = line, .is_test = true};
        if (!ConsumeKeyword(directive, kTest, test)) continue;
        SkipBlanks(directive);
        if (!Consume(directive, "(")) continue;
        test.operand = OperandOf(directive);
        mentions.push_back(test);
      }
    }
  });
  return mentions;
}

std::vector<Condition> FindConditions(std::string_view text) {
  std::vector<Condition> conditions;
  ForEachDirective(text, [&](std::string_view directive, uint32_t line) {
    if (ConsumeConditional(directive)) conditions.push_back({directive, line});
  });
  return conditions;
}

}  // namespace ascsim::compile
