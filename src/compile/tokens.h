// The preprocessor's output, as tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"

namespace ascsim::compile {

// A word, a literal, "::", or one other character.
struct Token {
  std::string_view text;
  uint32_t file = 0;
  uint32_t line = 0;

  bool IsWord() const;
};

struct SourceFile {
  std::string path;
  bool entered = false;  // False for a name that only a #line gave.
  bool system = false;
  bool is_ascsims = false;
};

// One search for a header.
struct Lookup {
  std::string name;
  std::string from;  // The file that asks.
  uint32_t line = 0;
  bool is_quoted = false;
  bool is_next = false;   // As in #include_next.
  bool is_test = false;   // As in __has_include.
  std::string entered;    // The file that was then read. Empty if its guard or #pragma once made that needless.
  std::string elsewhere;  // The header's path, if Sources::finder had to supply it.
};

// Views into the text, which has to outlive this.
class TokenStream {
 public:
  // `text` comes from -E -dI -dD.
  explicit TokenStream(std::string_view text);

  size_t size() const { return tokens_.size(); }

  // Past either end, the token is empty.
  const Token& At(size_t index) const;
  std::string_view operator[](size_t index) const { return At(index).text; }

  // The bracket that matches the one at `index`, in either direction; size() if there is none. Angle brackets match
  // only on the same level of the other kinds.
  size_t Match(size_t index) const;

  // The tokens in [begin, end), on one line.
  std::string Join(size_t begin, size_t end) const;

  const SourceFile& FileOf(size_t index) const { return files_[At(index).file]; }
  const std::vector<SourceFile>& files() const { return files_; }
  const std::vector<Lookup>& includes() const { return includes_; }
  bool Defines(std::string_view macro) const;

  // The #include and #define lines, which have done their work.
  const std::vector<std::string_view>& spent_directives() const { return spent_directives_; }

  // Throws CompileError for the user's line.
  [[noreturn]] void Refuse(size_t index, std::string_view reason) const;

 private:
  void ReadDirective(std::string_view line);
  void ReadLineMarker(std::string_view marker);

  std::vector<Token> tokens_;
  std::vector<SourceFile> files_ = {{}};
  std::vector<Lookup> includes_;
  bool awaits_file_ = false;  // Whether the last directive was an #include.
  std::vector<std::string_view> spent_directives_;
  std::vector<uint32_t> open_files_;
  uint32_t file_ = 0;
  uint32_t line_ = 1;
};

// The preprocessor's output, with the bytes of file names in place of their octal escapes. clang writes those into line
// markers for what is not ASCII, and its newer releases refuse to read them back.
std::string WithPlainFileNames(std::string text);

}  // namespace ascsim::compile
