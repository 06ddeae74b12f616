// The folder of an export. It lists its files with their hashes, so that a later export knows what it may replace.
#pragma once

#include "base/files.h"

namespace ascsim::golden {

class ExportFolder {
 public:
  // Throws Error unless `destination` is absent, empty, or an export to which nothing was done.
  explicit ExportFolder(const std::filesystem::path& destination);

  // Where to write until Commit.
  const std::filesystem::path& path() const { return staging_.path(); }

  void Commit();

 private:
  AtomicDirectory staging_;
};

}  // namespace ascsim::golden
