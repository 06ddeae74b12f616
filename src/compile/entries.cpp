#include "compile/entries.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ascsim/compile.h"

namespace ascsim {
namespace {

// The first four are our names, in the order of KernelType.
constexpr std::pair<std::string_view, KernelType> kKernelTypeNames[] = {
    {"vector", KernelType::kVector},      {"cube", KernelType::kCube},        {"mix-1-1", KernelType::kMix1To1},
    {"mix-1-2", KernelType::kMix1To2},    {"AIV_ONLY", KernelType::kVector},  {"AIC_ONLY", KernelType::kCube},
    {"MIX_AIV_1_0", KernelType::kVector}, {"MIX_AIC_1_0", KernelType::kCube}, {"MIX_AIC_1_1", KernelType::kMix1To1},
    {"MIX_AIC_1_2", KernelType::kMix1To2}};

}  // namespace

std::string_view Name(KernelType type) { return kKernelTypeNames[static_cast<size_t>(type)].first; }

KernelType ParseKernelType(std::string_view name) {
  constexpr std::string_view kPrefix = "KERNEL_TYPE_";
  for (const auto& [spelling, type] : kKernelTypeNames) {
    if (spelling == name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0)) return type;
  }
  Fail("the kernel type '{}' is not modelled; the types are vector, cube, mix-1-1 and mix-1-2", name);
}

namespace compile {
namespace {

// A declaration at namespace scope, in the user's files.
struct TopLevel {
  size_t begin = 0;
  size_t body = 0;  // Its first opening brace, or `end`.
  size_t end = 0;
  std::string scope;  // Such as "outer::inner::".
};

std::vector<TopLevel> SplitTopLevel(const TokenStream& tokens) {
  std::vector<bool> users;
  for (const SourceFile& file : tokens.files()) users.push_back(IsUsers(file));
  std::vector<TopLevel> found;
  std::vector<std::string> scopes = {""};
  for (size_t begin = 0, i = 0; i < tokens.size(); ++i) {
    const size_t body = i;
    if (tokens[i] == "(") {
      i = tokens.Match(i);
      continue;
    }
    if (tokens[i] == "{") {
      const size_t keyword = begin + (tokens[begin] == "inline");
      if (tokens[keyword] == "namespace" || (tokens[begin] == "extern" && i == begin + 2)) {
        const bool named = tokens[keyword] == "namespace" && keyword + 1 < i;
        scopes.push_back(scopes.back() + (named ? tokens.Join(keyword + 1, i) + "::" : ""));
        begin = i + 1;
        continue;
      }
      i = tokens.Match(i);
    } else if (tokens[i] == "}") {
      if (scopes.size() > 1) scopes.pop_back();
    } else if (tokens[i] != ";") {
      continue;
    }
    if (users[tokens.At(body).file]) found.push_back({begin, body, i, scopes.back()});
    begin = i + 1;
  }
  return found;
}

// Where `text` first is in [begin, end), or `end`.
size_t FindToken(const TokenStream& tokens, std::string_view text, size_t begin, size_t end) {
  while (begin < end && tokens[begin] != text) ++begin;
  return begin;
}

// The index of the name of the function, class or alias that is declared.
size_t DeclaredName(const TokenStream& tokens, const TopLevel& declaration) {
  for (size_t i = declaration.begin; i < declaration.body; ++i) {
    const std::string_view word = tokens[i];
    if (word == "class" || word == "struct" || word == "using") return i + 1;
    const size_t after = tokens[i + 1] == "<" ? tokens.Match(i + 1) + 1 : i + 1;
    const bool is_attribute = (word.starts_with("__") && word.ends_with("__")) || word == "decltype";
    if (tokens[after] == "(" && tokens.At(i).IsWord() && !is_attribute) return i;
    i = tokens[after] == "(" ? tokens.Match(after) : after - 1;
  }
  return declaration.body - 1;
}

void ReadParameters(const TokenStream& tokens, size_t open, Entry& entry) {
  const size_t close = tokens.Match(open);
  std::string name;
  bool is_workspace = false;
  for (size_t i = open + 1; i <= close && close > open + 1; ++i) {
    if (tokens[i] == "," || i == close) {
      if (is_workspace) entry.workspace = name;
      entry.parameters.push_back(std::exchange(name, ""));
      is_workspace = false;
    } else if (tokens[i] == "__kfc_workspace__") {
      is_workspace = true;
    } else if (tokens.At(i).IsWord() || tokens[i] == "*") {
      name = tokens[i] == "*" ? "" : tokens[i];
    } else if (const size_t match = tokens.Match(i); match > i && match < close) {
      i = match;
    }
  }
}

std::optional<KernelType> TypeFromAttributes(const TokenStream& tokens, const TopLevel& declaration) {
  for (size_t i = declaration.begin; i < declaration.body; ++i) {
    if (tokens[i] == "__vector__" || tokens[i] == "__aiv__") return KernelType::kVector;
    if (tokens[i] == "__cube__" || tokens[i] == "__aic__") return KernelType::kCube;
    if (tokens[i] != "__mix__") continue;
    const std::string ratio = fmt::format("{}:{}", tokens[i + 2], tokens[i + 4]);
    if (ratio == "0:1") return KernelType::kVector;
    if (ratio == "1:0") return KernelType::kCube;
    if (ratio == "1:1") return KernelType::kMix1To1;
    if (ratio == "1:2") return KernelType::kMix1To2;
    tokens.Refuse(i, "__mix__ takes one of (1, 2), (1, 1), (1, 0) and (0, 1), as literals");
  }
  return std::nullopt;
}

// What KERNEL_TASK_TYPE_DEFAULT, KERNEL_TASK_TYPE and the tiling macros left in the text.
struct MacroTraces {
  std::optional<KernelType> type;
  std::map<uint64_t, KernelType> keyed_types;
  std::string registered_struct;
  std::set<std::string> read_structs;
  bool has_matmul = false;

