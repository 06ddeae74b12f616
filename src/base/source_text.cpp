#include "base/source_text.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <optional>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim {
namespace {

// Nothing if iconv does not know the encoding.
std::optional<std::string> ConvertToUtf8(std::string_view text, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string converted;
  char* from = const_cast<char*>(text.data());
  for (size_t left = text.size();;) {
    std::array<char, 256> buffer{};
    char* to = buffer.data();
    size_t room = buffer.size();
    const bool is_stuck = iconv(converter, &from, &left, &to, &room) == static_cast<size_t>(-1) && errno != E2BIG;
    // Some encodings hold a letter back, in case an accent follows.
    if (is_stuck || left == 0) iconv(converter, nullptr, nullptr, &to, &room);
    converted.append(buffer.data(), to);
    if (left == 0) break;
    if (!is_stuck) continue;
    converted += fmt::format("\\x{:02x}", static_cast<unsigned char>(*from++));
    --left;
  }
  iconv_close(converter);
  return converted;
}

}  // namespace

std::string SourceEncoding(const Settings& settings) {
  std::string encoding = settings.Text("encoding");
  if (encoding.empty()) return encoding;
  constexpr std::string_view kCode = "a + b;\n";
  const std::optional<std::string> converted = ConvertToUtf8(kCode, encoding);
  if (!converted) settings.Refuse("encoding", "a name that `iconv -l` lists, such as GBK");
  if (converted != kCode) settings.Refuse("encoding", "an encoding that extends ASCII, as compilers read no other");
  return encoding;
}

std::string DecodeSource(std::string_view text, const std::string& encoding) {
  if (encoding.empty() || text.empty()) return std::string(text);
  std::optional<std::string> converted = ConvertToUtf8(text, encoding);
  if (!converted) Fail("iconv does not know the encoding '{}'", Printable(encoding));
  return std::move(*converted);
}

std::string SourceQuotes::Of(const SourceLine& where) {
  const auto [file, is_new] = files_.try_emplace(where.file);
  if (is_new) {
    std::ifstream in(where.file);
    for (std::string line; std::getline(in, line);) file->second.push_back(line);
  }
  if (where.line < 1 || where.line > file->second.size()) return {};
  std::string line = DecodeSource(file->second[where.line - 1], encoding_);
  ReplaceAll(line, "\u3000", "  ");  // The wide space of Chinese text, which Printable would escape.
  line.erase(0, line.find_first_not_of(" \t\r"));
  line.erase(line.find_last_not_of(" \t\r") + 1);
  return Printable(line);
}

}  // namespace ascsim
