// What a build asks when its sources need a file that the request does not name.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ascsim::compile {

// Why a file was taken or left out, by its path.
using Reasons = std::map<std::string, std::string>;

// Any number of threads may use one.
class SourceFinder {
 public:
  // The best come first. Nothing speaks for one file of a group over another.
  using Ranking = std::vector<std::vector<std::filesystem::path>>;

  virtual ~SourceFinder() = default;

  // Equal for finders that look in the same places.
  virtual std::string Identity() const = 0;

  // Changes when a header or a source appears in those places, or leaves them.
  virtual std::string HashOfListing() const = 0;

  // The files that an #include of `name` in `from` may mean.
  virtual Ranking Headers(const std::string& name, const std::filesystem::path& from) const = 0;

  // The source that belongs with a header, and is compiled whenever that is read. Empty if none does. It need not
  // exist.
  virtual std::filesystem::path SourceOfHeader(const std::filesystem::path& header) const = 0;

  // The sources whose text looks as if it defined a symbol, which is given as C++ spells it.
  virtual Ranking SourcesOfSymbol(const std::string& symbol, bool of_any_chip) const = 0;
};

}  // namespace ascsim::compile
