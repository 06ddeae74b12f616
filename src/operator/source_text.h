// A rough reading of source files, without the preprocessor: every branch of an #if counts.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::operators {

// Words, string literals with their quotes, and single other characters. Comments are dropped.
class SourceText {
 public:
  SourceText() = default;
  explicit SourceText(const std::filesystem::path& file);

  void Append(const SourceText& other) { tokens_.insert(tokens_.end(), other.tokens_.begin(), other.tokens_.end()); }

  // Whether these tokens follow one another somewhere.
  bool Has(std::initializer_list<std::string_view> sequence) const { return !After(sequence).empty(); }

  // The token after each such place.
  std::vector<std::string> After(std::initializer_list<std::string_view> sequence) const;

  // Whether a __global__ function is a template.
  bool HasTemplateEntry() const;

  const std::vector<std::string>& includes() const { return includes_; }

 private:
  std::vector<std::string> tokens_;
  std::vector<std::string> includes_;
};

// Some files and all that they include, as far as it is found.
struct IncludeClosure {
  // Given an including file and a name that is in no include folder, may find the file in some other way.
  using Fallback = std::function<std::filesystem::path(const std::filesystem::path& from, const std::string& name)>;

  void Add(const std::filesystem::path& file, const std::vector<std::filesystem::path>& include_dirs,
           const Fallback& fallback = nullptr);
  SourceText AllText() const;

  std::map<std::filesystem::path, SourceText> files;
};

}  // namespace ascsim::operators
