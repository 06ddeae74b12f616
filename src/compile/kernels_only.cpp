#include "compile/kernels_only.h"

#include <set>
#include <span>

#include "compile/keywords.h"

namespace ascsim::compile {
namespace {

constexpr std::string_view kFrameworkFolders[] = {"ATen/",        "c10/",   "op_plugin/", "pybind11/",
                                                  "third_party/", "torch/", "torch_npu/", "Python.h"};
constexpr std::string_view kFrameworkScopes[] = {"at", "at_npu",   "c10",   "c10_npu",  "op_infer",
                                                 "py", "pybind11", "torch", "torch_npu"};
constexpr std::string_view kTypeWords[] = {"class", "enum", "struct", "typedef", "union", "using"};
constexpr std::string_view kWordsBeforeOtherParentheses[] = {"__attribute__", "alignas", "decltype", "static_assert"};

bool IsAmong(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// One declaration outside any class or function.
struct OuterDeclaration {
  size_t last = 0;
  std::string_view name;  // It may be empty.
  bool is_function = false;
  bool is_constant = false;
};

OuterDeclaration ReadOuterDeclaration(const TokenStream& tokens, size_t first) {
  OuterDeclaration found;
  bool is_decided = false;
  bool in_initializers = false;
  size_t i = first;
  for (; i < tokens.size() && tokens[i] != ";"; ++i) {
    const std::string_view word = tokens[i];
    found.is_constant |= word == "constexpr" || (word == "const" && i <= first + 1 && tokens[i + 3] == "(");
    in_initializers |= found.is_function && word == ":";
    if (!is_decided && IsAmong(word, kTypeWords)) {
      is_decided = true;
      found.name = tokens[i + (tokens[i + 1] == "class" ? 2 : 1)];
    } else if (!is_decided && (word == "=" || word == "(") && !IsAmong(tokens[i - 1], kWordsBeforeOtherParentheses)) {
      is_decided = true;
      found.is_function = word == "(" || tokens[i - 1] == "operator" || tokens[i - 2] == "operator";
      found.name = tokens[i - 1];
    }
    if (word != "(" && word != "{" && word != "[" && (word != "<" || tokens[i - 1] != "template")) continue;
    const bool is_body = word == "{" && found.is_function && !(in_initializers && tokens.At(i - 1).IsWord());
    i = tokens.Match(i);
    if (is_body) break;
  }
  found.last = std::min(i, tokens.size() - 1);
  return found;
}

// The brace that opens a namespace or a block of linkage, or 0.
size_t OpeningOfScope(const TokenStream& tokens, size_t first) {
  if (tokens[first] == "extern") return tokens[first + 2] == "{" ? first + 2 : 0;
  size_t i = first + (tokens[first] == "inline" ? 1 : 0);
  if (tokens[i] != "namespace") return 0;
  while (i < tokens.size() && tokens[i] != "{" && tokens[i] != ";") ++i;
  return tokens[i] == "{" ? i : 0;
}

}  // namespace

bool IsFrameworkHeader(std::string_view name) {
  return std::ranges::any_of(kFrameworkFolders, [&](std::string_view start) { return name.starts_with(start); });
}

void EraseBinding(const TokenStream& tokens, TextEdits& edits) {
  std::set<std::string_view> erased;
  for (size_t first = 0; first < tokens.size(); ++first) {
    const SourceFile& file = tokens.FileOf(first);
    if (file.is_ascsims || file.system || !file.entered || tokens[first] == "}") continue;
    if (const size_t brace = OpeningOfScope(tokens, first)) {
      first = brace;
      continue;
    }
    const OuterDeclaration declaration = ReadOuterDeclaration(tokens, first);
    bool is_device_code = false;
    bool needs_framework = false;
    bool needs_erased = false;
    for (size_t i = first; i <= declaration.last; ++i) {
      is_device_code |= tokens[i] == "__global__" || ExecutionSpaceAt(tokens, i).device;
      const bool is_scope = tokens[i + 1] == "::" || tokens[i - 1] == "namespace" || tokens[first] == "namespace";
      needs_framework |= is_scope && IsAmong(tokens[i], kFrameworkScopes);
      needs_erased |= tokens.At(i).IsWord() && erased.contains(tokens[i]);
    }
    const bool is_host_code = !declaration.is_constant && (declaration.is_function || needs_erased);
    if (!is_device_code && (needs_framework || is_host_code)) {
      edits.Erase(tokens, first, declaration.last);
      if (declaration.name != "namespace" && declaration.name != "operator") erased.insert(declaration.name);
    }
    first = declaration.last;
  }
}

}  // namespace ascsim::compile
