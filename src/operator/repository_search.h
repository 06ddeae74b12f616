// Finding the headers and sources that an operator's own folder lacks, in its repository and its libraries.
#pragma once

#include <mutex>
#include <optional>

#include "ascsim/soc.h"
#include "compile/source_finder.h"
#include "operator/repository.h"

namespace ascsim::operators {

// Finds files by their paths and their text. It lists the folders when it is first asked.
class RepositorySearch : public compile::SourceFinder {
 public:
  RepositorySearch(std::filesystem::path folder, Repository repository, std::vector<std::filesystem::path> libraries,
                   const Architecture& architecture);

  std::string Identity() const override;
  std::string HashOfListing() const override;
  Ranking Headers(const std::string& name, const std::filesystem::path& from) const override;
  std::filesystem::path SourceOfHeader(const std::filesystem::path& header) const override;
  Ranking SourcesOfSymbol(const std::string& symbol, bool of_any_chip) const override;

 private:
  // As text, since a path that is split into its steps costs too much for a whole repository.
  struct File {
    std::string path;
    std::string way;  // The part of the path below its library, or below what it shares with the operator.
  };

  const std::vector<File>& Files() const;
  const std::vector<std::pair<const File*, std::string>>& HostSources() const;
  Ranking Rank(const std::vector<const File*>& files, const std::filesystem::path& from) const;

  const std::filesystem::path folder_;
  const Repository repository_;
  const std::vector<std::filesystem::path> libraries_;
  const Architecture& architecture_;
  mutable std::mutex files_mutex_;
  mutable std::optional<std::vector<File>> files_;
  mutable std::string listing_hash_;  // Set together with the files.
  mutable std::mutex sources_mutex_;
  mutable std::optional<std::vector<std::pair<const File*, std::string>>> host_sources_;
};

}  // namespace ascsim::operators
