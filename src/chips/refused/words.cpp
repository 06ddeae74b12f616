#include "chips/refused/words.h"

namespace ascsim::chips {

std::vector<RefusedWord> WordsOf(std::span<const RefusedGroup> groups) {
  std::vector<RefusedWord> words;
  for (const auto& [reason, text] : groups) {
    std::string_view place;
    for (size_t at = 0; (at = text.find_first_not_of(" \n", at)) != std::string_view::npos;) {
      const std::string_view word = text.substr(at, text.find_first_of(" \n", at) - at);
      at += word.size();
      if (word.ends_with(':') || word.ends_with('.') || word.ends_with('/')) {
        place = word;
      } else {
        words.push_back({place, word, reason});
      }
    }
  }
  return words;
}

}  // namespace ascsim::chips
