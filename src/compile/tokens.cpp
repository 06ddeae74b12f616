#include "compile/tokens.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "ascsim/compile.h"

namespace ascsim::compile {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsWordCharacter(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '\\' ||
         (c & 0x80) != 0;
}

size_t QuotedLength(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end < text.size() && text[end] == text[0] ? end + 1 : std::min(end, text.size());
}

size_t TokenLength(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return QuotedLength(text);
  if (!IsWordCharacter(text[0])) return text.starts_with("::") ? 2 : 1;
  size_t end = 1;
  while (end < text.size() && (IsWordCharacter(text[end]) || (IsDigit(text[0]) && text[end] == '\''))) ++end;
  const std::string_view word = text.substr(0, end);
  if (text.substr(end).starts_with('"') &&
      (word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR")) {
    const std::string closer = fmt::format("){}\"", text.substr(end + 1, text.find('(', end) - end - 1));
    const size_t found = text.find(closer, end);
    return found == kNowhere ? text.size() : found + closer.size();
  }
  return end;
}

// g++ escapes quotes and backslashes in a file's name, and clang writes what is not ASCII in octal.
std::string Unescape(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      plain += text[i];
    } else if (IsDigit(text[++i])) {
      plain += static_cast<char>(std::stoi(std::string(text.substr(i, 3)), nullptr, 8));
      i += 2;
    } else {
      plain += text[i] == 'n' ? '\n' : text[i] == 't' ? '\t' : text[i];
    }
  }
  return plain;
}

}  // namespace

std::string WithPlainFileNames(std::string text) {
  std::string plain;
  size_t copied = 0;
  for (size_t at = 0; (at = text.find('\\', at)) != kNowhere && at + 3 < text.size(); at += 2) {
    if (text[at + 1] != '2' && text[at + 1] != '3') continue;
    const size_t line = text.rfind('\n', at) + 1;
    if (text.compare(line, 2, "# ") != 0 || !IsDigit(text[line + 2])) continue;
    plain.append(text, copied, at - copied).append(Unescape(std::string_view(text).substr(at, 4)));
    copied = at + 4;
  }
  if (copied == 0) return text;
  return plain.append(text, copied);
}

bool Token::IsWord() const { return !text.empty() && IsWordCharacter(text[0]) && !IsDigit(text[0]); }

TokenStream::TokenStream(std::string_view text) {
  bool at_line_start = true;
  while (!text.empty()) {
    size_t length = 1;
    if (text[0] == '\n') {
      ++line_;
      at_line_start = true;
    } else if (at_line_start && text[0] == '#') {
      length = std::min(text.find('\n'), text.size());
      ReadDirective(text.substr(0, length));
    } else if (text[0] != ' ' && text[0] != '\t' && text[0] != '\r') {
      length = TokenLength(text);
      tokens_.push_back({text.substr(0, length), file_, line_});
      line_ += std::ranges::count(tokens_.back().text, '\n');
      at_line_start = false;
    }
    text.remove_prefix(length);
  }
}

void TokenStream::ReadDirective(std::string_view line) {
  if (line.starts_with("# ")) return ReadLineMarker(line.substr(2));
  awaits_file_ = false;
  if (line.starts_with("#include") || line.starts_with("#import")) {
    const size_t open = line.find_first_of("\"<");
    if (open == kNowhere) return;
    const bool quoted = line[open] == '"';
    const size_t close = line.find(quoted ? '"' : '>', open + 1);
    includes_.push_back({.name = std::string(line.substr(open + 1, close - open - 1)),
                         .from = open_files_.empty() ? "" : files_[open_files_.back()].path,
                         .line = line_,
                         .is_quoted = quoted,
                         .is_next = line.starts_with("#include_next")});
    awaits_file_ = true;
  } else if (!line.starts_with("#define ") && !line.starts_with("#undef ")) {
    return;
  }
  spent_directives_.push_back(line);
}

// Such as `12 "file" 1 3`: flag 1 enters the file, 2 returns to it, and 3 marks a system header.
void TokenStream::ReadLineMarker(std::string_view marker) {
  const size_t open = marker.find('"');
  const size_t close = marker.rfind('"');
  if (open == close) return;
  std::from_chars(marker.data(), marker.data() + open, line_);
  --line_;  // The marker's own newline is still to come.
  std::string path = Unescape(marker.substr(open + 1, close - open - 1));
  if (files_[file_].path != path) {
    file_ = std::ranges::find(files_, path, &SourceFile::path) - files_.begin();
    static const std::string own = IncludeDir() / "";
    const bool is_ascsims = path.starts_with(own);
    if (file_ == files_.size()) files_.push_back({.path = std::move(path), .is_ascsims = is_ascsims});
  }
  const std::string_view flags = marker.substr(close + 1);
  if (flags.starts_with(" 1") || open_files_.empty()) {
    open_files_.push_back(file_);
    files_[file_].entered = !files_[file_].path.starts_with('<');
    files_[file_].system = flags.find('3') != kNowhere;
    if (std::exchange(awaits_file_, false)) {
      includes_.back().entered = files_[file_].path;
    } else if (files_[file_].system && files_[file_].entered) {  // The compiler's own choice, such as stdc-predef.h.
      includes_.push_back({.name = std::filesystem::path(files_[file_].path).filename()});
    }
  } else if (flags.starts_with(" 2") && open_files_.size() > 1) {
    open_files_.pop_back();
  }
}

const Token& TokenStream::At(size_t index) const {
  static const Token kNone;
  return index < tokens_.size() ? tokens_[index] : kNone;
}

size_t TokenStream::Match(size_t index) const {
  static constexpr std::string_view kBrackets = "([{<)]}>";
  const auto kind_at = [&](size_t i) { return At(i).text.size() == 1 ? kBrackets.find(At(i).text[0]) : kNowhere; };
  const size_t start = kind_at(index);
  if (start == kNowhere) return size();
  const bool forward = start < 4;
  const bool angle = start % 4 == 3;
  int depth = 0;
  for (size_t i = index; i < size(); forward ? ++i : --i) {
    const size_t kind = kind_at(i);
    if (kind == kNowhere) continue;
    if (kind % 4 == start % 4) {
      depth += kind == start ? 1 : -1;
      if (depth == 0) return i;
    } else if (angle) {
      if ((kind < 4) != forward) break;
      i = Match(i);
      if (i == size()) break;
    }
  }
  return size();
}

std::string TokenStream::Join(size_t begin, size_t end) const {
  std::string text;
  for (size_t i = begin; i < std::min(end, size()); ++i) {
    if (i > begin && tokens_[i - 1].text.end() != tokens_[i].text.begin()) text += ' ';
    text += tokens_[i].text;
  }
  return text;
}

bool TokenStream::Defines(std::string_view macro) const {
  const std::string start = fmt::format("#define {}", macro);
  return std::ranges::any_of(spent_directives_, [&](std::string_view line) {
    return line.starts_with(start) && (line.size() == start.size() || line[start.size()] == ' ');
  });
}

void TokenStream::Refuse(size_t index, std::string_view reason) const {
  throw CompileError(
      fmt::format("the source does not compile:\n{}:{}: error: {}", FileOf(index).path, At(index).line, reason));
}

}  // namespace ascsim::compile
