#include "compile/refusals.h"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/compile.h"
#include "chips/refused/words.h"

namespace ascsim::compile {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// A message of clang or g++ about a name that it cannot find, and which of its quoted parts are what.
struct Complaint {
  std::string_view phrase;
  size_t name;
  size_t scope;  // A message may end before it.
};

constexpr size_t kLastQuote = kNotFound;

constexpr Complaint kComplaints[] = {
    // Those of clang.
    {"use of undeclared identifier", 0, 1},
    {"unknown type name", 0, 1},
    {"no member named '", 0, 1},
    {"no type named", 0, 1},
    {"no template named", 0, 1},
    {"no namespace named", 0, 1},
    // Those of g++.
    {"' has no member named", kLastQuote, 0},
    {"was not declared in this scope", 0, 1},
    {"has not been declared", 0, 1},
    {"is not a member of", 0, 1},
    {"does not name a", 0, 1},
    {"is not a namespace-name", 0, 1},
};

struct ScopedName {
  std::string scope;  // Empty if the source gives none.
  std::string name;
};

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<std::string_view> TextAfter(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == kNotFound ? std::nullopt : std::optional(text.substr(at + mark.size()));
}

bool FitsPattern(std::string_view text, std::string_view pattern) {
  const size_t star = pattern.find('*');
  if (star == kNotFound) return text == pattern;
  return text.size() >= pattern.size() - 1 && text.starts_with(pattern.substr(0, star)) &&
         text.ends_with(pattern.substr(star + 1));
}

// Without colours, and with the quotes that g++ uses in a UTF-8 locale made plain.
std::string PlainReport(std::string_view report) {
  std::string plain;
  for (size_t at = 0; at < report.size(); ++at) {
    const std::string_view rest = report.substr(at);
    if (rest.starts_with("\x1b[")) {
      at += std::min(rest.find_first_of("mK"), rest.size());
    } else if (rest.starts_with("\xE2\x80\x98") || rest.starts_with("\xE2\x80\x99")) {
      plain += '\'';
      at += 2;
    } else {
      plain += report[at];
    }
  }
  return plain;
}

std::vector<std::string_view> QuotedParts(std::string_view message) {
  std::vector<std::string_view> parts;
  for (size_t open = message.find('\''); open != kNotFound;) {
    const size_t close = message.find('\'', open + 1);
    if (close == kNotFound) break;
    parts.push_back(message.substr(open + 1, close - open - 1));
    open = message.find('\'', close + 1);
  }
  return parts;
}

// "const class A::B<int>" gives "A::B", and "A::f[abi:cxx11](int) const" gives "A::f".
std::string BareName(std::string_view spelling) {
  std::string bare;
  int depth = 0;
  for (const char c : spelling) {
    if (depth == 0 && (c == '(' || c == '[')) break;
    if (c == '<') ++depth;
    if (depth == 0) bare += c;
    if (c == '>') --depth;
  }
  bare.erase(0, bare.rfind(' ') + 1);
  return bare.starts_with("::") ? bare.substr(2) : bare;
}

ScopedName SplitScope(std::string_view spelling) {
  const std::string bare = BareName(spelling);
  const size_t colons = bare.rfind("::");
  return colons == kNotFound ? ScopedName{"", bare} : ScopedName{bare.substr(0, colons), bare.substr(colons + 2)};
}

// For "using namespace A::B", clang gives no name. So we read it in the line that it quotes.
std::optional<ScopedName> NamespaceInSource(std::string_view source) {
  const std::optional<std::string_view> rest = TextAfter(source, "namespace ");
  return rest ? std::optional(SplitScope(rest->substr(0, rest->find(';')))) : std::nullopt;
}

std::optional<ScopedName> UndeclaredName(std::string_view message, std::string_view source) {
  if (message.starts_with("expected namespace name")) return NamespaceInSource(source);
  constexpr std::string_view kSuggests = "; did you mean";
  const std::vector<std::string_view> suggested = QuotedParts(TextAfter(message, kSuggests).value_or(""));
  message = message.substr(0, message.find(kSuggests));
  const std::vector<std::string_view> parts = QuotedParts(message);
  // The last that fits, since one phrase of g++ holds one of clang's.
  const Complaint* complaint = nullptr;
  for (const Complaint& one : kComplaints) complaint = message.find(one.phrase) != kNotFound ? &one : complaint;
  if (complaint == nullptr || parts.empty()) return std::nullopt;

  ScopedName missed = SplitScope(parts[std::min(complaint->name, parts.size() - 1)]);
  if (complaint->scope < parts.size()) missed.scope = BareName(parts[complaint->scope]);
  // Then we supply the name, and the source has only left out its namespace.
  const bool is_elsewhere = missed.scope.empty() && !suggested.empty() && !suggested[0].starts_with("ascsim::") &&
                            SplitScope(suggested[0]).name == missed.name;
  return is_elsewhere ? std::nullopt : std::optional(missed);
}

// A name with no scope may be from any namespace, since sources open them.
bool IsInPlace(std::string_view scope, std::string_view place) {
  if (place.ends_with('.')) return FitsPattern(SplitScope(scope).name + '.', place);
  if (scope.empty()) return true;
  // The old name of AscendC. Compilers also leave out the namespaces that the source has opened.
  return fmt::format("::{}", place).ends_with(fmt::format("::{}::", scope == "matmul" ? "AscendC" : scope));
}

std::optional<std::string> RefusalOfName(const ScopedName& missed, std::span<const chips::RefusedGroup> groups) {
  for (const auto& [place, word, reason] : chips::WordsOf(groups)) {
    if (!FitsPattern(missed.name, word) || !IsInPlace(missed.scope, place)) continue;
    const std::string scope = place == "::" ? "" : place.ends_with('.') ? missed.scope + "::" : std::string(place);
    return fmt::format("{}{} is not modelled: {}", scope, missed.name, reason);
  }
  return std::nullopt;
}

// A linker gives the whole scope.
std::optional<std::string> RefusalOfSymbol(std::string_view symbol) {
  const ScopedName missed = SplitScope(symbol);
  for (const auto& [place, word, reason] : chips::WordsOf(chips::RefusedFunctions())) {
    if (place == missed.scope + "::" && FitsPattern(missed.name, word))
      return fmt::format("{} is not modelled: {}", BareName(symbol), reason);
  }
  return std::nullopt;
}

std::optional<std::string> RefusalOfHeader(std::string_view header) {
  for (const auto& [place, word, reason] : chips::WordsOf(chips::RefusedHeaders())) {
    const std::string pattern = fmt::format("{}{}.h", place == "/" ? "" : place, word);
    for (std::optional<std::string_view> end = header; end; end = TextAfter(*end, "/")) {
      if (FitsPattern(*end, pattern)) return fmt::format("{} is not modelled: {}", header, reason);
    }
  }
  return std::nullopt;
}

std::optional<std::string> RefusalOfError(std::string_view message, std::string_view source) {
  if (message.ends_with("' file not found")) return RefusalOfHeader(message.substr(1, message.rfind('\'') - 1));
  if (message.ends_with(": No such file or directory")) return RefusalOfHeader(message.substr(0, message.rfind(':')));
  const std::optional<ScopedName> missed = UndeclaredName(message, source);
  if (!missed) return std::nullopt;
  const std::optional<std::string> of_kernels = RefusalOfName(*missed, chips::RefusedKernelNames());
  return of_kernels ? of_kernels : RefusalOfName(*missed, chips::RefusedHostNames());
}

// The first line that says what went wrong, and the line after it.
struct FirstFailure {
  std::string_view line;
  std::string_view next;

