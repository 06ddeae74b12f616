#include "compile/host_pass.h"

#include <algorithm>

#include "base/text.h"
#include "compile/c_library_names.h"
#include "compile/keywords.h"

namespace ascsim::compile {
namespace {

// The tokens of a declaration that has a device qualifier.
struct Declaration {
  size_t begin = 0;
  size_t parameters = 0;  // The opening parenthesis.
  size_t body = 0;        // The opening brace. It is 0 if there is none.
  size_t end = 0;         // The last token.
  bool is_entry = false;
  bool host_needs_body = false;
};

bool StartsDeviceDeclaration(const TokenStream& tokens, size_t index) {
  return !tokens.FileOf(index).is_ascsims && (tokens[index] == "__global__" || ExecutionSpaceAt(tokens, index).device);
}

size_t BeginOfDeclaration(const TokenStream& tokens, size_t index) {
  for (; index > 0; --index) {
    const std::string_view before = tokens[index - 1];
    if (before == ";" || before == "{" || before == "}" || before == ":") break;
    if (before == ")") index = std::min(tokens.Match(index - 1) + 1, index);
  }
  return index;
}

Declaration DeclarationAround(const TokenStream& tokens, size_t qualifier) {
  Declaration found = {BeginOfDeclaration(tokens, qualifier)};
  bool in_initializers = false;
  bool deduces_result = false;
  size_t i = found.begin;
  for (; i < tokens.size() && tokens[i] != ";"; ++i) {
    const std::string_view word = tokens[i];
    found.is_entry |= word == "__global__";
    found.host_needs_body |= word == "constexpr" || ExecutionSpaceAt(tokens, i).host;
    if (word == "<" && tokens[i - 1] == "template") {
      i = std::min(tokens.Match(i), qualifier - 1);
    } else if (word == "auto" || (word == ">" && tokens[i - 1] == "-")) {
      deduces_result = word == "auto";
    } else if (word == ":") {
      in_initializers = true;
    } else if (word == "(") {
      const bool is_attribute = tokens[i - 1].starts_with("__") && tokens[i - 1].ends_with("__");
      if (found.parameters == 0 && !is_attribute && i > qualifier) found.parameters = i;
      i = tokens.Match(i);
    } else if (word == "{") {
      const bool is_initializer = in_initializers && (tokens.At(i - 1).IsWord() || tokens[i - 1] == ">");
      if (!is_initializer && found.parameters != 0) found.body = i;
      i = tokens.Match(i);
      if (found.body != 0) break;
    }
  }
  found.host_needs_body |= deduces_result;
  found.end = i;
  return found;
}

// Returns the arguments that pass the parameters on, and names those that have no name.
std::vector<std::string> NameParameters(const TokenStream& tokens, size_t open, const EntryOutline& entry,
                                        TextEdits& edits) {
  std::vector<std::string> names;
  const size_t close = tokens.Match(open);
  size_t i = open;
  for (const EntryParameter& parameter : entry.parameters) {
    size_t name_at = 0;
    for (++i; i < close && tokens[i] != ","; ++i) {
      if (tokens[i] == "=" && name_at == 0) name_at = i;
      if (const size_t match = tokens.Match(i); match > i && match < close) i = match;
    }
    names.push_back(parameter.name.empty() ? fmt::format("ascsim_{}", names.size()) : parameter.name);
    if (parameter.name.empty()) edits.InsertBefore(tokens[name_at != 0 ? name_at : i], " " + names.back());
  }
  return names;
}

std::string StubOf(const TokenStream& tokens, const Declaration& declaration, const std::vector<Entry>& entries,
                   TextEdits& edits) {
  size_t at = declaration.parameters - 1;
  if (tokens[at] == ">") at = tokens.Match(at) - 1;
  const std::string_view name = tokens[at];
  const EntryOutline* same = nullptr;
  size_t namesakes = 0;
  for (const Entry& entry : entries) {
    if (entry.outline.name != name) continue;
    ++namesakes;
    if (entry.outline.is_instance) continue;
    if (same == nullptr || entry.outline.place == Place{tokens.FileOf(at).path, tokens.At(at).line})
      same = &entry.outline;
  }
  std::vector<std::string> types;
  std::vector<std::string> arguments;
  if (same != nullptr) arguments = NameParameters(tokens, declaration.parameters, *same, edits);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const char* expansion = same->parameters[i].is_pack ? "..." : "";
    types.push_back(fmt::format("decltype({}){}", arguments[i], expansion));
    arguments[i] += expansion;
  }
  return fmt::format(
      "{{ struct AscsimLocal {{}}; ::ascsim::program::AsKernel(reinterpret_cast<void (*)({})>("
      "::ascsim::program::CodeOnThisCore(::ascsim::program::KernelsOfThisSource(), \"{}\", {})))({}); }}",
      fmt::join(types, ", "), name, namesakes > 1 ? "typeid(AscsimLocal).name()" : "nullptr",
      fmt::join(arguments, ", "));
}

std::vector<const Entry*> CallableEntries(const std::vector<Entry>& entries) {
  std::vector<const Entry*> callable;
  for (const Entry& entry : entries) {
    if (!entry.outline.is_template()) callable.push_back(&entry);
  }
  return callable;
}

}  // namespace