  void Read(const TokenStream& tokens, const TopLevel& declaration) {
    for (size_t i = declaration.begin; i < declaration.end; ++i) {
      const std::string_view word = tokens[i];
      if (word == "DeclareKernelType") {
        ReadKernelType(tokens, i + 1);
      } else if (word == "AscsimDefaultTiling" && tokens[i - 1] == "using" && registered_struct.empty()) {
        const size_t end = FindToken(tokens, ";", i, tokens.size());
        registered_struct = tokens.Join(FindToken(tokens, "=", i, end) + 1, end);
      } else if (word == "TilingCopy" && tokens[i + 2] != "AscsimDefaultTiling" && tokens[i + 2] != "decltype") {
        read_structs.insert(tokens.Join(i + 2, tokens.Match(i + 1)));
      } else if ((word == "Matmul" || word == "MatmulImpl") && tokens[i + 1] == "<") {
        has_matmul = true;
      }
    }
  }

  void ReadKernelType(const TokenStream& tokens, size_t open) {
    const size_t close = tokens.Match(open);
    KernelType declared{};
    try {
      declared = ParseKernelType(tokens[close - 1]);
    } catch (const Error& error) {
      tokens.Refuse(open, error.what());
    }
    if (FindToken(tokens, ",", open, close) == close) {
      type = type.value_or(declared);
      return;
    }
    size_t key = open + 1;
    while (tokens[key] == "(") ++key;
    if (tokens.At(key).IsWord() || (tokens[key + 1] != ")" && tokens[key + 1] != ",")) {
      tokens.Refuse(open, "KERNEL_TASK_TYPE takes its key as a literal, or a macro for one");
    }
    keyed_types.emplace(std::stoull(std::string(tokens[key]), nullptr, 0), declared);
  }
};

// Reads the entry, and all that it names directly or not, so that one kernel's Matmul does not make its neighbour
// mixed.
MacroTraces ReadReachable(const TokenStream& tokens, const std::vector<TopLevel>& all, const TopLevel& entry) {
  std::multimap<std::string_view, const TopLevel*> unread;
  for (const TopLevel& declaration : all) {
    const size_t name = DeclaredName(tokens, declaration);
    if (&declaration != &entry && tokens[name - 1] != "::") unread.emplace(tokens[name], &declaration);
  }
  MacroTraces traces;
  for (std::vector<const TopLevel*> queue = {&entry}; !queue.empty();) {
    const TopLevel& next = *queue.back();
    queue.pop_back();
    traces.Read(tokens, next);
    for (size_t i = next.begin; i < next.end; ++i) {
      const auto [first, last] = unread.equal_range(tokens[i]);
      for (auto named = first; named != last; ++named) queue.push_back(named->second);
      unread.erase(first, last);
    }
  }
  return traces;
}

}  // namespace

bool IsUsers(const SourceFile& file) {
  static const std::string own = IncludeDir() / "";
  return !file.system && !file.path.starts_with(own);
}

std::string Entry::Declaration() const {
  const auto spell = [](KernelType kind) { return fmt::format("::ascsim::KernelType({})", static_cast<int>(kind)); };
  std::string keyed;
  for (const auto& [key, kind] : keyed_types) keyed += fmt::format("{{{}U, {}}}, ", key, spell(kind));
  std::string names;
  for (const std::string& parameter : parameters) names += fmt::format("\"{}\", ", parameter);
  return fmt::format("{{\"{}\", {}, {{{}}}, {{{}}}}}", name, spell(type), keyed, names);
}

std::vector<Entry> FindEntries(const TokenStream& tokens) {
  const std::vector<TopLevel> all = SplitTopLevel(tokens);
  const auto defines_entry = [&](const TopLevel& declaration) {
    return tokens[declaration.body] == "{" &&
           FindToken(tokens, "__global__", declaration.begin, declaration.body) < declaration.body;
  };
  const bool is_alone = std::ranges::count_if(all, defines_entry) == 1;
  std::vector<Entry> entries;
  for (const TopLevel& declaration : all) {
    if (!defines_entry(declaration)) continue;
    const size_t name = DeclaredName(tokens, declaration);
    size_t qualifier = name;
    while (tokens[qualifier - 1] == "::" && tokens[qualifier - 2] != "void") qualifier -= 2;
    Entry& entry = entries.emplace_back();
    entry.name = tokens[name];
    entry.qualified_name = declaration.scope + tokens.Join(qualifier, name + 1);
    entry.is_template = FindToken(tokens, "template", declaration.begin, name) < name;
    entry.name_token = name;
    entry.body = declaration.body;
    ReadParameters(tokens, FindToken(tokens, "(", name, declaration.body), entry);

    MacroTraces traces;
    if (is_alone) {
      traces.Read(tokens, declaration);
      for (const TopLevel& other : all) traces.Read(tokens, other);
    } else {
      traces = ReadReachable(tokens, all, declaration);
    }
    const KernelType inferred = tokens.Defines("ASCENDC_CUBE_ONLY") ? KernelType::kCube
                                : traces.has_matmul                 ? KernelType::kMix1To2
                                                                    : KernelType::kVector;
    const std::optional<KernelType> attribute = TypeFromAttributes(tokens, declaration);
    entry.type = attribute.value_or(traces.type.value_or(inferred));
    if (!attribute) entry.keyed_types = traces.keyed_types;
    entry.tiling_struct = traces.registered_struct;
    if (entry.tiling_struct.empty() && traces.read_structs.size() == 1)
      entry.tiling_struct = *traces.read_structs.begin();
  }
  return entries;
}

}  // namespace compile
}  // namespace ascsim
