// Looking for words in source files, to choose which ones to compile and which macros to offer them. Every branch of an
// #if counts. What the code means is for the compiler to say.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::operators {

// Words, string literals with their quotes, and single other characters. Comments are dropped.
class WordSearch {
 public:
  WordSearch() = default;
  explicit WordSearch(const std::filesystem::path& file);

  void Add(std::string_view text);

  // Whether these follow one another somewhere.
  bool Has(std::initializer_list<std::string_view> sequence) const { return !After(sequence).empty(); }

  // The word after each such place.
  std::vector<std::string> After(std::initializer_list<std::string_view> sequence) const;

  // By the words around the name. Only the compiler can tell.
  bool SeemsToDefineFunction(std::string_view name) const;
  bool SeemsToDefineMemberOf(std::string_view type) const;
  bool SeemsToDefineVariable(std::string_view name) const;

 private:
  bool StartsFunction(size_t name) const;

  std::vector<std::string> words_;
};

}  // namespace ascsim::operators
