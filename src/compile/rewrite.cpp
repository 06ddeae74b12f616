#include "compile/rewrite.h"

#include <algorithm>

#include "ascsim/compile.h"

namespace ascsim::compile {
namespace {

class Rewriter {
 public:
  Rewriter(const TokenStream& tokens, const std::vector<Entry>& entries) : tokens_(tokens), entries_(entries) {}

  std::string Run(std::string_view text) {
    for (const std::string_view directive : tokens_.spent_directives()) edits_.push_back({directive, ""});
    for (const Entry& entry : entries_) {
      if (entry.workspace.empty()) continue;
      Replace(entry.body, fmt::format("{{ ::ascsim::SystemWorkspace() = (uint8_t*){};", entry.workspace));
    }
    for (size_t i = 0; i < tokens_.size(); ++i) is_one_kernel_ = is_one_kernel_ || tokens_[i] == kEntryPlaceholder;
    for (size_t i = 0; i < tokens_.size(); ++i) Visit(i);

    std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.old_text.data(); });
    std::string result;
    const char* copied = text.data();
    for (const Edit& edit : edits_) {
      if (edit.old_text.data() > copied) result.append(copied, edit.old_text.data());
      result += edit.new_text;
      copied = std::max(copied, edit.old_text.data() + edit.old_text.size());
    }
    return result.append(copied, text.data() + text.size());
  }

 private:
  struct Edit {
    std::string_view old_text;
    std::string new_text;
  };

  void Replace(size_t index, std::string text) { edits_.push_back({tokens_[index], std::move(text)}); }
  void InsertBefore(size_t index, std::string text) {
    edits_.push_back({tokens_[index].substr(0, 0), std::move(text)});
  }
  void Blank(size_t first, size_t last) {
    for (size_t i = first; i <= last && i < tokens_.size(); ++i) Replace(i, std::string(tokens_[i].size(), ' '));
  }

  bool IsTriple(size_t index, std::string_view bracket) const {
    return tokens_[index] == bracket && tokens_[index + 1] == bracket && tokens_[index + 2] == bracket &&
           tokens_[index + 2].data() == tokens_[index].data() + 2;
  }

  void Visit(size_t i) {
    const std::string_view word = tokens_[i];
    if (IsTriple(i, "<") && tokens_[i - 1] != "operator") return RewriteLaunch(i);
    if (!word.starts_with("__")) return;
    if (word == kEntryPlaceholder) return ChooseEntry(i);
    if (word == kDeclarationPlaceholder && chosen_ != nullptr) return Replace(i, chosen_->Declaration());
    if (word == kTilingPlaceholder && chosen_ != nullptr) {
      return Replace(i, chosen_->tiling_struct.empty() ? "void" : chosen_->tiling_struct);
    }
    if (std::ranges::count(kDeviceKeywords, word) == 0) return;
    if (word == "__ubuf__") RewriteUbArrays(i);
    Blank(i, word == "__mix__" && tokens_[i + 1] == "(" ? tokens_.Match(i + 1) : i);
  }

  struct Callee {
    size_t begin = 0;
    std::string_view name;
  };

  // The expression that ends before `end`, such as ns::add<half> or table[i].
  Callee FindCallee(size_t end) const {
    Callee callee;
    for (size_t i = end - 1; i < tokens_.size();) {
      if (tokens_[i] == ")") {
        callee.begin = tokens_.Match(i);
        callee.name = FindCallee(i).name;
        return callee;
      }
      while (tokens_[i] == ">" || tokens_[i] == "]") i = tokens_.Match(i) - 1;
      if (!tokens_.At(i).IsWord()) break;
      if (callee.name.empty()) callee.name = tokens_[i];
      callee.begin = i;
      const bool is_arrow = tokens_[i - 1] == ">" && tokens_[i - 2] == "-";
      if (tokens_[i - 1] != "::" && tokens_[i - 1] != "." && !is_arrow) return callee;
      i -= is_arrow ? 3 : 2;
      const bool is_keyword = tokens_[i] == "else" || tokens_[i] == "return" || tokens_[i] == "do";
      if (tokens_[i + 1] == "::" && (is_keyword || (!tokens_.At(i).IsWord() && tokens_[i] != ">"))) {
        callee.begin = i + 1;
        return callee;
      }
    }
    tokens_.Refuse(end, "expected a kernel's name before '<<<'");
  }

  void RewriteLaunch(size_t open) {
    const Callee callee = FindCallee(open);
    size_t close = open + 3;
    while (!IsTriple(close, ">") || tokens_[close + 3] != "(") {
      if (close >= tokens_.size() || tokens_[close] == ";") tokens_.Refuse(open, "expected '>>>(' to end this launch");
      close = tokens_[close] == "(" ? tokens_.Match(close) : close + 1;
    }
    // The image of one kernel never runs the host functions beside it, whose launches may count on the vendor's build
    // for their template arguments.
    if (is_one_kernel_) {
      InsertBefore(callee.begin, "void()");
      return Blank(callee.begin, tokens_.Match(close + 3));
    }
    InsertBefore(callee.begin, fmt::format("::ascsim::program::Chevrons(\"{}\", ::ascsim::Site::Here(), "
                                           "[&](auto&... ascsim_arguments) {{ ",
                                           callee.name));
    Replace(open, "(ascsim_arguments...); })(");
    Blank(open + 1, open + 2);
    Replace(close, ")");
    Blank(close + 1, close + 2);
    // NULL would become an integer on its way through the generic call.
    for (size_t i = close + 3, end = tokens_.Match(close + 3); i < end; ++i) {
      if (tokens_[i] == "__null") Replace(i, "nullptr");
    }
  }