  explicit FirstFailure(std::string_view report) {
    while (!report.empty()) {
      line = TakeLine(report);
      // g++ indents the lines of source that it quotes. It calls a function void before it names the unknown type.
      if (!line.starts_with(' ') && !line.ends_with("' declared void") && (Message() || Symbol())) {
        next = TakeLine(report);
        return;
      }
    }
    line = {};
  }

  std::optional<std::string_view> Message() const {
    const std::optional<std::string_view> fatal = TextAfter(line, ": fatal error: ");
    return fatal ? fatal : TextAfter(line, ": error: ");
  }

  // As GNU ld, gold and lld spell it.
  std::optional<std::string_view> Symbol() const {
    const std::optional<std::string_view> quoted = TextAfter(line, "undefined reference to ");
    if (!quoted) return TextAfter(line, "undefined symbol: ");
    return quoted->size() < 2 ? *quoted : quoted->substr(1, quoted->size() - 2);
  }
};

// These headers stop the compiler themselves, with the reason.
bool IsInRefusingHeader(std::string_view report) {
  const std::string plain = PlainReport(report);
  return FirstFailure(plain).line.find("/ascendc/tiling/refused/") != kNotFound;
}

}  // namespace

std::optional<std::string> RefusalIn(std::string_view report) {
  const std::string plain = PlainReport(report);
  const FirstFailure failure(plain);
  if (const auto symbol = failure.Symbol()) return RefusalOfSymbol(*symbol);
  const std::optional<std::string_view> message = failure.Message();
  return message ? RefusalOfError(*message, failure.next) : std::nullopt;
}

void FailWithReport(const std::string& report) {
  if (const auto refusal = RefusalIn(report)) throw NotModelled(fmt::format("{}\n{}", report, *refusal));
  if (IsInRefusingHeader(report)) throw NotModelled(report);
  throw CompileError(report);
}

}  // namespace ascsim::compile
