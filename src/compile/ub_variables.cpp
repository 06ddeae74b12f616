#include "compile/ub_variables.h"

#include <optional>

namespace ascsim::compile {
namespace {

constexpr std::pair<std::string_view, std::string_view> kCubeMemories[] = {
    {"__cbuf__", "kL1"}, {"__ca__", "kL0A"},         {"__cb__", "kL0B"},
    {"__cc__", "kL0C"},  {"__fbuf__", "kFixBuffer"}, {"__biasbuf__", "kBiasTable"}};

// The start of the call that finds a variable's memory, if the word names one.
std::optional<std::string> AllocatorOf(std::string_view word) {
  if (word == "__ubuf__") return "AllocateStaticUb(";
  for (const auto& [qualifier, space] : kCubeMemories) {
    if (word == qualifier) return fmt::format("facade::AllocateStatic(::ascsim::Space::{}, ", space);
  }
  return std::nullopt;
}

// The parenthesis that ends the parameters, if the brace opens a function's body.
std::optional<size_t> ParametersBefore(const TokenStream& tokens, size_t brace) {
  if (tokens[brace] != "{") return std::nullopt;
  size_t last = brace - 1;
  while (tokens[last] == "const" || tokens[last] == "noexcept" || tokens[last] == "mutable") --last;
  return tokens[last] == ")" ? std::optional(last) : std::nullopt;
}

enum class Scope : uint8_t { kNamespace, kClass, kFunction };

Scope ScopeAt(const TokenStream& tokens, size_t index) {
  Scope scope = Scope::kNamespace;
  for (size_t i = index; i < tokens.size(); --i) {
    if (ParametersBefore(tokens, i)) return Scope::kFunction;
    if (tokens[i] == "{") {
      size_t first = i - 1;
      while (tokens[first] != "namespace" && (tokens.At(first).IsWord() || tokens[first] == "::")) --first;
      if (tokens[first] != "namespace" && tokens[i - 2] != "extern") scope = Scope::kClass;
    }
    if (tokens[i] == "}") i = tokens.Match(i);
    if (i == tokens.size()) break;
  }
  return scope;
}

// Each core has a UB of its own, so no name outside a function can stand for it. Each function of the namespace that
// mentions the name gets a local one.
void DeclareInFunctions(const TokenStream& tokens, size_t from, std::string_view name, const std::string& declaration,
                        TextEdits& edits) {
  const auto mentions = [&](size_t open) {
    for (size_t i = open, close = tokens.Match(open); i < close; ++i) {
      if (tokens[i] == name) return true;
    }
    return false;
  };
  int depth = 1;
  for (size_t i = from; i < tokens.size() && depth > 0; ++i) {
    const std::optional<size_t> parameters = ParametersBefore(tokens, i);
    if (!parameters) {
      depth += tokens[i] == "{" ? 1 : tokens[i] == "}" ? -1 : 0;
      continue;
    }
    const bool is_users = !tokens.FileOf(i).is_ascsims && !tokens.FileOf(i).system;
    if (is_users && mentions(i) && !mentions(tokens.Match(*parameters))) {
      edits.InsertBefore(tokens[i].substr(1), declaration + " {");
      edits.InsertBefore(tokens[tokens.Match(i)], "}");
    }
    i = tokens.Match(i);
  }
}

bool IsAttribute(std::string_view word) { return word == "__attribute__" || word == "alignas"; }

size_t BeginOfSpecifiers(const TokenStream& tokens, size_t begin) {
  for (;;) {
    const std::string_view before = tokens[begin - 1];
    if (before == "static" || before == "extern" || before == "volatile") {
      --begin;
    } else if (before == ")" && IsAttribute(tokens[tokens.Match(begin - 1) - 1])) {
      begin = tokens.Match(begin - 1) - 1;
    } else {
      return begin;
    }
  }
}

struct UbDeclaration {
  std::vector<size_t> names;  // None if it declares something else, such as a pointer.
  size_t end = 0;
  bool has_array = false;
};

UbDeclaration ReadDeclaration(const TokenStream& tokens, size_t keyword) {
  UbDeclaration found;
  size_t& i = found.end;
  for (i = keyword; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if ((token == "[" || token == "," || token == ";") && tokens.At(i - 1).IsWord()) found.names.push_back(i - 1);
    if (token == ";") break;
    found.has_array |= token == "[";
    if (token == "[" || token == "<" || (token == "(" && IsAttribute(tokens[i - 1]))) {
      i = tokens.Match(i);
    } else if (token == "*" || token == "&" || token == "(" || token == "=" || token == "{") {
      if (found.names.empty()) return {};
      tokens.Refuse(keyword,
                    fmt::format("a {} array can have no initialiser, and shares its declaration only with arrays",
                                tokens[keyword]));
    }
  }
  return found;
}

}  // namespace

// The declaration becomes that of a struct's members, and the struct is placed in UB.
void RewriteUbVariables(const TokenStream& tokens, size_t keyword, bool is_for_host, TextEdits& edits) {
  const std::optional<std::string> allocator = AllocatorOf(tokens[keyword]);
  if (!allocator) return;
  const size_t begin = BeginOfSpecifiers(tokens, keyword);
  if (tokens[begin - 1] != ";" && tokens[begin - 1] != "{" && tokens[begin - 1] != "}") return;
  const UbDeclaration declaration = ReadDeclaration(tokens, keyword);
  if (declaration.names.empty()) return;
  const Scope scope = ScopeAt(tokens, keyword);
  if (scope != Scope::kFunction && !declaration.has_array) return;
  if (scope == Scope::kClass)
    tokens.Refuse(keyword, fmt::format("a {} array is not modelled as a member of a class", tokens[keyword]));
  bool is_dynamic = false;
  for (size_t i = begin; i < declaration.names[0]; ++i) {
    is_dynamic |= tokens[i] == "extern";
    if (tokens[i] == "static" || tokens[i] == "extern" || i == keyword) edits.Blank(tokens, i, i);
  }
  if (is_dynamic && tokens[keyword] != "__ubuf__") tokens.Refuse(keyword, "only UB has extern arrays");
  // All dynamic arrays start at one address, and their size comes from the launch.
  edits.InsertBefore(tokens[begin], fmt::format("{} AscsimUb{} {{ ", is_dynamic ? "union" : "struct", keyword));
  const std::string storage =
      fmt::format("static_cast<{0} AscsimUb{1}*>(::ascsim::{2}ascsim_site{1}))",
                  is_for_host || tokens[keyword] != "__ubuf__" ? "" : "__ubuf__", keyword,
                  is_dynamic ? "DynamicUb(" : fmt::format("{}sizeof(AscsimUb{}), ", *allocator, keyword));
  std::string tail = fmt::format("; }}; constexpr auto ascsim_site{} = ::ascsim::Site::Here();", keyword);
  for (const size_t name : declaration.names) {
    const bool has_no_size = tokens[name + 1] == "[" && tokens[name + 2] == "]";
    if (has_no_size) edits.InsertBefore(tokens[name + 2], "1");
    const std::string local =
        fmt::format(" auto{0} {1} = {2}->{1};", has_no_size ? "* const" : "&", tokens[name], storage);
    if (scope == Scope::kFunction) {
      tail += local;
    } else if (!is_for_host) {
      DeclareInFunctions(tokens, declaration.end, tokens[name], local, edits);
    }
  }
  edits.Replace(tokens[declaration.end], tail);
}

}  // namespace ascsim::compile