bool MayHaveDeviceCode(const TokenStream& tokens) {
  const auto is_language = [](const SourceFile& file) { return file.is_ascsims && file.path.ends_with("/language.h"); };
  if (std::ranges::any_of(tokens.files(), is_language)) return true;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (StartsDeviceDeclaration(tokens, i) && DeclarationAround(tokens, i).body != 0) return true;
  }
  return false;
}

void ReplaceDeviceCode(const TokenStream& tokens, const std::vector<Entry>& entries, bool keeps_helpers,
                       TextEdits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!StartsDeviceDeclaration(tokens, i)) continue;
    const Declaration declaration = DeclarationAround(tokens, i);
    const size_t begin = declaration.begin;
    const bool is_specialization =
        tokens[begin] == "template" && tokens[begin + 2] == ">" && tokens[begin + 3] != "template";
    if (!declaration.is_entry && (keeps_helpers || declaration.host_needs_body)) continue;
    if (is_specialization && !declaration.is_entry) {
      // g++ refuses one inside a class.
      edits.Erase(tokens, begin, declaration.end);
    } else if (declaration.body != 0 && (declaration.is_entry || declaration.end > declaration.body + 1)) {
      edits.Erase(tokens, declaration.body, declaration.end,
                  declaration.is_entry ? StubOf(tokens, declaration, entries, edits)
                                       : "{ ::ascsim::program::FailOnHost(::ascsim::Site::Here()); }");
    }
    i = std::max(i, declaration.end);
  }
}

std::string CodeTable(const TokenStream& tokens, const std::vector<Entry>& entries, CoreKind pass,
                      const std::string& table) {
  std::string text = "\n# 1 \"<generated>\"\n";
  std::string rows;
  for (const Entry* entry : CallableEntries(entries)) {
    const EntryOutline& outline = entry->outline;
    if (!entry->IsIn(pass)) {
      rows += "{}, ";
      continue;
    }
    // By its symbol, since an instance may have no name here.
    const std::string alias = fmt::format("AscsimKernel{}", entry - entries.data());
    text += fmt::format("extern \"C\" void {}() __asm__(\"{}\");\n", alias, outline.symbol);
    const auto is_namesake = [&](const Entry& other) { return other.outline.name == outline.name; };
    const bool has_address = !outline.is_instance && std::ranges::count_if(entries, is_namesake) == 1 &&
                             !IsOverloadedByMathHeader(tokens, outline.qualified_name);
    rows += fmt::format(
        "{{{}, {}}}, ", alias,
        has_address ? fmt::format("&::ascsim::entry::FunctionAt<::ascsim::entry::EntryAmong(&::{})>::kSignature",
                                  outline.qualified_name)
                    : "nullptr");
  }
  return text +
         fmt::format(
             "extern \"C\" __attribute__((weak, visibility(\"hidden\"))) const ::ascsim::program::KernelCode {}[] "
             "= {{{}{{}}}};\n",
             table, rows);
}

std::string Registration(const std::vector<Entry>& entries, const std::array<std::string, 2>& tables,
                         const ProgramRequest* program, const std::vector<std::string>& origin) {
  std::string text = "\n# 1 \"<generated>\"\n";
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    if (tables[kind].empty()) continue;
    text += fmt::format(
        "extern const ::ascsim::program::KernelCode ascsim_code_{}[] __asm__(\"{}\") "
        "__attribute__((visibility(\"hidden\")));\n",
        kind, tables[kind]);
  }
  std::string rows;
  size_t row = 0;
  for (const Entry* entry : CallableEntries(entries)) {
    const auto code = [&](size_t kind) {
      return tables[kind].empty() ? "nullptr" : fmt::format("ascsim_code_{} + {}", kind, row);
    };
    rows += fmt::format("{{{}, \"{}\", {{{}, {}}}}},\n", entry->Declaration(), entry->outline.symbol, code(0), code(1));
    ++row;
  }
  text += fmt::format(
      "inline std::initializer_list<::ascsim::program::CompiledKernel> ascsim::program::KernelsOfThisSource() {{\n"
      "static const std::initializer_list<CompiledKernel> kernels = {{{}}};\nreturn kernels; }}\n",
      rows);
  // Before any of the user's constructors can launch a kernel.
  text += "__attribute__((constructor(200))) static void AscsimRegister() {\n";
  if (program != nullptr) text += fmt::format("::ascsim::program::Configure(\"{}\");\n", program->soc.name);
  std::string words;
  for (const std::string& word : entries.empty() ? std::vector<std::string>() : origin)
    words += StringLiteral(word) + ", ";
  return text +
         fmt::format("::ascsim::program::RegisterKernels(::ascsim::program::KernelsOfThisSource(), {}, {{{}}}); }}\n",
                     program == nullptr || program->auto_sync, words);
}

}  // namespace ascsim::compile