  bool IsInsideFunction(size_t index) const {
    for (size_t i = index; i < tokens_.size(); --i) {
      if (tokens_[i] == "}")
        i = tokens_.Match(i);
      else if (tokens_[i] == "{") {
        size_t last = i - 1;
        while (tokens_[last] == "const" || tokens_[last] == "noexcept" || tokens_[last] == "mutable") --last;
        if (tokens_[last] == ")") return true;
      }
      if (i == tokens_.size()) break;
    }
    return false;
  }

  // `__ubuf__ T a[N];` becomes a struct of that declaration, placed in UB, and a reference to its member.
  void RewriteUbArrays(size_t keyword) {
    const bool is_static = tokens_[keyword - 1] == "static";
    const size_t begin = keyword - is_static;
    if (tokens_[begin - 1] != ";" && tokens_[begin - 1] != "{" && tokens_[begin - 1] != "}") return;
    std::vector<std::string_view> names;
    size_t end = keyword;
    for (; end < tokens_.size() && tokens_[end] != ";"; ++end) {
      const std::string_view token = tokens_[end];
      const bool is_attribute = tokens_[end - 1] == "__attribute__" || tokens_[end - 1] == "alignas";
      if (token == "[" && tokens_.At(end - 1).IsWord()) names.push_back(tokens_[end - 1]);
      if (token == "[" || token == "<" || (token == "(" && is_attribute)) {
        end = tokens_.Match(end);
      } else if (token == "*" || token == "&" || token == "(" || token == "=" || token == "{") {
        if (names.empty()) return;
        tokens_.Refuse(keyword,
                       "a __ubuf__ array can have no initialiser, and shares its declaration only with arrays");
      }
    }
    if (names.empty()) return;
    if (!IsInsideFunction(keyword)) tokens_.Refuse(keyword, "a __ubuf__ array is modelled only inside a function");
    if (is_static) Blank(begin, begin);
    InsertBefore(keyword, fmt::format("struct AscsimUb{} {{ ", keyword));
    std::string tail = fmt::format(
        "; }}; auto* ascsim_ub{0} = static_cast<AscsimUb{0}*>(::ascsim::AllocateStaticUb(sizeof(AscsimUb{0}), "
        "::ascsim::Site::Here()));",
        keyword);
    for (const std::string_view name : names) tail += fmt::format(" auto& {0} = ascsim_ub{1}->{0};", name, keyword);
    Replace(end, tail);
  }

  void ChooseEntry(size_t placeholder) {
    const size_t close = tokens_.Match(placeholder + 1);
    std::vector<std::string> known;
    known.reserve(entries_.size());
    for (const Entry& entry : entries_) known.push_back(entry.qualified_name + (entry.is_template ? "<...>" : ""));
    if (known.empty()) throw CompileError("the kernel's first source defines no __global__ function");
    Blank(placeholder, placeholder + 1);
    Blank(close, close);
    if (close == placeholder + 2) {
      if (known.size() > 1 || entries_[0].is_template) {
        throw CompileError(fmt::format("name the kernel's \"entry\", with any template arguments; the source has {}",
                                       fmt::join(known, ", ")));
      }
      chosen_ = entries_.data();
      return Replace(close, "::" + chosen_->qualified_name);
    }
    const size_t name_end = tokens_[close - 1] == ">" ? tokens_.Match(close - 1) : close;
    const std::string spelled = tokens_.Join(placeholder + 2, name_end);
    int best = 0;
    for (const Entry& entry : entries_) {
      if (entry.name != tokens_[name_end - 1]) continue;
      const int fit =
          1 + (entry.qualified_name == spelled ? 2 : 0) + (entry.is_template == (name_end != close) ? 1 : 0);
      if (fit > best) chosen_ = &entry;
      best = std::max(best, fit);
    }
    if (chosen_ == nullptr) {
      throw CompileError(fmt::format("the source has no entry '{}'; it has {}", spelled, fmt::join(known, ", ")));
    }
    // A plain entry has no address while a template shares its name.
    const auto is_namesake = [&](const Entry& entry) {
      return entry.is_template && entry.qualified_name == chosen_->qualified_name;
    };
    if (!chosen_->is_template && std::ranges::any_of(entries_, is_namesake)) {
      Replace(chosen_->name_token, chosen_->name + "_ascsim_plain");
      InsertBefore(placeholder + 2, "::" + chosen_->qualified_name + "_ascsim_plain");
      return Blank(placeholder + 2, close - 1);
    }
    // From the global scope, an entry named sqrt hides the built-in one.
    if (chosen_->name == spelled) Replace(placeholder + 2, "::" + chosen_->qualified_name);
  }

  const TokenStream& tokens_;
  const std::vector<Entry>& entries_;
  const Entry* chosen_ = nullptr;
  bool is_one_kernel_ = false;
  std::vector<Edit> edits_;
};

}  // namespace

std::string Rewrite(std::string_view text, const TokenStream& tokens, const std::vector<Entry>& entries) {
  return Rewriter(tokens, entries).Run(text);
}

}  // namespace ascsim::compile
