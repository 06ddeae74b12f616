#include "compile/rewrite.h"

#include <algorithm>

#include "ascsim/compile.h"
#include "compile/c_library_names.h"
#include "compile/kernels_only.h"
#include "compile/keywords.h"
#include "compile/ub_variables.h"

namespace ascsim::compile {
namespace {

// Built-in types of the vendor's compiler. The host's own headers may mean other things by these names.
constexpr std::pair<std::string_view, std::string_view> kBuiltInTypes[] = {{"__bf16", "::ascsim::Bfloat16"},
                                                                           {"__fp16", "::ascsim::Half"}};

// These work on what a kernel hands them, which may lie behind a raw pointer.
constexpr std::string_view kWatchedHeaders[] = {"/kernel/numbers.h", "/basic/std.h", "/ascendc/simt/"};

class Rewriter {
 public:
  enum class Target : uint8_t { kHost, kDeviceBesideHost, kDeviceAlone };

  Rewriter(const TokenStream& tokens, TextEdits edits, Target target)
      : tokens_(tokens), edits_(std::move(edits)), target_(target) {}

  std::string Run() {
    for (const std::string_view directive : tokens_.spent_directives()) edits_.Replace(directive, "");
    if (target_ != Target::kHost) MarkUnwatchedHeaders();
    if (target_ != Target::kHost) RenameSimtFunctions(tokens_, edits_);
    for (size_t i = 0; i < tokens_.size(); ++i) Visit(i);
    return edits_.Apply();
  }

  const std::string& entry_spelling() const { return entry_spelling_; }

 private:
  void Replace(size_t index, std::string text) { edits_.Replace(tokens_[index], std::move(text)); }
  void InsertBefore(size_t index, std::string text) { edits_.InsertBefore(tokens_[index], std::move(text)); }
  void Blank(size_t first, size_t last) { edits_.Blank(tokens_, first, last); }

  void MarkUnwatchedHeaders() {
    std::vector<bool> is_unwatched;
    for (const SourceFile& file : tokens_.files()) {
      const auto is_this = [&](std::string_view name) { return file.path.find(name) != std::string::npos; };
      is_unwatched.push_back(file.is_ascsims && std::ranges::none_of(kWatchedHeaders, is_this));
    }
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (!is_unwatched[tokens_.At(i).file]) continue;
      if (i == 0 || !is_unwatched[tokens_.At(i - 1).file]) InsertBefore(i, fmt::format("{} ", kBeginUnwatched));
      if (i + 1 == tokens_.size() || !is_unwatched[tokens_.At(i + 1).file])
        edits_.InsertBefore(tokens_[i].substr(tokens_[i].size()), fmt::format(" {}", kEndUnwatched));
    }
  }

  bool IsTriple(size_t index, std::string_view bracket) const {
    return tokens_[index] == bracket && tokens_[index + 1] == bracket && tokens_[index + 2] == bracket &&
           tokens_[index + 2].data() == tokens_[index].data() + 2;
  }

  void Visit(size_t i) {
    const std::string_view word = tokens_[i];
    if (IsTriple(i, "<") && tokens_[i - 1] != "operator") return RewriteLaunch(i);
    if (const ExecutionSpace space = ExecutionSpaceAt(tokens_, i); space.tokens > 0) return RewriteSpace(i, space);
    if (word == "[" && tokens_[i + 1] == "[" && tokens_[i + 3] == "]" &&
        (tokens_[i + 2] == "block_local" || tokens_[i + 2] == "workgroup_local")) {
      InsertBefore(i, "thread_local");
      return Blank(i, i + 4);
    }
    if (word == "main" && target_ == Target::kDeviceBesideHost) return DisownMain(i);
    if (!word.starts_with("__")) return;
    if (word == "__attribute__" && (tokens_[i + 3] == "aic" || tokens_[i + 3] == "aiv") && tokens_[i + 4] == ")") {
      if (target_ != Target::kHost) Replace(i, fmt::format("__{}__", tokens_[i + 3]));
      return Blank(i, i + 5);
    }
    if (word == kEntryPlaceholder) {
      entry_spelling_ = tokens_.Join(i + 2, tokens_.Match(i + 1));
      return Blank(i + 1, tokens_.Match(i + 1));
    }
    if (word == kDescriptionMark && target_ == Target::kHost) return Blank(i, i);
    if (word == "__forceinline__") return RewriteForceInline(i);
    for (const auto& [name, type] : kBuiltInTypes) {
      if (word == name && !tokens_.FileOf(i).system) return Replace(i, std::string(type));
    }
    RewriteUbVariables(tokens_, i, target_ == Target::kHost, edits_);
    if (word == "__ssbuf__" && target_ != Target::kHost) RewriteSharedBufferCast(i);
    const Keyword* keyword = std::ranges::find(kKeywords, word, &Keyword::name);
    if (keyword == std::end(kKeywords)) return;
    const bool has_arguments = !keyword->parameters.empty() && tokens_[i + 1] == "(";
    if (target_ == Target::kHost) return Blank(i, has_arguments ? tokens_.Match(i + 1) : i);
    if (has_arguments && (word == "__launch_bounds__" || word == "__maxnreg__")) DeclareLaunchBound(i);
  }

