#include "operator/cmake_words.h"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/files.h"

namespace ascsim::operators {

std::vector<std::string> CMakeWords(const std::filesystem::path& file) {
  if (!is_regular_file(file)) return {};
  std::string spaced;
  bool in_comment = false;
  for (const char c : ReadFile(file)) {
    in_comment = c == '#' || (in_comment && c != '\n');
    if (in_comment) continue;
    if (c == '"' && spaced.ends_with('\\')) {
      spaced.back() = c;
      continue;
    }
    spaced += c == '(' || c == ')' ? std::string{' ', c, ' '} : std::string{c == '"' || c == ';' ? ' ' : c};
  }
  std::istringstream stream(spaced);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool IsWord(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, {}, [](unsigned char c) { return std::tolower(c); });
}

}  // namespace ascsim::operators
