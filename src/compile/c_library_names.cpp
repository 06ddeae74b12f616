#include "compile/c_library_names.h"

#include <unordered_map>

namespace ascsim::compile {
namespace {

// Those that some C library has. glibc also declares each with two underscores before it.
// clang-format off
constexpr std::string_view kSharedNames[] = {
    "acosf", "acoshf", "asinf", "asinhf", "atan2f", "atanf", "atanhf", "cbrtf", "ceilf", "copysignf", "cosf", "coshf",
    "cospif", "erfcf", "erff", "exp10f", "exp2f", "expf", "expm1f", "fabsf", "fdimf", "floorf", "fmaf", "fmaxf",
    "fminf", "fmodf", "frexpf", "hypotf", "ilogbf", "isfinite", "isinf", "isnan", "j0f", "j1f", "jnf", "labs", "ldexpf",
    "lgammaf", "llabs", "llrintf", "llroundf", "log10f", "log1pf", "log2f", "logbf", "logf", "lrintf", "lroundf",
    "modff", "nearbyintf", "nextafterf", "powf", "remainderf", "remquof", "rintf", "roundf", "rsqrtf", "scalblnf",
    "scalbnf", "signbit", "sincosf", "sinf", "sinhf", "sinpif", "sqrtf", "tanf", "tanhf", "tanpif", "tgammaf", "truncf",
    "y0f", "y1f", "ynf", "clock", "printf",
    "__ceilf", "__expf", "__fabsf", "__floorf", "__fma", "__fmaxf", "__fminf", "__isinf", "__isnan", "__logf", "__powf",
    "__rintf", "__roundf", "__sqrtf"};
// clang-format on

// Where one name stands.
struct Mentions {
  bool in_system = false;
  std::vector<size_t> in_facade;
  std::vector<size_t> by_user;
};

bool IsOfSimtFacade(const SourceFile& file) { return file.is_ascsims && file.path.find("/simt/") != std::string::npos; }

class NameReader {
 public:
  explicit NameReader(const TokenStream& tokens) : tokens_(tokens) {}

  // A function, a member or a variable of the user's own.
  bool IsDeclared(size_t i) const {
    return IsName(i - 1) || (tokens_[i + 1] == "(" && tokens_[tokens_.Match(i + 1) + 1] == "{");
  }

  bool IsEntry(size_t i) const {
    if (!IsDeclared(i)) return false;
    for (; i < tokens_.size() && !StartsStatement(i); --i) {
      if (tokens_[i - 1] == "__global__") return true;
    }
    return false;
  }

  // Not of a member, and not through a namespace.
  bool IsPlainCall(size_t i) const {
    const bool is_member = tokens_[i - 1] == "." || (tokens_[i - 1] == ">" && tokens_[i - 2] == "-");
    return tokens_[i + 1] == "(" && !is_member && !(tokens_[i - 1] == "::" && IsName(i - 2));
  }

  bool IsOfStd(size_t i) const { return tokens_[i - 1] == "::" && tokens_[i - 2] == "std"; }

  bool StartsStatement(size_t i) const {
    return tokens_[i - 1] == ";" || tokens_[i - 1] == "{" || tokens_[i - 1] == "}";
  }

 private:
  // A word, unless it is a keyword that an expression can follow.
  bool IsName(size_t i) const {
    constexpr std::string_view kBeforeExpression[] = {"and", "case",   "do",     "else",  "not",
                                                      "or",  "return", "sizeof", "throw", "xor"};
    return tokens_.At(i).IsWord() && std::ranges::count(kBeforeExpression, tokens_[i]) == 0;
  }

  const TokenStream& tokens_;
};

// If the user declares the name too, only C++ can tell which one a call means, so all mentions change. An entry keeps
// its name, by which it is found.
std::vector<size_t> MentionsToRename(const NameReader& reader, std::vector<size_t> mentions) {
  const bool names_entry = std::erase_if(mentions, [&](size_t i) { return reader.IsEntry(i); }) > 0;
  const bool is_own = !names_entry && std::ranges::any_of(mentions, [&](size_t i) { return reader.IsDeclared(i); });
  std::erase_if(mentions, [&](size_t i) {
    if (is_own) return reader.IsOfStd(i);
    return !reader.IsPlainCall(i) || reader.IsDeclared(i) || (names_entry && reader.StartsStatement(i));
  });
  return mentions;
}

}  // namespace

void RenameSimtFunctions(const TokenStream& tokens, TextEdits& edits) {
  std::vector<bool> is_facade;
  for (const SourceFile& file : tokens.files()) is_facade.push_back(IsOfSimtFacade(file));
  if (std::ranges::count(is_facade, true) == 0) return;

  std::unordered_map<std::string_view, Mentions> names;
  for (const std::string_view name : kSharedNames) names[name];
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto found = tokens[i].size() < 3 ? names.end() : names.find(tokens[i]);
    if (found == names.end()) continue;
    if (is_facade[tokens.At(i).file]) {
      found->second.in_facade.push_back(i);
    } else if (!tokens.FileOf(i).is_ascsims) {
      found->second.in_system |= tokens.FileOf(i).system;
      if (!tokens.FileOf(i).system) found->second.by_user.push_back(i);
    }
  }

  const NameReader reader(tokens);
  for (const auto& [name, mentions] : names) {
    if (!mentions.in_system) continue;
    const std::string renamed = fmt::format("ascsim_{}", name);
    for (const size_t i : mentions.in_facade) edits.Replace(tokens[i], renamed);
    for (const size_t i : MentionsToRename(reader, mentions.by_user)) edits.Replace(tokens[i], renamed);
  }
}

bool IsOverloadedByMathHeader(const TokenStream& tokens, std::string_view name) {
  const auto is_math = [](const SourceFile& file) { return file.system && file.path.ends_with("/math.h"); };
  if (std::ranges::none_of(tokens.files(), is_math)) return false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == name && tokens[i - 3] == "using" && is_math(tokens.FileOf(i))) return true;
  }
  return false;
}

}  // namespace ascsim::compile