  void RewriteSpace(size_t i, const ExecutionSpace& space) {
    // clang takes no attribute straight after the captures of a lambda, which needs none.
    const bool follows_captures = tokens_[i - 1] == "]" && !tokens_.At(i + space.tokens).IsWord();
    // A bracket may touch the word before it, as in inline[aicore].
    const std::string gap = tokens_[i - 1].data() + tokens_[i - 1].size() == tokens_[i].data() ? " " : "";
    if (target_ != Target::kHost && !follows_captures)
      Replace(i, gap + (!space.device ? "__host__" : space.host ? "__host_aicore__" : "__aicore__"));
    Blank(i, i + space.tokens - 1);
  }

  // Such a cast may make a pointer of an offset.
  void RewriteSharedBufferCast(size_t keyword) {
    size_t open = keyword;
    while (tokens_.At(open).IsWord()) --open;
    if (tokens_[open] == "<" && tokens_[open - 1] == "reinterpret_cast")
      return Replace(open - 1, "::ascsim::SharedBufferCast");
    if (tokens_[open] != "(" || (tokens_.At(open - 1).IsWord() && tokens_[open - 1] != "return")) return;
    const size_t close = tokens_.Match(open);
    if (tokens_[close - 1] == "*" && (tokens_[close + 1] == "(" || tokens_[close + 1] == "&" ||
                                      std::isalnum(static_cast<uint8_t>(tokens_[close + 1].front()))))
      InsertBefore(close + 1, "(::ascsim::InSharedBuffer)");
  }

  // g++ refuses a second `inline`.
  void RewriteForceInline(size_t keyword) {
    const auto is_inline = [&](size_t i) { return tokens_[i] == "inline" || tokens_[i] == "__inline__"; };
    const auto is_specifier = [&](size_t i) {
      return tokens_.At(i).IsWord() || tokens_[i] == "[" || tokens_[i] == "]" || tokens_[i] == ",";
    };
    bool has_inline = false;
    for (size_t i = keyword + 1; is_specifier(i); ++i) has_inline |= is_inline(i);
    for (size_t i = keyword - 1; is_specifier(i); --i) has_inline |= is_inline(i);
    Replace(keyword, has_inline ? "" : "inline");
  }

  // A device pass reads `main`, for the kernel templates that it launches, but needs no code for it.
  void DisownMain(size_t name) {
    const size_t body = tokens_.Match(name + 1) + 1;
    if (tokens_[name + 1] != "(" || tokens_[body] != "{" || !tokens_.At(name - 1).IsWord()) return;
    Replace(name, "inline ascsim_main");
    if (tokens_[name - 1] != "void") InsertBefore(tokens_.Match(body), "return 0; ");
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
    if (target_ == Target::kDeviceAlone) {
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

  // The function's first thread tells its bound to the runtime. Only the body knows a template's arguments.
  void DeclareLaunchBound(size_t keyword) {
    const size_t close = tokens_.Match(keyword + 1);
    size_t body = close + 1;
    while (body < tokens_.size() && tokens_[body] != "{" && tokens_[body] != ";")
      body = (tokens_[body] == "(" ? tokens_.Match(body) : body) + 1;
    if (tokens_[body] != "{") return;
    edits_.InsertBefore(
        tokens_[body].substr(1),
        fmt::format(" if (::threadIdx.x == 0) ::ascsim::simt::{}(({}), ::ascsim::Site(__builtin_FILE(), {}));",
                    tokens_[keyword] == "__maxnreg__" ? "DeclareRegisters" : "DeclareBound",
                    TextBetween(keyword + 1, close), tokens_.At(keyword).line));
  }

  // On one line. Tokens that touch stay together, as those of >> have to.
  std::string TextBetween(size_t open, size_t close) const {
    std::string text;
    for (size_t i = open + 1; i < close; ++i)
      text.append(tokens_[i - 1].data() + tokens_[i - 1].size() == tokens_[i].data() ? "" : " ").append(tokens_[i]);
    return text;
  }

  const TokenStream& tokens_;
  TextEdits edits_;
  const Target target_;
  std::string entry_spelling_;
};

}  // namespace

DeviceText RewriteForDevice(std::string_view text, const TokenStream& tokens, bool has_host) {
  TextEdits edits(text);
  if (tokens.Defines(kKernelsOnlyMacro)) EraseBinding(tokens, edits);
  Rewriter rewriter(tokens, std::move(edits),
                    has_host ? Rewriter::Target::kDeviceBesideHost : Rewriter::Target::kDeviceAlone);
  DeviceText result = {rewriter.Run(), "", rewriter.entry_spelling()};
  if (const size_t mark = result.code.rfind(kDescriptionMark); mark != std::string::npos) {
    result.description = result.code.substr(mark + kDescriptionMark.size());
    result.code.resize(mark);
  }
  return result;
}

std::string RewriteForHost(const TokenStream& tokens, TextEdits edits) {
  return Rewriter(tokens, std::move(edits), Rewriter::Target::kHost).Run();
}

}  // namespace ascsim::compile
