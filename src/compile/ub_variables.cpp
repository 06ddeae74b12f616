#include "compile/ub_variables.h"

namespace ascsim::compile {
namespace {

bool IsInsideFunction(const TokenStream& tokens, size_t index) {
  for (size_t i = index; i < tokens.size(); --i) {
    if (tokens[i] == "}") {
      i = tokens.Match(i);
    } else if (tokens[i] == "{") {
      size_t last = i - 1;
      while (tokens[last] == "const" || tokens[last] == "noexcept" || tokens[last] == "mutable") --last;
      if (tokens[last] == ")") return true;
    }
    if (i == tokens.size()) break;
  }
  return false;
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
      tokens.Refuse(keyword, "a __ubuf__ array can have no initialiser, and shares its declaration only with arrays");
    }
  }
  return found;
}

}  // namespace

// The declaration becomes that of a struct's members, and the struct is placed in UB.
void RewriteUbVariables(const TokenStream& tokens, size_t keyword, bool is_for_host, TextEdits& edits) {
  const size_t begin = BeginOfSpecifiers(tokens, keyword);
  if (tokens[begin - 1] != ";" && tokens[begin - 1] != "{" && tokens[begin - 1] != "}") return;
  const UbDeclaration declaration = ReadDeclaration(tokens, keyword);
  if (declaration.names.empty()) return;
  if (!IsInsideFunction(tokens, keyword)) {
    if (declaration.has_array) tokens.Refuse(keyword, "a __ubuf__ array is modelled only inside a function");
    return;
  }
  bool is_dynamic = false;
  for (size_t i = begin; i < declaration.names[0]; ++i) {
    is_dynamic |= tokens[i] == "extern";
    if (tokens[i] == "static" || tokens[i] == "extern" || i == keyword) edits.Blank(tokens, i, i);
  }
  // All dynamic arrays start at one address, and their size comes from the launch.
  edits.InsertBefore(tokens[begin], fmt::format("{} AscsimUb{} {{ ", is_dynamic ? "union" : "struct", keyword));
  std::string tail =
      fmt::format("; }}; auto* ascsim_ub{0} = static_cast<{1} AscsimUb{0}*>(::ascsim::{2}::ascsim::Site::Here()));",
                  keyword, is_for_host ? "" : "__ubuf__",
                  is_dynamic ? "DynamicUb(" : fmt::format("AllocateStaticUb(sizeof(AscsimUb{}), ", keyword));
  for (const size_t name : declaration.names) {
    const bool has_no_size = tokens[name + 1] == "[" && tokens[name + 2] == "]";
    if (has_no_size) edits.InsertBefore(tokens[name + 2], "1");
    tail += fmt::format(" auto{0} {1} = ascsim_ub{2}->{1};", has_no_size ? "* const" : "&", tokens[name], keyword);
  }
  edits.Replace(tokens[declaration.end], tail);
}

}  // namespace ascsim::compile
